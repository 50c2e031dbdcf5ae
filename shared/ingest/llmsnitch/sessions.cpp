#include "ingest/llmsnitch/sessions.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/lines.h"
#include "base/path.h"
#include "base/text.h"
#include "json/parse.h"
#include "record/chain.h"

namespace aftertrace::ingest {
namespace {

using record::Draft;
using record::Kind;

/// Two recorders stamp the same call a moment apart.
constexpr Millis kClockSlack = 2 * kSecond;

bool is_llmsnitch_session(const std::string& folder) {
    bool theirs = false;
    if (const auto file = open_regular_file(folder + "/events.ndjson")) {
        (void)for_each_line(file->get(), 0, [&theirs](std::string_view line, std::uint64_t /*offset*/) {
            const auto event = json::parse_repairing(line);
            theirs = event && event->value["ts"].is_number();
            return !event;
        });
    }
    return theirs;
}

Millis moment_of(const json::Value& seconds) {
    return parse_rfc3339(seconds.string())
        .value_or(static_cast<Millis>(std::clamp(seconds.number(), 0.0, 1e11) * 1000));
}

struct Stored {
    std::set<std::string, std::less<>> lines;  ///< the events imported before
    Millis covered_from = INT64_MAX;           ///< the first call from a hook or a transcript
};

Stored stored_in(const store::Store& store, const std::string& session) {
    Stored stored;
    if (const auto log = store.open_log(session)) {
        (void)for_each_line(log->get(), 0, [&stored](std::string_view line, std::uint64_t /*offset*/) {
            const auto record = record::parse_record(line);
            if (record && record->body["line"].string().starts_with(record::kMadeUpIdPrefix)) {
                stored.lines.emplace(record->body["line"].string());
            } else if (record && record->head.kind == Kind::Call) {
                stored.covered_from = std::min(stored.covered_from, record->head.time - kClockSlack);
            }
            return true;
        });
    }
    return stored;
}

/// Pairs each result with the latest open call of its tool: llmsnitch never sees a failed call end, so an older one
/// is more likely to be such a call.
class EventReader {
public:
    explicit EventReader(json::Value cwd) : cwd_(std::move(cwd)) {}

    Draft read(json::Value event, std::uint64_t number) {
        const std::string id = fmt::format("{}{}", record::kMadeUpIdPrefix, number);
        const std::string name(event["event"].string());
        Draft draft{
            .head = {.source = record::Source::Import,
                     .time = moment_of(event["ts"]),
                     .tool = std::string(event["tool"].string())},
            .body = json::Object{{"line", id}, {"event", name}, {"cwd", event.has("cwd") ? event["cwd"] : cwd_}}};
        std::vector<std::string>& open = open_calls_[draft.head.tool];
        if (name == "PreToolUse") {
            draft.head.kind = Kind::Call;
            draft.head.call = open.emplace_back(id);
            const auto nested = json::parse(event["input"].string());
            draft.body.set("input", nested && nested->is_object() ? *nested : event.take("input"));
        } else if (name == "PostToolUse") {
            const bool failed = event["error"].is_true() || !event["error"].string().empty();
            draft.head.kind = Kind::Result;
            draft.head.outcome = failed ? record::Outcome::Failed : record::Outcome::Ok;
            draft.head.call = open.empty() ? id : open.back();
            open.resize(open.size() - (open.empty() ? 0 : 1));
            draft.body.set("output", event.take("error_excerpt"));
        } else if (name == "Stop") {
            draft.head.kind = Kind::Stop;
            open_calls_.clear();
        }
        return draft;
    }

private:
    json::Value cwd_;
    std::map<std::string, std::vector<std::string>> open_calls_;
};

}  // namespace

std::vector<LlmsnitchSession> find_llmsnitch_sessions(const std::string& path) {
    if (is_llmsnitch_session(path)) {
        return {{std::string(file_name_of(path)), path}};
    }
    const std::string folder = stamp_of(path + "/sessions").exists() ? path + "/sessions" : path;
    std::vector<LlmsnitchSession> sessions;
    for (const DirectoryEntry& entry : entries_of(folder)) {
        if (std::string candidate = resolve_path(folder, entry.name); is_llmsnitch_session(candidate)) {
            sessions.push_back({entry.name, std::move(candidate)});
        }
    }
    return sessions;
}

LlmsnitchRecords read_llmsnitch(const LlmsnitchSession& source, const store::Store& store, const std::string& session) {
    const json::Value meta = read_file(source.folder + "/meta.json").and_then(json::parse).value_or(json::Value());
    const std::string events = read_file(source.folder + "/events.ndjson").value_or("");
    const Stored stored = stored_in(store, session);
    LlmsnitchRecords added;
    const auto add = [&](Draft draft) {
        if (draft.head.time < stored.covered_from && !stored.lines.contains(draft.body["line"].string())) {
            added.drafts.push_back(std::move(draft));
        }
    };
    EventReader reader(meta["cwd"]);
    std::uint64_t number = 0;
    Millis last_time = 0;
    for (const std::string_view line : split(events, '\n')) {
        ++number;
        if (auto event = json::parse_repairing(line); event && event->value.is_object()) {
            last_time = std::max(last_time, moment_of(event->value["ts"]));
            add(reader.read(std::move(event->value), number));
        } else if (!trim(line).empty()) {
            ++added.bad_lines;
        }
    }
    if (meta["cost_usd"].is_number()) {
        add({.head = {.kind = Kind::UsageTotal, .source = record::Source::Import, .time = last_time},
             .body =
                 json::Object{{"line", fmt::format("{}total-{}", record::kMadeUpIdPrefix, meta["cost_usd"].spelling())},
                              {"reported_usd", meta["cost_usd"]}}});
    }
    return added;
}

}  // namespace aftertrace::ingest
