#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "json/value.h"

namespace aftertrace::call {

/// Any value as lines of text. Content blocks give their text, and an image or a document only its type.
std::string plain_text(const json::Value& value);

/// An object's members as `name: value`, with long text in blocks.
std::string members_text(const json::Value& object, std::initializer_list<std::string_view> left_out = {});

/// Starts a new line with it, unless it is empty. The text never ends in a newline.
void append_line(std::string& text, std::string_view line);

}  // namespace aftertrace::call
