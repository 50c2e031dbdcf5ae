#include "cli/output.h"

#include <unistd.h>

#include <cstdio>
#include <optional>
#include <utility>

#include "base/unicode.h"
#include "json/write.h"

namespace aftertrace::cli {
namespace {

std::optional<std::string>& held_output() {
    static std::optional<std::string> text;
    return text;
}

}  // namespace

Option json_option() {
    return {.name = "--json", .help = "Print JSON, for scripts"};
}

const report::Terminal& terminal() {
    static const report::Terminal output = report::Terminal::of(STDOUT_FILENO);
    return output;
}

void print(std::string_view text) {
    if (held_output()) {
        held_output()->append(text);
    } else if (!text.empty()) {
        std::fwrite(text.data(), 1, text.size(), stdout);
    }
}

void hold_output() {
    held_output().emplace();
}

std::string release_output() {
    return std::exchange(held_output(), std::nullopt).value_or("");
}

void print_json(const json::Value& value) {
    print(terminal().interactive ? json::write_pretty(value) : json::write(value));
    print("\n");
}

bool person_agrees(std::string_view question) {
    if (!terminal().interactive || isatty(STDIN_FILENO) == 0) {
        return false;
    }
    print(fmt::format("{} [y/N] ", question));
    std::fflush(stdout);
    const int answer = std::getchar();
    return answer == 'y' || answer == 'Y';
}

void warn(std::string_view message) {
    std::fflush(stdout);
    std::fputs(fmt::format("aftertrace: {}\n", terminal_safe(message)).c_str(), stderr);
}

}  // namespace aftertrace::cli
