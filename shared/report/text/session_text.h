#pragma once

#include <span>
#include <string>

#include "analysis/gate.h"
#include "queries/story.h"
#include "report/text/table.h"

// Sessions as text for a terminal.
namespace aftertrace::report {

struct TextStyle {
    Terminal terminal;
    analysis::Billing billing = analysis::Billing::PerToken;
    bool with_ids = false;
    bool full = false;  ///< whole texts under their lines
};

std::string session_list(std::span<const analysis::Summary> summaries, const TextStyle& style);

/// The figures, then each prompt and its calls in order.
std::string session_story(const analysis::AnalyzedSession& analyzed, const queries::Story& story,
                          const library::Bodies& bodies, const TextStyle& style);

Tone tone_of(session::Outcome outcome);

}  // namespace aftertrace::report
