#pragma once

#include <functional>

#include "queries/questions.h"

namespace aftertrace::queries {

/// How going through the sessions went.
struct Sweep {
    std::vector<std::string> problems;
    bool cancelled = false;

    template <class T>
    Answer<T> answer(T value) {
        return {std::move(value), std::move(problems), cancelled};
    }
};

/// `worker` is below worker_count(), and no two visits have the same one at once.
/// `keep_going` is false once the job is cancelled; a long visit should ask it now and then.
using SessionVisitor = std::function<Status(const analysis::Summary& summary, std::size_t worker,
                                            const std::function<bool()>& keep_going)>;

bool is_selected(const Selection& selection, const analysis::Summary& summary);

/// Visits the selected sessions on all cores, latest first.
Sweep sweep(const library::Snapshot& snapshot, const Selection& selection, const Progress& progress,
            const SessionVisitor& visit);

}  // namespace aftertrace::queries
