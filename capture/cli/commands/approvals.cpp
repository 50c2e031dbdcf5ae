#include "approvals/approvals.h"

#include "base/text.h"
#include "base/unicode.h"
#include "cli/output.h"
#include "evidence/statement.h"
#include "report/json/held_call_json.h"
#include "report/text/held_call.h"
#include "report/text/units.h"

namespace aftertrace::cli {
namespace {

using evidence::Verdict;

Result<int> list_held(const Locations& locations, const Arguments& arguments) {
    ASSIGN_OR_RETURN(const auto calls, approvals::held_calls(locations));
    if (arguments.has("--json")) {
        print_json(json::array_of(calls, report::held_call_json));
        return kSuccess;
    }
    for (const approvals::HeldCall& held : calls) {
        print(report::held_call_text(held, terminal()) + "\n");
    }
    print(calls.empty() ? "No call is waiting.\n"
                        : fmt::format("Answer with one of:\n  aftertrace approvals approve {0}\n"
                                      "  aftertrace approvals deny {0}\n",
                                      calls.size() == 1 ? calls.front().id : "ID"));
    return kSuccess;
}

Result<int> give_answer(const Locations& locations, const Arguments& arguments, Verdict verdict) {
    ASSIGN_OR_RETURN(const approvals::HeldCall held, approvals::find_held_call(locations, arguments.value("WHAT")));
    RETURN_IF_ERROR(approvals::answer(locations, held, verdict));
    if (arguments.has("--json")) {
        json::Value answered = report::held_call_json(held);
        answered.set("verdict", name_of(verdict));
        print_json(answered);
        return kSuccess;
    }
    print(fmt::format("{} {}: {}, held by {}\n    {}\n", verdict == Verdict::Deny ? "Denied" : "Approved", held.id,
                      terminal_safe(held.tool), terminal_safe(held.rule),
                      replace_all(report::held_input_text(held), "\n", "\n    ")));
    if (verdict == Verdict::ApproveAlways) {
        for (const approvals::SecretAndHost& pair : held.pairs) {
            print(terminal_safe(fmt::format("Secret {} may go to {} from now on.\n", pair.fingerprint, pair.host)));
        }
    }
    return kSuccess;
}

Result<int> approve(const Locations& locations, const Arguments& arguments) {
    return give_answer(locations, arguments, arguments.has("--always") ? Verdict::ApproveAlways : Verdict::Approve);
}

Result<int> deny(const Locations& locations, const Arguments& arguments) {
    return give_answer(locations, arguments, Verdict::Deny);
}

json::Value allowance_json(const approvals::Allowance& allowance) {
    return json::Object{{"fingerprint", allowance.pair.fingerprint},
                        {"host", allowance.pair.host},
                        {"user", evidence::user_name(allowance.user)},
                        {"approver", allowance.approver},
                        {"given_at", to_rfc3339(allowance.given_at)}};
}

Result<int> list_allowed(const Locations& locations, const Arguments& arguments) {
    ASSIGN_OR_RETURN(const auto allowances, approvals::allowances(locations));
    if (arguments.has("--json")) {
        print_json(json::array_of(allowances, allowance_json));
        return kSuccess;
    }
    report::Table table({{"SECRET"}, {"HOST"}, {"FOR"}, {"ALLOWED BY"}, {"SINCE"}});
    for (const approvals::Allowance& allowance : allowances) {
        table.add({allowance.pair.fingerprint, allowance.pair.host, evidence::user_name(allowance.user),
                   allowance.approver, report::date_and_time(allowance.given_at)});
    }
    print(allowances.empty() ? "No secret is allowed to go to any host unasked.\n" : table.render(terminal()));
    return kSuccess;
}

Result<int> revoke(const Locations& locations, const Arguments& arguments) {
    const std::vector<std::string> words = arguments.values("WHAT");
    ASSIGN_OR_RETURN(const auto pair, approvals::revoke(locations, {words.at(0), to_lower(words.at(1))}));
    if (arguments.has("--json")) {
        print_json(json::Object{{"fingerprint", pair.fingerprint}, {"host", pair.host}});
    } else {
        print(terminal_safe(fmt::format("Sending secret {} to {} is held again.\n", pair.fingerprint, pair.host)));
    }
    return kSuccess;
}

struct Action {
    std::string_view name;
    std::size_t words;
    std::string_view takes;
    Result<int> (*run)(const Locations&, const Arguments&);
};

constexpr std::array kActions{
    Action{"list", 0, "no more words", list_held},
    Action{"approve", 1, "the id of one held call", approve},
    Action{"deny", 1, "the id of one held call", deny},
    Action{"allowed", 0, "no more words", list_allowed},
    Action{"revoke", 2, "a secret's fingerprint and a host", revoke},
};

Result<int> run_approvals(const Arguments& arguments) {
    const std::string name = arguments.value("ACTION", "list");
    if (arguments.has("--always") && name != "approve") {
        return fail("--always goes only with `approvals approve`");
    }
    for (const Action& action : kActions) {
        if (action.name != name) {
            continue;
        }
        if (arguments.values("WHAT").size() != action.words) {
            return fail("`approvals {}` takes {}", action.name, action.takes);
        }
        return action.run(Locations::from_environment(), arguments);
    }
    return fail("no action `{}`", name);
}

}  // namespace

Command approvals_command() {
    Option action{.name = "ACTION", .help = "What to do; `list` unless given"};
    for (const Action& known : kActions) {
        action.choices.emplace_back(known.name);
    }
    return {.name = "approvals",
            .group = Group::Trust,
            .summary = "List and answer the calls that the guard is holding",
            .details =
                "An approval is bound to the exact tool and arguments, and works once. No answer is a denial.\n"
                "Answer from a terminal of your own: an approval from the agent's process tree is refused.\n\n"
                "Examples:\n"
                "  aftertrace approvals\n"
                "  aftertrace approvals approve 3fa9c1d2\n"
                "  aftertrace approvals approve 3fa9 --always\n"
                "  aftertrace approvals allowed\n"
                "  aftertrace approvals revoke 9b1e44c0 api.github.com",
            .options = {action,
                        {.name = "WHAT",
                         .help = "A held call's id or the start of one; for `revoke`, a fingerprint and a host",
                         .repeats = true},
                        {.name = "--always", .help = "With `approve`: allow this call's secret and host for good"},
                        json_option()},
            .run = run_approvals};
}

}  // namespace aftertrace::cli
