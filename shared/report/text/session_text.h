#pragma once

#include <span>
#include <string>

#include "analysis/gate.h"
#include "library/bodies.h"
#include "report/text/table.h"

// Sessions as text for a terminal.
namespace aftertrace::report {

struct TextStyle {
    Terminal terminal;
    analysis::Billing billing = analysis::Billing::PerToken;
};

std::string session_list(std::span<const analysis::Summary> summaries, const TextStyle& style);

/// The figures, then each prompt and its calls in order. `inside` has the Claude Code sessions that a run observed.
std::string session_story(const analysis::AnalyzedSession& analyzed, const analysis::Summary& summary,
                          std::span<const analysis::Summary> inside, const library::Bodies& bodies,
                          const TextStyle& style, bool with_ids);

/// One call in full, with what led to it.
std::string call_in_full(const analysis::AnalyzedSession& analyzed, session::Index call, const library::Bodies& bodies,
                         const Terminal& terminal);

Tone tone_of(session::Outcome outcome);

}  // namespace aftertrace::report
