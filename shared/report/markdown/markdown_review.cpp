#include "base/path.h"
#include "base/text.h"
#include "report/markdown/markdown.h"
#include "report/report_content.h"
#include "report/text/answer_text.h"
#include "report/text/review_text.h"

namespace aftertrace::report {

std::string markdown_review(const queries::Review& review) {
    const queries::SessionChanges& changes = review.changes;
    std::string text = fmt::format("## Review\n\n- **Verdict:** {}\n", code_span(review_verdict(review).text));
    const auto item = [&text](std::string_view label, std::string_view recorded) {
        text += recorded.empty() ? "" : fmt::format("- **{}:** {}\n", label, code_span(recorded));
    };
    item("Asked", review.prompts.empty() ? "" : review.prompts.front());
    item("Branch", changes.branch);
    for (const queries::ChangedFile& file : changes.files) {
        item("Changed", fmt::format("{} {} ({})", name_of(file.action), relative_to(file.path, changes.root),
                                    changed_file_text(file)));
    }
    for (const std::string& note : changes.notes) {
        item("Note", note);
    }
    for (const queries::MadeCommit& commit : changes.commits) {
        item("Commit", commit_text(commit));
    }
    if (const auto& test = review.last_test) {
        item("Tests", last_test_text(*test) + (test->evidence.empty() ? "" : ": " + test->evidence));
    }
    for (const analysis::FindingGroup& group : analysis::group_findings(review.findings)) {
        item("Open finding", fmt::format("{}: {}", group_headline(group), finding_text(group.latest().finding)));
    }
    for (const analysis::SecretFlow& flow : review.secrets) {
        item("Secret to rotate", flow.needs_rotating() ? secret_title(flow) : "");
    }
    return text + (review.final_reply.empty() ? "\n" : "\nThe final reply:\n\n" + code_block(review.final_reply));
}

}  // namespace aftertrace::report
