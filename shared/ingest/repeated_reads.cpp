#include "ingest/repeated_reads.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "clients/client.h"
#include "redact/limits.h"
#include "redact/marker.h"

namespace aftertrace::ingest {
namespace {

constexpr std::size_t kShortestRepeat = 512;
constexpr std::size_t kMaxReadBytes = 16 * 1024 * 1024;

/// The first long text among nested objects. `keys` gets the way to it, each after a dot.
json::Value* long_text_in(json::Value& value, std::string& keys) {
    if (!value.is_object()) {
        return value.string().size() >= kShortestRepeat ? &value : nullptr;
    }
    for (json::Member& member : value.edit_members()) {
        const bool is_plain = !member.key.empty() && std::ranges::all_of(member.key, is_alpha);
        if (json::Value* found = is_plain ? long_text_in(member.value, keys) : nullptr) {
            keys.insert(0, "." + member.key);
            return found;
        }
    }
    return nullptr;
}

}  // namespace

void RepeatedReads::shorten(record::Draft& draft) {
    const record::Head& head = draft.head;
    json::Value* output = head.kind == record::Kind::Result && !head.call.empty() ? draft.body.find("output") : nullptr;
    if (output == nullptr || clients::client_named(head.client).request(head.tool, {}).kind != call::ToolKind::Read) {
        return;
    }
    std::string keys;
    json::Value* text = long_text_in(*output, keys);
    if (text == nullptr) {
        return;
    }
    std::string key = keys + ' ' + text->edit_string();
    if (const auto known = calls_.find(key); known != calls_.end() && known->second != head.call) {
        const std::size_t size = std::exchange(*text, nullptr).string().size();
        draft.body.set(kSameTextKey, json::Object{{"call", known->second}, {"at", "output" + keys}, {"size", size}});
    } else {
        latest_ = std::move(key);
    }
}

void RepeatedReads::settle(const std::string& call, bool held_secret) {
    std::string key = std::exchange(latest_, {});
    if (key.empty() || held_secret) {
        return;
    }
    if (bytes_ > kMaxReadBytes) {
        calls_.clear();
        bytes_ = 0;
    }
    bytes_ += key.size();
    calls_.try_emplace(std::move(key), call);
}

void restore_same_text(json::Value& body, const json::Value& earlier) {
    const json::Value where = body[kSameTextKey];
    const json::Value* from = &earlier;
    json::Value* to = &body;
    for (const std::string_view key : split(where["at"].string(), '.')) {
        from = &(*from)[key];
        to = to == nullptr ? nullptr : to->find(key);
    }
    // Two calls can share an id, so the size is checked, unless a cut or a scrub has changed it.
    const std::string_view text = from->string();
    if (to != nullptr && (std::cmp_equal(text.size(), where["size"].integer()) ||
                          contains(text, redact::kMarkerStart) || contains(text, redact::kCutNoteStart))) {
        *to = text;
    }
}

}  // namespace aftertrace::ingest
