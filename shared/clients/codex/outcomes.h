#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "json/value.h"
#include "record/record.h"

namespace aftertrace::clients::codex {

/// What came of a call, or has so far.
struct Ending {
    record::Outcome outcome = record::Outcome::Ok;
    std::optional<bool> ran;
    std::optional<std::int64_t> exit_code;
    std::string handle;     ///< of a command or a cell that is still running
    std::string output;     ///< without the heading that Codex puts before it
    bool is_plain = false;  ///< the text had none of Codex's own wording, so the outcome is a guess
};

/// Reads the text that the model was given for a call.
Ending ending_from_text(std::string_view text);

/// Of a command that started.
Ending ending_from_exit_code(std::int64_t code, std::string output);

/// A hook is told no exit status, so a command's outcome has to wait for the rollout.
record::Outcome outcome_of_hook(std::string_view tool, const json::Value& output);

}  // namespace aftertrace::clients::codex
