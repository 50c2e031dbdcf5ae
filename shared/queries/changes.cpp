#include "queries/changes.h"

#include <algorithm>
#include <set>

#include "base/path.h"
#include "history/net_change.h"
#include "history/step_back.h"
#include "queries/session_edits.h"

namespace aftertrace::queries {
namespace {

using history::FileEdit;

/// Leaves what is the session's for certain, and is about files. Returns the paths with changes that are in doubt.
std::vector<std::string> keep_certain_edits(history::FileEdits& files) {
    std::vector<std::string> doubted;
    for (auto& [path, edits] : files) {
        std::erase_if(edits, [](const FileEdit& edit) {
            return !edit.before.version.has_content() && !edit.after.version.has_content();
        });
        if (std::erase_if(edits, [](const FileEdit& edit) { return !edit.doubt.empty(); }) != 0) {
            doubted.push_back(path);
        }
    }
    std::erase_if(files, [](const auto& file) { return file.second.empty(); });
    return doubted;
}

void count_lines(ChangedFile& file) {
    for (const call::Hunk& hunk : file.hunks) {
        for (const call::DiffLine& line : hunk.lines) {
            file.added += line.kind == call::DiffLine::Kind::Added ? 1 : 0;
            file.removed += line.kind == call::DiffLine::Kind::Removed ? 1 : 0;
        }
    }
}

call::Action net_action(const ChangedFile& file) {
    if (file.old_mode == 0 || file.new_mode == 0) {
        return file.old_mode == 0 ? call::Action::Created : call::Action::Deleted;
    }
    return file.renamed_from.empty() ? call::Action::Modified : call::Action::Renamed;
}

/// Nothing if the edits cancel out.
std::optional<ChangedFile> changed_file(ChangedFile file, std::vector<FileEdit>& edits, history::Reader& reader) {
    file.observed = std::ranges::all_of(edits, &FileEdit::observed);
    const bool has_guess = std::ranges::any_of(edits, &FileEdit::is_guess);
    if (!std::ranges::all_of(edits, &FileEdit::is_guess)) {
        std::erase_if(edits, [](const FileEdit& edit) { return edit.is_guess(); });
    }
    if (!file.observed) {
        history::complete_texts(edits, present_text(file.path, reader.redactor()));
    }
    const history::Side& before = edits.front().before;
    const history::Side& after = edits.back().after;
    history::NetChange net = history::net_change(edits, file.path, reader);
    // What someone else wrote in a file that the session made is on the old side.
    const bool has_old_lines = net.is_exact && !net.hunks.empty() && net.hunks.front().old_count != 0;
    const history::Side& last_there = after.version.has_content() ? after : edits.back().before;
    file.old_mode = before.version.has_content() ? history::mode_of(before) : 0;
    file.old_mode = file.old_mode == 0 && has_old_lines ? history::mode_of(last_there) : file.old_mode;
    file.new_mode = after.version.has_content() ? history::mode_of(after) : 0;
    file.renamed_from = file.old_mode == 0 ? "" : file.renamed_from;
    file.action = net_action(file);
    const bool is_same_content = net.is_exact ? net.hunks.empty() : same_content(before.version, after.version);
    if (is_same_content && file.old_mode == file.new_mode && file.renamed_from.empty()) {
        return std::nullopt;
    }
    file.is_patch = net.is_exact || (is_same_content && file.old_mode != 0 && file.new_mode != 0);
    file.note = has_guess && net.is_exact ? "a command changed it too, and no hook saw how" : std::move(net.note);
    file.hunks = std::move(net.hunks);
    file.hunk_calls = std::move(net.hunk_authors);
    file.recoverable = !has_guess && reader.kept(before, file.path).has_value();
    count_lines(file);
    for (const FileEdit& edit : edits) {
        if (file.calls.empty() || file.calls.back() != edit.author) {
            file.calls.push_back(edit.author);
        }
    }
    return file;
}

bool is_content(const history::Side& side, const std::string& path, const std::string& bytes, history::Reader& reader) {
    if (side.text) {
        return *side.text == bytes || *side.text == reader.redactor().redact_file(path, bytes).text();
    }
    return reader.is_content_of(side.version, bytes) ||
           (side.version.kept == history::Keeping::Git && reader.kept(side, path).value_or("") == bytes);
}

/// Whether what HEAD has, if it is not the session's last content, shows that content to be uncommitted.
std::optional<bool> committed_by_head(const ChangedFile& file, const std::vector<FileEdit>& edits,
                                      const std::string* in_head, history::Reader& reader) {
    if (file.action == call::Action::Deleted) {
        const bool was_tracked = edits.front().before.version.kept == history::Keeping::Git;
        return in_head != nullptr || was_tracked ? std::optional(in_head == nullptr) : std::nullopt;
    }
    const auto present = present_text(file.path, reader.redactor());
    if (in_head == nullptr) {
        return history::status_of(file.path).mode != 0 ? std::optional(false) : std::nullopt;
    }
    const history::Side& last = edits.back().after;
    const bool is_still_there = present && reader.shown(last, file.path).value_or("") == *present &&
                                *present != reader.redactor().redact_file(file.path, *in_head).text();
    const auto is_earlier = [&](const FileEdit& edit) { return is_content(edit.before, file.path, *in_head, reader); };
    return is_still_there || std::ranges::any_of(edits, is_earlier) ? std::optional(false) : std::nullopt;
}

/// Leaves what settle_committed() looks at: the first and the last edit, and those whose earlier content is known.
void keep_known_contents(std::vector<FileEdit>& edits) {
    if (edits.size() > 2) {
        const auto is_unknown = [](const FileEdit& edit) { return !edit.observed && !edit.before.text; };
        edits.erase(std::remove_if(edits.begin() + 1, edits.end() - 1, is_unknown), edits.end() - 1);
    }
    edits.shrink_to_fit();
}

void settle_committed(SessionChanges& changes, const history::FileEdits& files, history::Reader& reader) {
    constexpr std::size_t kMaxCommitsTried = 20;
    std::vector<std::string> commits{""};
    for (auto made = changes.commits.rbegin(); made != changes.commits.rend() && commits.size() <= kMaxCommitsTried;
         ++made) {
        commits.push_back(made->hash);
    }
    for (const std::string& commit : commits) {
        std::vector<std::string> open;
        for (const ChangedFile& file : changes.files) {
            if (file.committed != true && reader.git_for(file.path) != nullptr) {
                open.push_back(file.path);
            }
        }
        const auto contents = reader.committed(open, commit);
        for (ChangedFile& file : changes.files) {
            const std::vector<FileEdit>& edits = files.at(file.path);
            const auto found = contents.find(file.path);
            const std::string* bytes = found == contents.end() ? nullptr : &found->second;
            if (bytes != nullptr && file.new_mode != 0 && is_content(edits.back().after, file.path, *bytes, reader)) {
                file.committed = true;
            } else if (commit.empty() && std::ranges::binary_search(open, file.path)) {
                file.committed = committed_by_head(file, edits, bytes, reader);
            }
        }
    }
}

void settle_pushed(SessionChanges& changes, history::Reader& reader) {
    const auto repository = changes.commits.empty() ? std::nullopt : history::GitRepository::around(changes.root);
    const auto tips = repository ? repository->remote_tips() : std::nullopt;
    const history::GitObjects* git = tips ? reader.git_for(changes.root + "/.git") : nullptr;
    if (git == nullptr) {
        return;
    }
    for (MadeCommit& commit : changes.commits) {
        const auto reached = git->is_reachable(history::GitId::from_text(commit.hash), *tips);
        commit.pushed = reached ? std::optional(*reached) : std::nullopt;
    }
}

}  // namespace

Result<SessionChanges> changes_of(const library::Snapshot& snapshot, const ChangeScope& scope) {
    ASSIGN_OR_RETURN(PartlyReadEdits found, partly_read_edits_in(snapshot, scope));
    SessionEdits& edits = found.read;
    ASSIGN_OR_RETURN(history::Reader reader, history::Reader::open(snapshot.locations()));
    SessionChanges changes{.root = std::move(edits.root),
                           .branch = std::move(edits.branch),
                           .commits = std::move(edits.commits),
                           .notes = std::move(edits.notes)};
    const std::vector<std::string> doubted = keep_certain_edits(edits.files);
    if (!doubted.empty() && scope.path.empty()) {
        changes.notes.push_back(fmt::format(
            "Left out, since they may be someone else's: changes to {}{}. Name a file with --path to see them.",
            relative_to(doubted.front(), changes.root),
            doubted.size() == 1 ? "" : fmt::format(" and {} more", doubted.size() - 1)));
    }
    std::map<std::string, std::string> old_names = history::follow_moves(edits.files);
    for (const std::string& path : found.unread_paths) {
        edits.files.try_emplace(path);
    }
    std::erase_if(edits.files, [&](const auto& file) {
        return !is_in_scope(scope, file.first) && !is_in_scope(scope, old_names[file.first]);
    });
    reader.prefetch(edits.files);
    for (auto& [path, file_edits] : edits.files) {
        found.read_rest(path, file_edits);
        if (file_edits.empty()) {
            continue;
        }
        if (auto file = changed_file({.path = path, .renamed_from = old_names[path]}, file_edits, reader)) {
            changes.files.push_back(*std::move(file));
        }
        keep_known_contents(file_edits);
    }
    settle_committed(changes, edits.files, reader);
    settle_pushed(changes, reader);
    return changes;
}

}  // namespace aftertrace::queries
