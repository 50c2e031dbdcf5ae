#include "recorder/tracee.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>

#include "base/path.h"
#include "base/text.h"

namespace aftertrace::recorder {
namespace {

constexpr int kMaxSymlinks = 40;
/// The kernel adds this to the path of a file that has been unlinked.
constexpr std::string_view kDeletedMark = " (deleted)";

std::optional<std::string> read_link(int folder, const char* name) {
    std::array<char, PATH_MAX> buffer;
    const ssize_t length = readlinkat(folder, name, buffer.data(), buffer.size());
    if (length < 0) {
        return std::nullopt;
    }
    return std::string(buffer.data(), static_cast<std::size_t>(length));
}

std::string read_file_link(const std::string& link) {
    std::string path = read_link(AT_FDCWD, link.c_str()).value_or("");
    struct stat status {};
    if (path.ends_with(kDeletedMark) && stat(link.c_str(), &status) == 0 && status.st_nlink == 0) {
        path.resize(path.size() - kDeletedMark.size());
    }
    return path;
}

// A descriptor's link leads to its file even when that has no name: a pipe, a socket or a deleted file.
bool leads_to_nameless_file(std::string_view link, std::string_view target) {
    return link.starts_with("/proc/") && (contains(target, ":[") || target.ends_with(kDeletedMark));
}

// The kernel's own walk would take absolute symlinks and /proc/self from our point of view.
class Walk {
public:
    explicit Walk(const Tracee& tracee)
        : tracee_(tracee), root_(open(tracee.entry("root").c_str(), O_PATH | O_CLOEXEC)) {}

    /// `start` and the result are relative to the tracee's root, which is spelt "".
    std::string from(std::string start, std::string rest, Follow last) {
        here_ = std::move(start);
        while (!rest.empty()) {
            const std::size_t slash = rest.find('/');
            const std::string name = rest.substr(0, slash);
            rest.erase(0, slash == std::string::npos ? slash : slash + 1);
            const bool is_last = rest.find_first_not_of('/') == std::string::npos;
            const auto target = step(name);
            if (target && (!is_last || last == Follow::Yes) && ++symlinks_ <= kMaxSymlinks) {
                here_.resize(target->starts_with('/') ? 0 : here_.rfind('/'));
                rest.insert(0, *target + "/");
            }
        }
        return here_;
    }

    bool exists() const { return exists_; }

private:
    /// Returns what it points to, if the step was onto a symlink.
    std::optional<std::string> step(const std::string& name) {
        if (name.empty() || name == ".") {
            return std::nullopt;
        }
        if (name == "..") {
            here_.resize(here_.empty() ? 0 : here_.rfind('/'));
            return std::nullopt;
        }
        const std::string folder = here_;
        here_ += "/" + name;
        if (!exists_ || here_ == "/proc/self" || here_ == "/proc/thread-self") {
            return std::nullopt;
        }
        const bool is_own = folder.starts_with("/proc/self") || folder.starts_with("/proc/thread-self");
        const auto target = is_own ? read_link(AT_FDCWD, tracee_.entry(here_.substr(here_.find('/', 6) + 1)).c_str())
                                   : read_link(root_.get(), here_.c_str() + 1);
        exists_ = target || errno == EINVAL;
        return target && leads_to_nameless_file(here_, *target) ? std::nullopt : target;
    }

    const Tracee& tracee_;
    Fd root_;
    std::string here_;
    int symlinks_ = 0;
    bool exists_ = true;
};

}  // namespace

bool Tracee::read_bytes(std::uint64_t address, void* into, std::size_t length) const {
    const iovec local{into, length};
    const iovec remote{reinterpret_cast<void*>(address), length};
    return process_vm_readv(thread, &local, 1, &remote, 1, 0) == static_cast<ssize_t>(length);
}

std::optional<std::string> Tracee::read_text(std::uint64_t address) const {
    // No read may cross into a page that is not mapped.
    constexpr std::size_t kPage = 4096;
    std::array<char, kPage> buffer;
    std::string text;
    while (text.size() < PATH_MAX) {
        const std::size_t length = kPage - (address + text.size()) % kPage;
        if (!read_bytes(address + text.size(), buffer.data(), length)) {
            break;
        }
        const std::string_view piece(buffer.data(), length);
        const std::size_t end = piece.find('\0');
        text += piece.substr(0, end);
        if (end != std::string_view::npos) {
            return text;
        }
    }
    return std::nullopt;
}

std::string Tracee::entry(std::string_view name) const {
    return fmt::format("/proc/{}/{}", thread, name);
}

std::string Tracee::path_of(int descriptor) const {
    return read_file_link(descriptor == AT_FDCWD ? entry("cwd") : fmt::format("/proc/{}/fd/{}", thread, descriptor));
}

ResolvedPath Tracee::resolve(int folder, std::string_view name, Follow last) const {
    std::string root = read_file_link(entry("root"));
    const std::string base = name.starts_with('/') ? root : path_of(folder);
    if (root.empty() || base.empty()) {
        return {};
    }
    if (name.empty()) {
        return {base, base, true};
    }
    // After a chroot, the kernel still gives us paths from our own root.
    if (root == "/" || !is_within(base, root)) {
        root.clear();
    }
    Walk walk(*this);
    const std::string path = root + walk.from(base == "/" ? "" : base.substr(root.size()), std::string(name), last);
    return {path.empty() ? "/" : path, resolve_path(base, "./" + std::string(name)), walk.exists()};
}

std::string Tracee::executable() const {
    return read_file_link(entry("exe"));
}

std::vector<std::string> Tracee::arguments() const {
    const std::string text = read_file(entry("cmdline")).value_or("");
    const std::vector<std::string_view> words = split(text, '\0');
    return {words.begin(), words.end() - 1};
}

TraceeStatus Tracee::status() const {
    const std::string text = read_file(entry("status")).value_or("");
    const auto number = [&text](std::string_view name) {
        const std::size_t line = text.find(fmt::format("\n{}:", name));
        return line == std::string::npos ? 0
                                         : static_cast<int>(std::strtol(&text[line + name.size() + 2], nullptr, 10));
    };
    return {number("Tgid"), number("PPid"), number("TracerPid"), number("Seccomp") != 0};
}

Fd Tracee::borrow(int descriptor) const {
    const Fd handle(static_cast<int>(syscall(SYS_pidfd_open, process, 0)));
    return Fd(static_cast<int>(syscall(SYS_pidfd_getfd, handle.get(), descriptor, 0)));
}

bool Tracee::is_hidden() const {
    return !read_link(AT_FDCWD, entry("root").c_str()) && (errno == EACCES || errno == EPERM);
}

}  // namespace aftertrace::recorder
