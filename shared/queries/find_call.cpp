#include "queries/find_call.h"

#include <algorithm>
#include <mutex>
#include <tuple>

#include "base/lines.h"
#include "base/text.h"
#include "queries/session_sweep.h"

namespace aftertrace::queries {
namespace {

constexpr std::size_t kMaxCallsNamed = 4;

/// Earlier is better.
enum class Closeness : std::uint8_t { Whole, PartInLatest, Part, Copy };

struct CallMatch {
    Closeness closeness = Closeness::Part;
    std::string session;
    std::string id;

    bool operator<(const CallMatch& other) const {
        return std::tie(closeness, session, id) < std::tie(other.closeness, other.session, other.id);
    }
};

/// Far quicker than loading the session.
bool log_may_hold(const store::Store& store, const std::string& session, std::string_view text) {
    bool found = false;
    const auto scanned = store.open_log(session).and_then([&](const Fd& log) {
        return for_each_line(log.get(), 0, [&](std::string_view line, std::uint64_t /*offset*/) {
            found = contains(line, text);
            return !found;
        });
    });
    return found || !scanned;
}

std::vector<CallMatch> matching_calls(const session::Session& session, const std::string& part, bool is_latest,
                                      bool single_session) {
    std::vector<CallMatch> matches;
    for (const session::Call& call : session.calls) {
        if (!contains(call.id, part)) {
            continue;
        }
        Closeness closeness = is_latest ? Closeness::PartInLatest : Closeness::Part;
        if (call.inherited && !single_session) {
            closeness = Closeness::Copy;
        } else if (call.id == part) {
            closeness = Closeness::Whole;
        }
        matches.push_back({closeness, session.id, call.id.str()});
    }
    return matches;
}

Failure ambiguous_call(const std::string& part, std::span<const CallMatch> matches) {
    std::vector<std::string> named;
    for (const CallMatch& match : matches.first(std::min(matches.size(), kMaxCallsNamed))) {
        named.push_back(fmt::format("{} in session {}", match.id, match.session));
    }
    return fail("more than one call has \"{}\" in its id: {}{}", part, join(named, ", "),
                matches.size() > kMaxCallsNamed ? ", and more" : "");
}

}  // namespace

Result<FoundCall> find_call(const library::Snapshot& snapshot, const std::string& part, const std::string& session) {
    if (part.empty()) {
        return fail("give a call's id, or a part of one");
    }
    ASSIGN_OR_RETURN(const analysis::Summary latest, snapshot.find("latest"));
    Selection selection;
    if (!session.empty()) {
        selection.sessions = {session};
    }
    std::vector<CallMatch> matches;
    std::mutex mutex;
    const auto visit = [&](const analysis::Summary& summary, std::size_t, const auto&) -> Status {
        if (session.empty() && summary.pending_records == 0 && !log_may_hold(*snapshot.store(), summary.id, part)) {
            return {};
        }
        ASSIGN_OR_RETURN(const auto analyzed, snapshot.analyze(summary.id));
        const auto own = matching_calls(analyzed->session, part, summary.id == latest.id, !session.empty());
        const std::lock_guard lock(mutex);
        matches.insert(matches.end(), own.begin(), own.end());
        return {};
    };
    const Sweep swept = sweep(snapshot, selection, {}, visit);
    if (matches.empty()) {
        return fail("no call{} has \"{}\" in its id{}", session.empty() ? "" : " of session " + session, part,
                    swept.problems.empty() ? "" : "; " + swept.problems.front());
    }
    std::sort(matches.begin(), matches.end());
    const Closeness best = matches.front().closeness;
    std::erase_if(matches, [best](const CallMatch& match) { return match.closeness != best; });
    if (matches.size() > 1) {
        return ambiguous_call(part, matches);
    }
    ASSIGN_OR_RETURN(const auto analyzed, snapshot.analyze(matches.front().session));
    const session::Index call = session::find_call(analyzed->session, matches.front().id);
    if (call == session::kNone) {
        return fail("session {} was replaced while it was being read", matches.front().session);
    }
    return FoundCall{analyzed, call};
}

}  // namespace aftertrace::queries
