#pragma once

#include <array>
#include <span>

#include "live/preferences.h"
#include "live/snapshots.h"
#include "models/rows.h"
#include "session/story.h"

namespace aftertrace::viewer {

struct StoryOptions {
    StoryLevel level = StoryLevel::Steps;
    TimeRange range;
    Folds folds;
    Focus reveal;  ///< the run that holds it is opened
};

struct StoryItem {
    /// A Dialogue is a call that is shown as its todos, plan or questions, and a Refusal one that is shown with what
    /// the person said to it. A Run stands for the steps that it folds.
    enum class Kind : std::uint8_t { Session, Prompt, Reply, Thinking, Dialogue, Refusal, Call, Mark, Run };

    Kind kind = Kind::Call;
    std::uint8_t depth = 0;
    bool is_typed = false;    ///< a call that the person made at the client's prompt
    std::uint32_t owner = 0;  ///< into OpenSessions::loaded
    std::uint32_t step = 0;   ///< its place in its session's story, which folding does not change
    Index index = kNone;      ///< into the session's list of its kind, or into the runs

    /// Whether it shows text from the log, rather than one line.
    bool has_card() const { return kind >= Kind::Prompt && kind <= Kind::Refusal; }
    bool is_call() const { return kind >= Kind::Dialogue && kind <= Kind::Call; }
    std::pair<std::uint32_t, std::uint32_t> position() const { return {owner, step}; }
};

/// For a prompt, a reply or thinking.
const session::Message& message_of(const session::Session& session, const StoryItem& item);

/// Where each part of a row is among its cells.
enum StoryCell : std::uint8_t { kStoryLabel, kStoryText, kStoryRemark, kStoryTime };

/// The selected sessions as conversations, one after another, with each run of calls folded to a line.
class StoryRows : public RowsOf<StoryItem> {
public:
    StoryRows() = default;
    StoryRows(OpenSessionsPtr sessions, const StoryOptions& options);

    int find(const Focus& target) const override;
    /// The first row that is not before an item of other rows.
    int row_near(const StoryItem& item) const;
    /// The next prompt's row in a direction, or -1.
    int prompt_from(int row, bool backwards) const;
    /// The first call after a row that failed, was denied or has an open finding, even if it is folded away.
    Focus trouble_after(int row) const;

    const OpenSessionsPtr& sessions() const { return sessions_; }
    const analysis::AnalyzedSession& owner_of(const StoryItem& item) const { return *sessions_->loaded[item.owner]; }
    /// The key of the run that was opened for StoryOptions::reveal, if one was.
    const std::string& revealed_fold() const { return revealed_fold_; }

private:
    static constexpr std::size_t kToolKinds = static_cast<std::size_t>(call::ToolKind::Other) + 1;

    /// The first few calls of some sort.
    struct Few {
        std::array<Index, 4> calls{};
        std::uint32_t count = 0;

        std::span<const Index> all() const { return std::span(calls).first(count); }
        bool is_full() const { return count == calls.size(); }
        void add(Index call) { calls[count++] = call; }
    };

    /// By call, for one session: a look-up for each of a million steps would be too slow.
    struct Flags {
        std::vector<bool> has_finding;
        std::vector<bool> failed_tests;
    };

    struct Run {
        std::array<std::uint32_t, kToolKinds> calls{};  ///< by kind
        std::uint32_t todos = 0;
        std::uint32_t replies = 0;
        std::uint32_t thoughts = 0;
        std::uint32_t failed = 0;
        std::uint32_t failed_tests = 0;  ///< in calls that ended well
        std::uint32_t denied = 0;
        Few edits;   ///< that were made and differ
        Few others;  ///< without todo updates and those that stay in view
        StoryItem first;
        Fold fold = Fold::Closed;

        void count(const session::Session& session, const StoryItem& item, bool stays_in_view);
    };

    void add_session(std::uint32_t owner, const StoryOptions& options);
    void add_run(std::span<const StoryItem> steps, const Flags& flags, const StoryOptions& options);
    std::string fold_key_of(const StoryItem& first) const;
    Focus focus_of(const StoryItem& item) const;
    Row describe(const StoryItem& item) const override;
    Row describe_call(const StoryItem& item) const;
    Row describe_run(const StoryItem& item) const;

    OpenSessionsPtr sessions_ = std::make_shared<OpenSessions>();
    std::vector<Run> runs_;
    std::vector<StoryItem> troubles_;
    std::string revealed_fold_;
};

}  // namespace aftertrace::viewer
