#include "base/unicode.h"
#include "fuzz/target.h"
#include "json/parse.h"
#include "json/write.h"

using namespace aftertrace;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view text = fuzz::text_of(data, size);
    const auto repaired = json::parse_repairing(text);
    fuzz::require(repaired || !json::parse(text), "what parses strictly also parses with repair");
    if (repaired) {
        const std::string line = json::write(repaired->value);
        fuzz::require(is_valid_utf8(line) && line.find('\n') == std::string::npos, "a value is one line of UTF-8");
        const auto again = json::parse(line);
        fuzz::require(again && json::write(*again) == line, "what was written reads back the same");
    }
    return 0;
}
