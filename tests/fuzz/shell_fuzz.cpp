#include "fuzz/target.h"
#include "shell/walk.h"

using namespace aftertrace;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const shell::Surroundings surroundings{"/home/dev/shop", "/home/dev", "/home/dev/shop", {{"TMPDIR", "/tmp"}}};
    // If every command led to another, each input would run to the walk's work limit, and few would be tried.
    int reentries_left = 3;
    shell::walk(fuzz::text_of(data, size), surroundings, [&](const shell::Command& command) {
        fuzz::require(command.cwd != nullptr, "a command has a working folder");
        fuzz::require(command.piped.begin <= command.piped.end, "a pipe's range runs forwards");
        return reentries_left-- > 0 ? shell::Inside{{command.spelling()}, true} : shell::Inside();
    });
    return 0;
}
