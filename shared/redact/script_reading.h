#pragma once

#include <string>
#include <vector>

#include "redact/expectation.h"
#include "redact/provenance.h"

namespace aftertrace::redact {

/// Text that a script spells out, and puts where secrets are kept.
struct GivenText {
    std::string text;
    Expectation expectation;
};

struct ScriptReading {
    Expectation output;
    std::vector<GivenText> given;
};

/// Follows secrets through a script's pipes, substitutions and variables to what it prints.
ScriptReading read_script(const Provenance& provenance);

/// Whether the text is several words of a command that the script runs. Calling it a passphrase must not hide that.
bool is_part_of_command(std::string_view script, std::string_view text);

/// For the content of one file.
Expectation expect_of_file(std::string_view path, const Provenance& provenance);

/// For two texts that are shown as one.
Expectation together(const Expectation& left, const Expectation& right);

}  // namespace aftertrace::redact
