#include "hook/recording.h"

#include <algorithm>

#include "base/lines.h"
#include "base/unicode.h"
#include "claude/hook_payload.h"
#include "json/parse.h"
#include "record/chain.h"
#include "store/losses.h"

namespace aftertrace::hook {
namespace {

using record::Draft;
using record::Kind;

/// How far back a batch looks for the results that it repeats. Missing one only stores it twice.
constexpr std::uint64_t kBatchLookBack = 2 * 1024 * 1024;

struct ParsedPayload {
    std::string session;  ///< as the payload gives it
    std::vector<Draft> drafts;
    Status whole;
};

ParsedPayload unusable(const Input& input, Event& event, Kind kind, json::Value body, Failure cause) {
    const std::string_view front = input.text.substr(0, 64 * 1024);
    if (const std::string_view name = claude::salvage_field(front, "hook_event_name"); !name.empty()) {
        event.name = name;
    }
    body.set("event", event.name);
    body.set("bytes", input.size);
    ParsedPayload understood{.session = std::string(claude::salvage_field(front, "session_id")),
                             .whole = std::move(cause)};
    understood.drafts.push_back(
        {{.kind = kind, .tool = std::string(claude::salvage_field(front, "tool_name"))}, std::move(body)});
    return understood;
}

ParsedPayload understand(const Input& input, bool for_guard, Event& event) {
    if (input.is_oversize()) {
        return unusable(input, event, Kind::Gap, json::Object{{"reason", "oversize_payload"}},
                        fail("the payload is larger than {} MiB", kLargestPayload >> 20U));
    }
    auto parsed = json::parse_repairing(input.text);
    if (!parsed || !parsed->value.is_object()) {
        return unusable(input, event, Kind::Unparsed, json::Object{{"text", repair_utf8(input.text)}},
                        fail("the payload is not a JSON object"));
    }
    json::Value& payload = parsed->value;
    if (const std::string_view name = payload["hook_event_name"].string(); !name.empty()) {
        event.name = name;
    }
    const bool about_a_call = payload.has("tool_input") || payload.has("tool_calls") || payload.has("tool_response");
    if (!about_a_call || (for_guard && (event.name == "PreToolUse" || event.name.empty()))) {
        event.payload = payload;
    }
    ParsedPayload understood{.session = std::string(payload["session_id"].string())};
    if (event.name == claude::kBatchEvent && !payload["tool_calls"].items().empty()) {
        understood.drafts = claude::drafts_from_batch(std::move(payload));
    } else {
        understood.drafts.push_back(claude::draft_from_payload(std::move(payload), event.name));
    }
    if (!parsed->repairs.empty()) {
        for (Draft& draft : understood.drafts) {
            draft.body.set("repairs", json::array_of(parsed->repairs));
        }
    }
    return understood;
}

/// Keeps only the results that no other hook has recorded. If that is none, a note of the batch takes their place.
void drop_repeated_results(std::vector<Draft>& results, const store::Store& store, const std::string& session) {
    const auto log = store.open_log(session);
    if (!log) {
        return;
    }
    const json::Array calls = json::array_of(results, [](const Draft& result) { return result.head.call; });
    const std::string agent = results.front().head.agent;
    const std::uint64_t size = stamp_of(log->get()).size;
    (void)for_each_line_backwards(log->get(), size, [&](std::string_view line, std::uint64_t offset) {
        const std::string_view kind = record::peek_head(line, "kind");
        const std::string_view call = record::peek_head(line, "call");
        if (kind == name_of(Kind::Result) && !call.empty()) {
            std::erase_if(results, [call](const Draft& result) { return result.head.call == call; });
        }
        return !results.empty() && size - offset < kBatchLookBack;
    });
    if (results.empty()) {
        results.push_back({{.agent = agent}, json::Object{{"event", claude::kBatchEvent}, {"calls", calls}}});
    }
}

}  // namespace

void record_input(const Input& input, bool for_guard, Event& event) {
    ParsedPayload understood = understand(input, for_guard, event);
    auto opened = store::Writer::open(event.locations, event.config.root);
    if (!opened) {
        event.session = store::is_plain_session_id(understood.session) ? understood.session : "unknown";
        event.recorded = Failure(opened.error());
        store::note_loss(event.locations.store, event.session);
        return;
    }
    store::Writer& writer = event.writer.emplace(*std::move(opened));
    event.session = writer.session_id_for(understood.session);
    if (event.name == claude::kBatchEvent && understood.drafts.front().head.kind == Kind::Result) {
        drop_repeated_results(understood.drafts, writer.store(), event.session);
    }
    for (Draft& draft : understood.drafts) {
        // The folder's name says it already, unless the id was unfit to be one.
        if (event.session == understood.session) {
            draft.body.take("session_id");
        }
        event.entries.push_back(writer.prepare(std::move(draft)));
    }
    const auto appended = writer.append(event.session, event.entries);
    event.recorded = appended ? understood.whole : Failure(appended.error());
}

}  // namespace aftertrace::hook
