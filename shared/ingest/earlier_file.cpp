#include "ingest/earlier_file.h"

#include <utility>

#include "call/replace.h"
#include "clients/client.h"
#include "redact/limits.h"

namespace aftertrace::ingest {
namespace {

/// A shorter one takes less room in the log than as a file of its own.
constexpr std::size_t kShortestEarlierFile = 1024;
constexpr std::size_t kMaxKnownFileBytes = 8 * 1024 * 1024;

std::string_view earlier_file_key(const record::Draft& draft) {
    return clients::client_named(draft.head.client).profile().earlier_file_key;
}

std::optional<call::FileDiff> edit_in(const record::Draft& draft) {
    const json::Value& body = draft.body;
    std::vector<call::FileDiff> diffs =
        clients::client_named(draft.head.client)
            .diffs(draft.head.tool, body.has("input") ? body["input"] : draft.call_input, body["output"],
                   body["cwd"].string());
    return diffs.size() == 1 ? std::optional(std::move(diffs.front())) : std::nullopt;
}

/// Without a patch, readers work the change out from the earlier file.
bool can_spare_earlier_file(const call::FileDiff& edit) {
    return edit.reported && edit.before && edit.before->size() >= kShortestEarlierFile;
}

}  // namespace

std::optional<call::FileDiff> edit_with_earlier_file(const record::Draft& draft) {
    const std::string_view key = earlier_file_key(draft);
    if (draft.head.kind != record::Kind::Result || key.empty() || !draft.body["output"].has(key)) {
        return std::nullopt;
    }
    std::optional<call::FileDiff> edit = edit_in(draft);
    return edit && can_spare_earlier_file(*edit) ? std::move(edit) : std::nullopt;
}

void leave_out_earlier_file(record::Draft& draft, json::Value where) {
    draft.body.find("output")->take(earlier_file_key(draft));
    draft.body.set(kEarlierFileKey, std::move(where));
}

void KnownFiles::shorten(record::Draft& draft) {
    const record::Head& head = draft.head;
    if (head.kind != record::Kind::Result || head.outcome != record::Outcome::Ok || head.call.empty() ||
        !draft.body.has("output") || earlier_file_key(draft).empty()) {
        return;
    }
    const clients::Client& client = clients::client_named(head.client);
    const call::ToolKind kind = client.request(head.tool, {}).kind;
    if (kind == call::ToolKind::Read) {
        if (std::string text = client.output_text(head.tool, draft.body["output"]);
            text.size() <= redact::kMaxTextBytes) {
            latest_ = std::move(text);
        }
        return;
    }
    auto edit = kind == call::ToolKind::Edit || kind == call::ToolKind::Write ? edit_in(draft) : std::nullopt;
    if (!edit) {
        return;
    }
    if (const auto known = can_spare_earlier_file(*edit) ? calls_.find(*edit->before) : calls_.end();
        known != calls_.end()) {
        leave_out_earlier_file(draft, json::Object{{"call", known->second}, {"size", known->first.size()}});
        bytes_ -= known->first.size();
        calls_.erase(known);
    }
    latest_ = call::text_after(*std::move(edit));
}

void KnownFiles::settle(const std::string& call, bool held_secret) {
    std::optional<std::string> text = std::exchange(latest_, std::nullopt);
    if (held_secret) {
        calls_with_secrets_.insert(call);
    }
    if (!text || text->size() < kShortestEarlierFile || calls_with_secrets_.contains(call)) {
        return;
    }
    if (bytes_ > kMaxKnownFileBytes) {
        calls_.clear();
        bytes_ = 0;
    }
    const std::size_t size = text->size();
    bytes_ += calls_.try_emplace(*std::move(text), call).second ? size : 0;
}

}  // namespace aftertrace::ingest
