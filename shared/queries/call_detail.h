#pragma once

#include <string>
#include <vector>

#include "analysis/findings.h"
#include "analysis/touches.h"
#include "library/bodies.h"

namespace aftertrace::queries {

/// A prompt or a reply, whole.
struct Quote {
    session::Index index = session::kNone;  ///< into the session's prompts or messages; kNone if there is none
    std::string text;
};

/// All that is known of one call. report/text/call_facts.h words it.
struct CallDetail {
    std::string session;
    session::Index index = session::kNone;
    session::Call call;
    session::Agent agent;    ///< with no id for the main agent
    library::CallBody body;  ///< its input and output as stored, its Request and its Response
    std::string input_text;
    std::string output_text;
    std::vector<call::FileDiff> diffs;
    Quote prompt;  ///< the last one before it
    Quote reason;  ///< the last thing that its agent said since that prompt
    std::vector<analysis::FindingRow> findings;
    std::vector<analysis::FileTouch> touches;  ///< without noise
    std::vector<session::Mark> marks;          ///< the guard's hold and its answer

    /// Whether the diffs tell all that the input does, as an edit's do.
    bool diffs_replace_input() const { return !diffs.empty() && !body.request.script; }
};

CallDetail call_detail(const analysis::AnalyzedSession& analyzed, const library::Bodies& bodies, session::Index call);

/// The same without what takes a pass over the session to find: its quotes, findings, touches and marks.
CallDetail call_content(const analysis::AnalyzedSession& analyzed, const library::Bodies& bodies, session::Index call);

Quote reason_for(const analysis::AnalyzedSession& analyzed, const library::Bodies& bodies, session::Index call);

}  // namespace aftertrace::queries
