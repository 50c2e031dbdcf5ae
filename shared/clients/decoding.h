#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "call/dialogue.h"
#include "call/diff.h"
#include "call/request.h"
#include "json/value.h"

// Pieces of calls and messages that several clients spell alike.
namespace aftertrace::clients {

/// The text of message content, which is a string or an array of blocks.
std::string text_of_content(const json::Value& content);

std::string whole_input(const json::Value& input);

/// The first of these members that has text, or else all of the input. A key that ends in "path" holds a path.
void choose_subject(const json::Value& input, std::initializer_list<std::string_view> keys, call::Request& request);

/// `name` is the server's name, `separator`, then the tool's. A server's name may hold the separator too.
void decode_mcp_call(std::string_view name, std::string_view separator, const json::Value& input,
                     call::Request& request);

/// What a search of `path` reads, narrowed by a glob if there is one.
call::NamedFile searched_files(std::string_view path, std::string_view only);

/// The command first, then the other members.
std::string command_input_text(const json::Value& input);

call::TodoState todo_state(std::string_view status);

/// `asked` has the `question` or `title`, and `options` that are strings or have a `label`.
call::Question question_from(const json::Value& asked, std::string_view answer);

/// The hunks of one file's unified diff. Whatever precedes the first is skipped.
std::vector<call::Hunk> parse_hunks(std::string_view diff);

/// Not negative, and low enough that sums cannot overflow.
std::int64_t token_count(const json::Value& value);

/// No token is in two of these.
struct TokenCounts {
    std::int64_t input = 0;
    std::int64_t output = 0;
    std::int64_t cache_write_5m = 0;
    std::int64_t cache_write_1h = 0;
    std::int64_t cache_read = 0;
};

/// An item of a usage record's `charges`.
json::Value charge_of(std::string_view model, const TokenCounts& counts);

}  // namespace aftertrace::clients
