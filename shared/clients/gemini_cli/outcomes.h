#pragma once

#include <string>
#include <string_view>

#include "json/value.h"
#include "record/record.h"

namespace aftertrace::clients::gemini_cli {

/// What the model was given, without the tags that mark it as untrusted.
std::string content_text(const json::Value& content);

/// Sets a result's outcome, and `ran`, from its `output`, which has the shape that hooks give it. Then drops the parts
/// of that which only repeat the rest for the screen.
void settle_result(record::Draft& result, const json::Value& input, bool cancelled);

}  // namespace aftertrace::clients::gemini_cli
