#include "clients/claude_code/prompt_queue.h"

#include <algorithm>
#include <utility>

#include "clients/claude_code/prompts.h"
#include "clients/decoding.h"

namespace aftertrace::clients::claude_code {
namespace {

void erase_first(std::deque<PromptQueue::Prompt>& prompts, std::string_view text) {
    if (const auto found = std::ranges::find(prompts, text, &PromptQueue::Prompt::text); found != prompts.end()) {
        prompts.erase(found);
    }
}

}  // namespace

void PromptQueue::read(const json::Value& line) {
    const std::string_view operation = line["operation"].string();
    const Millis time = parse_rfc3339(line["timestamp"].string()).value_or(0);
    std::string text = text_of_content(line["content"]);
    begins_turn_ = begins_turn_ || operation == "dequeue";
    if (operation == "enqueue") {
        // Notifications wait here too, but behind what was typed.
        if (!text.empty() && time != 0 && !is_notification(text)) {
            waiting_.push_back({std::move(text), time});
        }
    } else if (operation == "popAll") {
        // The person took it back.
        waiting_.clear();
    } else if (!text.empty()) {
        // A version that says what left the queue also gives it a line.
        erase_first(waiting_, text);
    } else if (!waiting_.empty()) {
        if (operation == "remove") {
            delivered_.emplace_back(std::move(waiting_.front())).delivered = time;
        }
        waiting_.pop_front();
    }
}

void PromptQueue::forget(std::string_view text) {
    erase_first(delivered_, text);
}

std::vector<PromptQueue::Prompt> PromptQueue::take_delivered(Millis before) {
    std::vector<Prompt> taken;
    for (; !delivered_.empty() && delivered_.front().delivered < before; delivered_.pop_front()) {
        taken.push_back(std::move(delivered_.front()));
    }
    return taken;
}

void PromptQueue::begin_turn() {
    if (!std::exchange(begins_turn_, false)) {
        waiting_.clear();
    }
}

}  // namespace aftertrace::clients::claude_code
