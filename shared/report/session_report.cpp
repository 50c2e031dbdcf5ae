#include "report/session_report.h"

#include "library/questions.h"
#include "report/report_content.h"

namespace aftertrace::report {

Result<std::string> session_report(const library::Library& library, const analysis::Review& review,
                                   ReportFormat format) {
    if (library.store() == nullptr) {
        return fail("there is no store at {}", library.locations().store);
    }
    ASSIGN_OR_RETURN(const auto bodies, library::Bodies::open(*library.store(), review.session));
    ReportContent content{review,
                          bodies,
                          analysis::summary_of(review, library.prices()),
                          analysis::touches_of(review),
                          analysis::findings_of(review),
                          analysis::secret_flows(review),
                          analysis::destinations_of(review.session.processes)};
    if (format == ReportFormat::Markdown) {
        return markdown_report(content);
    }
    RETURN_IF_ERROR(library::attach_diffs(*library.store(), review, content.files.touches));
    return json_report(content);
}

}  // namespace aftertrace::report
