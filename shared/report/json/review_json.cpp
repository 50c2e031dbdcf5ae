#include "report/json/review_json.h"

#include "report/json/answer_json.h"
#include "report/json/json_values.h"
#include "report/json/session_json.h"
#include "report/text/review_text.h"

namespace aftertrace::report {
namespace {

json::Value reviewed_file_json(const queries::ChangedFile& file) {
    return json::Object{{"path", file.path},
                        {"action", name_of(file.action)},
                        {"added", file.added},
                        {"removed", file.removed},
                        {"committed", file.committed}};
}

json::Value commit_json(const queries::MadeCommit& commit) {
    return json::Object{{"hash", commit.hash}, {"subject", commit.subject}, {"pushed", commit.pushed}};
}

json::Value last_test_json(const queries::LastTest& test) {
    return json::Object{
        {"call", test.origin.call_id}, {"time", time_or_null(test.origin.time)},  {"summary", test.origin.summary},
        {"passed", test.passed},       {"evidence", text_or_null(test.evidence)}, {"stale", test.stale}};
}

}  // namespace

json::Value review_json(const queries::Review& review) {
    return json::Object{{"session", summary_json(review.summary)},
                        {"verdict", review_verdict(review).text},
                        {"branch", text_or_null(review.changes.branch)},
                        {"prompts", json::array_of(review.prompts)},
                        {"files", json::array_of(review.changes.files, reviewed_file_json)},
                        {"commits", json::array_of(review.changes.commits, commit_json)},
                        {"notes", json::array_of(review.changes.notes)},
                        {"last_test", review.last_test ? last_test_json(*review.last_test) : json::Value()},
                        {"final_reply", text_or_null(review.final_reply)},
                        {"findings", json::array_of(review.findings, finding_json)},
                        {"secrets", json::array_of(review.secrets, secret_json)}};
}

}  // namespace aftertrace::report
