#pragma once

#include <functional>
#include <span>

#include "history/reader.h"
#include "history/undo_plan.h"

namespace aftertrace::history {

/// A side's bytes as they were on disk, as far as they can be had: a secret that lies nowhere stays a marker.
using BytesOf = std::function<Result<std::string>(const Side& side)>;

/// Works out what a file would be without the edits, from `step.present`, and fills in the rest of the step.
/// With `as_far_as_possible`, a conflict ends the work and does not discard it.
void step_back(UndoStep& step, std::span<const FileEdit> edits, const Reader& reader, const BytesOf& bytes_of,
               bool as_far_as_possible);

/// Reported sides get the usual permissions.
std::uint32_t mode_of(const Side& side);

/// Leaves the file alone.
void refuse(UndoStep& step, UndoResult result, std::string reason);

}  // namespace aftertrace::history
