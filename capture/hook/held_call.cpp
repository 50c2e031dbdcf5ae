#include "hook/held_call.h"

#include <unistd.h>

#include <algorithm>

#include "approvals/agent_process.h"
#include "approvals/held.h"
#include "base/text.h"
#include "base/unicode.h"
#include "json/parse.h"
#include "json/write.h"

namespace aftertrace::hook {
namespace {

constexpr std::size_t kMaxDetailLength = 500;

/// Cleans text that rules took out of a call. Cut short, lower-cased or out of its context, a secret would get past
/// the redactor, so any word goes too that the call has and its redacted form has not.
class Excerpts {
public:
    Excerpts(redact::Redactor& redactor, const std::string& input, const std::string& redacted)
        : redactor_(redactor), input_(to_lower(input)), redacted_(to_lower(redacted)) {}

    std::string clean(std::string_view excerpt) const {
        const std::string text(utf8_head(redactor_.redact_text(excerpt), kMaxDetailLength));
        std::string cleaned;
        for (auto start = text.begin(); start != text.end();) {
            const auto end = is_alnum(*start) ? std::find_if_not(start, text.end(), is_alnum) : start + 1;
            const std::string_view word(start, end);
            cleaned += is_alnum(*start) && was_removed(to_lower(word)) ? "…" : word;
            start = end;
        }
        return cleaned;
    }

private:
    bool was_removed(const std::string& word) const { return !contains(redacted_, word) && contains(input_, word); }

    redact::Redactor& redactor_;
    std::string input_;
    std::string redacted_;
};

}  // namespace

approvals::HeldCall describe_call(Event& event, const std::vector<rules::Finding>& findings,
                                  const std::vector<approvals::SecretAndHost>& pairs) {
    const record::Entry& entry = event.entries.front();
    const std::string input = json::write(event.call->body["input"]);
    json::Value body = json::parse(entry.body()).value_or(json::Value());
    // The key is used once and forgotten, so nobody can test a guess at a secret against the digest, and no two holds
    // share one.
    const crypto::Key once = crypto::random_bytes<sizeof(crypto::Key)>();
    approvals::HeldCall held{.id = to_hex(crypto::random_bytes<approvals::kHeldIdBytes>()),
                             .session = event.session,
                             .call = entry.head().call,
                             .tool = entry.head().tool,
                             .cwd = std::string(body["cwd"].string()),
                             .input = body.take("input"),
                             .user = geteuid(),
                             .agent_pid = approvals::agent_process(event.client),
                             .digest = to_hex(crypto::keyed_hash(once, {json::write(event.call->head.tool), input}))};

    redact::Redactor& redactor = event.writer->redactor();
    const Excerpts excerpts(redactor, input, json::write(held.input) + json::write(body));
    for (const rules::Finding& finding : findings) {
        held.reasons.push_back({redactor.redact_text(finding.rule), redactor.redact_text(finding.title),
                                excerpts.clean(finding.detail), std::string(name_of(finding.severity))});
    }
    held.rule = held.reasons.front().rule;
    const auto can_be_shown = [&excerpts](const auto& pair) { return excerpts.clean(pair.host) == pair.host; };
    if (std::all_of(pairs.begin(), pairs.end(), can_be_shown)) {
        held.pairs = pairs;
    }
    return held;
}

}  // namespace aftertrace::hook
