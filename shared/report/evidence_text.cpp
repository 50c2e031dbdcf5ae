#include "report/evidence_text.h"

#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"
#include "evidence/held.h"
#include "evidence/statement.h"
#include "json/write.h"
#include "report/units.h"

namespace aftertrace::report {
namespace {

using evidence::Integrity;
using evidence::SessionEvidence;
using evidence::Verification;

template <class Kind>
json::Value observation_json(const evidence::Observation<Kind>& seen) {
    const auto unless_zero = [](std::uint64_t number) { return number == 0 ? json::Value() : json::Value(number); };
    return json::Object{{"kind", name_of(seen.kind)},
                        {"session", seen.session.empty() ? json::Value() : seen.session},
                        {"seq", unless_zero(seen.seq)},
                        {"line", unless_zero(seen.line)},
                        {"message", seen.message}};
}

json::Value guarded_json(const evidence::GuardedCall& call) {
    return json::Object{{"call", call.call},       {"tool", call.tool},
                        {"rule", call.rule},       {"held", call.held},
                        {"outcome", call.outcome}, {"approver", call.approver.empty() ? json::Value() : call.approver}};
}

json::Value session_json(const SessionEvidence& session) {
    return json::Object{{"id", session.session},
                        {"state", name_of(session.integrity)},
                        {"witnessed", session.witnessed},
                        {"imported", session.imported},
                        {"signed_through", session.signed_through},
                        {"signed_at", session.signed_at == 0 ? json::Value() : to_rfc3339(session.signed_at)},
                        {"guarded", json::array_of(session.guarded, guarded_json)}};
}

std::string guarded_text(const std::vector<evidence::GuardedCall>& calls, const Terminal& terminal) {
    Table table({{"GUARD"}, {"TOOL"}, {"RULE"}, {"OUTCOME"}, {"CALL"}});
    for (const evidence::GuardedCall& call : calls) {
        const std::string by = call.approver.empty() ? "" : " by " + call.approver;
        table.add({std::string(call.held ? "held" : "not held"),
                   call.tool,
                   call.rule,
                   {call.outcome + by, call.outcome == "approved" ? Tone::Warning : Tone::Plain},
                   call.call});
    }
    return calls.empty() ? "" : table.render(terminal, "  ");
}

std::string session_text(const SessionEvidence& session, bool alone, const Terminal& terminal) {
    const bool broken = session.integrity == Integrity::Broken;
    std::string text = fmt::format(
        "{}  {}\n", terminal.paint(session.session, Tone::Strong),
        terminal.paint(broken ? "does not verify" : integrity_text(session), integrity_tone(session.integrity)));
    for (const evidence::Problem& problem : session.problems) {
        text += fmt::format("  {}\n", terminal.paint(problem.message, Tone::Bad));
    }
    for (const evidence::Note& note : session.notes) {
        text += fmt::format("  {}\n", terminal.paint(note.message, Tone::Plain));
    }
    return text + (alone ? guarded_text(session.guarded, terminal) : "") + "\n";
}

std::string totals_text(const Verification& verification, const Terminal& terminal) {
    std::uint64_t witnessed = 0;
    std::uint64_t imported = 0;
    std::uint64_t unsigned_records = 0;
    std::uint64_t problems = verification.problems.size();
    for (const SessionEvidence& session : verification.sessions) {
        const std::uint64_t records = session.witnessed + session.imported;
        witnessed += session.witnessed;
        imported += session.imported;
        unsigned_records += records - std::min(records, session.signed_through);
        problems += session.problems.size();
    }
    const std::string verdict = problems == 0
                                    ? terminal.paint("OK", Tone::Good)
                                    : terminal.paint("FAILED with " + counted(problems, "problem"), Tone::Bad);
    return fmt::format("{}: {}, {} witnessed, {} imported, {} unsigned\n", verdict,
                       counted(verification.sessions.size(), "session"), counted(witnessed, "record"),
                       grouped(imported), grouped(unsigned_records));
}

}  // namespace

std::string integrity_text(const SessionEvidence& session) {
    if (!session.problems.empty()) {
        return session.problems.front().message;
    }
    if (session.integrity == Integrity::PartlySigned) {
        return fmt::format("signed through record {} of {}", grouped(session.signed_through),
                           grouped(session.witnessed + session.imported));
    }
    return std::string(name_of(session.integrity));
}

Tone integrity_tone(Integrity integrity) {
    constexpr std::array kTones{Tone::Good, Tone::Plain, Tone::Warning, Tone::Dim, Tone::Bad};
    return kTones.at(static_cast<std::size_t>(integrity));
}

std::string proof_text(const Verification& verification) {
    std::string text =
        verification.mode == evidence::Mode::Dev
            ? "Dev mode: this catches damage, and any edit to the log alone. The agent's user can read the key, so it "
              "proves nothing against that agent."
            : "System mode: another user holds the key, so the agent's user cannot change a signed record or forge an "
              "approval unseen. It cannot prove that a record was true when written, or that every call was recorded.";
    if (verification.is_bundle && !verification.key_pinned) {
        text +=
            "\nThe key and the mode come from the bundle itself, so anyone could have made it. Pin the key with "
            "--key to know who did.";
    } else if (verification.mode == evidence::Mode::System && !verification.key_pinned) {
        text += fmt::format("\nThe signer is named in config.toml, which the agent's user can edit; name it in {}.",
                            evidence::kSystemSettingsFile);
    }
    const auto has_imports = [](const SessionEvidence& session) { return session.imported > 0; };
    if (std::any_of(verification.sessions.begin(), verification.sessions.end(), has_imports)) {
        text += "\nImported records were copied from files that could have been edited before that.";
    }
    return text;
}

std::string verification_text(const Verification& verification, const Terminal& terminal) {
    std::string text;
    const bool alone = verification.sessions.size() == 1;
    for (const SessionEvidence& session : verification.sessions) {
        if (alone || !session.problems.empty() || !session.notes.empty()) {
            text += session_text(session, alone, terminal);
        }
    }
    for (const evidence::Problem& problem : verification.problems) {
        text += terminal.paint(problem.message, Tone::Bad) + "\n\n";
    }
    text += totals_text(verification, terminal);
    if (!verification.public_key.empty()) {
        text += fmt::format("Key: {}{}\n", verification.public_key, verification.key_pinned ? " (pinned)" : "");
    }
    if (verification.is_bundle && verification.sessions.empty()) {
        return text;
    }
    if (verification.is_bundle) {
        text += fmt::format("Content: {}\n", verification.disclosed ? "disclosed" : "withheld");
    }
    return text + terminal.paint(proof_text(verification), Tone::Dim) + "\n";
}

json::Value verification_json(const Verification& verification) {
    json::Array problems = json::array_of(verification.problems, observation_json<evidence::Fault>);
    json::Array notes;
    std::uint64_t witnessed = 0;
    std::uint64_t imported = 0;
    for (const SessionEvidence& session : verification.sessions) {
        for (const evidence::Problem& problem : session.problems) {
            problems.push_back(observation_json(problem));
        }
        for (const evidence::Note& note : session.notes) {
            notes.push_back(observation_json(note));
        }
        witnessed += session.witnessed;
        imported += session.imported;
    }
    return json::Object{{"ok", verification.ok()},
                        {"problems", std::move(problems)},
                        {"notes", std::move(notes)},
                        {"witnessed", witnessed},
                        {"imported", imported},
                        {"mode", name_of(verification.mode)},
                        {"public_key", verification.public_key.empty() ? json::Value() : verification.public_key},
                        {"key_pinned", verification.key_pinned},
                        {"proves", proof_text(verification)},
                        {"sessions", json::array_of(verification.sessions, session_json)}};
}

std::string held_input_text(const evidence::HeldCall& held) {
    std::vector<std::string> lines;
    for (const json::Member& argument : held.input.members()) {
        const json::Value& value = argument.value;
        const std::string text = value.is_string() ? std::string(value.string()) : json::write(value);
        // Marking continued lines keeps a value from posing as another argument, or as another held call.
        lines.push_back(replace_all(terminal_safe(fmt::format("{}: {}", argument.key, text)), "\n", "\n  | "));
    }
    return held.input.is_object() ? join(lines, "\n") : json::write(held.input);
}

std::string held_call_text(const evidence::HeldCall& held, const Terminal& terminal) {
    constexpr std::size_t kColumns = 600;
    const auto flat = [](std::string_view text) { return one_line(text, kColumns); };
    const Millis left = std::max<Millis>(held.expires_at - now(), 0) / kSecond * kSecond;
    std::string text = fmt::format("{}  {}  session {} of {}  denied in {} unless approved\n",
                                   terminal.paint(held.id, Tone::Strong), terminal.paint(flat(held.tool), Tone::Strong),
                                   short_id(held.session), evidence::user_name(held.user), duration(left));
    for (const evidence::HeldReason& reason : held.reasons) {
        text +=
            fmt::format("  {} ({}): {}{}{}\n", terminal.paint(flat(reason.rule), Tone::Warning), flat(reason.severity),
                        flat(reason.title), reason.detail.empty() ? "" : ": ", flat(reason.detail));
    }
    text += fmt::format("  in {}\n    {}\n", flat(held.cwd), replace_all(held_input_text(held), "\n", "\n    "));
    for (const evidence::SecretAndHost& pair : held.pairs) {
        text += fmt::format("  --always allows secret {} for {}\n", flat(pair.fingerprint), flat(pair.host));
    }
    return text;
}

json::Value held_call_json(const evidence::HeldCall& held) {
    json::Value fields = evidence::held_json(held);
    fields.take("digest");
    fields.set("rule", held.rule);
    fields.set("held_at", to_rfc3339(held.held_at));
    fields.set("expires_at", to_rfc3339(held.expires_at));
    return fields;
}

}  // namespace aftertrace::report
