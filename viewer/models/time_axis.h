#pragma once

#include <vector>

#include "base/clock.h"

namespace aftertrace::viewer {

/// Maps moments to positions along a line on which long idle stretches are folded to a sliver.
/// Outside the folds, one unit is one millisecond.
class TimeAxis {
public:
    struct Stretch {
        Millis from = 0;
        Millis to = 0;
    };
    struct IdleFold {
        Stretch idle;
        double position = 0;
    };

    static constexpr Millis kIdleBeforeFolding = 2 * kMinute;

    /// Collects when something was happening. Mostly ordered input stays small.
    class Builder {
    public:
        void add(Millis from, Millis to);
        TimeAxis build();

    private:
        std::vector<Stretch> busy_;
    };

    double position_of(double moment) const;
    double position_of(Millis moment) const { return position_of(static_cast<double>(moment)); }
    double moment_at(double position) const;

    double length() const { return length_; }
    const std::vector<IdleFold>& folds() const { return folds_; }
    double fold_width() const { return fold_width_; }

private:
    Millis start_ = 0;
    double length_ = 0;
    double fold_width_ = 0;
    std::vector<IdleFold> folds_;
};

}  // namespace aftertrace::viewer
