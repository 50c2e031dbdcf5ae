#include <span>

#include "cli/dispatch.h"
#include "hook/hook.h"

int main(int argc, char** argv) {
    const std::span<char* const> arguments(argv + 1, argv + argc);
    // Setting up the argument parser takes longer than the hook's whole job.
    if (aftertrace::hook::is_hook_invocation(arguments)) {
        aftertrace::hook::run(arguments);
    }
    return aftertrace::cli::dispatch(argc, argv);
}
