#include "approvals/approvals.h"

#include <unistd.h>

#include <algorithm>
#include <set>

#include "approvals/agent_process.h"
#include "approvals/channel.h"
#include "base/unicode.h"

namespace aftertrace::approvals {
namespace {

constexpr std::size_t kQuotedColumns = 60;

Result<std::unique_ptr<ApprovalChannel>> channel_for(const Locations& locations) {
    ASSIGN_OR_RETURN(const auto signer, evidence::signer_settings(locations));
    return open_channel(locations.store, signer);
}

}  // namespace

Result<std::vector<HeldCall>> held_calls(const Locations& locations) {
    ASSIGN_OR_RETURN(const auto channel, channel_for(locations));
    ASSIGN_OR_RETURN(auto calls, channel->waiting());
    std::stable_sort(calls.begin(), calls.end(), [](const auto& a, const auto& b) { return a.held_at < b.held_at; });
    return calls;
}

Result<HeldCall> find_held_call(const Locations& locations, std::string_view id) {
    ASSIGN_OR_RETURN(auto calls, held_calls(locations));
    std::erase_if(calls, [id](const HeldCall& held) { return id.empty() || !held.id.starts_with(id); });
    if (calls.empty()) {
        return fail("no call \"{}\" is waiting: it may have been answered or have expired; see `aftertrace approvals`",
                    one_line(id, kQuotedColumns));
    }
    if (calls.size() > 1) {
        return fail("\"{}\" matches {} held calls; give more of the id", id, calls.size());
    }
    return std::move(calls.front());
}

Status answer(const Locations& locations, const HeldCall& held, evidence::Verdict verdict) {
    if (verdict != evidence::Verdict::Deny && started_by_agent()) {
        return fail("{}", kInsideAgent);
    }
    RETURN_IF_ERROR(check_verdict(held, verdict, getpid()));
    ASSIGN_OR_RETURN(const auto channel, channel_for(locations));
    return channel->answer(held, verdict);
}

Result<std::vector<Allowance>> allowances(const Locations& locations) {
    ASSIGN_OR_RETURN(const auto channel, channel_for(locations));
    ASSIGN_OR_RETURN(auto found, channel->allowances());
    std::stable_sort(found.begin(), found.end(), [](const auto& a, const auto& b) { return a.given_at < b.given_at; });
    return found;
}

Result<SecretAndHost> revoke(const Locations& locations, const SecretAndHost& given) {
    ASSIGN_OR_RETURN(const auto channel, channel_for(locations));
    ASSIGN_OR_RETURN(const auto allowed, channel->allowances());
    std::set<std::string> fingerprints;  // several users may have the same one
    for (const Allowance& allowance : allowed) {
        if (allowance.pair.host == given.host && allowance.pair.fingerprint.starts_with(given.fingerprint)) {
            fingerprints.insert(allowance.pair.fingerprint);
        }
    }
    if (fingerprints.empty() || given.fingerprint.empty()) {
        return fail("secret \"{}\" is not allowed for {}; see `aftertrace approvals allowed`",
                    one_line(given.fingerprint, kQuotedColumns), one_line(given.host, kQuotedColumns));
    }
    if (fingerprints.size() > 1) {
        return fail("\"{}\" matches {} secrets; give more of the fingerprint", given.fingerprint, fingerprints.size());
    }
    SecretAndHost pair{*fingerprints.begin(), given.host};
    RETURN_IF_ERROR(channel->revoke(pair));
    return pair;
}

std::string held_folder(const Locations& locations) {
    return fmt::format("{}/{}", locations.store, kHeldFolder);
}

}  // namespace aftertrace::approvals
