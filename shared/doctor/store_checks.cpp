#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "doctor/checks.h"
#include "evidence/settings.h"

namespace aftertrace::doctor {
namespace {

struct Exposed {
    std::size_t count = 0;
    std::string first;
    mode_t first_mode = 0;
};

void find_exposed(const std::string& path, bool is_folder, Exposed& exposed) {
    struct stat status {};
    if (stat(path.c_str(), &status) == 0 && (status.st_mode & (S_IRWXG | S_IRWXO)) != 0 && exposed.count++ == 0) {
        exposed.first = path;
        exposed.first_mode = status.st_mode & ACCESSPERMS;
    }
    for (const DirectoryEntry& entry : is_folder ? entries_of(path) : std::vector<DirectoryEntry>()) {
        find_exposed(resolve_path(path, entry.name), entry.is_directory, exposed);
    }
}

/// The store, or the folder in which it will be made.
std::string nearest_existing(std::string path) {
    while (!stamp_of(path).exists() && path.size() > 1) {
        path = std::string(parent_of(path));
    }
    return path;
}

CheckResults reach_of(const Context& context, const std::string& path, std::string_view what, clients::Access access) {
    return context.ask_clients([&](const ClientAudit& each) { return each.audit->check_reach(path, what, access); });
}

}  // namespace

CheckResults check_store_modes(const Context& context) {
    const std::string& store = context.locations.store;
    CheckResults results;
    Exposed exposed;
    find_exposed(store, true, exposed);
    if (exposed.count > 0) {
        results.push_back(
            about(Grade::Fail, exposed.first, "",
                  fmt::format("mode {:04o} is open to other users{}", exposed.first_mode,
                              exposed.count > 1 ? fmt::format(", as are {} more", exposed.count - 1) : ""),
                  fmt::format("Run `chmod -R go-rwx {}`", shell_quote(store))));
    }
    if (const std::string folder = nearest_existing(store); access((folder + "/.").c_str(), W_OK) != 0) {
        results.push_back(about(Grade::Fail, folder, "", "is not a folder that you can write, so nothing is recorded",
                                "Make it one, or set AFTERTRACE_DIR to another"));
    }
    return results;
}

CheckResults check_free_space(const Context& context) {
    constexpr std::uint64_t kMegabyte = 1'000'000;
    constexpr std::uint64_t kLowMegabytes = 500;
    constexpr std::uint64_t kFullMegabytes = 20;
    struct statvfs disk {};
    if (statvfs(nearest_existing(context.locations.store).c_str(), &disk) != 0) {
        return {about(Grade::Warn, context.locations.store, "", "its disk's free space is unknown", "Check the disk")};
    }
    const std::uint64_t megabytes = disk.f_bavail * disk.f_frsize / kMegabyte;
    if (megabytes >= kLowMegabytes) {
        return {};
    }
    return {about(
        megabytes < kFullMegabytes ? Grade::Fail : Grade::Warn, context.locations.store, "",
        fmt::format("only {} MB of free space; a full disk loses events, and the guard then denies calls", megabytes),
        "Free some space, or delete old sessions with `aftertrace prune`")};
}

CheckResults check_store_reach(const Context& context) {
    return reach_of(context, context.locations.store, "the store", clients::Access::ReadAndWrite);
}

CheckResults check_signing_key(const Context& context) {
    const auto signer = evidence::signer_settings(context.config.root);
    if (!signer) {
        return {{.verdict = Grade::Fail, .message = signer.error().message, .fix = "Correct the [signer] table"}};
    }
    if (!*signer) {
        return reach_of(context, resolve_path(context.locations.store, evidence::kSigningKeyFile), "the signing key",
                        clients::Access::Read);
    }
    const evidence::SignerSettings& settings = **signer;
    CheckResults results;
    if (const Status answer = evidence::probe_signer(settings); !answer) {
        results.push_back(
            about(Grade::Fail, settings.file, "signer.socket",
                  fmt::format("does not lead to the signer, so records go unsigned: {}", answer.error().message),
                  "Check `systemctl status aftertrace-signer`"));
    }
    if (settings.file != evidence::kSystemSettingsFile) {
        results.push_back(about(Grade::Warn, settings.file, "signer", "is in a file that the agent's user can change",
                                fmt::format("Move the table to {}", evidence::kSystemSettingsFile)));
    }
    return results;
}

}  // namespace aftertrace::doctor
