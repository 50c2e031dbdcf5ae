#pragma once

#include <optional>
#include <string>
#include <vector>

#include "call/diff.h"

// Makes the replacements of an edit, or takes them back. Both give nothing unless it is clear where each one lies.
namespace aftertrace::call {

std::optional<std::string> applied(std::optional<std::string> text, const std::vector<Replacement>& replacements);
std::optional<std::string> reverted(std::optional<std::string> text, const std::vector<Replacement>& replacements);

/// The file after the edit, if the diff tells that or what the file was before.
std::optional<std::string> text_after(FileDiff diff);

}  // namespace aftertrace::call
