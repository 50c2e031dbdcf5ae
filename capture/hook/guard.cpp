#include "hook/guard.h"

#include <unistd.h>

#include <csignal>

#include "approvals/channel.h"
#include "config/guard.h"
#include "evidence/checkpoint.h"
#include "hook/held_call.h"
#include "hook/ruling.h"

namespace aftertrace::hook {
namespace {

using approvals::HeldCall;
using record::Kind;
using record::Outcome;

/// Stands where a rule's id would, on the denial of a call that could not be judged.
constexpr const char* kCannotJudge = "cannot-judge";

volatile std::sig_atomic_t interrupted = 0;

/// A client ends a hook when its user interrupts the turn. The record should say so.
void note_interruptions() {
    for (const int signal : {SIGTERM, SIGINT, SIGHUP}) {
        std::signal(signal, [](int) { interrupted = 1; });
    }
}

const std::string* volatile overdue_denial = nullptr;

/// Each wait has a limit of its own, but they can add up, and a client runs the call of a hook that times out.
class Deadline {
public:
    Deadline(const clients::Client& client, Millis hold_time) : denial_(denial(client, "the guard ran out of time")) {
        // For reading and recording the payload, which came before.
        constexpr Millis kSpentAlready = 5 * kSecond;
        overdue_denial = &denial_;
        std::signal(SIGALRM, [](int) {
            [[maybe_unused]] const ssize_t written =
                write(STDOUT_FILENO, overdue_denial->data(), overdue_denial->size());
            _exit(0);
        });
        alarm(static_cast<unsigned>((hold_time + config::kGuardMargin - kSpentAlready) / kSecond));
    }
    Deadline(const Deadline&) = delete;
    ~Deadline() { alarm(0); }

private:
    std::string denial_;
};

std::string reason_text(const HeldCall& held) {
    const approvals::HeldReason& reason = held.reasons.front();
    return fmt::format("rule {} ({}{}{})", reason.rule, reason.title, reason.detail.empty() ? "" : ": ", reason.detail);
}

/// Appends one of the guard's own records about the event's call, and has the head signed.
Status record_step(Event& event, record::Head head, json::Object body) {
    if (!event.writer || event.entries.empty()) {
        return fail("the store cannot be written");
    }
    const record::Head& call = event.entries.front().head();
    head.call = call.call;
    head.tool = call.tool;
    head.agent = call.agent;
    head.client = call.client;
    RETURN_IF_ERROR(event.writer->append(event.session, {std::move(head), std::move(body)}, Durability::Synced));
    // A head that cannot be signed is for `verify` to report. It decides nothing about this call.
    (void)evidence::checkpoint(event.writer->store(), event.config.root, event.session, Durability::Synced);
    return {};
}

/// A denial stands whether or not it can be recorded.
void record_denial(Event& event, const std::string& rule, json::Object body, const std::string& approver = "") {
    (void)record_step(event, {.kind = Kind::Decision, .outcome = Outcome::Denied, .rule = rule, .approver = approver},
                      std::move(body));
}

std::string deny_unjudged(Event& event, const Error& error) {
    const std::string cause = event.writer ? event.writer->redactor().redact_text(error.message) : error.message;
    record_denial(event, kCannotJudge,
                  {{"cause", "cannot_judge"}, {"text", fmt::format("Denied, since it cannot be judged: {}", cause)}});
    return denial(event.client, cause);
}

std::string deny_by_rule(Event& event, const HeldCall& call) {
    record_denial(event, call.rule, {{"cause", "rule"}, {"text", fmt::format("Denied by {}", reason_text(call))}});
    return event.client.denial(
        fmt::format("aftertrace denied this call by {}. Do not try another way round it; tell the user, who can run it "
                    "themselves or change that rule in {}/rules.toml.",
                    reason_text(call), event.locations.config));
}

std::string deny_held(Event& event, const HeldCall& held, const char* cause, std::string_view what_happened,
                      const std::string& approver = "") {
    record_denial(event, held.rule,
                  {{"hold", held.id}, {"cause", cause}, {"text", fmt::format("Denied: {}", what_happened)}}, approver);
    return event.client.denial(fmt::format(
        "aftertrace held this call by {}, and it is denied: {}. Do not try another way round it; tell the user. "
        "If they want it run, make the same call again, and they can approve it with `aftertrace approvals` in "
        "another terminal or in aftertrace-viewer.",
        reason_text(held), what_happened));
}

/// Nothing if nobody answered.
Result<std::optional<approvals::Answer>> ask_a_person(Event& event, const HeldCall& held) {
    note_interruptions();
    RETURN_IF_ERROR(record_step(event, {.kind = Kind::Hold, .rule = held.rule},
                                {{"hold", held.id},
                                 {"rules", json::array_of(held.reasons, [](const auto& why) { return why.rule; })},
                                 {"expires", to_rfc3339(held.expires_at)},
                                 {"text", fmt::format("Held by {}", reason_text(held))}}));
    ASSIGN_OR_RETURN(const auto signer, evidence::signer_settings(event.config.root));
    const auto channel = approvals::open_channel(event.locations.store, signer);
    ASSIGN_OR_RETURN(const crypto::PublicKey key, channel->public_key());
    ASSIGN_OR_RETURN(const std::string statement, channel->wait(held, [] { return interrupted != 0; }));
    if (statement.empty()) {
        return std::nullopt;
    }
    ASSIGN_OR_RETURN(approvals::Answer answer, approvals::read_answer(statement, held, key));
    RETURN_IF_ERROR(evidence::Ledger(event.writer->store().root()).add_answer(held.session, statement));
    return answer;
}

std::optional<std::string> hold(Event& event, const HeldCall& held) {
    const auto asked = ask_a_person(event, held);
    if (!asked) {
        return deny_held(event, held, "error", asked.error().message);
    }
    const std::optional<approvals::Answer>& answer = *asked;
    if (!answer && interrupted != 0) {
        return deny_held(event, held, "interrupted", "the wait was interrupted");
    }
    if (!answer) {
        const double seconds = static_cast<double>(held.expires_at - held.held_at) / kSecond;
        return deny_held(event, held, "timeout", fmt::format("nobody answered within {:g} s", seconds));
    }
    if (answer->verdict == evidence::Verdict::Deny) {
        return deny_held(event, held, "person", fmt::format("a person ({}) refused it", answer->approver),
                         answer->approver);
    }
    const bool for_good = answer->verdict == evidence::Verdict::ApproveAlways;
    const std::string text = fmt::format("Approved by {}{}", answer->approver,
                                         for_good ? ", who allowed this secret and host for good" : "");
    const Status recorded = record_step(
        event, {.kind = Kind::Decision, .outcome = Outcome::Ok, .rule = held.rule, .approver = answer->approver},
        {{"hold", held.id}, {"cause", "person"}, {"text", text}});
    if (!recorded) {
        return deny_held(event, held, "error", recorded.error().message);
    }
    return std::nullopt;
}

}  // namespace

std::optional<std::string> guard(Event& event) {
    const Millis began = now();
    const Result<Millis> hold_time = config::hold_time(event.config.root);
    const Deadline deadline(event.client, hold_time.value_or(0));
    const Result<Ruling> ruling = hold_time.and_then([&event](Millis) { return rule_on(event); });
    if (!ruling) {
        return deny_unjudged(event, ruling.error());
    }
    if (ruling->decision == rules::Decision::Allow) {
        return std::nullopt;
    }
    HeldCall call = describe_call(event, ruling->findings, ruling->pairs);
    if (ruling->decision == rules::Decision::Deny) {
        return deny_by_rule(event, call);
    }
    call.held_at = began;
    call.expires_at = began + *hold_time;
    return hold(event, call);
}

std::string denial(const clients::Client& client, std::string_view cause) {
    return client.denial(
        fmt::format("aftertrace denied this call because it cannot judge it: {}. Tell the user, who can "
                    "fix that cause; `aftertrace doctor` helps to find it.",
                    cause));
}

}  // namespace aftertrace::hook
