#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "record/record.h"

// Claude Code puts much into a prompt, or in the place of one, that nobody typed.
namespace aftertrace::clients::claude_code {

/// Begins the id of a `!` command, which has none of its own. The id of its transcript line follows.
inline constexpr std::string_view kUserCallPrefix = "user-";

/// Claude Code's own reply, which keeps the turns alternating.
inline constexpr std::string_view kFillerReply = "No response requested.";

/// Empty if the tag is not there; the rest of the text if it is never closed.
std::string_view between_tags(std::string_view text, std::string_view tag);

/// Whether it is a background task's report.
bool is_notification(std::string_view text);

/// Whether it is what another hook said as it stopped a prompt, or kept a turn from ending.
bool is_from_a_hook(std::string_view text);

/// Turns a prompt or a message into what it really is: a notification, a hook's words, a `!` command or its output, an
/// API error, or a prompt without the editor's tags.
void reclassify(record::Head& head, json::Value& body);

/// The lines that were selected in the editor when a prompt was sent, as a record to go before it.
std::optional<record::Draft> editor_selection(const record::Draft& prompt);

/// A record of what the model was shown outside any call. `path` may be empty.
void make_context(record::Draft& draft, std::string_view via, std::string_view path, std::string_view text);

/// The paths of `@file`, `@file#L2` and `@"a b"`.
std::vector<std::string> mentioned_files(std::string_view text);

/// The instructions that a session in this folder starts with, and what they import.
std::vector<std::string> instruction_files(const std::string& folder);

}  // namespace aftertrace::clients::claude_code
