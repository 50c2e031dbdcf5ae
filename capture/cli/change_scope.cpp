#include "cli/change_scope.h"

#include "base/path.h"
#include "base/text.h"
#include "cli/reading.h"
#include "queries/find_call.h"

namespace aftertrace::cli {

std::vector<Option> with_change_options(std::vector<Option> options) {
    options.insert(options.begin(),
                   {session_option("the latest"),
                    {.name = "--call", .value = "CALL", .help = "Only this call's changes, by any part of its id"},
                    {.name = "--path", .value = "PATH", .help = "Only the changes to this file or folder"}});
    return options;
}

std::string typed_path(const std::string& path, const Locations& locations) {
    return resolve_path(current_directory(), expand_home(path, locations.home));
}

Result<queries::ChangeScope> change_scope_from(const Arguments& arguments, const library::Snapshot& snapshot) {
    // An unset shell variable must not widen an undo to the whole of the latest session.
    for (const char* name : {"ID", "--call", "--path"}) {
        if (arguments.has(name) && trim(arguments.value(name)).empty()) {
            return fail("{} is empty", name);
        }
    }
    queries::ChangeScope scope;
    if (arguments.has("ID") || !arguments.has("--call")) {
        ASSIGN_OR_RETURN(const analysis::Summary listed, snapshot.find(arguments.value("ID", "latest")));
        scope.session = listed.id;
    }
    if (arguments.has("--call")) {
        ASSIGN_OR_RETURN(const auto found, queries::find_call(snapshot, arguments.value("--call"), scope.session));
        scope.session = found.analyzed->session.id;
        scope.call = found.call;
    }
    if (arguments.has("--path")) {
        scope.path = typed_path(arguments.value("--path"), snapshot.locations());
    }
    return scope;
}

}  // namespace aftertrace::cli
