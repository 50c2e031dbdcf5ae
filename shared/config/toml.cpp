#include "config/toml.h"

#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#define TOML_MAX_NESTED_VALUES 32
#include <toml++/toml.h>

#include <algorithm>

#include "base/file.h"
#include "base/text.h"
#include "base/unicode.h"

namespace aftertrace::config {
namespace {

using FileName = std::shared_ptr<const std::string>;

constexpr std::uint64_t kMaxFileBytes = 1024 * 1024;
constexpr std::size_t kMaxKeyParts = 32;

Status check_size(std::uint64_t size, const std::string& file) {
    if (size > kMaxFileBytes) {
        return fail("{} is larger than 1 MiB, which is the limit for a settings file", file);
    }
    return {};
}

Result<std::string> read_settings_file(const std::string& path) {
    RETURN_IF_ERROR(check_size(stamp_of(path).size, path));
    return read_if_present(path);
}

/// Where the string that starts at `at` ends.
std::size_t end_of_string(std::string_view text, std::size_t at) {
    const char quote = text[at];
    const std::string_view three = quote == '"' ? R"(""")" : "'''";
    const std::string_view fence = three.substr(0, text.substr(at).starts_with(three) ? 3 : 1);
    at += fence.size();
    while (at < text.size() && !text.substr(at).starts_with(fence)) {
        at += quote == '"' && text[at] == '\\' ? 2U : 1U;
    }
    // The content of a multi-line string may end in quotes of its own.
    return fence.size() == 1 ? at + 1 : text.find_first_not_of(quote, at);
}

/// The line of the first dotted key with too many parts, or 0. toml++ limits only nested values, and overflows the
/// stack on such a key.
std::size_t line_of_deep_key(std::string_view text) {
    std::size_t parts = 1;
    for (std::size_t at = text.find_first_of(".=,\n#\"'"); at != kNowhere; at = text.find_first_of(".=,\n#\"'", at)) {
        if (text[at] == '"' || text[at] == '\'') {
            at = end_of_string(text, at);
        } else if (text[at] == '#') {
            at = text.find('\n', at);
        } else {
            parts = text[at++] == '.' ? parts + 1 : 1;
        }
        if (parts > kMaxKeyParts) {
            return 1 + static_cast<std::size_t>(std::count(text.begin(), text.begin() + at, '\n'));
        }
    }
    return 0;
}

Node convert(const toml::node& source, std::string_view key, const FileName& file) {
    Node node{.type = Node::Type::Other, .key = std::string(key), .file = file, .line = source.source().begin.line};
    if (const auto* table = source.as_table()) {
        node.type = Node::Type::Table;
        for (const auto& [name, child] : *table) {
            node.children.push_back(convert(child, name.str(), file));
        }
        std::stable_sort(node.children.begin(), node.children.end(),
                         [](const Node& a, const Node& b) { return a.line < b.line; });
    } else if (const auto* array = source.as_array()) {
        node.type = Node::Type::Array;
        for (const toml::node& child : *array) {
            node.children.push_back(convert(child, key, file));
        }
    } else if (const auto* text = source.as_string()) {
        node.type = Node::Type::Text;
        node.scalar = text->get();
    } else if (const auto* flag = source.as_boolean()) {
        node.type = Node::Type::Flag;
        node.scalar = flag->get() ? "true" : "false";
    } else if (source.is_number()) {
        node.type = Node::Type::Number;
        node.scalar = source.is_integer() ? std::to_string(source.as_integer()->get())
                                          : fmt::format("{}", source.as_floating_point()->get());
    }
    return node;
}

/// Windows tools save "Unicode" text as UTF-16 with a byte-order mark.
std::string as_utf8(std::string_view bytes) {
    const bool little_endian = bytes.starts_with("\xFF\xFE");
    if (!little_endian && !bytes.starts_with("\xFE\xFF")) {
        return std::string(bytes);
    }
    const auto unit_at = [&](std::size_t index) -> char32_t {
        const auto byte = [&](std::size_t at) { return char32_t{static_cast<unsigned char>(bytes[at])}; };
        return little_endian ? byte(index) | byte(index + 1) << 8U : byte(index) << 8U | byte(index + 1);
    };
    std::string text;
    for (std::size_t index = 2; index + 1 < bytes.size(); index += 2) {
        char32_t character = unit_at(index);
        if (character >= 0xD800 && character < 0xDC00 && index + 3 < bytes.size()) {
            index += 2;
            character = 0x10000 + ((character & 0x3FFU) << 10U) + (unit_at(index) & 0x3FFU);
        }
        append_utf8(text, character);
    }
    return text;
}

struct Attempt {
    Result<Node> root;
    std::size_t bad_line = 0;
};

Attempt attempt(std::string_view text, const std::string& file) {
    if (const std::size_t line = line_of_deep_key(text)) {
        return {fail("{}:{}: a key is nested more than {} deep", file, line, kMaxKeyParts), line};
    }
    const toml::parse_result parsed = toml::parse(text);
    if (!parsed) {
        const std::size_t line = parsed.error().source().begin.line;
        const std::string_view cause = parsed.error().description();
        const char* hint = contains(cause, "parsing value") || contains(cause, "parsing boolean") ||
                                   contains(cause, "parsing floating")
                               ? " (text needs quotes)"
                               : "";
        return {fail("{}:{}: {}{}", file, line, terminal_safe(cause), hint), line};
    }
    return {convert(parsed.table(), "", std::make_shared<const std::string>(file))};
}

}  // namespace

Result<Node> parse_toml(std::string_view text, const std::string& file) {
    RETURN_IF_ERROR(check_size(text.size(), file));
    return text.empty() ? Node{} : attempt(as_utf8(text), file).root;
}

Result<Node> load_toml(const std::string& path) {
    ASSIGN_OR_RETURN(const std::string text, read_settings_file(path));
    return parse_toml(text, path);
}

Salvaged salvage_toml(const std::string& path) {
    constexpr std::size_t kMaxDroppedLines = 50;
    const auto bytes = read_settings_file(path);
    if (!bytes) {
        return {{}, {bytes.error()}};
    }
    Salvaged salvaged;
    std::string text = as_utf8(*bytes);
    while (!text.empty() && salvaged.problems.size() < kMaxDroppedLines) {
        Attempt tried = attempt(text, path);
        if (tried.root) {
            salvaged.root = *std::move(tried.root);
            break;
        }
        salvaged.problems.push_back(tried.root.error());
        // An error on a line that is blank already belongs to an unclosed value above it.
        const std::vector<std::string_view> lines = split(text, '\n');
        std::size_t bad = std::clamp<std::size_t>(tried.bad_line, 1, lines.size()) - 1;
        while (bad > 0 && lines[bad].empty()) {
            --bad;
        }
        text.erase(static_cast<std::size_t>(lines[bad].data() - text.data()), lines[bad].size());
    }
    return salvaged;
}

}  // namespace aftertrace::config
