#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "claude/permission_rules.h"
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

/// Deny rules bind the file tools; only the sandbox makes them bind commands too.
Findings reach_of(const Context& context, const std::string& path, std::string_view what,
                  std::initializer_list<std::string_view> tools) {
    const auto denied = claude::permission_rules(context.settings, "deny", context.locations, context.project);
    std::vector<std::string> missing;
    for (const std::string_view tool : tools) {
        if (!claude::covers(denied, tool, path)) {
            missing.push_back(
                fmt::format("\"{}({}/**)\"", tool, claude::rule_path(context.locations.store, context.locations)));
        }
    }
    const std::string own = claude::user_settings_path(context.locations);
    if (!missing.empty()) {
        return {about(Grade::Warn, own, "permissions.deny",
                      fmt::format("has no rule to keep the agent from {}, {}", what, path),
                      fmt::format("Add {} to permissions.deny in {}", join(missing, " and "), own))};
    }
    if (!context.sandboxed()) {
        const std::string file = context.file_for("sandbox.enabled");
        return {about(Grade::Warn, file, "sandbox.enabled",
                      fmt::format("is not true, so the agent's commands can reach {}, {}", what, path),
                      fmt::format("Set sandbox.enabled to true in {}", file))};
    }
    return {};
}

}  // namespace

Findings check_store_modes(const Context& context) {
    const std::string& store = context.locations.store;
    Findings findings;
    Exposed exposed;
    find_exposed(store, true, exposed);
    if (exposed.count > 0) {
        findings.push_back(
            about(Grade::Fail, exposed.first, "",
                  fmt::format("mode {:04o} is open to other users{}", exposed.first_mode,
                              exposed.count > 1 ? fmt::format(", as are {} more", exposed.count - 1) : ""),
                  fmt::format("Run `chmod -R go-rwx {}`", shell_quote(store))));
    }
    if (const std::string folder = nearest_existing(store); access((folder + "/.").c_str(), W_OK) != 0) {
        findings.push_back(about(Grade::Fail, folder, "", "is not a folder that you can write, so nothing is recorded",
                                 "Make it one, or set AFTERTRACE_DIR to another"));
    }
    return findings;
}

Findings check_free_space(const Context& context) {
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

Findings check_store_reach(const Context& context) {
    return reach_of(context, context.locations.store, "the store", {"Read", "Edit"});
}

Findings check_signing_key(const Context& context) {
    const auto signer = evidence::signer_settings(context.config.root);
    if (!signer) {
        return {{.verdict = Grade::Fail, .message = signer.error().message, .fix = "Correct the [signer] table"}};
    }
    if (!*signer) {
        return reach_of(context, resolve_path(context.locations.store, evidence::kSigningKeyFile), "the signing key",
                        {"Read"});
    }
    const evidence::SignerSettings& settings = **signer;
    Findings findings;
    if (const Status answer = evidence::probe_signer(settings); !answer) {
        findings.push_back(
            about(Grade::Fail, settings.file, "signer.socket",
                  fmt::format("does not lead to the signer, so records go unsigned: {}", answer.error().message),
                  "Check `systemctl status aftertrace-signer`"));
    }
    if (settings.file != evidence::kSystemSettingsFile) {
        findings.push_back(about(Grade::Warn, settings.file, "signer", "is in a file that the agent's user can change",
                                 fmt::format("Move the table to {}", evidence::kSystemSettingsFile)));
    }
    return findings;
}

}  // namespace aftertrace::doctor
