#include "models/time_axis.h"

#include <algorithm>

namespace aftertrace::viewer {
namespace {

constexpr double kOneFoldShare = 0.05;
constexpr double kAllFoldsShare = 0.3;

double length_of(const TimeAxis::Stretch& stretch) {
    return static_cast<double>(stretch.to - stretch.from);
}

void extend(std::vector<TimeAxis::Stretch>& busy, const TimeAxis::Stretch& next) {
    if (!busy.empty() && next.from >= busy.back().from && next.from - busy.back().to <= TimeAxis::kIdleBeforeFolding) {
        busy.back().to = std::max(busy.back().to, next.to);
    } else {
        busy.push_back(next);
    }
}

}  // namespace

void TimeAxis::Builder::add(Millis from, Millis to) {
    if (from > 0) {
        extend(busy_, {from, std::max(from, to)});
    }
}

TimeAxis TimeAxis::Builder::build() {
    std::sort(busy_.begin(), busy_.end(), [](const Stretch& a, const Stretch& b) { return a.from < b.from; });
    std::vector<Stretch> merged;
    for (const Stretch& stretch : busy_) {
        extend(merged, stretch);
    }
    TimeAxis axis;
    if (merged.empty()) {
        return axis;
    }
    double active = 1;
    for (const Stretch& stretch : merged) {
        active += length_of(stretch);
    }
    const double share = std::min(kOneFoldShare, kAllFoldsShare / static_cast<double>(merged.size()));
    axis.fold_width_ = std::clamp(active * share, 1.0, static_cast<double>(kIdleBeforeFolding));
    axis.start_ = merged.front().from;
    axis.length_ = length_of(merged.front());
    for (std::size_t index = 1; index < merged.size(); ++index) {
        axis.folds_.push_back({{merged[index - 1].to, merged[index].from}, axis.length_});
        axis.length_ += axis.fold_width_ + length_of(merged[index]);
    }
    return axis;
}

double TimeAxis::position_of(double moment) const {
    const auto next = std::partition_point(folds_.begin(), folds_.end(), [&](const IdleFold& fold) {
        return static_cast<double>(fold.idle.from) <= moment;
    });
    if (next == folds_.begin()) {
        return moment - static_cast<double>(start_);
    }
    const IdleFold& fold = *std::prev(next);
    const double past = moment - static_cast<double>(fold.idle.to);
    return fold.position + fold_width_ + (past >= 0 ? past : past / length_of(fold.idle) * fold_width_);
}

double TimeAxis::moment_at(double position) const {
    const auto next = std::partition_point(folds_.begin(), folds_.end(),
                                           [&](const IdleFold& fold) { return fold.position <= position; });
    if (next == folds_.begin()) {
        return position + static_cast<double>(start_);
    }
    const IdleFold& fold = *std::prev(next);
    const double past = position - fold.position - fold_width_;
    return static_cast<double>(fold.idle.to) + (past >= 0 ? past : past / fold_width_ * length_of(fold.idle));
}

}  // namespace aftertrace::viewer
