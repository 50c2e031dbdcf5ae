#include "store/nearby_secrets.h"

#include <unistd.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"
#include "base/word_list.h"
#include "redact/alphabet.h"
#include "redact/file_kind.h"
#include "redact/scan.h"

namespace aftertrace::store {
namespace {

constexpr std::string_view kUsualEnvFiles = ".env .env.local .env.development .env.development.local .envrc .dev.vars";
constexpr std::uint64_t kLargestLearntFile = 256 * 1024;
constexpr std::size_t kMaxFoldersAbove = 4;
constexpr std::size_t kMaxFoldersListed = 64;
constexpr std::size_t kMaxNamedFiles = 8;

bool may_be_secret_variable(std::string_view name, std::string_view value) {
    if (value.size() < sizeof(std::uint64_t) || value.starts_with('/') || name.size() > redact::kMaxKeyLength) {
        return false;
    }
    if (ends_with_listed(name, "_STRING|_DSN|_URL|_URI|_HEADER|_HEADERS|_OPTS|_JSON") &&
        contains_listed(to_lower(value), "password=|pwd=|key=|token=|secret=|bearer |\"private_key|\"token")) {
        return true;
    }
    return (contains(value, "://") && (contains(value, "@") || contains(name, "HOOK"))) ||
           (redact::has_name_keyword(name) && redact::classify_name(name).hint >= redact::Hint::Weak);
}

/// A pipe in an env file's place has no size. Some password managers ask the user when it is opened.
bool is_worth_reading(const FileStamp& stamp) {
    return stamp.size > 0 && stamp.size <= kLargestLearntFile;
}

}  // namespace

void NearbySecrets::learn_environment() {
    if (std::exchange(knows_environment_, true)) {
        return;
    }
    std::string settings;
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
        std::string_view value = *entry;
        const std::string_view name = take_word(value, '=');
        if (may_be_secret_variable(name, value)) {
            settings.append(*entry) += '\n';
        }
    }
    if (!settings.empty() && !redactor_.has_mark(settings)) {
        file_secrets_.add_shown(redactor_.redact_file(".env", settings).sightings(), {.in_every_field = true});
        redactor_.add_mark(settings);
    }
}

void NearbySecrets::learn_file(const std::string& path) {
    const FileStamp stamp = stamp_of(path);
    if (!is_worth_reading(stamp)) {
        return;
    }
    const std::string version = fmt::format("file {} {} {} {}", path, stamp.inode, stamp.size, stamp.changed_ns);
    if (redactor_.has_mark(version)) {
        return;
    }
    const auto text = read_file(path);
    if (!text) {
        return;
    }
    file_secrets_.add_file(path, redactor_.redact_file(path, without_byte_order_mark(*text)));
    // Two writes within one tick of the clock leave the same stamp.
    constexpr Millis kMaxTick = 20;
    if (now() - stamp.changed_ns / 1'000'000 > kMaxTick) {
        redactor_.add_mark(version);
    }
}

void NearbySecrets::learn_usual_files(std::string_view cwd) {
    std::string folder(cwd);
    for (std::size_t above = 0; above <= kMaxFoldersAbove && folder.starts_with('/') && folder != "/"; ++above) {
        for (std::string_view names = kUsualEnvFiles; !names.empty();) {
            learn_file(fmt::format("{}/{}", folder, take_word(names)));
        }
        if (folder == home_ || stamp_of(folder + "/.git").exists()) {
            return;
        }
        folder.resize(parent_of(folder).size());
    }
}

void NearbySecrets::learn_all_files(std::string_view cwd, int depth) {
    if (!cwd.starts_with('/')) {
        return;
    }
    learn_usual_files(cwd);
    // What lies under the home folder is other projects, and on macOS listing it asks for permission.
    std::deque<std::pair<std::string, int>> waiting{{std::string(cwd), cwd == home_ || cwd == "/" ? 0 : depth}};
    for (std::size_t listed = 0; !waiting.empty() && listed < kMaxFoldersListed; ++listed, waiting.pop_front()) {
        const auto& [folder, depth_left] = waiting.front();
        for (const DirectoryEntry& entry : entries_of(folder)) {
            if (!entry.is_directory && redact::is_env_file(entry.name)) {
                learn_file(resolve_path(folder, entry.name));
            } else if (entry.is_directory && depth_left > 0 && !entry.name.starts_with('.') &&
                       !has_word("node_modules vendor target build dist venv testdata fixtures", entry.name)) {
                waiting.emplace_back(resolve_path(folder, entry.name), depth_left - 1);
            }
        }
    }
}

void NearbySecrets::learn_named_files(std::string_view script, std::string_view cwd) {
    static constexpr redact::Alphabet kPathLetters = redact::kDottedName.with("/~");
    std::size_t named = 0;
    for (std::size_t at = script.find(".env"); at != kNowhere && named < kMaxNamedFiles;) {
        const std::size_t end = kPathLetters.skip(script, at);
        const std::string_view path = redact::slice(script, kPathLetters.skip_back(script, at), end);
        if (cwd.starts_with('/') && redact::is_env_file(path)) {
            learn_file(resolve_path(cwd, expand_home(path, home_)));
            ++named;
        }
        at = script.find(".env", end);
    }
}

void NearbySecrets::learn_edited_file(const std::string& path) {
    if (is_worth_reading(stamp_of(path))) {
        redactor_.redact_file(path, read_file(path).value_or(""));
    }
}

std::string NearbySecrets::edited_lines(const std::string& path, std::span<const call::Replacement> replacements) {
    // Only an edit within a line can lack the value's name.
    const auto is_within_line = [](const call::Replacement& each) {
        return !each.before.empty() && !contains(trim(each.after), "\n");
    };
    if (std::ranges::none_of(replacements, is_within_line) || !is_worth_reading(stamp_of(path))) {
        return {};
    }
    const std::string text = read_file(path).value_or("");
    std::string lines;
    for (const call::Replacement& each : replacements) {
        const std::string& present = contains(text, each.after) ? each.after : each.before;
        if (const std::size_t at = text.find(present); at != kNowhere && is_within_line(each)) {
            // With the line above, which has the name where a list gives names and values.
            const std::size_t line = redact::kLineEnds.find_back(text, at);
            const std::size_t begin = redact::kLineEnds.find_back(text, redact::kLineEnds.skip_back(text, line));
            const std::size_t end = at + present.size();
            for (const std::string* middle : {&each.after, &each.before}) {
                lines.append(text, begin, at - begin).append(*middle);
                lines.append(text, end, redact::kLineEnds.find(text, end) - end) += '\n';
            }
        }
    }
    return lines;
}

}  // namespace aftertrace::store
