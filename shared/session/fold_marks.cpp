#include <algorithm>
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

std::pair<MarkKind, std::string> describe_mark(const json::Value& body) {
    const MarkKind kind = from_name<MarkKind>(body["mark"].string()).value_or(MarkKind::Other);
    const std::string_view text = body[body.has("summary") ? "summary" : "text"].string();
    if (text.empty() && kind == MarkKind::Interrupt) {
        return {kind, "the user interrupted the turn"};
    }
    return {kind, std::string(text.empty() && kind == MarkKind::Rewind ? "the conversation was rewound" : text)};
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
        case Kind::Mark:
            return describe_mark(body);
        default:
            return {MarkKind::Other, with_detail("event", body["event"])};
    }
}

/// How far apart a hook and the transcript can date one thing; 0 where only one of them tells of it.
Millis pairing_window(MarkKind kind) {
    switch (kind) {
        case MarkKind::Compaction:
            return 10 * kMinute;  // the hook dates its start, and the transcript its end
        case MarkKind::Notification:
            return 30 * kMinute;  // it waits in a queue
        case MarkKind::Interrupt:
            return 10 * kSecond;
        default:
            return 0;
    }
}

/// Whether it is an earlier mark again: from the other source, or from a second hook.
bool is_repeat(const Mark& earlier, MarkMemory& known, const Mark& mark, const MarkMemory& arrival) {
    const Millis distance = std::abs(mark.time - earlier.time);
    if (known.live && arrival.live) {
        return distance < kEchoWindow && known.digest == arrival.digest;
    }
    // A transcript has a notification when it is queued, and again when it is delivered.
    if (mark.kind == MarkKind::Notification) {
        return distance < pairing_window(mark.kind);
    }
    if (known.live == arrival.live || known.paired) {
        return mark.kind == MarkKind::Compaction && distance < kEchoWindow;
    }
    known.paired = distance < pairing_window(mark.kind);
    return known.paired;
}

/// Marks that could repeat each other share a key, and lie in the same or the next stretch of time.
bool repeats_a_mark(const FoldContext& step, const Mark& mark, const MarkMemory& arrival) {
    constexpr int kMaxInStretch = 64;
    const std::string_view text = mark.kind == MarkKind::Interrupt ? std::string_view() : mark.text;
    const std::string key =
        fmt::format("{} {} {} {}", name_of(mark.kind), step.head.call, step.body["task"].string(), text);
    const Millis own_stretch = mark.time / std::max(pairing_window(mark.kind), kEchoWindow);
    std::string free_key;
    for (const Millis stretch : {own_stretch, own_stretch - 1, own_stretch + 1}) {
        for (int place = 0; place < kMaxInStretch; ++place) {
            std::string candidate = fmt::format("{} {} {}", stretch, place, key);
            const Index index = step.memory.mark_keys.find(candidate);
            if (index == kNone) {
                if (stretch == own_stretch) {
                    free_key = std::move(candidate);
                }
                break;
            }
            if (is_repeat(step.session.marks[index], step.memory.marks.edit(index), mark, arrival)) {
                // It is dated by when the task reported, whichever of its records is read first.
                if (mark.kind == MarkKind::Notification && mark.time < step.session.marks[index].time) {
                    step.session.marks.edit(index).time = mark.time;
                }
                return true;
            }
        }
    }
    if (!free_key.empty()) {
        step.memory.mark_keys.add(free_key, static_cast<Index>(step.session.marks.size()));
    }
    return false;
}

/// Two hooks get the same payload, but what each adds to it can differ.
std::uint64_t payload_digest(const FoldContext& step) {
    const bool is_all_payload = step.head.kind == Kind::Event || step.head.kind == Kind::Mark;
    return is_all_payload ? digest_of(step.body) : 0;
}

}  // namespace

bool fold_mark(const FoldContext& step, Index call) {
    const std::string_view event = step.body["event"].string();
    if (step.head.kind == Kind::Event && !event.empty() && event == step.client().profile().repeat_event) {
        return false;
    }
    if (!is_new_line(step)) {
        return false;
    }
    if (const std::string_view task = step.body["task"].string(); step.head.kind == Kind::Mark && step.head.outcome) {
        end_task(step, task, *step.head.outcome);
    }
    const auto [kind, text] = describe(step.head, step.body);
    Mark mark{kind, step.head.time, one_line(text, call::kSummaryColumns), step.where, call};
    const MarkMemory arrival{.digest = payload_digest(step), .live = step.is_live()};
    if (kind != MarkKind::Gap && repeats_a_mark(step, mark, arrival)) {
        return false;
    }
    step.session.marks.push_back(std::move(mark));
    step.memory.marks.push_back(arrival);
    return true;
}

}  // namespace aftertrace::session
