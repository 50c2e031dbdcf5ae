#include "hook/recall.h"

#include <algorithm>

#include "base/lines.h"
#include "base/text.h"
#include "platform/birth_time.h"

namespace aftertrace::hook {
namespace {

/// Bounds the time that a long session adds to a call.
constexpr std::uint64_t kRecallBytes = std::uint64_t{4} * 1024 * 1024;

/// Most lines are ruled out without being parsed.
bool could_matter(std::string_view line, const rules::SessionMemory& memory) {
    if (contains(line, R"("kind":"call")")) {
        return contains(line, "git") || contains(line, "mkdir") || contains(line, "mv ");
    }
    return memory.awaits_any() && contains(line, R"("kind":"result")");
}

/// A command can hide its failure, so a folder that is older than its call was not made by it.
std::vector<rules::Change> without_older_folders(std::vector<rules::Change> changes, Millis called) {
    // File times come from a coarser clock.
    constexpr Millis kClockSlack = 20;
    std::erase_if(changes, [called](const rules::Change& change) {
        return change.kind == rules::Change::Kind::MadeFolder &&
               platform::birth_time(change.path).value_or(called) < called - kClockSlack;
    });
    return changes;
}

}  // namespace

rules::SessionMemory recall_session(const Event& event, const rules::RuleSet& rule_set, const effects::Roots& roots) {
    rules::SessionMemory memory;
    const Result<Fd> log = event.writer->store().open_log(event.session);
    if (!log) {
        return memory;
    }
    const auto take = [&](const record::Record& record) {
        const record::Head& head = record.head;
        if (head.kind == record::Kind::Call) {
            const call::Request request = event.client.request(head.tool, record.body);
            rules::Judgement judgement = rule_set.judge({request, roots}, {.memory = &memory});
            memory.expect(head.call, without_older_folders(std::move(judgement.changes), head.time));
        } else if (head.kind == record::Kind::Result && head.outcome != record::Outcome::Denied &&
                   memory.awaits(head.call)) {
            memory.settle(head.call, head.outcome == record::Outcome::Ok,
                          rules::printed_by(event.client, head.tool, record.body));
        }
    };
    const std::uint64_t size = stamp_of(log->get()).size;
    (void)for_each_line(log->get(), size - std::min(size, kRecallBytes), [&](std::string_view line, std::uint64_t) {
        if (could_matter(line, memory)) {
            (void)record::parse_record(line).map(take);
        }
        return true;
    });
    return memory;
}

}  // namespace aftertrace::hook
