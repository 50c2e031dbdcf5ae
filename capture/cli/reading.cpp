#include "cli/reading.h"

#include "base/moment.h"
#include "base/path.h"
#include "base/real_path.h"
#include "base/text.h"
#include "clients/names.h"

namespace aftertrace::cli {

Option session_option(std::string_view if_absent) {
    return {.name = "ID", .help = fmt::format("A session's id, the start of one, or `latest`; else {}", if_absent)};
}

std::vector<Option> with_scope_options(std::vector<Option> options) {
    options.push_back(
        {.name = "--since", .value = "WHEN", .help = "From this time on: 2h, yesterday, 14:32, 2026-03-01"});
    options.push_back({.name = "--until", .value = "WHEN", .help = "Up to the end of this time"});
    options.push_back({.name = "--project",
                       .value = "DIR",
                       .help = "Only sessions begun in or under this folder, or one of this name"});
    std::vector<std::string> agents = clients::client_ids();
    agents.emplace_back(clients::kOtherAgent);
    options.push_back({.name = "--client", .value = "NAME", .help = "Only this client's sessions", .choices = agents});
    options.push_back(json_option());
    return options;
}

Result<analysis::Scope> scope_from(const Arguments& arguments) {
    analysis::Scope scope{.client = arguments.value("--client")};
    if (arguments.has("--since")) {
        const auto since = parse_moment(arguments.value("--since"), now(), Edge::Start);
        ASSIGN_OR_RETURN(scope.since, since ? since : fail("--since: {}", since.error().message));
    }
    if (arguments.has("--until")) {
        const auto until = parse_range_end(arguments.value("--until"), now(), scope.since);
        ASSIGN_OR_RETURN(scope.until, until ? until : fail("--until: {}", until.error().message));
    }
    const std::string project = expand_home(arguments.value("--project"), Locations::from_environment().home);
    if (!project.empty()) {
        const bool from_here =
            project == "." || project == ".." || project.starts_with("./") || project.starts_with("../");
        scope.project = resolve_path(from_here ? current_directory() : "", project);
    }
    // A client reports its folder with symlinks resolved.
    if (const std::string real = scope.project.starts_with('/') ? real_path(scope.project) : ""; !real.empty()) {
        scope.project = real;
    }
    return scope;
}

Option limit_option(std::string help) {
    return {.name = "--limit", .value = "N", .help = std::move(help), .short_name = "-n"};
}

Result<std::size_t> limit_from(const Arguments& arguments, std::size_t otherwise) {
    if (!arguments.has("--limit")) {
        return otherwise;
    }
    const auto limit = parse_integer(arguments.value("--limit"));
    if (!limit || *limit < 0) {
        return fail("--limit takes a whole number, or 0 for no limit, not \"{}\"", arguments.value("--limit"));
    }
    return *limit == 0 ? SIZE_MAX : static_cast<std::size_t>(*limit);
}

Result<library::Library> open_library() {
    ASSIGN_OR_RETURN(library::Library library, library::Library::open(Locations::from_environment()));
    RETURN_IF_ERROR(library.refresh());
    for (const analysis::Summary& summary : library.summaries()) {
        if (!summary.problem.empty()) {
            warn(fmt::format("session {}: {}", summary.id, summary.problem));
        }
    }
    return library;
}

analysis::Billing billing_for_display(const Locations& locations) {
    const auto gate = analysis::Gate::load(locations);
    if (!gate) {
        warn(gate.error().message);
    }
    return gate.value_or(analysis::Gate{}).billing;
}

}  // namespace aftertrace::cli
