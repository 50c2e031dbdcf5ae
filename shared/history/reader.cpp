#include "history/reader.h"

#include <span>

#include "base/path.h"
#include "base/text.h"
#include "config/main_file.h"
#include "config/toml.h"
#include "crypto/git_hash.h"

namespace aftertrace::history {
namespace {

GitId git_hash(std::string_view bytes, std::uint8_t size) {
    GitId id{.size = size};
    crypto::hash_as_git_blob(bytes, std::span(id.bytes).first(size));
    return id;
}

/// Git keeps what its filters made of a file. Line ends can be put back; the size shows up any other filter.
std::optional<std::string> as_on_disk(const std::string& object, const Version& version) {
    if (git_hash(object, version.git.size) != version.git) {
        return std::nullopt;
    }
    if (version.size == 0 || version.size == object.size()) {
        return object;
    }
    std::string converted = replace_all(object, "\n", "\r\n");
    return converted.size() == version.size ? std::optional(std::move(converted)) : std::nullopt;
}

}  // namespace

Result<Reader> Reader::open(const Locations& locations) {
    const config::Salvaged config = config::salvage_toml(config::main_file_path(locations));
    ASSIGN_OR_RETURN(store::Writer writer, store::Writer::open_read_only(locations, config.root));
    auto blobs = Blobs::open(writer.store(), IfMissing::Create);
    return Reader(std::move(writer), Settings::from(config.root, locations.home),
                  blobs ? std::optional(*std::move(blobs)) : std::nullopt);
}

const GitObjects* Reader::git_in(const std::optional<GitRepository>& repository) {
    if (!repository || !blobs_) {
        return nullptr;
    }
    const auto [known, is_new] = git_by_top_.try_emplace(repository->tree);
    if (auto opened = is_new ? GitObjects::open(blobs_->history_folder(), *repository, kMinute) : Failure(Error{})) {
        known->second = *std::move(opened);
    }
    return known->second ? &*known->second : nullptr;
}

const GitObjects* Reader::git_for(const std::string& path) {
    return git_in(GitRepository::around(parent_of(path)));
}

void Reader::prefetch(const FileEdits& files) {
    std::map<const GitObjects*, std::vector<std::string>> wanted;
    for (const auto& [path, edits] : files) {
        for (const FileEdit& edit : edits) {
            for (const Version* version : {&edit.before.version, &edit.after.version}) {
                if (version->kept == Keeping::Git) {
                    wanted[git_for(path)].push_back(version->git.text());
                }
            }
        }
    }
    wanted.erase(nullptr);
    for (const auto& [git, ids] : wanted) {
        auto contents = git->read(ids);
        for (std::size_t index = 0; contents && index < ids.size(); ++index) {
            if ((*contents)[index]) {
                objects_.emplace(ids[index], std::move((*contents)[index]));
            }
        }
    }
}

std::optional<std::string> Reader::from_git(const Version& version, const std::string& path) {
    if (version.git.size == 0) {
        return std::nullopt;
    }
    const std::string id = version.git.text();
    const auto [known, is_new] = objects_.try_emplace(id);
    // A repository that has since been made inside another does not have what that one had.
    for (auto repository = is_new ? GitRepository::around(parent_of(path)) : std::nullopt; repository && !known->second;
         repository = GitRepository::around(parent_of(repository->tree))) {
        const GitObjects* git = git_in(repository);
        if (auto contents = git != nullptr ? git->read({&id, 1}) : Failure(Error{})) {
            known->second = std::move(contents->front());
        }
    }
    return known->second ? as_on_disk(*known->second, version) : std::nullopt;
}

Result<std::string> Reader::kept(const Side& side, const std::string& path) {
    const Version& version = side.version;
    if (!version.has_content() || side.text) {
        return side.text.value_or("");
    }
    if (side.is_reported()) {
        return fail("no hook looked at it, and the client's record does not have its content");
    }
    auto blob = blobs_ && version.has_id() ? blobs_->read(version.id) : Failure(Error{});
    if (blob && is_content_of(version, *blob)) {
        return blob;
    }
    if (auto object = from_git(version, path)) {
        return *std::move(object);
    }
    return blob ? std::move(blob) : fail("{}", why_missing(version.kept));
}

Result<std::string> Reader::shown(const Side& side, const std::string& path) {
    ASSIGN_OR_RETURN(const std::string text, kept(side, path));
    if (is_binary(text)) {
        return fail("it is a binary file");
    }
    return redactor().redact_file(path, text).text();
}

bool Reader::is_content_of(const Version& version, std::string_view bytes) const {
    if (version.size != 0 && version.size != bytes.size()) {
        return false;
    }
    return (blobs_ && blobs_->id_of(bytes) == version.id) ||
           (version.git.size != 0 && git_hash(bytes, version.git.size) == version.git);
}

GitId Reader::git_name_of(std::string_view bytes, const std::string& path) {
    const auto repository = GitRepository::around(parent_of(path));
    const Version version{.git = repository ? git_hash(bytes, repository->id_size()) : GitId{}};
    return from_git(version, path) ? version.git : GitId{};
}

std::map<std::string, std::string> Reader::committed(const std::vector<std::string>& paths, const std::string& commit) {
    struct Batch {
        std::string commit;
        std::vector<std::string> names;
        std::vector<std::string> paths;
    };
    std::map<const GitObjects*, Batch> batches;
    for (const std::string& path : paths) {
        const auto repository = GitRepository::around(parent_of(path));
        if (const GitObjects* git = git_in(repository)) {
            Batch& batch = batches[git];
            if (batch.paths.empty()) {
                batch.commit = commit.empty() ? repository->head().text() : GitId::from_text(commit).text();
            }
            batch.names.push_back(fmt::format("{}:{}", batch.commit, relative_to(path, repository->tree)));
            batch.paths.push_back(path);
        }
    }
    std::map<std::string, std::string> found;
    for (const auto& [git, batch] : batches) {
        auto contents = batch.commit.empty() ? Failure(Error{}) : git->read(batch.names);
        for (std::size_t index = 0; contents && index < batch.paths.size(); ++index) {
            if ((*contents)[index]) {
                found.emplace(batch.paths[index], *std::move((*contents)[index]));
            }
        }
    }
    return found;
}

}  // namespace aftertrace::history
