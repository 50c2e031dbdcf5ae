#pragma once

#include <array>

#include "live/snapshots.h"
#include "live/view_state.h"
#include "models/look.h"
#include "models/time_axis.h"

namespace aftertrace::viewer {

/// The selected sessions laid out on one axis. Every list is in order of position, so that drawing the bars costs a
/// binary search for each pixel, however many calls there are.
class Timeline {
public:
    struct Bar {
        double from = 0;
        double reach = 0;  ///< the furthest end of this bar and those before it
        Index index = kNone;
        Tone tone = Tone::Muted;
        Focus::Kind kind = Focus::Kind::Call;
    };

    /// Each kind has its own list, so that a crowd of one never hides another. Later ones are drawn on top.
    enum class PinKind : std::uint8_t { Prompt, Compaction, Denial, Failure, Gap, Minor, Medium, Severe };
    static constexpr std::size_t kPinKinds = static_cast<std::size_t>(PinKind::Severe) + 1;
    static constexpr bool is_trouble(PinKind kind) { return kind >= PinKind::Denial; }

    struct Pin {
        double at = 0;
        std::size_t lane = 0;
        Index index = kNone;
        Focus::Kind kind = Focus::Kind::Call;
    };

    struct Lane {
        analysis::AnalyzedPtr analyzed;
        QString title;
        std::size_t session_lane = 0;  ///< itself, or the one that it hangs under
        int badge = 0;
        std::vector<std::vector<Bar>> tracks;  ///< calls that overlap are stacked
        std::vector<std::size_t> agent_lanes;  ///< in a session's lane: that of each subagent
        std::size_t process_lane = 0;          ///< likewise

        Focus focus_of(Focus::Kind kind, Index index) const;
        /// Its tool or program, and then all of it.
        std::pair<QString, QString> labels_of(const Bar& bar) const;
    };

    struct Spot {
        std::size_t lane = 0;
        double from = 0;
        double to = 0;
        std::size_t track = 0;
        Index bar = kNone;  ///< the index of its call or process; kNone for what has no bar
    };

    Timeline() = default;
    /// Running calls reach to `present`.
    Timeline(OpenSessionsPtr sessions, Millis present);

    const TimeAxis& axis() const { return axis_; }
    const std::vector<Lane>& lanes() const { return lanes_; }
    const std::vector<Pin>& pins(PinKind kind) const { return pins_[static_cast<std::size_t>(kind)]; }

    /// The parts of bars in which the guard held the call.
    const std::vector<Spot>& holds() const { return holds_; }
    /// Where the present is, while a call is running.
    std::optional<double> now_position() const { return now_position_; }

    std::optional<Spot> locate(const Focus& target) const;
    /// A few lines on it, for hovering.
    QString describe(const Focus& target) const;
    /// The first bar after a spot in its lane, or with `backwards` the last before it.
    Focus step(const Spot& from, bool backwards) const;

private:
    void add_session(const analysis::AnalyzedPtr& analyzed);
    void add_lanes(const analysis::AnalyzedPtr& analyzed);
    void add_holds(std::size_t main_lane);
    void add_calls(std::size_t main_lane);
    void add_findings(std::size_t main_lane);
    void add_processes(std::size_t main_lane);
    void pin(PinKind kind, const Pin& added) { pins_[static_cast<std::size_t>(kind)].push_back(added); }
    std::size_t lane_of_call(std::size_t main_lane, Index call) const;
    std::size_t lane_of_processes(std::size_t main_lane) const { return lanes_[main_lane].process_lane; }
    Spot spot_of_bar(std::size_t lane, Index index, Millis from, Millis to) const;
    double position_of(Millis moment) const { return std::max(0.0, axis_.position_of(moment)); }

    OpenSessionsPtr sessions_;
    Millis present_ = 0;
    TimeAxis axis_;
    std::vector<Lane> lanes_;
    std::array<std::vector<Pin>, kPinKinds> pins_;
    std::vector<Spot> holds_;
    std::optional<double> now_position_;
};

}  // namespace aftertrace::viewer
