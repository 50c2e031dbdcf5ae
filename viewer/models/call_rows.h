#pragma once

#include "base/parallel.h"
#include "live/snapshots.h"
#include "models/rows.h"

namespace aftertrace::viewer {

enum CallColumn : std::uint8_t { kTimeColumn, kToolColumn, kSummaryColumn, kAgentColumn, kTookColumn, kOutcomeColumn };

struct CallOptions {
    std::string filter;
    TimeRange range;
    CallColumn order = kTimeColumn;
    bool descending = false;
};

struct CallItem {
    Millis key = 0;  ///< what it is sorted by
    Index index = kNone;
    std::uint32_t owner = 0;
    Focus::Kind kind = Focus::Kind::Call;
};

/// The calls of the selected sessions. In order of time, prompts, compactions and gaps stand between them.
class CallRows : public RowsOf<CallItem> {
public:
    static Columns columns();

    CallRows(OpenSessionsPtr sessions, const CallOptions& options, const Progress& progress = {});

    int find(const Focus& target) const override;

    std::size_t calls_shown() const { return calls_shown_; }
    /// The prompts and replies that the filter found.
    std::size_t messages_shown() const { return messages_shown_; }
    std::size_t calls_in_all() const { return calls_in_all_; }
    bool spans_days() const { return spans_days_; }
    bool has_several_agents() const { return several_agents_; }
    /// Why the filter could not be applied.
    const std::string& problem() const { return problem_; }

private:
    void add(std::uint32_t owner, Focus::Kind kind, Index index, const CallOptions& options);
    void add_all(std::uint32_t owner, const CallOptions& options);
    Status add_matching(const CallOptions& options, const Progress& progress);
    void sort(const CallOptions& options);

    Row describe(const CallItem& item) const override;
    Row describe_call(const CallItem& item) const;
    /// A prompt, a reply or a mark.
    Row describe_between(const CallItem& item) const;
    Cell time_cell(Millis moment) const;

    OpenSessionsPtr sessions_;
    std::vector<QString> titles_;  ///< of each session, or empty for a lone one
    std::size_t calls_shown_ = 0;
    std::size_t messages_shown_ = 0;
    std::size_t calls_in_all_ = 0;
    bool spans_days_ = false;
    bool several_agents_ = false;
    std::string problem_;
};

/// Its outcome, or that it is running or held.
Cell call_outcome_cell(const session::Session& session, const session::Call& call);
/// Its command or path, with a mark for its worst open finding, which may be null.
Cell call_summary_cell(const session::Session& session, Index index, const rules::Finding* open);
/// "High: Recursive delete"
QString finding_line(const rules::Finding& finding);
/// With paths inside the project made relative.
QString summary_text(std::string_view summary, const std::string& project);

}  // namespace aftertrace::viewer
