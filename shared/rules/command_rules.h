#pragma once

#include <string_view>

#include "effects/footprint.h"
#include "rules/judging.h"

namespace aftertrace::rules {

/// Applies the rules that need only one command's words.
void judge_words(const shell::Command& command, const effects::Footprint& footprint, Judging& judging);

/// The arguments that a command pattern is matched against.
std::span<const shell::Word> pattern_arguments(const shell::Command& command);

}  // namespace aftertrace::rules
