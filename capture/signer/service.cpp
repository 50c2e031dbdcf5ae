#include "signer/service.h"

#include <algorithm>
#include <cstdio>

#include "approvals/held.h"
#include "approvals/statements.h"
#include "base/text.h"
#include "evidence/resolution_file.h"
#include "json/parse.h"
#include "json/write.h"
#include "platform/system.h"
#include "store/resolutions.h"

namespace aftertrace::signer {
namespace {

using evidence::Operation;
using evidence::Verdict;

/// Who may ask, besides the user whom the request is about.
enum class Access : std::uint8_t { Owner, OwnerOrTrusted, Approver, Administrator };

/// For the journal. The text comes from checked ids and numbers only.
void log_line(const std::string& text) {
    std::fputs(fmt::format("aftertrace-signer: {}\n", text).c_str(), stderr);
}

}  // namespace

bool Service::is_administrator(std::uint32_t uid) const {
    return uid == 0 || uid == settings_.signer.uid;
}

bool Service::is_approver(std::uint32_t uid) const {
    return std::find(settings_.approvers.begin(), settings_.approvers.end(), uid) != settings_.approvers.end();
}

bool Service::is_trusted(std::uint32_t uid) const {
    return is_administrator(uid) || is_approver(uid);
}

std::vector<Reply> Service::handle(ConnectionId from, const platform::Peer& peer, std::string_view line) {
    if (const Outcome outcome = dispatch(from, peer, line); !outcome || !outcome->is_null()) {
        replies_.push_back({from, line_for(outcome)});
    }
    return std::exchange(replies_, {});
}

std::string Service::line_for(const Outcome& outcome) const {
    json::Value fields = outcome ? *outcome : json::Object{{"error", outcome.error().message}};
    fields.set("key", to_hex(statement_signer_.public_key()));
    return json::write(fields) + "\n";
}

Service::Outcome Service::dispatch(ConnectionId from, const platform::Peer& peer, std::string_view line) {
    struct Route {
        Outcome (Service::*run)(const Request&);
        Access access;
        bool needs_session;
    };
    // In the order of Operation.
    static constexpr std::array kRoutes{
        Route{&Service::hello, Access::Owner, false},
        Route{&Service::sessions, Access::OwnerOrTrusted, false},
        Route{&Service::statements, Access::OwnerOrTrusted, true},
        Route{&Service::append, Access::Owner, true},
        Route{&Service::copy, Access::OwnerOrTrusted, true},
        Route{&Service::note_prune, Access::Owner, true},
        Route{&Service::hold, Access::Owner, false},
        Route{&Service::held, Access::Owner, false},
        Route{&Service::answer, Access::Approver, false},
        Route{&Service::allowances, Access::Owner, false},
        Route{&Service::revoke, Access::Owner, false},
        Route{&Service::prune, Access::Administrator, false},
        Route{&Service::resolve, Access::Owner, false},
        Route{&Service::resolutions, Access::OwnerOrTrusted, false},
        Route{&Service::scrub, Access::Owner, true},
    };
    static_assert(kRoutes.size() == kEnumNames<Operation>.size());

    Request request{.from = from, .peer = peer};
    ASSIGN_OR_RETURN(request.fields, json::parse(line));
    const auto operation = from_name<Operation>(request.fields["op"].string());
    if (!operation || request.fields["v"].integer() != evidence::kProtocolVersion) {
        return fail("the signer does not know this request; it may be of another version");
    }
    const Route& route = kRoutes.at(static_cast<std::size_t>(*operation));
    request.user = request.fields.has("user") ? static_cast<std::uint32_t>(request.fields["user"].integer()) : peer.uid;
    request.session = request.fields["session"].string();
    if (route.access == Access::Approver && !is_approver(peer.uid)) {
        log_line(fmt::format("refused an answer from user {}", peer.uid));
        return fail("refused: user {} is not among the signer's approvers", peer.uid);
    }
    if (route.access == Access::Administrator && !is_administrator(peer.uid)) {
        return fail("refused: only root or the signer's own user can prune its copy");
    }
    if (request.user != peer.uid && (route.access == Access::Owner || !is_trusted(peer.uid))) {
        return fail("refused: those are another user's records");
    }
    if ((route.needs_session || !request.session.empty()) && !store::is_plain_session_id(request.session)) {
        return fail("not a session id");
    }
    return (this->*route.run)(request);
}

Result<Archive*> Service::archive_of(std::uint32_t user) {
    auto found = archives_.find(user);
    if (found == archives_.end()) {
        ASSIGN_OR_RETURN(Archive archive,
                         Archive::open(fmt::format("{}/users/{}", settings_.state, user), statement_signer_));
        found = archives_.emplace(user, std::move(archive)).first;
    }
    return &found->second;
}

std::vector<std::uint32_t> Service::users_open_to(const platform::Peer& peer) const {
    if (!is_trusted(peer.uid)) {
        return {peer.uid};
    }
    std::vector<std::uint32_t> users;
    for (const DirectoryEntry& entry : entries_of(settings_.state + "/users")) {
        if (const auto user = parse_integer(entry.name)) {
            users.push_back(static_cast<std::uint32_t>(*user));
        }
    }
    return users;
}

Service::Outcome Service::hello(const Request& /*request*/) {
    return json::Object{};
}

Service::Outcome Service::sessions(const Request& request) {
    ASSIGN_OR_RETURN(const Archive* archive, archive_of(request.user));
    ASSIGN_OR_RETURN(const auto ids, archive->ledger().sessions());
    return json::Object{{"sessions", json::array_of(ids)}};
}

Service::Outcome Service::statements(const Request& request) {
    ASSIGN_OR_RETURN(const Archive* archive, archive_of(request.user));
    ASSIGN_OR_RETURN(const auto known, archive->ledger().statements(request.session));
    return json::Object{{"head", known.head}, {"prune", known.prune}, {"answers", json::array_of(known.answers)}};
}

Service::Outcome Service::append(const Request& request) {
    ASSIGN_OR_RETURN(Archive * archive, archive_of(request.user));
    const auto head = archive->append(request.session, request.fields["lines"].string(), settings_.quota_bytes);
    if (!head) {
        log_line(fmt::format("session {} of user {}: {}", request.session, request.user, head.error().message));
        return Failure(head.error());
    }
    return json::Object{{"head", *head}};
}

Service::Outcome Service::copy(const Request& request) {
    ASSIGN_OR_RETURN(const Archive* archive, archive_of(request.user));
    const auto offset = static_cast<std::uint64_t>(request.fields["offset"].integer());
    ASSIGN_OR_RETURN(std::string lines, archive->read(request.session, offset));
    return json::Object{{"lines", std::move(lines)}};
}

Service::Outcome Service::note_prune(const Request& request) {
    ASSIGN_OR_RETURN(const Archive* archive, archive_of(request.user));
    ASSIGN_OR_RETURN(std::string note, archive->note_prune(request.session, request.user));
    return json::Object{{"prune", std::move(note)}};
}

Service::Outcome Service::hold(const Request& request) {
    ASSIGN_OR_RETURN(approvals::HeldCall call, approvals::read_held(request.fields["held"].string()));
    const auto has_same_id = [&call](const auto& other) { return other.second.held.id == call.id; };
    if (call.user != request.peer.uid || std::any_of(waiting_.begin(), waiting_.end(), has_same_id)) {
        return fail("refused: the held call names another user, or an id that is in use");
    }
    const auto is_someone_else = [&call](std::uint32_t approver) { return approver != call.user; };
    if (std::none_of(settings_.approvers.begin(), settings_.approvers.end(), is_someone_else)) {
        return fail("the signer has no approver other than the agent's own user; add one to {}", settings_.signer.file);
    }
    std::string digest = approvals::request_digest(call);
    waiting_.emplace(request.from, Waiting{std::move(call), std::move(digest)});
    return json::Value();
}

Service::Outcome Service::held(const Request& request) {
    json::Array calls;
    for (const auto& entry : waiting_) {
        const approvals::HeldCall& call = entry.second.held;
        if (call.expires_at > now() && (call.user == request.peer.uid || is_trusted(request.peer.uid))) {
            calls.emplace_back(approvals::write_held(call));
        }
    }
    return json::Object{{"held", std::move(calls)}};
}

Service::Outcome Service::answer(const Request& request) {
    const std::uint32_t approver = request.peer.uid;
    const auto verdict = from_name<Verdict>(request.fields["verdict"].string());
    const auto found = std::find_if(waiting_.begin(), waiting_.end(), [&request](const auto& entry) {
        return entry.second.digest == request.fields["request"].string();
    });
    if (!verdict || found == waiting_.end()) {
        return fail("that call is no longer waiting");
    }
    const approvals::HeldCall& call = found->second.held;
    if (call.user == approver) {
        return fail("refused: user {} runs the agent, so someone else must answer", approver);
    }
    RETURN_IF_ERROR(approvals::check_verdict(call, *verdict, request.peer.pid));
    ASSIGN_OR_RETURN(const Archive* archive, archive_of(call.user));
    const std::string statement = approvals::sign_answer(statement_signer_, call, *verdict, approver);
    RETURN_IF_ERROR(archive->ledger().add_answer(call.session, statement));
    if (verdict == Verdict::ApproveAlways) {
        RETURN_IF_ERROR(approvals::add_allowances(archive->ledger(), statement_signer_, call, approver));
    }
    log_line(
        fmt::format("user {} answered {} to held call {} of user {}", approver, name_of(*verdict), call.id, call.user));
    replies_.push_back({found->first, line_for(json::Object{{"answer", statement}})});
    waiting_.erase(found);
    return json::Object{};
}

Service::Outcome Service::allowances(const Request& request) {
    json::Array all;
    for (const std::uint32_t user : users_open_to(request.peer)) {
        ASSIGN_OR_RETURN(const Archive* archive, archive_of(user));
        ASSIGN_OR_RETURN(const auto lines, archive->ledger().allowances());
        all.insert(all.end(), lines.begin(), lines.end());
    }
    return json::Object{{"allowances", std::move(all)}};
}

Service::Outcome Service::revoke(const Request& request) {
    const approvals::SecretAndHost pair{std::string(request.fields["fingerprint"].string()),
                                        std::string(request.fields["host"].string())};
    for (const std::uint32_t user : users_open_to(request.peer)) {
        ASSIGN_OR_RETURN(const Archive* archive, archive_of(user));
        RETURN_IF_ERROR(approvals::remove_allowance(archive->ledger(), pair));
    }
    return json::Object{};
}

Service::Outcome Service::prune(const Request& request) {
    ASSIGN_OR_RETURN(Archive * archive, archive_of(request.user));
    ASSIGN_OR_RETURN(const auto known, archive->ledger().sessions());
    json::Array pruned;
    for (const std::string& session : request.session.empty() ? known : std::vector{request.session}) {
        ASSIGN_OR_RETURN(const bool gone,
                         archive->prune(session, request.fields["before"].integer(), request.peer.uid));
        if (gone) {
            log_line(fmt::format("user {} pruned session {} of user {}", request.peer.uid, session, request.user));
            pruned.emplace_back(session);
        }
    }
    return json::Object{{"pruned", std::move(pruned)}};
}

Service::Outcome Service::resolve(const Request& request) {
    ASSIGN_OR_RETURN(const Archive* archive, archive_of(request.user));
    RETURN_IF_ERROR(evidence::append_resolutions(archive->root(), statement_signer_, request.fields["items"].items(),
                                                 request.peer.uid));
    return json::Object{};
}

Service::Outcome Service::resolutions(const Request& request) {
    ASSIGN_OR_RETURN(const Archive* archive, archive_of(request.user));
    ASSIGN_OR_RETURN(std::string lines, read_if_present(archive->root().path_of(store::kSystemResolutionsFile)));
    return json::Object{{"lines", std::move(lines)}};
}

Service::Outcome Service::scrub(const Request& request) {
    ASSIGN_OR_RETURN(Archive * archive, archive_of(request.user));
    const json::Array& records = request.fields["records"].items();
    const Status scrubbed = archive->scrub(request.session, records);
    log_line(fmt::format("session {} of user {}: {}", request.session, request.user,
                         scrubbed ? fmt::format("scrubbed {} records", records.size()) : scrubbed.error().message));
    RETURN_IF_ERROR(scrubbed);
    return json::Object{};
}

}  // namespace aftertrace::signer
