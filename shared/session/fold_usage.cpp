#include <algorithm>

#include "session/fold_parts.h"

namespace aftertrace::session {
namespace {

/// What the request held, which is the same on every line of one response.
std::int64_t tokens_sent(const Response& response) {
    std::int64_t sent = 0;
    for (const Charge& charge : response.charges) {
        sent += charge.tokens.total() - charge.tokens.output;
    }
    return sent;
}

/// For two records with one id. A relay may give that id to every response.
bool is_same_response(const Response& known, const Response& response) {
    const bool sent_the_same = tokens_sent(known) == tokens_sent(response);
    if (known.request_hash == response.request_hash) {
        return true;
    }
    if (known.request_hash == 0 || response.request_hash == 0) {
        return sent_the_same || tokens_sent(known) == 0 || tokens_sent(response) == 0;
    }
    return sent_the_same && tokens_sent(known) != 0;
}

/// The response's place in the list, which is at its end for a new one.
Index place_of_response(Usage& usage, const Response& response, std::string_view id, std::string_view request) {
    const auto end = static_cast<Index>(usage.responses.size());
    if (id.empty()) {
        return end;
    }
    const Index first = usage.response_ids.find(id);
    if (first == kNone) {
        usage.response_ids.add(id, end);
        return end;
    }
    if (is_same_response(usage.responses[first], response)) {
        return first;
    }
    const std::string key = fmt::format("{} {}", id, request);
    if (usage.response_ids.find(key) == kNone) {
        usage.response_ids.add(key, end);
    }
    return usage.response_ids.find(key);
}

}  // namespace

void fold_response(const FoldContext& step) {
    Usage& usage = step.session.usage;
    const std::string_view id = step.body["response"].string();
    const std::string_view request = step.body["request"].string();
    Response response{.id_hash = hash_id(id),
                      .time = step.head.time,
                      .charges = charges_from(step.body),
                      .agent = agent_of(step),
                      .inherited = step.body.has("inherited_from"),
                      .unfinished = step.body["unfinished"].is_true(),
                      .request_hash = request.empty() ? 0 : hash_id(request)};
    if (response.inherited) {
        step.session.forked_from = step.body["inherited_from"].string();
        step.session.inherited_until = std::max(step.session.inherited_until, response.time);
    }
    const Index place = place_of_response(usage, response, id, request);
    if (place == usage.responses.size()) {
        usage.responses.push_back(std::move(response));
        return;
    }
    Response& known = usage.responses.edit(place);
    const std::int64_t gain = total_tokens(response.charges) - total_tokens(known.charges);
    if (gain > 0 || (gain == 0 && (step.body.has("corrects") || known.unfinished))) {
        known.charges = std::move(response.charges);
        known.unfinished = response.unfinished;
    }
}

void fold_running_total(const FoldContext& step) {
    Usage& usage = step.session.usage;
    if (step.body.has("reported_usd")) {
        usage.reported_usd = step.body["reported_usd"].number();
        return;
    }
    RunningTotal total{step.head.time, charges_from(step.body), parse_rfc3339(step.body["since"].string()).value_or(0),
                       step.body["duration_ms"].integer()};
    const auto order = [](const RunningTotal& each) { return std::pair(each.time, total_tokens(each.charges)); };
    const auto place = std::ranges::lower_bound(usage.totals, order(total), {}, order);
    if (place == usage.totals.end() || order(*place) != order(total)) {
        usage.totals.insert(place, std::move(total));
    } else if (total.duration > place->duration) {
        *place = std::move(total);
    }
}

}  // namespace aftertrace::session
