#include "queries/undo.h"

#include <unistd.h>

#include <algorithm>

#include "approvals/agent_process.h"
#include "base/text.h"
#include "base/unicode.h"
#include "cli/change_scope.h"
#include "cli/reading.h"
#include "report/json/history_json.h"
#include "report/text/history_text.h"
#include "report/text/units.h"

namespace aftertrace::cli {
namespace {

using history::UndoPlan;
using history::UndoStep;

Result<UndoPlan> undo_plan_from(const Arguments& arguments) {
    if (arguments.has("--redo")) {
        if (arguments.has("ID") || arguments.has("--call") || arguments.has("--path") || arguments.has("--to")) {
            return fail("--redo takes back the whole of the last undo, so it goes with no ID, --call, --path or --to");
        }
        return history::plan_redo(Locations::from_environment());
    }
    if (arguments.has("--to") && trim(arguments.value("--to")).empty()) {
        return fail("--to is empty");
    }
    ASSIGN_OR_RETURN(const library::Library library, open_library());
    ASSIGN_OR_RETURN(const queries::ChangeScope scope, change_scope_from(arguments, library));
    return arguments.has("--to") ? queries::plan_copies(library, scope) : queries::plan_undo(library, scope);
}

std::size_t files_to_write(const UndoPlan& plan) {
    return static_cast<std::size_t>(
        std::ranges::count_if(plan.steps, [](const UndoStep& step) { return step.writes && !step.is_folder; }));
}

void print_undo_plan(const UndoPlan& plan) {
    if (plan.steps.empty()) {
        print(fmt::format("No change to take back is known in session {}.\n", plan.session));
    } else {
        print(terminal().paint(fmt::format("{} session {}, in {}", plan.redoes.empty() ? "Undo of" : "Redo of",
                                           report::short_id(plan.session), plan.root),
                               report::Tone::Strong) +
              "\n" + report::undo_text(plan, terminal()));
    }
    for (const std::string& note : plan.notes) {
        print(terminal().paint(note, report::Tone::Dim) + "\n");
    }
}

/// Returns whether it was carried out.
Result<bool> ask_and_undo(const Arguments& arguments, UndoPlan& plan) {
    const bool as_json = arguments.has("--json");
    const std::size_t planned = files_to_write(plan);
    const std::string count = report::counted(planned, "file");
    const bool has_work = std::ranges::any_of(plan.steps, &UndoStep::writes);
    if (!as_json) {
        print_undo_plan(plan);
    }
    if (!arguments.has("--yes") && !(has_work && !as_json && person_agrees(fmt::format("Change {}?", count)))) {
        print(as_json || !has_work ? "" : fmt::format("Nothing was written. With --yes, this changes {}.\n", count));
        return false;
    }
    if (has_work || !plan.redoes.empty()) {
        RETURN_IF_ERROR(history::carry_out(Locations::from_environment(), plan));
    }
    if (!as_json && has_work) {
        print(files_to_write(plan) == planned ? "" : "Not all went to plan:\n" + report::undo_text(plan, terminal()));
        print(fmt::format("Changed {}.{}\n", report::counted(files_to_write(plan), "file"),
                          plan.redoes.empty() ? " `aftertrace undo --redo` takes that back." : ""));
    }
    return true;
}

Result<int> run_undo(const Arguments& arguments) {
    if (approvals::started_by_agent()) {
        return fail("an agent may not undo: run this in a terminal of your own");
    }
    ASSIGN_OR_RETURN(UndoPlan plan, undo_plan_from(arguments));
    bool carried_out = true;
    if (arguments.has("--to")) {
        RETURN_IF_ERROR(
            history::write_copies(typed_path(arguments.value("--to"), Locations::from_environment()), plan));
        if (!arguments.has("--json")) {
            print_undo_plan(plan);
        }
    } else {
        ASSIGN_OR_RETURN(carried_out, ask_and_undo(arguments, plan));
    }
    if (arguments.has("--json")) {
        print_json(report::undo_json(plan, carried_out));
        std::ranges::for_each(plan.notes, warn);
    }
    const auto is_done = [](const UndoStep& step) { return step.is_folder || is_whole(step.result); };
    const bool was_declined = !carried_out && std::ranges::any_of(plan.steps, &UndoStep::writes);
    return !was_declined && std::ranges::all_of(plan.steps, is_done) ? kSuccess : kBreach;
}

}  // namespace

Command undo_command() {
    return {
        .name = "undo",
        .summary = "Take back what a session or a call did to files",
        .details =
            "It shows its plan and asks first. Later changes to a file are kept, and a file in which they collide "
            "is left alone. It saves what it replaces, and never touches git's index, branches or stash. Exits 1 "
            "if it was not confirmed, or if a file is partial, in conflict or unavailable.\n\n"
            "  aftertrace undo latest\n"
            "  aftertrace undo --call 01f3c6 --path docs/design.md\n"
            "  aftertrace undo 989f --to ~/recovered\n"
            "  aftertrace undo --redo",
        .options = with_change_options(
            {{.name = "--to", .value = "DIR", .help = "Write the earlier files under DIR, and leave the project alone"},
             {.name = "--redo", .help = "Take back the last undo"},
             {.name = "--yes", .help = "Write without asking", .short_name = "-y"},
             json_option()}),
        .run = run_undo};
}

}  // namespace aftertrace::cli
