#include <algorithm>
#include <set>

#include "base/path.h"
#include "base/real_path.h"
#include "history/open_calls.h"
#include "history/project_files.h"
#include "history/reader.h"
#include "history/saved_undo.h"
#include "history/step_back.h"

namespace aftertrace::history {
namespace {

/// Keeps the content too, where that is allowed, and reads it back to be sure.
Result<Version> save_state(const FileState& state, const std::string& path, const std::string& root, Reader& reader) {
    Version version{.mode = state.mode};
    if (!state.has_content()) {
        return version;
    }
    const Blobs& blobs = *reader.blobs();
    version.size = state.bytes.size();
    version.id = blobs.id_of(state.bytes);
    version.kept = state.bytes.size() > reader.settings().max_file_bytes ? Keeping::TooLarge : Keeping::Binary;
    if (version.kept == Keeping::TooLarge) {
        return version;
    }
    const redact::RedactedText redacted =
        reader.redactor().redact_file(path, is_binary(state.bytes) ? "" : state.bytes);
    const auto text = is_binary(state.bytes) || holds_private_key(redacted)
                          ? BlobText::if_included(state.bytes, reader.settings(), path, root)
                          : BlobText(redacted);
    if (text) {
        if (!blobs.use(version.id) || !blobs.read(version.id)) {
            RETURN_IF_ERROR(blobs.remove(version.id));
            RETURN_IF_ERROR(blobs.add(version.id, *text));
        }
        RETURN_IF_ERROR(blobs.read(version.id));
        version.kept = Keeping::Blob;
    }
    return version;
}

Result<SavedUndo> save_before_writing(const UndoPlan& plan, Reader& reader) {
    SavedUndo undo{fmt::format("{:020}", clock_ns()), plan.session, plan.root};
    for (const UndoStep& step : plan.steps) {
        if (step.writes) {
            Change change{.path = step.path, .time = now()};
            ASSIGN_OR_RETURN(change.before, save_state(step.present, step.path, plan.root, reader));
            ASSIGN_OR_RETURN(change.after, save_state(step.wanted, step.path, plan.root, reader));
            change.before.git = step.present_in_git;
            undo.changes.push_back(std::move(change));
        }
    }
    if (plan.redoes.empty() && !undo.changes.empty()) {
        RETURN_IF_ERROR(save_undo(*reader.blobs(), undo));
    }
    reader.store().sync_everything();
    return undo;
}

/// Returns whether a file failed.
bool write_step(UndoStep& step) {
    const Status written = replace_state(step.path, step.present, step.wanted);
    if (!written) {
        refuse(step, UndoResult::Conflict, written.error().message);
    }
    return !written && !step.is_folder;
}

/// What goes comes first, deepest first, since something else may need its place.
void write_steps(std::vector<UndoStep>& steps) {
    bool failed = false;
    for (std::size_t index = steps.size(); index-- > 0;) {
        UndoStep& step = steps[index];
        if (step.writes && !step.goes_last && !step.is_folder && step.wanted.mode == 0) {
            write_step(step);
        } else if (step.writes && step.is_folder && step.wanted.mode == 0) {
            (void)replace_state(step.path, step.present, {});
        }
    }
    for (UndoStep& step : steps) {
        failed = (step.writes && !step.goes_last && step.wanted.mode != 0 && write_step(step)) || failed;
    }
    for (std::size_t index = steps.size(); index-- > 0;) {
        UndoStep& step = steps[index];
        if (step.writes && step.goes_last && failed) {
            refuse(step, UndoResult::Conflict, "it may be the only copy of a file that could not be written");
        } else if (step.writes && step.goes_last) {
            write_step(step);
        } else if (step.writes && step.is_folder && step.wanted.mode == 0) {
            (void)replace_state(step.path, step.present, {});
        }
    }
}

/// A call that is running will find these changes, and must not take them for its own.
void tell_open_calls(const Blobs& blobs, const std::vector<Change>& changes) {
    if (const auto calls = OpenCalls::open(blobs.history_folder(), IfMissing::Fail)) {
        for (const OpenCall& call : calls->list()) {
            calls->tell(call, {.edits = changes});
        }
    }
}

Status keep_only(const Blobs& blobs, SavedUndo& undo, const std::set<std::string_view>& paths) {
    std::erase_if(undo.changes, [&paths](const Change& change) { return !paths.contains(change.path); });
    return undo.changes.empty() ? forget_undo(blobs, undo.name) : save_undo(blobs, undo);
}

/// After a redo, only what it could not take back stays saved.
Status settle_redo(const Blobs& blobs, const UndoPlan& plan) {
    std::set<std::string_view> left;
    for (const UndoStep& step : plan.steps) {
        left.insert(step.writes || step.is_folder || is_whole(step.result) ? "" : std::string_view(step.path));
    }
    for (SavedUndo& undo : saved_undos(blobs)) {
        if (undo.name == plan.redoes) {
            return keep_only(blobs, undo, left);
        }
    }
    return {};
}

}  // namespace

Status carry_out(const Locations& locations, UndoPlan& plan) {
    ASSIGN_OR_RETURN(Reader reader, Reader::open(locations));
    if (reader.blobs() == nullptr) {
        return fail("cannot save what the undo would replace: {} cannot be written to", locations.store);
    }
    const Blobs& blobs = *reader.blobs();
    ASSIGN_OR_RETURN(SavedUndo undo, save_before_writing(plan, reader));
    write_steps(plan.steps);
    std::set<std::string_view> written;
    for (const UndoStep& step : plan.steps) {
        written.insert(step.writes ? std::string_view(step.path) : "");
    }
    const std::size_t planned = undo.changes.size();
    std::erase_if(undo.changes, [&written](const Change& change) { return !written.contains(change.path); });
    tell_open_calls(blobs, undo.changes);
    if (!plan.redoes.empty()) {
        return settle_redo(blobs, plan);
    }
    return undo.changes.size() == planned ? Status() : keep_only(blobs, undo, written);
}

Status write_copies(const std::string& folder, UndoPlan& plan) {
    RETURN_IF_ERROR(Directory::open(folder, IfMissing::Create));
    const std::string top = real_path(folder);
    for (UndoStep& step : plan.steps) {
        const bool is_inside = is_within(step.path, plan.root) && plan.root != "/";
        step.path = is_inside ? join_path(top, relative_to(step.path, plan.root)) : top + "/outside" + step.path;
        const auto present = read_state(step.path);
        if (step.writes && present && present->mode != 0 && *present != step.wanted) {
            refuse(step, UndoResult::Conflict, "something else is there already");
        } else if (step.writes && (!present || present->mode == 0)) {
            write_step(step);
        }
    }
    return {};
}

}  // namespace aftertrace::history
