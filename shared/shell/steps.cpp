#include "shell/steps.h"

#include <algorithm>

namespace aftertrace::shell {
namespace {

std::size_t cost_of_word(const Word& word) {
    std::size_t cost = kCostOfWord + word.text.size();
    for (const Expansion& expansion : word.expansions) {
        cost += expansion.fallback.empty() ? 0 : cost_of_word(expansion.fallback.front());
    }
    return cost;
}

}  // namespace

std::vector<std::string> variables_of(const Step& step, const Script& script) {
    constexpr std::size_t kMaxVariables = 64;
    std::vector<std::string> names;
    const auto add = [&names](const Word& word) {
        for (const Expansion& expansion : word.expansions) {
            if (expansion.kind == Expansion::Kind::Variable && names.size() < kMaxVariables &&
                std::find(names.begin(), names.end(), expansion.source) == names.end()) {
                names.push_back(expansion.source);
            }
        }
    };
    std::for_each(step.words.begin(), step.words.end(), add);
    for (const Redirection& redirection : step.redirections) {
        const bool document = redirection.kind == Redirection::Kind::Document;
        add(document ? script.documents[redirection.document].body : redirection.target);
    }
    return names;
}

std::size_t cost_of(const Script& script, Range steps) {
    std::size_t cost = 0;
    for (std::size_t index = steps.begin; index < steps.end; ++index) {
        cost += kCostOfWord;
        for (const Word& word : script.steps[index].words) {
            cost += cost_of_word(word);
        }
        for (const Redirection& redirection : script.steps[index].redirections) {
            const bool document = redirection.kind == Redirection::Kind::Document;
            cost += cost_of_word(document ? script.documents[redirection.document].body : redirection.target);
        }
    }
    return cost;
}

}  // namespace aftertrace::shell
