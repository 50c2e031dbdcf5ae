#pragma once

#include "timeline/timeline_frame.h"

class QPainter;

namespace aftertrace::viewer {

void paint_timeline(QPainter& painter, const TimelineFrame& frame, const TimeRange& range, const Focus& focus,
                    const Focus& hovered);

}  // namespace aftertrace::viewer
