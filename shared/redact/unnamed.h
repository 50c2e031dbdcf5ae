#pragma once

#include <string_view>

#include "redact/expectation.h"
#include "redact/scan.h"

// Secrets that only the place of their text gives away.
namespace aftertrace::redact {

/// Quick. Whether the text may hold a generated value; a long text is not read, and may.
bool has_random_word(std::string_view text);

/// Adds the values of one line that are secrets, given where the line is from. The matches point into `expectation`.
/// `above` is the last line before it that was not blank.
void scan_unnamed(Scan& scan, Extent line, std::string_view above, const Expectation& expectation);

/// In a file of settings, an unquoted password runs to the end of its line.
void scan_setting(Scan& scan, Extent line, FileKind file);

}  // namespace aftertrace::redact
