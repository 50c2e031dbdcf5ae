#include "evidence/approvals.h"

#include <unistd.h>

#include <algorithm>

#include "base/unicode.h"
#include "evidence/desk.h"
#include "evidence/process.h"

namespace aftertrace::evidence {
namespace {

constexpr std::size_t kQuotedColumns = 60;

Result<std::unique_ptr<Desk>> desk_for(const Locations& locations) {
    ASSIGN_OR_RETURN(const auto signer, signer_settings(locations));
    return open_desk(locations.store, signer);
}

}  // namespace

Result<std::vector<HeldCall>> held_calls(const Locations& locations) {
    ASSIGN_OR_RETURN(const auto desk, desk_for(locations));
    ASSIGN_OR_RETURN(auto calls, desk->waiting());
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

Status answer(const Locations& locations, const HeldCall& held, Verdict verdict) {
    if (verdict != Verdict::Deny && started_by_agent()) {
        return fail("{}", kInsideAgent);
    }
    RETURN_IF_ERROR(check_verdict(held, verdict, getpid()));
    ASSIGN_OR_RETURN(const auto desk, desk_for(locations));
    return desk->answer(held, verdict);
}

Result<std::vector<Allowance>> allowances(const Locations& locations) {
    ASSIGN_OR_RETURN(const auto desk, desk_for(locations));
    ASSIGN_OR_RETURN(auto found, desk->allowances());
    std::stable_sort(found.begin(), found.end(), [](const auto& a, const auto& b) { return a.given_at < b.given_at; });
    return found;
}

Status revoke(const Locations& locations, const SecretAndHost& pair) {
    ASSIGN_OR_RETURN(const auto desk, desk_for(locations));
    ASSIGN_OR_RETURN(const bool revoked, desk->revoke(pair));
    if (!revoked) {
        return fail("secret {} is not allowed for {}; see `aftertrace approvals allowed`",
                    one_line(pair.fingerprint, kQuotedColumns), one_line(pair.host, kQuotedColumns));
    }
    return {};
}

std::string held_folder(const Locations& locations) {
    return fmt::format("{}/{}", locations.store, kHeldFolder);
}

}  // namespace aftertrace::evidence
