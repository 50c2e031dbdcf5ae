#pragma once

#include <span>

namespace aftertrace::hook {

/// `arguments` are those after the program's name.
bool is_hook_invocation(std::span<char* const> arguments);

/// Records the payload on stdin. Whatever happens it exits 0, and prints nothing but the guard's denials.
[[noreturn]] void run(std::span<char* const> arguments);

}  // namespace aftertrace::hook
