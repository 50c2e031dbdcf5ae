#include "report/text/verification.h"

#include <algorithm>

#include "evidence/settings.h"
#include "report/text/units.h"

namespace aftertrace::report {
namespace {

using evidence::Integrity;
using evidence::SessionEvidence;
using evidence::Verification;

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

std::string session_text(const SessionEvidence& session, bool single_session, const Terminal& terminal) {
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
    return text + (single_session ? guarded_text(session.guarded, terminal) : "") + "\n";
}

std::string totals_text(const Verification& verification, const Terminal& terminal) {
    std::uint64_t witnessed = 0;
    std::uint64_t imported = 0;
    std::uint64_t unsigned_records = 0;
    std::uint64_t problems = verification.problems.size();
    for (const SessionEvidence& session : verification.sessions) {
        const std::uint64_t records = session.pruned + session.witnessed + session.imported;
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
                           grouped(session.pruned + session.witnessed + session.imported));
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
    const bool single_session = verification.sessions.size() == 1;
    for (const SessionEvidence& session : verification.sessions) {
        if (single_session || !session.problems.empty() || !session.notes.empty()) {
            text += session_text(session, single_session, terminal);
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

}  // namespace aftertrace::report
