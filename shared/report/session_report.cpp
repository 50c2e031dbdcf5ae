#include "report/session_report.h"

#include "queries/questions.h"
#include "report/report_content.h"

namespace aftertrace::report {

Result<std::string> session_report(const library::Library& library, const analysis::AnalyzedSession& analyzed,
                                   ReportFormat format) {
    if (library.store() == nullptr) {
        return fail("there is no store at {}", library.locations().store);
    }
    ASSIGN_OR_RETURN(const auto bodies, library::Bodies::open(*library.store(), analyzed.session));
    ReportContent content{analyzed,
                          bodies,
                          analysis::summary_of(analyzed, library.prices()),
                          analysis::touches_of(analyzed),
                          analysis::findings_of(analyzed),
                          analysis::secret_flows(analyzed),
                          analysis::destinations_of(analyzed.session.processes)};
    if (format == ReportFormat::Markdown) {
        return markdown_report(content);
    }
    RETURN_IF_ERROR(queries::attach_diffs(*library.store(), analyzed, content.files.touches));
    return json_report(content);
}

}  // namespace aftertrace::report
