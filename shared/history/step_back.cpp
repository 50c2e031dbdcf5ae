#include "history/step_back.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "history/markers.h"
#include "history/merge.h"

namespace aftertrace::history {
namespace {

/// Edits with nobody else's in between.
struct Stretch {
    const Side* before = nullptr;
    const Side* after = nullptr;
};

bool is_same_side(const Side& left, const Side& right) {
    if (left.is_reported() || right.is_reported()) {
        return left.text && left.text == right.text;
    }
    return same_version(left.version, right.version);
}

std::vector<Stretch> stretches_of(std::span<const FileEdit> edits) {
    std::vector<Stretch> stretches;
    for (const FileEdit& edit : edits) {
        if (!stretches.empty() && is_same_side(*stretches.back().after, edit.before)) {
            stretches.back().after = &edit.after;
        } else {
            stretches.push_back({&edit.before, &edit.after});
        }
    }
    std::erase_if(stretches, [](const Stretch& stretch) { return is_same_side(*stretch.before, *stretch.after); });
    return stretches;
}

/// A transcript does not say who could read a file.
std::uint32_t private_mode(std::string_view bytes) {
    return S_IFREG | (bytes.starts_with("#!") ? 0700U : 0600U);
}

struct Setback {
    UndoResult result = UndoResult::Conflict;
    std::string reason;
};

class Stepper {
public:
    Stepper(FileState present, const Reader& reader, const BytesOf& bytes_of)
        : state(std::move(present)), reader_(reader), bytes_of_(bytes_of) {}

    std::optional<Setback> undo(const Stretch& stretch) {
        const Side& before = *stretch.before;
        const Side& after = *stretch.after;
        if (!holds(before)) {
            if (auto setback = holds(after) ? restore(before) : merge(before, after)) {
                return setback;
            }
        }
        if (state.mode == mode_of(after) && !before.is_reported() &&
            (state.mode & S_IFMT) == (mode_of(before) & S_IFMT)) {
            state.mode = mode_of(before);
        }
        return std::nullopt;
    }

    FileState state;
    bool merged = false;
    /// Of markers that stand for a value, and are not just text that the file had.
    std::set<std::string> unfilled;

private:
    bool holds(const Side& side) {
        if ((state.mode & S_IFMT) != (side.version.mode & S_IFMT)) {
            return false;
        }
        if (!state.has_content() || reader_.is_content_of(side.version, state.bytes)) {
            return true;
        }
        const auto bytes = bytes_of_(side);
        return bytes && *bytes == state.bytes;
    }

    Result<std::string> earlier_bytes(const Side& side) {
        ASSIGN_OR_RETURN(std::string bytes, bytes_of_(side));
        if (!reader_.is_content_of(side.version, bytes) && side.version.kept != Keeping::Git) {
            for (const Marker& marker : markers_in(bytes)) {
                unfilled.emplace(marker.fingerprint);
            }
        }
        return bytes;
    }

    std::optional<Setback> restore(const Side& before) {
        auto bytes = earlier_bytes(before);
        if (!bytes) {
            return Setback{UndoResult::Unavailable, bytes.error().message};
        }
        const bool is_same_type = (state.mode & S_IFMT) == (before.version.mode & S_IFMT);
        const std::uint32_t mode = before.is_reported() ? private_mode(*bytes) : mode_of(before);
        state = {is_same_type ? state.mode : mode, *std::move(bytes)};
        return std::nullopt;
    }

    std::optional<Setback> merge(const Side& before, const Side& after) {
        const auto theirs = earlier_bytes(before);
        const auto base = bytes_of_(after);
        if (!theirs || (!base && state.has_content())) {
            return Setback{UndoResult::Unavailable, (theirs ? base : theirs).error().message};
        }
        if (state.mode == 0) {
            return Setback{.reason = "it has been deleted or moved since"};
        }
        if (!after.version.exists()) {
            return Setback{.reason = "something else has been put in its place since"};
        }
        const bool is_text = S_ISREG(state.mode) && S_ISREG(before.version.mode) && S_ISREG(after.version.mode) &&
                             !is_binary(state.bytes) && !is_binary(*theirs) && !is_binary(*base);
        auto text = is_text ? merge_texts(*base, state.bytes, *theirs) : std::nullopt;
        if (!text && is_text) {
            // A change that can be made again, and taken out again to give the same file, is not in it.
            const auto redone = merge_texts(*theirs, state.bytes, *base);
            text = redone && merge_texts(*base, *redone, *theirs) == state.bytes ? std::optional(state.bytes) : text;
        }
        if (!text) {
            return Setback{.reason = is_text ? "the same lines have been changed since" : "it has been changed since"};
        }
        state.bytes = *std::move(text);
        merged = true;
        return std::nullopt;
    }

    const Reader& reader_;
    const BytesOf& bytes_of_;
};

/// Names the lines that stay markers, or refuses where one would take the place of a line with the same start.
void account_for_markers(UndoStep& step, const std::set<std::string>& unfilled) {
    const std::string_view text = step.wanted.bytes;
    const std::string present = "\n" + step.present.bytes;
    std::vector<std::string> lines;
    bool replaces_a_value = false;
    std::size_t number = 0;
    for (const std::string_view line : split(text, '\n')) {
        ++number;
        const std::vector<Marker> markers = markers_in(line);
        const auto open = std::ranges::find_if(
            markers, [&unfilled](const Marker& marker) { return unfilled.contains(std::string(marker.fingerprint)); });
        if (open != markers.end()) {
            lines.push_back(std::to_string(number));
            const std::string start = "\n" + std::string(line.substr(0, open->begin));
            replaces_a_value = replaces_a_value ||
                               (!step.present.bytes.empty() && contains(present, start) && !contains(present, line));
        }
    }
    const std::string where = fmt::format("{} {}", lines.size() == 1 ? "line" : "lines", join(lines, ", "));
    if (replaces_a_value) {
        refuse(
            step, UndoResult::Unavailable,
            fmt::format("the earlier secret on {} is nowhere to be found, and a marker would replace a value", where));
    } else if (!lines.empty()) {
        step.result = UndoResult::Partial;
        step.reason = fmt::format("a secret is nowhere to be found, so a marker stands for it on {}", where);
    }
}

void describe_success(UndoStep& step, bool merged) {
    if (!step.wanted.has_content()) {
        step.result = UndoResult::Removed;
        step.reason = step.writes ? "it was not there before" : "it is gone already";
    } else if (!step.writes) {
        step.reason = "it is as it was already";
    } else if (merged) {
        step.result = UndoResult::Merged;
        step.reason = "other changes to it are kept";
    } else {
        step.reason = step.present.has_content() ? "as it was before" : "it had been deleted";
    }
}

}  // namespace

std::uint32_t mode_of(const Side& side) {
    if (side.is_reported()) {
        return S_IFREG | 0644;
    }
    return S_ISLNK(side.version.mode) ? kLinkMode : side.version.mode;
}

void refuse(UndoStep& step, UndoResult result, std::string reason) {
    step.result = result;
    step.reason = std::move(reason);
    step.writes = false;
    step.wanted = {};
}

void step_back(UndoStep& step, std::span<const FileEdit> edits, const Reader& reader, const BytesOf& bytes_of,
               bool as_far_as_possible) {
    const std::vector<Stretch> stretches = stretches_of(edits);
    const auto has_file = [](const Stretch& one) {
        return one.before->version.has_content() || one.after->version.has_content();
    };
    step.is_folder = std::ranges::none_of(stretches, has_file);
    Stepper stepper(step.present, reader, bytes_of);
    std::optional<Setback> setback;
    auto stretch = stretches.rbegin();
    for (; stretch != stretches.rend() && !setback; ++stretch) {
        setback = stepper.undo(*stretch);
    }
    // A file that is gone is better back as someone last left it than not at all.
    const bool came_back = stepper.state.has_content() && (!step.present.has_content() || as_far_as_possible);
    if (setback && !(came_back && stepper.state != step.present)) {
        refuse(step, setback->result, setback->reason);
        return;
    }
    step.wanted = std::move(stepper.state);
    step.writes = step.wanted != step.present;
    describe_success(step, stepper.merged);
    if (setback) {
        step.result = UndoResult::Partial;
        step.reason = "the earlier changes to it stay: " + setback->reason;
    }
    if (step.writes && !stepper.unfilled.empty()) {
        account_for_markers(step, stepper.unfilled);
    }
}

}  // namespace aftertrace::history
