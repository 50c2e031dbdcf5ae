#include "hook/recording.h"

#include <algorithm>

#include "base/lines.h"
#include "base/unicode.h"
#include "clients/sender.h"
#include "config/main_file.h"
#include "history/reported_files.h"
#include "hook/file_history.h"
#include "hook/shown_files.h"
#include "ingest/call_pairing.h"
#include "ingest/workspace.h"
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
    clients::HookEvent event;
    Status whole;
    clients::Sender sender;
};

ParsedPayload unusable(const Invocation& invocation, const Input& input, Kind kind, json::Value body, Failure cause) {
    clients::HookEvent event = clients::salvage_event(input.text, invocation.event_hint);
    body.set("event", event.name);
    body.set("bytes", input.size);
    event.drafts.front().head.kind = kind;
    event.drafts.front().body = std::move(body);
    return {std::move(event), std::move(cause), clients::sender_of({}, invocation.client)};
}

ParsedPayload parse_payload(const Invocation& invocation, const Input& input) {
    if (input.is_oversize()) {
        return unusable(invocation, input, Kind::Gap, json::Object{{"reason", "oversize_payload"}},
                        fail("the payload is larger than {} MiB", kLargestPayload >> 20U));
    }
    auto parsed = json::parse_repairing(input.text);
    if (!parsed || !parsed->value.is_object()) {
        return unusable(invocation, input, Kind::Unparsed, json::Object{{"text", repair_utf8(input.text)}},
                        fail("the payload is not a JSON object"));
    }
    clients::Sender sender = clients::sender_of(parsed->value, invocation.client);
    clients::HookEvent event = sender.client->read_hook(std::move(parsed->value), invocation.event_hint);
    if (!parsed->repairs.empty()) {
        for (Draft& draft : event.drafts) {
            draft.body.set("repairs", json::array_of(parsed->repairs));
        }
    }
    return {std::move(event), {}, std::move(sender)};
}

std::string project_of(const clients::Client& client, const clients::HookEvent& sent) {
    std::string stated = environment_variable(client.profile().processes.project_variable);
    return stated.starts_with('/') ? stated : sent.cwd;
}

/// Readers must not look at the disk, which may have changed or be another machine's.
void note_workspace(clients::HookEvent& sent, const std::string& home) {
    if (sent.drafts.empty() || !sent.cwd.starts_with('/')) {
        return;
    }
    json::Value& body = sent.drafts.back().body;
    json::Value workspace = ingest::workspace_at(sent.cwd, home);
    workspace.set("home", home);
    if (body["workspace"].has("added")) {
        workspace.set("added", body["workspace"]["added"]);
    }
    body.set("workspace", std::move(workspace));
}

/// Keeps only the results that no other hook has recorded. If that is none, a note of the batch takes their place.
void drop_repeated_results(clients::HookEvent& batch, const store::Store& store, const std::string& session) {
    std::vector<Draft>& results = batch.drafts;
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
        results.push_back({{.agent = agent}, json::Object{{"event", batch.name}, {"calls", calls}}});
    }
}

}  // namespace

Event record_input(const Invocation& invocation, const Input& input) {
    auto [sent, whole, sender] = parse_payload(invocation, input);
    const clients::Client& client = *sender.client;
    Event event{.client = client,
                .locations = invocation.locations,
                .config = config::salvage_toml(config::main_file_path(invocation.locations)),
                .role = client.role_of(sent.name),
                .project = project_of(client, sent),
                .transcript = std::move(sent.transcript)};
    if (invocation.guarded && event.role.before_call) {
        event.call = sent.drafts.front();
    }

    auto opened = store::Writer::open(event.locations, event.config.root);
    if (!opened) {
        event.session = store::is_plain_session_id(sent.session) ? sent.session : "unknown";
        event.recorded = Failure(opened.error());
        store::note_loss(event.locations.store, event.session);
        return event;
    }
    store::Writer& writer = event.writer.emplace(*std::move(opened));
    event.session = writer.session_id_for(sent.session);
    if (sent.name == client.profile().repeat_event && sent.drafts.front().head.kind == Kind::Result) {
        drop_repeated_results(sent, writer.store(), event.session);
    }
    if (event.role.checks_settings || !writer.store().log_stamp(event.session).exists()) {
        note_workspace(sent, event.locations.home);
    }
    learn_shown_files(event, sent);
    if (event.call) {
        catch_up_before_sending(event, *event.call);
    }
    for (Draft& draft : sent.drafts) {
        // The folder's name says it already, unless the id was unfit to be one.
        if (event.session == sent.session) {
            draft.body.take("session_id");
        }
        draft.head.client = sender.stored_id;
        ingest::add_call_id(draft, client, writer.store(), event.session);
        ingest::add_input_digest(draft, client, writer.store());
        event.decoded.push_back(decode_call(client, draft));
        history::refer_to_kept_file(draft, writer.store());
        event.entries.push_back(writer.prepare(std::move(draft)));
    }
    const auto appended = writer.append(event.session, event.entries);
    event.recorded = appended ? whole : Failure(appended.error());
    return event;
}

}  // namespace aftertrace::hook
