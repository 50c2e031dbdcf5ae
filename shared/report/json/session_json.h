#pragma once

#include "analysis/summary.h"
#include "json/value.h"
#include "queries/story.h"

// Scripts rely on these names: add to them, and change none.
namespace aftertrace::report {

json::Value tokens_json(const session::Tokens& tokens);
json::Value summary_json(const analysis::Summary& summary);
json::Value story_json(const analysis::AnalyzedSession& analyzed, const queries::Story& story,
                       const library::Bodies& bodies);
json::Value call_id_or_null(const session::Session& session, session::Index call);

}  // namespace aftertrace::report
