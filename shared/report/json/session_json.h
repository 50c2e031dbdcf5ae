#pragma once

#include "analysis/summary.h"
#include "json/value.h"
#include "library/bodies.h"

// Scripts rely on these names: add to them, and change none.
namespace aftertrace::report {

json::Value tokens_json(const session::Tokens& tokens);
json::Value summary_json(const analysis::Summary& summary);
json::Value call_json(const analysis::AnalyzedSession& analyzed, session::Index call,
                      const library::CallDetail& detail);
json::Value words_json(const session::Session& session, const SharedVector<session::Message>& words,
                       const library::Bodies& bodies);
json::Value marks_json(const session::Session& session);
json::Value call_id_or_null(const session::Session& session, session::Index call);

}  // namespace aftertrace::report
