#include "session/story.h"

#include <algorithm>
#include <utility>

namespace aftertrace::session {
namespace {

/// Stable. A lane is a few lists end to end, each nearly always in order already.
void sort_by_time(std::vector<Step>& steps) {
    constexpr int kMaxMerges = 8;
    const auto earlier = [](const Step& a, const Step& b) { return a.time < b.time; };
    auto sorted = std::is_sorted_until(steps.begin(), steps.end(), earlier);
    for (int merges = 1; sorted != steps.end(); ++merges) {
        auto end = std::is_sorted_until(sorted, steps.end(), earlier);
        if (merges == kMaxMerges) {
            end = steps.end();
            std::stable_sort(sorted, end, earlier);
        }
        std::inplace_merge(steps.begin(), sorted, end, earlier);
        sorted = end;
    }
}

class Storyteller {
public:
    explicit Storyteller(const Session& session) : session_(session), lanes_(session.agents.size() + 1) {}

    std::vector<Step> tell(Thoughts thoughts) && {
        const std::size_t most = session_.marks.size() + session_.prompts.size() + session_.thoughts.size() +
                                 session_.messages.size() + session_.calls.size();
        lane_of(kNone).reserve(most);
        for (Index index = 0; index < session_.marks.size(); ++index) {
            if (session_.marks[index].call == kNone) {
                lane_of(kNone).push_back({Step::Kind::Mark, index, session_.marks[index].time});
            }
        }
        add_words(Step::Kind::Prompt, session_.prompts);
        if (thoughts == Thoughts::Include) {
            add_words(Step::Kind::Thought, session_.thoughts);
        }
        add_words(Step::Kind::Message, session_.messages);
        for (Index index = 0; index < session_.calls.size(); ++index) {
            lane_of(session_.calls[index].agent).push_back({Step::Kind::Call, index, session_.calls[index].started});
        }
        // What the guard did follows its call, even within the same millisecond.
        for (Index index = 0; index < session_.marks.size(); ++index) {
            if (const Mark& mark = session_.marks[index]; mark.call != kNone) {
                const Call& call = session_.calls[mark.call];
                lane_of(call.agent).push_back({Step::Kind::Mark, index, std::max(mark.time, call.started)});
            }
        }
        for (Index agent = 0; agent < session_.agents.size(); ++agent) {
            started_by_.emplace_back(find_call(session_, session_.agents[agent].parent_call), agent);
        }
        std::sort(started_by_.begin(), started_by_.end());
        // With no known call to hang under, a subagent's steps stand among the main agent's, by time.
        for (auto orphan = first_started_by(kNone); orphan != started_by_.end(); ++orphan) {
            for (Step step : std::exchange(lane_of(orphan->second), {})) {
                step.depth = 1;
                lane_of(kNone).push_back(step);
            }
        }
        if (first_started_by(kNone) == started_by_.begin()) {
            sort_by_time(lane_of(kNone));
            return std::move(lane_of(kNone));
        }
        story_.reserve(most);
        tell_lane(kNone, 0);
        // Only agents that claim to have started each other are left.
        for (Index agent = 0; agent < session_.agents.size(); ++agent) {
            tell_lane(agent, 1);
        }
        return std::move(story_);
    }

private:
    using Parentage = std::vector<std::pair<Index, Index>>;  // call, agent

    std::vector<Step>& lane_of(Index agent) { return agent == kNone ? lanes_.back() : lanes_[agent]; }

    Parentage::const_iterator first_started_by(Index call) const {
        return std::lower_bound(started_by_.begin(), started_by_.end(), std::pair<Index, Index>(call, 0));
    }

    void add_words(Step::Kind kind, const SharedVector<Message>& words) {
        for (Index index = 0; index < words.size(); ++index) {
            lane_of(words[index].agent).push_back({kind, index, words[index].time});
        }
    }

    void tell_lane(Index agent, std::uint32_t depth) {
        constexpr std::uint32_t kDeepest = 64;
        std::vector<Step> steps = std::exchange(lane_of(agent), {});
        sort_by_time(steps);
        for (Step& step : steps) {
            step.depth += depth;
            story_.push_back(step);
            if (step.kind != Step::Kind::Call || depth >= kDeepest) {
                continue;
            }
            for (auto child = first_started_by(step.index); child != started_by_.end() && child->first == step.index;
                 ++child) {
                tell_lane(child->second, step.depth + 1);
            }
        }
    }

    const Session& session_;
    std::vector<std::vector<Step>> lanes_;
    Parentage started_by_;
    std::vector<Step> story_;
};

}  // namespace

std::vector<Step> story_of(const Session& session, Thoughts thoughts) {
    return Storyteller(session).tell(thoughts);
}

}  // namespace aftertrace::session
