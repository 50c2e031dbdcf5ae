#include "cli/output.h"

#include <unistd.h>

#include <cstdio>

#include "base/unicode.h"
#include "json/write.h"

namespace aftertrace::cli {

Option json_option() {
    return {.name = "--json", .help = "Print JSON, for scripts"};
}

const report::Terminal& terminal() {
    static const report::Terminal output = report::Terminal::of(STDOUT_FILENO);
    return output;
}

void print(std::string_view text) {
    if (!text.empty()) {
        std::fwrite(text.data(), 1, text.size(), stdout);
    }
}

void print_json(const json::Value& value) {
    print(terminal().interactive ? json::write_pretty(value) : json::write(value));
    print("\n");
}

void warn(std::string_view message) {
    std::fflush(stdout);
    std::fputs(fmt::format("aftertrace: {}\n", terminal_safe(message)).c_str(), stderr);
}

}  // namespace aftertrace::cli
