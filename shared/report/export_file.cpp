#include "report/export_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>

#include "base/file.h"
#include "base/path.h"
#include "base/real_path.h"
#include "base/text.h"
#include "clients/client.h"

namespace aftertrace::report {
namespace {

constexpr std::size_t kBytesSampled = 1024 * 1024;
constexpr std::size_t kMaxLinksFollowed = 40;

/// The path as typed, then each symlink on the way to the file, and the file. That need not exist yet.
std::vector<std::string> names_of_file(const std::string& path) {
    std::vector<std::string> found{resolve_path(current_directory(), path)};
    std::string next = path.starts_with('/') ? path : current_directory() + "/" + path;
    while (found.size() < kMaxLinksFollowed) {
        const std::string folder = real_path(std::string(parent_of(next)));
        found.push_back(resolve_path(folder, file_name_of(next)));
        std::array<char, PATH_MAX> target{};
        if (readlink(found.back().c_str(), target.data(), target.size() - 1) <= 0) {
            break;
        }
        next = target[0] == '/' ? target.data() : folder + "/" + target.data();
    }
    return found;
}

bool is_in_real_folder(const std::string& path, const std::string& folder) {
    const std::string real = real_path(folder);
    return !real.empty() && is_within(path, real);
}

bool is_client_settings(const std::string& path, const clients::Client& client, const Locations& locations) {
    const clients::ClientFiles& files = client.profile().files;
    const std::string name(file_name_of(path));
    const std::string_view folder = parent_of(path);
    const std::string own_folder = folder_of(client, locations);
    const bool in_its_folder = file_name_of(folder) == files.folder || folder == real_path(own_folder);
    std::vector<std::string_view> settings = split(files.settings, ' ');
    for (const std::string_view credentials : split(files.credentials, '|')) {
        settings.push_back(credentials);
    }
    return is_one_of(name, {files.managed_file, files.server_file, files.state_file}) ||
           std::ranges::any_of(settings, [&](std::string_view each) {
               // The second finds what a dotfiles manager keeps elsewhere.
               return (in_its_folder && name == each) || path == real_path(own_folder + "/" + std::string(each));
           });
}

/// By its content, since a transcript that was imported can lie anywhere and have any name.
bool is_transcript_of(const clients::Client& client, const std::string& path, std::string_view start) {
    const auto parser = client.parser({.path = path});
    std::vector<record::Draft> drafts;
    for (const std::string_view line : split(start, '\n')) {
        parser->read(line, drafts);
    }
    parser->flush(drafts);
    return std::ranges::any_of(drafts, [](const record::Draft& draft) {
        const record::Kind kind = draft.head.kind;
        return kind == record::Kind::Prompt || kind == record::Kind::Message || kind == record::Kind::Call;
    });
}

/// Why the file must be left alone; empty if it need not be.
std::string protection_by_name(const std::string& path, const Locations& locations) {
    if (is_in_real_folder(path, locations.store)) {
        return "it is inside the store";
    }
    if (path.ends_with(".toml") && is_in_real_folder(path, locations.config)) {
        return "it holds aftertrace's settings";
    }
    for (const clients::Client* client : clients::all_clients()) {
        if (is_client_settings(path, *client, locations)) {
            return fmt::format("it holds {}'s settings", client->profile().name);
        }
        if (is_in_real_folder(path, transcripts_folder(*client, locations))) {
            return fmt::format("it is among {}'s transcripts", client->profile().name);
        }
    }
    return "";
}

std::string protection_of_existing(const std::string& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
        return "";
    }
    // The mode counts for root too, whom access() lets write anything.
    if ((status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 || access(path.c_str(), W_OK) != 0) {
        return "it is write-protected";
    }
    if (status.st_nlink > 1) {
        return "it is a hard link to another file";
    }
    const std::string start = open_regular_file(path)
                                  .and_then([](const Fd& file) { return read_at(file.get(), 0, kBytesSampled); })
                                  .value_or("");
    for (const clients::Client* client : clients::all_clients()) {
        if (is_transcript_of(*client, path, start)) {
            return fmt::format("it is one of {}'s transcripts", client->profile().name);
        }
    }
    return "";
}

}  // namespace

Status check_output_path(const std::string& path, const Locations& locations) {
    std::string reason;
    for (const std::string& name : names_of_file(path)) {
        reason = reason.empty() ? protection_by_name(name, locations) : reason;
    }
    reason = reason.empty() ? protection_of_existing(path) : reason;
    return reason.empty() ? Status() : fail("cannot write {}: {}", path, reason);
}

Status save_export(const std::string& path, std::string_view content, const Locations& locations) {
    RETURN_IF_ERROR(check_output_path(path, locations));
    // The new file takes the mode of the one that it replaces.
    struct stat before {};
    if (stat(path.c_str(), &before) == 0 && S_ISREG(before.st_mode) && chmod(path.c_str(), S_IRUSR | S_IWUSR) != 0) {
        return fail_errno("write", path);
    }
    return replace_file(path, content);
}

}  // namespace aftertrace::report
