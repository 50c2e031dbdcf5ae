#include "recorder/filter.h"

#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <cerrno>
#include <cstring>
#include <memory>
#include <vector>

#include "recorder/system_calls.h"

namespace aftertrace::recorder {
namespace {

constexpr std::uint32_t kTrace = SCMP_ACT_TRACE(0);

struct Rule {
    std::uint32_t action;
    long number;
    std::vector<scmp_arg_cmp> conditions;
};

scmp_arg_cmp masked(unsigned argument, scmp_datum_t mask, scmp_datum_t value) {
    return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

// The kernel ignores the upper half of an int argument, so the comparison must too.
scmp_arg_cmp int_equals(unsigned argument, scmp_datum_t value) {
    return masked(argument, UINT32_MAX, value);
}

std::uint32_t refuse(std::uint32_t error) {
    return SCMP_ACT_ERRNO(error);
}

std::vector<scmp_arg_cmp> conditions_of(const SystemCall& call) {
    switch (call.shape) {
        case Shape::SendTo:
            return {{4, SCMP_CMP_NE, 0, 0}};
        case Shape::SocketError:
            return {int_equals(1, SOL_SOCKET), int_equals(2, SO_ERROR)};
        case Shape::Mount:
            return {masked(3, MS_BIND | MS_REMOUNT, MS_BIND)};
        default:
            return {};
    }
}

std::vector<Rule> rules_for(const Policy& policy) {
    // Programs take ENOSYS for an older kernel, and fall back on calls that we can see.
    std::vector<Rule> rules = {
        {refuse(ENOSYS), SYS_io_uring_setup, {}},
        {refuse(ENOSYS), SYS_clone3, {}},
        {refuse(EPERM), SYS_clone, {masked(0, CLONE_UNTRACED, CLONE_UNTRACED)}},
        {refuse(EINVAL),
         SYS_seccomp,
         {int_equals(0, SECCOMP_SET_MODE_FILTER),
          masked(1, SECCOMP_FILTER_FLAG_NEW_LISTENER, SECCOMP_FILTER_FLAG_NEW_LISTENER)}},
    };
    for (const SystemCall& call : traced_calls()) {
        rules.push_back({kTrace, call.number, conditions_of(call)});
    }
    if (policy.confines()) {
        // These type into the terminal, and so into the unconfined shell.
        rules.push_back({refuse(EPERM), SYS_ioctl, {int_equals(1, TIOCSTI)}});
        rules.push_back({refuse(EPERM), SYS_ioctl, {int_equals(1, TIOCLINUX)}});
    }
    if (policy.network) {
        // A virtual machine's sockets to its host ignore network namespaces.
        rules.push_back({refuse(EAFNOSUPPORT), SYS_socket, {int_equals(0, AF_VSOCK)}});
    }
    return rules;
}

int load(scmp_filter_ctx filter, const Policy& policy) {
    // The tracer records a gap for foreign calls, and under a policy ends the process: the refusals would miss them.
    int error = seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, kTrace);
    seccomp_attr_set(filter, SCMP_FLTATR_API_SYSRAWRC, 1);
    // Or kernels before 5.16 slow the command down with the mitigations that are meant for a sandbox.
    seccomp_attr_set(filter, SCMP_FLTATR_CTL_SSB, 1);
    for (const Rule& rule : rules_for(policy)) {
        if (error == 0) {
            error = seccomp_rule_add_array(filter, rule.action, static_cast<int>(rule.number),
                                           static_cast<unsigned>(rule.conditions.size()), rule.conditions.data());
        }
    }
    return error != 0 ? error : seccomp_load(filter);
}

}  // namespace

Status install_filter(const Policy& policy) {
    const std::unique_ptr<void, decltype(&seccomp_release)> filter(seccomp_init(SCMP_ACT_ALLOW), seccomp_release);
    if (const int error = filter ? load(filter.get(), policy) : -ENOSYS; error != 0) {
        return fail(
            "cannot install a seccomp filter: {}. The kernel needs CONFIG_SECCOMP_FILTER, and a container's own "
            "profile must allow the seccomp call",
            std::strerror(-error));
    }
    return {};
}

bool is_native_call(std::uint32_t architecture, std::uint64_t number) {
    constexpr std::uint64_t kX32Bit = 0x40000000;
    return architecture == seccomp_arch_native() && (number & kX32Bit) == 0;
}

}  // namespace aftertrace::recorder
