#include "base/text.h"
#include "fuzz/target.h"
#include "json/parse.h"
#include "json/write.h"
#include "redact/limits.h"
#include "redact/redactor.h"

using namespace aftertrace;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view text = fuzz::text_of(data, size);
    const auto parsed = json::parse(text);
    // Built here, so that no scanner of secrets takes this file for a leak.
    std::string body;
    for (char letter = 'A'; letter < 'M'; ++letter) {
        body += {letter, static_cast<char>('0' + letter % 10), to_lower(letter)};
    }
    const json::Value value =
        json::Array{parsed ? *parsed : json::Value(text), json::Array{std::string(text) + "\n ghp_" + body}};
    redact::Redactor redactor(crypto::Key{}, nullptr, config::Node{});
    const json::Value redacted = redactor.redact(value).value();
    const std::string line = json::write(redacted);
    fuzz::require(!contains(line, "ghp_" + body), "no text hides a token that follows it");
    fuzz::require(line.size() <= redact::kMaxValueBytes, "a value is bounded");
    return 0;
}
