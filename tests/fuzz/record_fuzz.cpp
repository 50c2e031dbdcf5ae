#include "base/unicode.h"
#include "fuzz/target.h"
#include "record/chain.h"
#include "record/entry.h"

using namespace aftertrace;

namespace {

void check_any_line(std::string_view line) {
    if (const auto parts = record::split_line(line)) {
        std::string again(parts->head);
        record::append_after_head(again, parts->body, parts->salt, parts->hash);
        fuzz::require(again == line, "a line's parts make the line again");
    }
    record::peek_head(line, "kind");
    const auto parsed = record::parse_record(line);
    fuzz::require(parsed || !parsed.error().message.empty(), "a refusal says why");
}

/// The quick readers cut a line without parsing it, so text in its head or body must not be able to mislead them.
void check_line_made_with(const std::string& text) {
    redact::Redactor redactor(crypto::Key{}, nullptr, config::Node{});
    const record::Entry entry({.kind = record::Kind::Call, .call = text, .tool = "tool"},
                              redactor.redact(json::Object{{"text", text}}), redactor);
    std::string line;
    record::ChainHead chain;
    entry.append_line(line, chain);
    line.pop_back();
    const auto parts = record::split_line(line);
    fuzz::require(parts && parts->body == entry.body() && parts->hash == chain.hash, "the body and the hash are found");
    fuzz::require(record::peek_head(line, "tool") == "tool", "a member of the head is found after any other");
    const auto parsed = record::parse_record(line);
    fuzz::require(parsed && parsed->head.call == entry.head().call, "the head reads back");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view text = fuzz::text_of(data, size);
    check_any_line(text);
    check_line_made_with(repair_utf8(text));
    return 0;
}
