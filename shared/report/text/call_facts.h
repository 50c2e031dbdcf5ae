#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "queries/call_detail.h"
#include "report/text/terminal.h"

namespace aftertrace::report {

/// One labelled row of a call's detail, the same in the terminal, the viewer and a report.
struct CallFact {
    enum class Kind : std::uint8_t { Subagent, Began, Took, Folder, AllowedBy, Mode, Sandbox, Guard, Captured };

    Kind kind = Kind::Began;
    std::string label;
    std::string text;  ///< as recorded, and never empty
    Tone tone = Tone::Plain;
};

std::vector<CallFact> call_facts(const queries::CallDetail& detail);

/// One call in full, with what led to it.
std::string call_in_full(const queries::CallDetail& detail, const Terminal& terminal);

}  // namespace aftertrace::report
