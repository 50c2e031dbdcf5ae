#include "record/record.h"

#include <cerrno>

#include "base/text.h"
#include "json/parse.h"
#include "record/chain.h"

namespace aftertrace::record {

std::string stored_key(std::string key) {
    const bool is_ours =
        is_one_of(key, {"event", "input", "output", "text", "secrets", "repairs", "line", "inherited_from", "workspace",
                        "initiator", "ran", "rewritten", "corrects", "after_restart", "input_digest", "forked_from",
                        "started_agent", "earlier_file", "same_text"});
    return is_ours ? "payload_" + key : std::move(key);
}

Result<Record> parse_record(std::string_view line) {
    if (const auto version = version_of(line); version > kFormatVersion) {
        return Failure(Error{fmt::format("written in format {} by a newer aftertrace; this one reads format {}, so "
                                         "upgrade to open it",
                                         *version, kFormatVersion),
                             ENOTSUP});
    }
    ASSIGN_OR_RETURN(json::Value parsed, json::parse(line));
    const auto time = parse_rfc3339(parsed["ts"].string());
    if (!time || parsed["v"].integer() != kFormatVersion || !parsed["kind"].is_string()) {
        return fail("not a record");
    }
    const auto text = [&parsed](std::string_view key) { return std::string(parsed[key].string()); };
    Record record{.seq = static_cast<std::uint64_t>(parsed["seq"].integer()),
                  .head = {.kind = from_name<Kind>(parsed["kind"].string()).value_or(Kind::Event),
                           .source = from_name<Source>(parsed["source"].string()).value_or(Source::Import),
                           .time = *time,
                           .call = text("call"),
                           .tool = text("tool"),
                           .agent = text("agent"),
                           .outcome = from_name<Outcome>(parsed["outcome"].string()),
                           .rule = text("rule"),
                           .approver = text("approver"),
                           .client = text("client")}};
    record.body = parsed.take("body");
    return record;
}

}  // namespace aftertrace::record
