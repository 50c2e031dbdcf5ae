#pragma once

#include <string>

#include "history/undo_plan.h"
#include "queries/blame.h"
#include "report/text/terminal.h"

namespace aftertrace::report {

/// Every line, with its session and call.
std::string blame_text(const queries::Blame& blame, const Terminal& terminal);

/// One line, counted from 1, with the call that wrote it and why.
std::string blame_line_text(const queries::Blame& blame, std::size_t number, const Terminal& terminal);

/// A row for each file.
std::string undo_text(const history::UndoPlan& plan, const Terminal& terminal);

}  // namespace aftertrace::report
