#include "ingest/copied_records.h"

#include "json/write.h"

namespace aftertrace::ingest {
namespace {

using record::Kind;

/// What makes a copied record the same as another, however often its line is read.
std::string identity_of(const record::Head& head, const json::Value& body) {
    const std::string line = body.has("line") ? std::string(body["line"].string()) : std::to_string(head.time);
    return fmt::format("{} {} {} {} {}", name_of(head.kind), head.agent, head.call, line, body["path"].string());
}

/// The parts of a record that depend on how its line is understood.
std::string facts_of(const record::Head& head, const json::Value& body) {
    std::string facts(head.outcome ? name_of(*head.outcome) : "");
    for (const std::string_view key : {"ran", "rewritten", "after_restart", "unfinished", "since"}) {
        if (const json::Value* value = body.find(key)) {
            facts.append(key).append(json::write(*value));
        }
    }
    return facts.append(head.kind == Kind::Call ? body["cwd"].string() : "");
}

}  // namespace

void CopiedRecords::note(const record::Record& stored) {
    if (!is_witnessed(stored.head.source)) {
        facts_[identity_of(stored.head, stored.body)] = facts_of(stored.head, stored.body);
    } else if (stored.head.kind == Kind::Call) {
        note_live_call(stored.head.call);
    }
}

bool CopiedRecords::trim(record::Draft& draft) const {
    const bool is_result = draft.head.kind == Kind::Result;
    if (draft.head.kind == Kind::Call && live_calls_.contains(draft.head.call)) {
        return false;
    }
    const auto known = facts_.empty() ? facts_.end() : facts_.find(identity_of(draft.head, draft.body));
    if (known != facts_.end()) {
        if (known->second == facts_of(draft.head, draft.body)) {
            return false;
        }
        draft.body.set("corrects", true);
    }
    if (is_result && (known != facts_.end() || live_results_.contains(draft.head.call))) {
        draft.body.take("output");
        draft.body.take("cwd");
    }
    return true;
}

}  // namespace aftertrace::ingest
