#pragma once

#include <string>

#include "evidence/verify.h"
#include "report/text/table.h"

// How verifications are worded, for the terminal and the viewer.
namespace aftertrace::report {

/// A few words: "signed", "signed through record 40 of 52", "record 7 (line 7) was edited".
std::string integrity_text(const evidence::SessionEvidence& session);
Tone integrity_tone(evidence::Integrity integrity);

/// What this verification proves, and what it does not.
std::string proof_text(const evidence::Verification& verification);

std::string verification_text(const evidence::Verification& verification, const Terminal& terminal);

}  // namespace aftertrace::report
