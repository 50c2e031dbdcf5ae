#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "base/unicode.h"
#include "session/fold_parts.h"

namespace aftertrace::session {
namespace {

/// The heading of a pasted document: its first line, or its second after one that introduces a plan.
std::string heading_of(std::string_view text) {
    text = trim(text);
    const std::string_view first = trim(text.substr(0, text.find('\n')));
    if (first.size() == text.size()) {
        return {};
    }
    if (first.ends_with("plan:")) {
        text = trim(text.substr(first.size()));
    }
    const std::string_view line = text.substr(0, text.find('\n'));
    const std::size_t level = line.find_first_not_of('#');
    const bool is_heading = level != 0 && level != kNowhere && line[level] == ' ';
    return is_heading ? one_line(trim(line.substr(level)), call::kSummaryColumns) : "";
}

bool echoes_the_last_prompt(const Session& session, const Message& prompt) {
    if (!prompt.live || session.prompts.empty()) {
        return false;
    }
    const Message& last = session.prompts.back();
    return last.live && last.digest == prompt.digest && std::abs(prompt.time - last.time) < kEchoWindow &&
           (session.calls.empty() || session.calls.back().started <= last.time);
}

/// Takes the same prompt, from the other source, off the list of those without a twin. False if there is none.
bool pair_with_twin(const FoldContext& step, const Message& prompt) {
    constexpr Millis kSamePrompt = 30 * kMinute;  // a queued prompt waits for the turn before it
    std::vector<Index>& unpaired = step.memory.unpaired_prompts;
    auto nearest = unpaired.end();
    Millis distance = kSamePrompt;
    for (auto candidate = unpaired.begin(); candidate != unpaired.end(); ++candidate) {
        const Message& other = step.session.prompts[*candidate];
        // A hook is not later than its transcript line, so such a prompt was typed again.
        const bool typed_again = prompt.live && prompt.time - other.time >= kEchoWindow;
        if (other.live != prompt.live && other.summary == prompt.summary && !typed_again &&
            std::abs(other.time - prompt.time) < distance) {
            distance = std::abs(other.time - prompt.time);
            nearest = candidate;
        }
    }
    if (nearest == unpaired.end()) {
        return false;
    }
    if (prompt.live) {
        step.session.prompts.edit(*nearest) = prompt;
    }
    unpaired.erase(nearest);
    return true;
}

bool add_prompt(const FoldContext& step, Message prompt) {
    constexpr std::size_t kMaxUnpaired = 1024;
    prompt.heading = heading_of(step.body["text"].string());
    prompt.digest = hash_id(step.body["text"].string());
    if (echoes_the_last_prompt(step.session, prompt) || pair_with_twin(step, prompt)) {
        return false;
    }
    std::vector<Index>& unpaired = step.memory.unpaired_prompts;
    if (unpaired.size() == kMaxUnpaired) {
        unpaired.erase(unpaired.begin());
    }
    unpaired.push_back(static_cast<Index>(step.session.prompts.size()));
    step.session.prompts.push_back(std::move(prompt));
    return true;
}

}  // namespace

bool fold_message(const FoldContext& step) {
    if (!is_new_line(step)) {
        return false;
    }
    Message message{.id = std::string(step.body["line"].string()),
                    .summary = one_line(step.body["text"].string(), call::kSummaryColumns),
                    .time = step.head.time,
                    .record = step.where,
                    .agent = agent_of(step),
                    .live = step.is_live(),
                    .inherited = step.body.has("inherited_from")};
    if (step.head.kind == record::Kind::Prompt) {
        return add_prompt(step, std::move(message));
    }
    const bool is_thinking = step.head.kind == record::Kind::Thinking;
    (is_thinking ? step.session.thoughts : step.session.messages).push_back(std::move(message));
    return true;
}

}  // namespace aftertrace::session
