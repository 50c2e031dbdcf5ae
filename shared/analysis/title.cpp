#include "analysis/title.h"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace aftertrace::analysis {
namespace {

/// `/model opus`, but not a path.
bool is_slash_command(std::string_view text) {
    return text.starts_with('/') && text.substr(0, text.find(' ')).rfind('/') == 0;
}

/// When the model spoke or acted, in order.
std::vector<Millis> times_of_answers(const session::Session& session) {
    std::vector<Millis> times;
    for (const session::Message& message : session.messages) {
        times.push_back(message.time);
    }
    for (const session::Call& call : session.calls) {
        if (call.initiator != session::Initiator::User) {
            times.push_back(call.started);
        }
    }
    std::ranges::sort(times);
    return times;
}

/// A command that the client carries out itself, such as one that picks a model, gets no answer from the model.
const session::Message* first_real_prompt(const session::Session& session) {
    const session::Message* first = first_own_prompt(session);
    if (first == nullptr || !is_slash_command(first->summary)) {
        return first;
    }
    std::vector<const session::Message*> prompts;
    for (const session::Message& prompt : session.prompts) {
        if (!prompt.inherited) {
            prompts.push_back(&prompt);
        }
    }
    std::ranges::stable_sort(prompts, {}, &session::Message::time);
    const std::vector<Millis> answers = times_of_answers(session);
    for (std::size_t index = 0; index < prompts.size(); ++index) {
        const auto answer = std::ranges::lower_bound(answers, prompts[index]->time);
        const Millis next = index + 1 < prompts.size() ? prompts[index + 1]->time : INT64_MAX;
        if (!is_slash_command(prompts[index]->summary) || (answer != answers.end() && *answer < next)) {
            return prompts[index];
        }
    }
    return nullptr;
}

}  // namespace

const session::Message* first_own_prompt(const session::Session& session) {
    const session::Message* first = nullptr;
    for (const session::Message& prompt : session.prompts) {
        first = !prompt.inherited && (first == nullptr || prompt.time < first->time) ? &prompt : first;
    }
    return first;
}

const std::string& title_of(const session::Session& session) {
    if (!session.name.empty()) {
        return session.name;
    }
    const session::Message* first = session.is_run ? nullptr : first_real_prompt(session);
    if (first == nullptr) {
        return session.command;
    }
    return first->heading.empty() ? first->summary : first->heading;
}

}  // namespace aftertrace::analysis
