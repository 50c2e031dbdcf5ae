#include "history/undo_planner.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <set>

#include "base/path.h"
#include "base/text.h"
#include "history/markers.h"
#include "history/project_files.h"
#include "history/saved_undo.h"
#include "history/step_back.h"

namespace aftertrace::history {
namespace {

using Texts = std::map<std::string, std::string>;

/// Those in the project's top folder, and in each folder down to a file.
Texts env_files_near(const FileEdits& files, const std::string& root) {
    std::set<std::string> folders{root};
    for (const auto& [path, edits] : files) {
        for (auto folder = parent_of(path); is_within(folder, root) && folders.emplace(folder).second;) {
            folder = parent_of(folder);
        }
    }
    Texts found;
    for (const std::string& folder : folders) {
        for (const DirectoryEntry& entry : entries_of(folder)) {
            if (entry.name.starts_with(".env") || entry.name.ends_with(".env")) {
                const std::string path = join_path(folder, entry.name);
                found.emplace(path, content_at(AT_FDCWD, path, S_IFREG, kMegabyte).value_or(""));
            }
        }
    }
    return found;
}

/// Returns whether it dropped any. They then count as another's, and are merged round.
bool drop_doubted_among_certain(std::vector<FileEdit>& edits) {
    const auto is_doubted = [](const FileEdit& edit) { return !edit.doubt.empty(); };
    return !std::ranges::all_of(edits, is_doubted) && std::erase_if(edits, is_doubted) != 0;
}

class UndoPlanner {
public:
    UndoPlanner(FileEdits files, const std::string& root, Reader& reader)
        : files_(std::move(files)),
          root_(root),
          reader_(reader),
          env_files_(env_files_near(files_, root)),
          sources_(reader.redactor()) {
        reader_.prefetch(files_);
        std::vector<std::string> paths;
        for (const auto& [path, edits] : files_) {
            paths.push_back(path);
            present_.emplace(path, read_state(path));
        }
        git_copies_ = reader_.committed(paths, "");
        add_lasting_sources(sources_, {});
        for (const auto& [path, state] : present_) {
            if (state && state->has_content()) {
                sources_.add(path, state->bytes);
                by_size_.emplace(state->bytes.size(), &state->bytes);
            }
        }
    }

    std::vector<UndoStep> plan(UndoTarget target) {
        std::vector<UndoStep> steps;
        for (auto& [path, edits] : files_) {
            steps.push_back(target == UndoTarget::Project ? plan_in_place(path, edits) : plan_copy(path, edits));
        }
        std::erase_if(steps, [](const UndoStep& step) { return step.is_folder && !step.writes; });
        if (target == UndoTarget::Project) {
            refuse_losses(steps);
        } else {
            std::erase_if(steps,
                          [](const UndoStep& step) { return step.is_folder || step.result == UndoResult::Removed; });
        }
        return steps;
    }

private:
    void add_lasting_sources(SecretSources& sources, const std::set<std::string_view>& rewritten) const {
        for (const auto& [path, bytes] : env_files_) {
            if (!rewritten.contains(path)) {
                sources.add(path, bytes);
            }
        }
        for (const auto& [path, bytes] : git_copies_) {
            sources.add(path, bytes);
        }
    }

    Result<std::string> bytes_of(const Side& side, const std::string& path) {
        auto kept = reader_.kept(side, path);
        if (kept && (side.is_reported() || side.version.kept == Keeping::Git || !side.version.has_content() ||
                     reader_.is_content_of(side.version, *kept))) {
            return kept;
        }
        // A file that was only moved needs no copy.
        for (auto [twin, end] = by_size_.equal_range(side.version.size); twin != end; ++twin) {
            if (reader_.is_content_of(side.version, *twin->second)) {
                return *twin->second;
            }
        }
        RETURN_IF_ERROR(kept);
        std::string filled = sources_.refill(*kept, path);
        const bool is_wrong = markers_in(filled).empty() && !reader_.is_content_of(side.version, filled);
        return is_wrong ? *std::move(kept) : std::move(filled);
    }

    /// Returns whether a command that no hook looked at changed the file too.
    bool prepare_reports(const std::string& path, std::vector<FileEdit>& edits, const FileState& present) {
        const auto guesses = static_cast<std::size_t>(std::ranges::count_if(edits, &FileEdit::is_guess));
        if (guesses < edits.size()) {
            std::erase_if(edits, [](const FileEdit& edit) { return edit.is_guess(); });
        }
        for (FileEdit& edit : edits) {
            for (Side* side : {&edit.before, &edit.after}) {
                side->text = side->text ? std::optional(sources_.refill(*side->text, path)) : std::nullopt;
            }
            for (call::Replacement& one : edit.replacements) {
                one = {sources_.refill(one.before, path), sources_.refill(one.after, path), one.everywhere};
            }
        }
        complete_texts(edits, S_ISREG(present.mode) ? std::optional(present.bytes) : std::nullopt);
        return guesses != 0;
    }

    void fill_step(UndoStep& step, const std::vector<FileEdit>& edits, bool has_guess, UndoTarget target) {
        const BytesOf bytes = [&](const Side& side) { return bytes_of(side, step.path); };
        step_back(step, edits, reader_, bytes, target == UndoTarget::Copies);
        if (has_guess && step.result < UndoResult::Removed) {
            step.result = UndoResult::Partial;
            step.reason = "a command changed it too, and no hook saw how";
        }
    }

    /// Whether a link in the way is one that this undo takes away.
    bool is_behind_undone_link(std::string_view path) const {
        for (path = parent_of(path); path.size() > 1; path = parent_of(path)) {
            const auto edits = files_.find(std::string(path));
            if (edits != files_.end() && S_ISLNK(edits->second.back().after.version.mode) &&
                edits->second.front().before.version.is_folder()) {
                return true;
            }
        }
        return false;
    }

    UndoStep plan_in_place(const std::string& path, std::vector<FileEdit>& edits) {
        UndoStep step{.path = path};
        const Result<FileState>& present = present_.at(path);
        step.present = present.value_or(FileState{});
        const bool leaves_doubted = drop_doubted_among_certain(edits);
        fill_step(step, edits, prepare_reports(path, edits, step.present), UndoTarget::Project);
        const auto doubted = std::ranges::find_if(edits, [](const FileEdit& edit) { return !edit.doubt.empty(); });
        if (!markers_in(path).empty()) {
            refuse(step, UndoResult::Unavailable, "its name held a secret");
        } else if (contains(path, "/.git/") && step.writes) {
            refuse(step, UndoResult::Unavailable, "git's own files are never written");
        } else if (!present && !(present.error().code == ELOOP && is_behind_undone_link(path))) {
            const bool is_too_large = present.error().code == EFBIG;
            refuse(step, is_too_large ? UndoResult::Unavailable : UndoResult::Conflict, present.error().message);
        } else if (doubted != edits.end() && step.writes) {
            refuse(step, UndoResult::Conflict, doubted->doubt + "; name it with --path to undo it anyway");
        } else if (leaves_doubted && is_whole(step.result)) {
            step.reason = "a change that may be someone else's is kept, unless --path names the file";
        }
        return step;
    }

    UndoStep plan_copy(const std::string& path, std::vector<FileEdit>& edits) {
        const bool has_guess = prepare_reports(path, edits, present_.at(path).value_or(FileState{}));
        UndoStep step{.path = path};
        const Side& first = edits.front().before;
        // From the last edit backwards, so that what others did in between is in the copy.
        if (const auto last = bytes_of(edits.back().after, path); last && edits.size() > 1) {
            step.present = {mode_of(edits.back().after), *last};
            fill_step(step, edits, has_guess, UndoTarget::Copies);
        }
        if (!step.writes) {
            step = {.path = path};
            fill_step(step, {FileEdit{.before = first, .observed = true}}, false, UndoTarget::Copies);
        }
        step.present = {};
        step.reason = is_whole(step.result) ? "as it was before" : step.reason;
        return step;
    }

    /// Why the present content could not be brought back once it is replaced; empty if it could.
    std::string why_unsavable(UndoStep& step, SecretSources& lasting) {
        const std::string& bytes = step.present.bytes;
        if (!step.present.has_content() || (step.wanted.has_content() && step.wanted.bytes == bytes)) {
            return "";
        }
        Keeping refusal = bytes.size() > reader_.settings().max_file_bytes ? Keeping::TooLarge : Keeping::Binary;
        if (refusal == Keeping::Binary && !is_binary(bytes)) {
            const redact::RedactedText redacted = reader_.redactor().redact_file(step.path, bytes);
            SecretSources own(reader_.redactor());
            own.add(step.path, step.wanted.bytes);
            if (!holds_private_key(redacted) &&
                lasting.refill(own.refill(redacted.text(), step.path), step.path) == bytes) {
                return "";
            }
            refusal = holds_private_key(redacted) ? Keeping::PrivateKey : Keeping::Redacted;
        }
        step.present_in_git = reader_.git_name_of(bytes, step.path);
        const bool is_included = (refusal == Keeping::Binary || refusal == Keeping::PrivateKey) &&
                                 matches_any(reader_.settings().include, step.path, root_);
        if (step.present_in_git.size != 0 || is_included) {
            return "";
        }
        return std::string(refusal == Keeping::Redacted ? "it has a secret that lies nowhere else"
                                                        : why_missing(refusal));
    }

    void refuse_losses(std::vector<UndoStep>& steps) {
        std::set<std::string_view> rewritten;
        for (const UndoStep& step : steps) {
            rewritten.insert(step.writes ? std::string_view(step.path) : "");
        }
        SecretSources lasting(reader_.redactor());
        add_lasting_sources(lasting, rewritten);
        for (UndoStep& step : steps) {
            step.goes_last = step.writes && !why_unsavable(step, lasting).empty();
        }
        std::set<std::string_view> written;
        for (const UndoStep& step : steps) {
            if (step.writes && !step.goes_last) {
                lasting.add(step.path, step.wanted.bytes);
                written.insert(step.wanted.bytes);
            }
        }
        for (UndoStep& step : steps) {
            const bool is_in_danger = step.goes_last && !written.contains(step.present.bytes);
            if (const std::string why = is_in_danger ? why_unsavable(step, lasting) : ""; !why.empty()) {
                refuse(step, UndoResult::Unavailable, "what is there now could not be brought back: " + why);
            }
        }
    }

    FileEdits files_;
    std::string root_;
    Reader& reader_;
    Texts env_files_;
    Texts git_copies_;
    std::map<std::string, Result<FileState>> present_;
    std::multimap<std::uint64_t, const std::string*> by_size_;
    SecretSources sources_;
};

}  // namespace

std::vector<UndoStep> plan_steps(FileEdits files, const std::string& root, Reader& reader, UndoTarget target) {
    return UndoPlanner(std::move(files), root, reader).plan(target);
}

Result<UndoPlan> plan_redo(const Locations& locations) {
    auto reader = Reader::open(locations);
    if (!reader && reader.error().code != ENOENT) {
        return Failure(reader.error());
    }
    const auto undos = reader && reader->blobs() != nullptr ? saved_undos(*reader->blobs()) : std::vector<SavedUndo>();
    if (undos.empty()) {
        return fail("there is no undo to take back");
    }
    const SavedUndo& last = undos.back();
    FileEdits files;
    for (const Change& change : last.changes) {
        files[change.path].push_back(edit_from(change, 0));
    }
    return UndoPlan{.session = last.session,
                    .root = last.root,
                    .steps = plan_steps(std::move(files), last.root, *reader, UndoTarget::Project),
                    .redoes = last.name};
}

}  // namespace aftertrace::history
