#include <algorithm>
#include <cstdio>

#include "base/directory.h"
#include "manual.h"

namespace aftertrace::manual {
namespace {

Status write_manual(const std::string& path, std::string_view date) {
    Commands commands = cli::all_commands();
    std::stable_sort(commands.begin(), commands.end(), [](const auto& a, const auto& b) { return a.group < b.group; });

    ASSIGN_OR_RETURN(const Directory folder, Directory::open(path, IfMissing::Create));
    ASSIGN_OR_RETURN(const Directory pages, folder.child("man1", IfMissing::Create));
    constexpr Durability kBuffered = Durability::Buffered;
    RETURN_IF_ERROR(pages.replace("aftertrace.1", overview_man_page(commands, date), kBuffered));
    for (const cli::Command& command : commands) {
        RETURN_IF_ERROR(pages.replace("aftertrace-" + command.name + ".1", man_page(command, date), kBuffered));
    }
    RETURN_IF_ERROR(folder.replace("aftertrace.bash", bash_completion(commands), kBuffered));
    RETURN_IF_ERROR(folder.replace("_aftertrace", zsh_completion(commands), kBuffered));
    RETURN_IF_ERROR(folder.replace("aftertrace.fish", fish_completion(commands), kBuffered));
    return folder.replace("commands.md", markdown_page(commands), kBuffered);
}

}  // namespace
}  // namespace aftertrace::manual

int main(int argc, char** argv) {
    const aftertrace::Status written = argc == 3 ? aftertrace::manual::write_manual(argv[1], argv[2])
                                                 : aftertrace::fail("usage: aftertrace-manual FOLDER DATE");
    if (!written) {
        fmt::print(stderr, "{}\n", written.error().message);
    }
    return written ? 0 : 1;
}
