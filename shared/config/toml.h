#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/node.h"

namespace aftertrace::config {

/// Takes CRLF and a byte-order mark, and up to 1 MiB with keys and values nested 32 deep.
/// `file` is the name that errors give.
Result<Node> parse_toml(std::string_view text, const std::string& file);

/// A file that is not there reads as an empty table.
Result<Node> load_toml(const std::string& path);

struct Salvaged {
    Node root;
    std::vector<Error> problems;
};

/// Leaves out the lines that do not parse and keeps the rest, for the hook, which has nobody to complain to.
Salvaged salvage_toml(const std::string& path);

}  // namespace aftertrace::config
