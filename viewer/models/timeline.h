#pragma once

#include <array>

#include "live/snapshots.h"
#include "models/look.h"
#include "models/place.h"
#include "models/time_axis.h"

namespace aftertrace::viewer {

/// The selected sessions laid out on one axis. Every list is in order of position, so that drawing costs a binary
/// search for each pixel, however many calls there are.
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
    enum class PinKind : std::uint8_t { Prompt, Compaction, Denial, Failure, Gap, Minor, Medium, Grave };
    static constexpr std::size_t kPinKinds = 8;

    struct Pin {
        double at = 0;
        Index index = kNone;
        Focus::Kind kind = Focus::Kind::Call;
    };

    struct Lane {
        analysis::ReviewPtr review;
        QString title;
        bool nested = false;
        std::vector<std::vector<Bar>> tracks;  ///< calls that overlap are stacked
        std::array<std::vector<Pin>, kPinKinds> pins;

        Focus focus_of(Focus::Kind kind, Index index) const;
        QString label_of(const Bar& bar) const;
    };

    struct Spot {
        std::size_t lane = 0;
        double from = 0;
        double to = 0;
    };

    Timeline() = default;
    explicit Timeline(OpenedPtr opened);

    const TimeAxis& axis() const { return axis_; }
    const std::vector<Lane>& lanes() const { return lanes_; }

    std::optional<Spot> locate(const Focus& target) const;
    /// A few lines on it, for hovering.
    QString describe(const Focus& target) const;
    /// The lane's first bar after a position, or with `backwards` its last before it.
    Focus step(std::size_t lane, double position, bool backwards) const;

private:
    void add_session(const analysis::ReviewPtr& review);
    void add_calls(std::size_t main_lane);
    void add_findings(std::size_t main_lane);
    void add_processes(Lane& lane) const;
    std::size_t lane_of_call(std::size_t main_lane, Index call) const;

    OpenedPtr opened_;
    TimeAxis axis_;
    std::vector<Lane> lanes_;
};

}  // namespace aftertrace::viewer
