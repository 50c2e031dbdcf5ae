#include "cli/answers.h"
#include "report/json/answer_json.h"
#include "report/text/answer_text.h"
#include "report/text/units.h"

namespace aftertrace::cli {
namespace {

using report::Tone;

/// Where it came from and every use. Seeing it again tells nothing new, so that is only counted.
void print_flow(const analysis::SecretFlow& flow, bool every_step) {
    const bool is_urgent = flow.needs_rotating() && flow.was_used();
    std::string text = painted(report::secret_title(flow), is_urgent ? Tone::Bad : Tone::Strong) + "\n";
    std::size_t seen = 0;
    for (const analysis::FlowStep& step : flow.steps) {
        const bool used = step.role == analysis::Role::Used;
        if (used || seen++ == 0 || every_step) {
            text += "  " +
                    heading_of(step.origin, painted(report::flow_step_text(step), used ? Tone::Warning : Tone::Plain));
            text += detail_line(report::origin_text(step.origin));
        }
    }
    if (seen > 1 && !every_step) {
        text += "  " +
                painted(fmt::format("Seen {}; --all lists them.", report::counted(seen - 1, "more time")), Tone::Dim) +
                "\n";
    }
    print(text + "  " + painted(report::secret_advice(flow)) + "\n\n");
}

void print_flows(std::span<const analysis::SecretFlow> flows, bool unfolded) {
    std::uint64_t used = 0;
    std::uint64_t unlikely = 0;
    std::uint64_t resolved = 0;
    for (const analysis::SecretFlow& flow : flows) {
        if (flow.needs_rotating() || unfolded) {
            print_flow(flow, unfolded);
        }
        if (flow.needs_rotating()) {
            used += flow.was_used() ? 1U : 0U;
        } else if (flow.status == store::ResolutionStatus::Open) {
            ++unlikely;
        } else {
            ++resolved;
        }
    }
    const std::uint64_t to_rotate = flows.size() - unlikely - resolved;
    print(fmt::format("{} to rotate; {} used.\n", report::counted(to_rotate, "secret"), report::grouped(used)));
    if (to_rotate > 0) {
        print_note("To close one: aftertrace resolve NAME_OR_FINGERPRINT --as rotated, or --as not-secret");
    }
    if (unlikely > 0 && !unfolded) {
        print_note(fmt::format("{} unlikely, such as fixtures and placeholders; --all lists them.",
                               report::grouped(unlikely)));
    }
    if (resolved > 0 && !unfolded) {
        print_note(fmt::format("{} resolved; --all lists them.", report::grouped(resolved)));
    }
}

Result<int> run_secrets(const Arguments& arguments) {
    ASSIGN_OR_RETURN(const auto library, open_library());
    ASSIGN_OR_RETURN(const auto selection, selection_from(arguments, library));
    const auto flows = take_answer(queries::secret_flows(library, selection));
    if (arguments.has("--json")) {
        print_json(json::array_of(flows, report::secret_json));
        return kSuccess;
    }
    if (flows.empty()) {
        print_nothing("No secrets were seen.", library);
        return kSuccess;
    }
    print_flows(flows, arguments.has("--all"));
    return kSuccess;
}

}  // namespace

Command secrets_command() {
    return {.name = "secrets",
            .summary = "List the keys to rotate, where each came from and where it went",
            .details =
                "The store holds fingerprints, never values. Secrets that were sent come first. A secret that turned "
                "up in the chosen sessions is shown with its whole history, in those sessions and any other. "
                "Fixtures, placeholders and what the agent made up are ranked unlikely, and only counted.\n\n"
                "  aftertrace secrets --since 7d",
            .options = with_scope_options(
                {session_option("all"),
                 session_filter_option(),
                 {.name = "--all", .help = "List unlikely and resolved secrets too, and every sighting"}}),
            .run = run_secrets,
            .paged = true};
}

}  // namespace aftertrace::cli
