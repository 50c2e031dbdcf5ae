#include <cstdlib>

#include "base/text.h"
#include "base/unicode.h"
#include "claude/hook_payload.h"
#include "claude/summary.h"
#include "session/fold_parts.h"

namespace aftertrace::session {
namespace {

using record::Kind;

std::string with_detail(std::string_view what, const json::Value& detail) {
    return detail.string().empty() ? std::string(what) : fmt::format("{} ({})", what, detail.string());
}

std::string gap_text(const json::Value& body) {
    const std::string_view reason = body["reason"].string();
    if (reason == "torn_line") {
        return fmt::format("a torn line of {} bytes: its writer was stopped while recording", body["bytes"].integer());
    }
    if (reason == "lost_events") {
        return fmt::format("events that could not be written to the store: {}", body["events"].integer());
    }
    if (reason == "oversize_payload") {
        return with_detail(fmt::format("a payload of {} bytes was too large to record", body["bytes"].integer()),
                           body["event"]);
    }
    return body.has("text") ? std::string(body["text"].string()) : replace_all(reason, "_", " ");
}

std::pair<MarkKind, std::string> describe(const record::Head& head, const json::Value& body) {
    const std::string text(body["text"].string());
    switch (head.kind) {
        case Kind::SessionStart:
            return {MarkKind::Start, with_detail("session started", body["source"])};
        case Kind::RunStart:
            return {MarkKind::Start, "run started"};
        case Kind::SessionEnd:
            return {MarkKind::End, with_detail("session ended", body["reason"])};
        case Kind::RunEnd:
            return {MarkKind::End, fmt::format("run ended with status {}", body["exit_status"].integer())};
        case Kind::Stop:
            return {MarkKind::Stop, with_detail("turn ended", body["error"])};
        case Kind::Compaction:
            return {MarkKind::Compaction, with_detail("conversation compacted", body["trigger"])};
        case Kind::Gap:
            return {MarkKind::Gap, gap_text(body)};
        case Kind::Unparsed:
            return {MarkKind::Gap, "a payload that was not a JSON object is kept as text"};
        case Kind::Settings:
            return {MarkKind::Settings, text};
        case Kind::Hold:
            return {MarkKind::Hold, text};
        case Kind::Decision:
            return {MarkKind::Decision, text};
        default:
            return {MarkKind::Other, with_detail("event", body["event"])};
    }
}

/// A second hook repeats a mark at once. The transcript repeats a compaction when it ends, minutes after its start.
bool repeats_a_mark(const FoldContext& step, const Mark& mark) {
    constexpr std::size_t kRecent = 32;
    constexpr Millis kMaxCompaction = 10 * kMinute;
    const SharedVector<Mark>& marks = step.session.marks;
    const bool copied_compaction = mark.kind == MarkKind::Compaction && !step.is_live();
    const Millis window = copied_compaction ? kMaxCompaction : kEchoWindow;
    for (std::size_t back = 1; back <= marks.size() && back <= (copied_compaction ? kRecent : 1); ++back) {
        // The first of two hooks may have recorded the settings in between.
        const bool skips = !copied_compaction && mark.kind != MarkKind::Settings && marks.size() > 1 &&
                           marks.back().kind == MarkKind::Settings;
        const Mark& earlier = marks[marks.size() - back - (skips ? 1 : 0)];
        if (earlier.kind == mark.kind && earlier.text == mark.text && earlier.call == mark.call &&
            std::abs(mark.time - earlier.time) < window) {
            return true;
        }
    }
    return false;
}

}  // namespace

void fold_mark(const FoldContext& step, Index call) {
    if (step.body["event"].string() == claude::kBatchEvent && step.head.kind == Kind::Event) {
        return;
    }
    const auto [kind, text] = describe(step.head, step.body);
    Mark mark{kind, step.head.time, one_line(text, claude::kSummaryColumns), step.where, call};
    if (kind == MarkKind::Gap || !repeats_a_mark(step, mark)) {
        step.session.marks.push_back(std::move(mark));
    }
}

}  // namespace aftertrace::session
