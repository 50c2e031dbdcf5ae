#include "fuzz/target.h"
#include "record/chain.h"
#include "record/record.h"

using namespace aftertrace;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view line = fuzz::text_of(data, size);
    if (const auto parts = record::split_line(line)) {
        fuzz::require(line.starts_with(parts->head), "the head starts the line");
        fuzz::require(parts->head.size() + parts->body.size() < line.size(), "the parts lie within the line");
    }
    fuzz::require(record::peek_head(line, "kind").size() <= line.size(), "a member lies within the line");
    record::version_of(line);
    const auto parsed = record::parse_record(line);
    fuzz::require(parsed || !parsed.error().message.empty(), "a refusal says why");
    return 0;
}
