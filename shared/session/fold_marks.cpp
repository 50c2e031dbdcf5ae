#include <cstdlib>

#include "base/text.h"
#include "base/unicode.h"
#include "call/request.h"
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

bool is_same_mark(const Mark& earlier, const Mark& mark, Millis window) {
    return earlier.kind == mark.kind && earlier.text == mark.text && earlier.call == mark.call &&
           std::abs(mark.time - earlier.time) < window;
}

/// The transcript repeats a compaction when it ends, minutes after its start.
bool repeats_a_compaction(const SharedVector<Mark>& marks, const Mark& mark) {
    constexpr std::size_t kRecent = 32;
    constexpr Millis kMaxCompaction = 10 * kMinute;
    for (std::size_t index = marks.size() - std::min(marks.size(), kRecent); index < marks.size(); ++index) {
        if (is_same_mark(marks[index], mark, kMaxCompaction)) {
            return true;
        }
    }
    return false;
}

/// A second hook repeats a mark at once, though the first may have recorded the settings in between.
bool echoes_the_last(const SharedVector<Mark>& marks, const Mark& mark) {
    if (marks.empty()) {
        return false;
    }
    const bool settings_between =
        marks.size() > 1 && marks.back().kind == MarkKind::Settings && mark.kind != MarkKind::Settings;
    return is_same_mark(marks[marks.size() - (settings_between ? 2 : 1)], mark, kEchoWindow);
}

bool repeats_a_mark(const FoldContext& step, const Mark& mark) {
    const bool copied_compaction = mark.kind == MarkKind::Compaction && !step.is_live();
    return copied_compaction ? repeats_a_compaction(step.session.marks, mark)
                             : echoes_the_last(step.session.marks, mark);
}

}  // namespace

void fold_mark(const FoldContext& step, Index call) {
    const std::string_view event = step.body["event"].string();
    if (step.head.kind == Kind::Event && !event.empty() && event == step.client().profile().repeat_event) {
        return;
    }
    const auto [kind, text] = describe(step.head, step.body);
    Mark mark{kind, step.head.time, one_line(text, call::kSummaryColumns), step.where, call};
    if (kind == MarkKind::Gap || !repeats_a_mark(step, mark)) {
        step.session.marks.push_back(std::move(mark));
    }
}

}  // namespace aftertrace::session
