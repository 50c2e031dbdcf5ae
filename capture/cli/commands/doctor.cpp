#include "doctor/doctor.h"

#include <algorithm>

#include "base/directory.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/client_options.h"
#include "cli/output.h"
#include "report/json/json_values.h"
#include "report/text/units.h"
#include "report/text/wrap.h"

namespace aftertrace::cli {
namespace {

using doctor::CheckResult;
using doctor::Grade;

json::Value to_json(const CheckResult& result) {
    return json::Object{{"id", result.id},
                        {"client", report::text_or_null(result.client)},
                        {"status", name_of(result.verdict)},
                        {"message", result.message},
                        {"fix", result.fix},
                        {"file", report::text_or_null(result.file)},
                        {"key", report::text_or_null(result.key)},
                        {"line", result.line == 0 ? json::Value() : json::Value(result.line)}};
}

std::uint64_t count_of(const std::vector<CheckResult>& results, Grade verdict) {
    return static_cast<std::uint64_t>(std::count_if(results.begin(), results.end(),
                                                    [&](const CheckResult& each) { return each.verdict == verdict; }));
}

/// One check's flood would bury what the others found.
std::vector<CheckResult> abridged(const std::vector<CheckResult>& results) {
    constexpr std::ptrdiff_t kMaxShown = 25;
    std::vector<CheckResult> shown;
    for (auto first = results.begin(); first != results.end();) {
        const auto end = std::find_if(first, results.end(), [&](const CheckResult& each) {
            return each.id != first->id || each.verdict != first->verdict;
        });
        shown.insert(shown.end(), first, first + std::min(end - first, kMaxShown + 1));
        if (end - first > kMaxShown + 1) {
            shown.back().message = fmt::format("and {} more, which --json lists", end - first - kMaxShown);
        }
        first = end;
    }
    return shown;
}

/// With several clients, a line that names no file must say whom it is about.
std::vector<CheckResult> with_client_names(std::vector<CheckResult> results) {
    const bool has_others = std::ranges::any_of(results, [](const CheckResult& each) {
        return &clients::client_named(each.client) != &clients::default_client();
    });
    for (CheckResult& result : results) {
        if (has_others && !result.client.empty() && result.file.empty()) {
            result.message = fmt::format("{}: {}", clients::client_named(result.client).profile().name, result.message);
        }
    }
    return results;
}

/// The gravest come last, where the eye lands when the command ends.
void print_results(std::vector<CheckResult> results) {
    constexpr std::array kTones{report::Tone::Good, report::Tone::Warning, report::Tone::Bad};
    constexpr std::size_t kMargin = 28;
    const auto plain = [](const std::string& text) {
        return report::hanging(terminal().paint(replace_all(text, "\n", "\\n"), report::Tone::Plain), kMargin,
                               terminal().columns);
    };
    std::stable_sort(results.begin(), results.end(),
                     [](const CheckResult& a, const CheckResult& b) { return a.verdict < b.verdict; });
    for (auto result = results.begin(); result != results.end(); ++result) {
        const report::Tone tone = kTones[static_cast<std::size_t>(result->verdict)];
        print(fmt::format("{}  {:<20}  {}", terminal().paint(fmt::format("{:<4}", name_of(result->verdict)), tone),
                          result->id, plain(result->message)));
        const auto next = result + 1;
        if (!result->fix.empty() && (next == results.end() || next->id != result->id || next->fix != result->fix)) {
            print(fmt::format("{:{}}{} {}", "", kMargin - 5, terminal().paint("fix:", report::Tone::Strong),
                              plain(result->fix)));
        }
    }
}

Result<int> run_doctor(const Arguments& arguments) {
    const clients::Client& client = clients::client_named(arguments.value("--client"));
    RETURN_IF_ERROR(check_client_options(arguments, client));
    doctor::Subject subject{
        .locations = Locations::from_environment(), .options = client_option_values(arguments, client), .warn = warn};
    if (clients::folder_of(client, subject.locations).empty() || subject.locations.store.empty()) {
        return fail("cannot find {}'s settings and the store: set HOME", client.profile().name);
    }
    subject.project =
        resolve_path(current_directory(), expand_home(arguments.value("--project", "."), subject.locations.home));
    RETURN_IF_ERROR(Directory::open(subject.project, IfMissing::Fail));

    if (arguments.has("--show-settings")) {
        ASSIGN_OR_RETURN(const json::Value settings, doctor::settings_in_force(subject, client));
        print_json(settings);
        return kSuccess;
    }
    ASSIGN_OR_RETURN(const auto results, doctor::examine(subject, chosen_client(arguments)));
    if (arguments.has("--json")) {
        print_json(json::array_of(results, to_json));
    } else {
        print_results(abridged(with_client_names(results)));
        print(fmt::format("\n{}, {}\n", report::counted(count_of(results, Grade::Fail), "failure"),
                          report::counted(count_of(results, Grade::Warn), "warning")));
    }
    return count_of(results, Grade::Fail) > 0 ? kBreach : kSuccess;
}

}  // namespace

Command doctor_command() {
    return {.name = "doctor",
            .group = Group::Trust,
            .summary = "Audit the installation, each client's settings and the project",
            .details =
                "Resolves the managed, local, project and user settings of each installed client as it does, and "
                "checks the hooks, "
                "the store, the sandbox and the permission rules. It also searches the project for tokens, and "
                "never prints one. Each finding names its file and key and gives the fix.\n\n"
                "Exits 1 if any check fails; warnings alone exit 0.\n\n"
                "  aftertrace doctor\n"
                "  aftertrace doctor --project ~/shop --json",
            .options = with_client_options(
                {{.name = "--project", .value = "DIR", .help = "The project to audit; by default this folder"},
                 client_option("Audit only this client, and not each that is installed"),
                 {.name = "--show-settings", .help = "Only print the sandbox and permission settings in force"},
                 json_option()},
                OptionsFor::Doctor),
            .run = run_doctor};
}

}  // namespace aftertrace::cli
