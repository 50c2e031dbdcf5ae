#include "ingest/call_pairing.h"

#include <set>

#include "base/lines.h"
#include "base/text.h"
#include "json/write.h"
#include "record/chain.h"

namespace aftertrace::ingest {
namespace {

using record::Kind;

std::string keyed_digest(const store::Store& store, std::string_view tool, std::string_view text) {
    const auto key = store.fingerprint_key(IfMissing::Fail);
    if (!key) {
        return {};
    }
    const crypto::Digest digest = crypto::keyed_hash(*key, {"call ", tool, " ", text});
    return to_hex(std::span(digest).first(4));
}

std::string digest_of_input(const record::Draft& draft, const clients::Client& client, const store::Store& store) {
    const std::string identity = client.identity_of(draft.head.tool, draft.body["input"]);
    return identity.empty() ? "" : keyed_digest(store, draft.head.tool, identity);
}

/// The turn's latest open call whose id starts so: an earlier one was refused, or is the same call made in parallel.
/// Failing that the result is a second hook's, or else another hook rewrote the input.
std::string call_of_result(int log, std::string_view id_start, std::string_view tool) {
    std::set<std::string, std::less<>> ended;
    std::string same_input;
    std::string same_tool;
    (void)for_each_line_backwards(log, stamp_of(log).size, [&](std::string_view line, std::uint64_t /*offset*/) {
        if (record::peek_head(line, "source") != name_of(record::Source::Hook)) {
            return true;
        }
        const auto kind = from_name<Kind>(record::peek_head(line, "kind"));
        const std::string_view call = record::peek_head(line, "call");
        if (kind == Kind::Result) {
            ended.emplace(call);
        } else if (kind == Kind::Call) {
            const bool is_open = !ended.contains(call);
            if (call.starts_with(id_start) && (is_open || same_input.empty())) {
                same_input = call;
                return !is_open;
            }
            if (is_open && same_tool.empty() && record::peek_head(line, "tool") == tool) {
                same_tool = call;
            }
        }
        return kind != Kind::Prompt;
    });
    return same_input.empty() ? same_tool : same_input;
}

}  // namespace

void add_input_digest(record::Draft& draft, const clients::Client& client, const store::Store& store) {
    if (draft.head.kind == Kind::Call &&
        (is_witnessed(draft.head.source) || draft.body.take("pair_by_input").is_true())) {
        if (std::string digest = digest_of_input(draft, client, store); !digest.empty()) {
            draft.body.set("input_digest", std::move(digest));
        }
    }
}

void add_call_id(record::Draft& draft, const clients::Client& client, const store::Store& store,
                 const std::string& session) {
    if (!draft.head.call.empty() || (draft.head.kind != Kind::Call && draft.head.kind != Kind::Result)) {
        return;
    }
    const std::string digest = digest_of_input(draft, client, store);
    if (digest.empty()) {
        return;
    }
    const std::string id_start = fmt::format("hook-{}-", digest);
    if (draft.head.kind == Kind::Result) {
        if (const auto log = store.open_log(session)) {
            draft.head.call = call_of_result(log->get(), id_start, draft.head.tool);
        }
    }
    if (draft.head.call.empty()) {
        // Of the whole payload, with its time: hooks that are installed twice must come to the same id.
        json::Value payload = draft.body;
        payload.take("workspace");  // which only the first of them adds
        draft.head.call = id_start + keyed_digest(store, draft.head.tool, json::write(payload));
    }
}

}  // namespace aftertrace::ingest
