#include "ingest/llmsnitch/gate.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"

namespace aftertrace::ingest {

Result<config::Node> llmsnitch_gate(const Locations& locations) {
    auto path = std::make_shared<std::string>(fmt::format("{}/llmsnitch/config", parent_of(locations.config)));
    if (!stamp_of(*path).exists()) {
        *path = locations.home + "/.config/llmsnitch/config";
    }
    ASSIGN_OR_RETURN(const std::string text, read_if_present(*path));
    config::Node gate{.file = path};
    std::string section;
    std::size_t number = 0;
    for (std::string_view line : split(without_byte_order_mark(text), '\n')) {
        ++number;
        line = trim(line.substr(0, line.find_first_of("#;")));
        const std::size_t equals = line.find_first_of("=:");
        if (line.starts_with('[')) {
            section = to_lower(line);
        } else if (section == "[gate]" && !line.empty()) {
            if (equals == std::string_view::npos) {
                return fail("{}:{}: expected key = value", *path, number);
            }
            gate.children.push_back({.type = config::Node::Type::Text,
                                     .key = to_lower(trim(line.substr(0, equals))),
                                     .scalar = replace_all(trim(line.substr(equals + 1)), "\"", ""),
                                     .file = path,
                                     .line = number});
        }
    }
    return gate;
}

}  // namespace aftertrace::ingest
