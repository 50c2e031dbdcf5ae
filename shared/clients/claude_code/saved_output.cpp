#include "clients/claude_code/saved_output.h"

#include <cstdint>
#include <string>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"

namespace aftertrace::clients::claude_code {
namespace {

/// Of each end. The record keeps less, but a secret is best recognised with its surroundings.
constexpr std::uint64_t kSavedBytesRead = 128 * 1024;

/// Only whole lines, so that no secret is cut in two.
std::string both_ends(int file) {
    const std::uint64_t size = stamp_of(file).size;
    if (size <= 2 * kSavedBytesRead) {
        return read_at(file, 0, size).value_or("");
    }
    std::string head = read_at(file, 0, kSavedBytesRead).value_or("");
    std::string tail = read_at(file, size - kSavedBytesRead, kSavedBytesRead).value_or("");
    head.resize(head.rfind('\n') + 1);
    tail.erase(0, tail.find('\n'));
    return head.empty() ? "" : fmt::format("{}[{} bytes not read]{}", head, size - head.size() - tail.size(), tail);
}

}  // namespace

void restore_saved_output(json::Value& output, std::string_view transcript) {
    const std::string_view name = file_name_of(output["persistedOutputPath"].string());
    if (name.empty() || !output["stdout"].is_string() || !transcript.starts_with('/')) {
        return;
    }
    // By its name alone: the folder may have moved, and a transcript must not have any other file read.
    const std::size_t subagents = transcript.rfind("/subagents/");
    const std::string_view folder = transcript.substr(0, subagents != kNowhere ? subagents : transcript.rfind('.'));
    if (const auto file = open_regular_file(fmt::format("{}/tool-results/{}", folder, name))) {
        if (const std::string text = both_ends(file->get()); !text.empty()) {
            output.set("stdout", repair_utf8(text));
        }
    }
}

}  // namespace aftertrace::clients::claude_code
