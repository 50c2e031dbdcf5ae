#include "base/unicode.h"
#include "fuzz/target.h"
#include "json/parse.h"
#include "json/write.h"

using namespace aftertrace;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view text = fuzz::text_of(data, size);
    const auto repaired = json::parse_repairing(text);
    const auto as_string = json::parse_repairing(json::write(repair_utf8(text)));
    fuzz::require(as_string && as_string->value.string() == repair_utf8(text),
                  "any text comes back from being written as a string");
    if (repaired) {
        const std::string line = json::write(repaired->value);
        fuzz::require(is_valid_utf8(line) && line.find('\n') == std::string::npos, "a value is one line of UTF-8");
        const auto again = json::parse(line);
        fuzz::require(again && json::write(*again) == line, "what was written reads back the same");
    }
    return 0;
}
