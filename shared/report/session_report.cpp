#include "report/session_report.h"

#include <sys/stat.h>

#include <array>
#include <climits>
#include <cstdlib>

#include "base/path.h"
#include "library/questions.h"
#include "report/report_content.h"

namespace aftertrace::report {
namespace {

/// Without symlinks; empty if it is not there.
std::string real_path(const std::string& path) {
    std::array<char, PATH_MAX> resolved{};
    return realpath(path.c_str(), resolved.data()) == nullptr ? "" : resolved.data();
}

}  // namespace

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

Status save_export(const std::string& path, std::string_view content, const Locations& locations) {
    const std::string existing = real_path(path);
    const std::string place = existing.empty() ? real_path(std::string(parent_of(path))) : existing;
    if (is_within(place, real_path(locations.store))) {
        return fail("cannot write {}: it is inside the store", path);
    }
    // The new file takes the mode of the one that it replaces.
    struct stat before {};
    if (stat(path.c_str(), &before) == 0 && S_ISREG(before.st_mode) && chmod(path.c_str(), S_IRUSR | S_IWUSR) != 0) {
        return fail_errno("write", path);
    }
    return replace_file(path, content);
}

}  // namespace aftertrace::report
