#pragma once

#include <string>
#include <string_view>

#include "evidence/approvals.h"
#include "evidence/verify.h"
#include "report/table.h"

// How held calls and verifications are worded, for the terminal and the viewer.
namespace aftertrace::report {

/// A few words: "signed", "signed through record 40 of 52", "record 7 (line 7) was edited".
std::string integrity_text(const evidence::SessionEvidence& session);
Tone integrity_tone(evidence::Integrity integrity);

/// What this verification proves, and what it does not.
std::string proof_text(const evidence::Verification& verification);

std::string verification_text(const evidence::Verification& verification, const Terminal& terminal);
json::Value verification_json(const evidence::Verification& verification);

/// Every argument of the call, uncut and terminal-safe, one "name: value" after another.
std::string held_input_text(const evidence::HeldCall& held);
std::string held_call_text(const evidence::HeldCall& held, const Terminal& terminal);
json::Value held_call_json(const evidence::HeldCall& held);

}  // namespace aftertrace::report
