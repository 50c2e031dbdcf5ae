#include "recorder/confinement.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <net/if.h>
#include <netinet/in.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <set>

#include "base/directory.h"
#include "base/environment.h"
#include "base/path.h"
#include "base/real_path.h"
#include "base/text.h"
#include "recorder/forbidden.h"
#include "recorder/proxy.h"

namespace aftertrace::recorder {
namespace {

mode_t type_of(const std::string& path) {
    struct stat status {};
    return lstat(path.c_str(), &status) == 0 ? status.st_mode & S_IFMT : 0;
}

bool write_setting(const char* path, const std::string& text) {
    const Fd file(open(path, O_WRONLY | O_CLOEXEC));
    return file && write(file.get(), text.data(), text.size()) >= 0;
}

Status enter_namespaces(int others) {
    const std::string user = fmt::format("{0} {0} 1", geteuid());
    const std::string group = fmt::format("{0} {0} 1", getegid());
    if (unshare(CLONE_NEWUSER | CLONE_NEWNS | others) != 0 || !write_setting("/proc/self/setgroups", "deny") ||
        !write_setting("/proc/self/uid_map", user) || !write_setting("/proc/self/gid_map", group)) {
        return namespaces_forbidden(errno);
    }
    return {};
}

Failure cannot_mount(const std::string& path) {
    if (errno == ENOSYS) {
        return fail("cannot enforce the policy: it needs the mount calls of Linux 5.12 or later");
    }
    return errno == EPERM ? namespaces_forbidden(errno) : fail_errno("enforce the policy on", path);
}

// Unlike mount(), these calls follow no symlink and reach the mounts below.
Status bind_over(const std::string& source, const std::string& path, std::uint64_t attributes) {
    const Fd tree(
        open_tree(AT_FDCWD, source.c_str(), OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE | AT_SYMLINK_NOFOLLOW));
    mount_attr change{};
    change.attr_set = attributes;
    if (!tree || mount_setattr(tree.get(), "", AT_EMPTY_PATH | AT_RECURSIVE, &change, sizeof change) != 0 ||
        move_mount(tree.get(), "", AT_FDCWD, path.c_str(), MOVE_MOUNT_F_EMPTY_PATH) != 0) {
        return cannot_mount(path);
    }
    return {};
}

Status mask(const std::string& path) {
    if (type_of(path) != S_IFDIR) {
        // Nobody can open a device on a mount that forbids devices.
        return bind_over("/dev/null", path, MOUNT_ATTR_RDONLY | MOUNT_ATTR_NODEV);
    }
    if (mount("aftertrace", path.c_str(), "tmpfs", MS_RDONLY | MS_NOSUID | MS_NODEV, "mode=000") != 0) {
        return cannot_mount(path);
    }
    return {};
}

// Whoever can rename a folder or a symlink on the way to a guarded path can put another file at that path.
// A mount point cannot be renamed.
std::set<std::string> paths_to_pin(const Policy& policy) {
    std::set<std::string> pins;
    for (const GuardedPath& guard : policy.paths) {
        for (std::string path : {guard.written, guard.resolved}) {
            for (; path.size() > 1 && !guard.resolved.empty(); path = std::string(parent_of(path))) {
                const std::string folder = real_path(std::string(parent_of(path)));
                const std::string step = resolve_path(folder, file_name_of(path));
                if (step != guard.resolved && access(folder.c_str(), W_OK) == 0) {
                    pins.insert({step, real_path(step)});
                }
            }
        }
    }
    pins.erase("/");
    pins.erase("");
    return pins;
}

Status guard_files(const Policy& policy) {
    for (const std::string& path : paths_to_pin(policy)) {
        RETURN_IF_ERROR(bind_over(path, path, 0));
    }
    std::set<std::string, std::greater<>> masks;  // a folder comes after what lies in it
    for (const GuardedPath& guard : policy.paths) {
        if (guard.resolved.empty()) {
            continue;
        }
        if (guard.denied) {
            masks.insert(guard.resolved);
        } else {
            RETURN_IF_ERROR(bind_over(guard.resolved, guard.resolved, MOUNT_ATTR_RDONLY));
        }
    }
    masks.insert(policy.masked_sockets.begin(), policy.masked_sockets.end());
    for (const std::string& path : masks) {
        // Sockets come and go.
        if (const Status masked = mask(path); !masked && type_of(path) != 0) {
            return Failure(masked.error());
        }
    }
    return {};
}

Result<Fd> open_private_network(const NetworkPolicy& network) {
    Fd listener(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    ifreq loopback{};
    std::strcpy(loopback.ifr_name, "lo");
    loopback.ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING;
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (!listener || ioctl(listener.get(), SIOCSIFFLAGS, &loopback) != 0 ||
        bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
        listen(listener.get(), SOMAXCONN) != 0) {
        return errno == EPERM ? namespaces_forbidden(errno) : fail_errno("set up", "the private network");
    }
    const std::string url = "http://" + proxy_address(listener);
    for (const char* name : {"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"}) {
        setenv(name, url.c_str(), 1);
    }
    // Loopback means the command's own servers, unless the policy lets it reach the machine's.
    for (const char* name : {"NO_PROXY", "no_proxy"}) {
        setenv(name, network.names_loopback() ? "" : "localhost,127.0.0.1,::1", 1);
    }
    setenv("NODE_USE_ENV_PROXY", "1", 1);
    return listener;
}

// A command that runs as root keeps its capabilities across exec.
Status lock_in() {
    // Mounts that a namespace inherits from a more privileged one cannot be removed or loosened.
    RETURN_IF_ERROR(enter_namespaces(0));
    if (prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE) != 0 || prctl(PR_CAPBSET_DROP, CAP_DAC_READ_SEARCH) != 0) {
        return fail_errno("drop", "capabilities");
    }
    return {};
}

}  // namespace

std::vector<std::string> sockets_to_mask(const NetworkPolicy& network) {
    // The kernel lists only this network's sockets, so those that a container is commonly handed are named too.
    std::vector<std::string> found = {environment_variable("SSH_AUTH_SOCK"),
                                      "/run/docker.sock",
                                      "/var/run/docker.sock",
                                      "/run/podman/podman.sock",
                                      "/run/containerd/containerd.sock",
                                      "/run/dbus/system_bus_socket"};
    const std::string runtime = environment_variable("XDG_RUNTIME_DIR");
    for (const DirectoryEntry& entry : entries_of(runtime)) {
        found.push_back(runtime + "/" + entry.name);
    }
    const std::string table = read_file("/proc/net/unix").value_or("");
    for (const std::string_view line : split(table, '\n')) {
        if (const std::size_t start = line.find(" /"); start != std::string_view::npos) {
            found.emplace_back(line.substr(start + 1));
        }
    }
    std::set<std::string> sockets;
    for (const std::string& path : found) {
        if (std::string resolved = real_path(path); type_of(resolved) == S_IFSOCK) {
            sockets.insert(std::move(resolved));
        }
    }
    for (const std::string& path : network.sockets) {
        sockets.erase(real_path(path));
    }
    return {sockets.begin(), sockets.end()};
}

Result<Fd> confine(const Policy& policy) {
    const std::string folder = current_directory();
    for (const GuardedPath& guard : policy.paths) {
        if (guard.denied && !guard.resolved.empty() && is_within(folder, guard.resolved)) {
            return fail("the policy denies {}, which holds the working directory", guard.written);
        }
    }
    RETURN_IF_ERROR(enter_namespaces(policy.network ? CLONE_NEWNET : 0));
    RETURN_IF_ERROR(guard_files(policy));
    // The old working directory lies under the new mounts, where nothing is guarded.
    if (chdir(folder.c_str()) != 0) {
        return fail_errno("enforce the policy in", folder);
    }
    Fd listener;
    if (policy.network) {
        ASSIGN_OR_RETURN(listener, open_private_network(*policy.network));
    }
    RETURN_IF_ERROR(lock_in());
    return listener;
}

}  // namespace aftertrace::recorder
