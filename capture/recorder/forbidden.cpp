#include "recorder/forbidden.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/text.h"
#include "recorder/tracee.h"

namespace aftertrace::recorder {
namespace {

std::optional<std::int64_t> kernel_setting(std::string_view name) {
    return parse_integer(trim(read_file("/proc/sys/" + replace_all(name, ".", "/")).value_or("")));
}

bool is_filtered() {
    return Tracee{getpid(), getpid()}.status().filtered;
}

std::string why_no_tracing(pid_t command) {
    if (const pid_t tracer = Tracee{command, command}.status().tracer; tracer != 0) {
        return fmt::format(
            "Process {} is tracing it already, and there can be only one tracer. Start it outside the debugger, strace "
            "or other `aftertrace run`",
            tracer);
    }
    const std::int64_t scope = kernel_setting("kernel.yama.ptrace_scope").value_or(0);
    if (scope == 2) {
        return "kernel.yama.ptrace_scope is 2, which keeps ptrace for root. Run `sudo sysctl "
               "kernel.yama.ptrace_scope=1`";
    }
    if (scope > 2) {
        return "kernel.yama.ptrace_scope is 3, which turns ptrace off. Set it to 1 in /etc/sysctl.d and reboot";
    }
    if (is_filtered()) {
        return "A seccomp profile forbids ptrace here, as some containers' and services' do. Allow ptrace in the "
               "profile; for Docker, add --cap-add SYS_PTRACE";
    }
    return "A security module probably forbids ptrace. Allow it in the AppArmor profile, or for SELinux run `sudo "
           "setsebool deny_ptrace 0`";
}

std::string why_no_namespaces(int error) {
    if (error == ENOSPC) {
        return "The limit user.max_user_namespaces is 0 or used up. Run `sudo sysctl user.max_user_namespaces=15000`, "
               "or leave the sandbox that lowered it";
    }
    if (kernel_setting("kernel.unprivileged_userns_clone") == 0) {
        return "kernel.unprivileged_userns_clone is 0. Run `sudo sysctl kernel.unprivileged_userns_clone=1`";
    }
    if (kernel_setting("kernel.apparmor_restrict_unprivileged_userns") == 1) {
        return "AppArmor restricts them. Give aftertrace-recorder a profile with the rule `userns,`, or run `sudo "
               "sysctl kernel.apparmor_restrict_unprivileged_userns=0`";
    }
    if (is_filtered()) {
        return "A seccomp profile forbids them here, as Docker's default one does. Allow unshare and mount in the "
               "profile, or run outside the container";
    }
    return "They are not available in a chroot, or on a kernel without CONFIG_USER_NS. Run outside the chroot or on "
           "another kernel";
}

}  // namespace

Failure tracing_forbidden(pid_t command, int error) {
    return fail("cannot trace the command with ptrace: {}. {}.", std::strerror(error), why_no_tracing(command));
}

Failure namespaces_forbidden(int error) {
    return fail("cannot enforce the policy without user namespaces: {}. {}. Recording without --policy needs none.",
                std::strerror(error), why_no_namespaces(error));
}

}  // namespace aftertrace::recorder
