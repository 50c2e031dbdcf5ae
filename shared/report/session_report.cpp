#include "report/session_report.h"

#include "queries/questions.h"
#include "queries/touch_diffs.h"
#include "report/report_content.h"

namespace aftertrace::report {

Result<std::string> session_report(const library::Snapshot& snapshot, const analysis::AnalyzedSession& analyzed,
                                   ReportFormat format) {
    ASSIGN_OR_RETURN(const auto bodies, snapshot.bodies(analyzed.session));
    ASSIGN_OR_RETURN(queries::Review review, queries::review_of(snapshot, analyzed));
    ReportContent content{analyzed,
                          bodies,
                          queries::story(snapshot, analyzed, bodies),
                          std::move(review),
                          analysis::touches_of(analyzed),
                          analysis::findings_of(analyzed),
                          analysis::secret_flows(analyzed),
                          analysis::destinations_of(analyzed.session.processes)};
    apply_resolutions(content.secrets, snapshot.resolutions());
    if (format == ReportFormat::Markdown) {
        return markdown_report(content);
    }
    RETURN_IF_ERROR(queries::attach_diffs(*snapshot.store(), analyzed, content.files.touches));
    return json_report(content);
}

}  // namespace aftertrace::report
