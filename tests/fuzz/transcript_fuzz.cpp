#include "base/text.h"
#include "clients/client.h"
#include "fuzz/target.h"
#include "json/parse.h"
#include "json/write.h"

using namespace aftertrace;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const auto parser = clients::default_client().parser({.session = "s1"});
    std::vector<record::Draft> drafts;
    for (const std::string_view line : split(fuzz::text_of(data, size), '\n')) {
        parser->read(line, drafts);
    }
    parser->flush(drafts);
    for (const record::Draft& draft : drafts) {
        fuzz::require(json::parse_repairing(json::write(draft.body)).has_value(), "a draft's body can be written");
    }
    return 0;
}
