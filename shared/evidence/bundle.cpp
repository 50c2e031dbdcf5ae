#include "evidence/bundle.h"

#include <algorithm>

#include "base/lines.h"
#include "base/text.h"
#include "config/main_file.h"
#include "config/toml.h"
#include "evidence/auditor.h"
#include "evidence/checkpoint.h"
#include "evidence/log_reader.h"
#include "evidence/session_scrub.h"
#include "json/parse.h"
#include "json/write.h"
#include "record/scrub.h"
#include "store/mistaken_secrets.h"
#include "store/writer.h"

namespace aftertrace::evidence {
namespace {

constexpr std::int64_t kBundleVersion = 1;
constexpr std::string_view kCommitmentKey = R"(,"commitment":")";
constexpr std::string_view kAnswerStart = R"({"v":1,"type":"answer",)";

std::string opening_line(const std::string& session, Content content) {
    return json::write(
        json::Object{{"v", kBundleVersion}, {"type", "bundle"}, {"session", session}, {"content", name_of(content)}});
}

std::string withheld_line(const Link& link) {
    return fmt::format(R"({}{}{}","hash":"{}"}})", link.head, kCommitmentKey, to_hex(link.commitment),
                       to_hex(link.hash));
}

std::optional<Link> read_withheld_line(std::string_view line) {
    const json::Value fields = json::parse(line).value_or(json::Value());
    Link link{.seq = static_cast<std::uint64_t>(fields["seq"].integer()),
              .head = line.substr(0, line.find(kCommitmentKey))};
    // Writing it again proves that no byte lies outside what the hash covers.
    if (!from_hex(fields["commitment"].string(), link.commitment) || !from_hex(fields["hash"].string(), link.hash) ||
        withheld_line(link) != line) {
        return std::nullopt;
    }
    return link;
}

Status require_sound(const Verification& verification) {
    if (verification.ok() && verification.sessions.at(0).pruned > 0) {
        return fail(
            "a bundle needs the whole chain, and its start was pruned; `aftertrace restore {}` brings that back",
            verification.sessions.at(0).session);
    }
    if (verification.ok()) {
        return {};
    }
    const auto& problems = verification.problems.empty() ? verification.sessions.at(0).problems : verification.problems;
    return fail("cannot make a bundle of a session that does not verify: {}", problems.front().message);
}

/// Signs what is unsigned, and scrubs, since a bundle cannot hide a secret as a reader does and still verify.
Status prepare_session(store::Writer& reader, const Locations& locations, const config::Node& config,
                       const std::string& session) {
    // Root gets a bundle of what the owner had signed.
    if (!reader.store().require_ownership()) {
        store::mark_mistaken_secrets(reader.store(), reader.redactor());
        return {};
    }
    ASSIGN_OR_RETURN(const Checkpointer checkpointer, Checkpointer::open(reader.store(), config));
    ASSIGN_OR_RETURN(const Auditor auditor, Auditor::open(locations, {}));
    // The signer cannot vouch for approvals from before its time, so such a session keeps the signature that it has.
    if (!auditor.predates_signer(auditor.statements(session).value_or(Statements{}))) {
        RETURN_IF_ERROR(checkpointer.sign_to_end(session));
    }
    // If this fails, the bundle is refused at the first record that would show a secret.
    (void)scrub_session(checkpointer, session, reader.redactor());
    return {};
}

/// Takes a bundle's lines after the first.
class BundleCheck {
public:
    BundleCheck(const std::string& session, Content content) : chain_(session), content_(content) {}

    void add(std::string_view line) {
        if (++number_ == 2) {
            head_ = line;
            chain_.begin(line);
        } else if (line.starts_with(kAnswerStart) && number_ == answers_.size() + 3) {
            answers_.emplace_back(line);
        } else if (const auto link =
                       content_ == Content::Withheld ? read_withheld_line(line) : Link::of_log_line(line)) {
            chain_.add_record(*link, number_);
        } else {
            chain_.add_other(line, number_, true);
        }
    }

    Verification finish(const PinnedKey& pinned) {
        Verification result{.key_pinned = pinned.has_value(), .is_bundle = true};
        result.disclosed = content_ == Content::Disclosed;
        PinnedKey key = pinned;
        if (const auto stated = Statement::read(head_, Claim::Head)) {
            key = pinned.value_or(stated->key);
            result.mode = from_name<Mode>(stated->fields["mode"].string()).value_or(Mode::Dev);
        }
        result.public_key = key ? to_hex(*key) : "";
        if (head_.empty()) {
            chain_.report(Fault::BadSignature, 0, 2, "the signed head is missing");
        }
        chain_.finish(key);
        if (const std::uint64_t next = chain_.evidence().signed_through + 1; next > 1 && chain_.seen().has(next)) {
            chain_.report(Fault::Inserted, next, 0, fmt::format("record {} was added after the signed head", next));
        }
        chain_.match_answers(trusted_answers(answers_, key, chain_));
        result.sessions.push_back(chain_.take());
        return result;
    }

private:
    ChainCheck chain_;
    Content content_;
    std::uint64_t number_ = 1;
    std::string head_;
    std::vector<std::string> answers_;
};

/// Nothing for a line that is not exactly a bundle's first.
std::optional<BundleCheck> start_check(std::string_view line) {
    const std::string session(json::parse(line).value_or(json::Value())["session"].string());
    for (const Content content : {Content::Withheld, Content::Disclosed}) {
        if (line == opening_line(session, content)) {
            return BundleCheck(session, content);
        }
    }
    return std::nullopt;
}

}  // namespace

Result<std::string> make_bundle(const Locations& locations, const std::string& session, Content content) {
    const config::Node config = config::salvage_toml(config::main_file_path(locations)).root;
    ASSIGN_OR_RETURN(store::Writer reader, store::Writer::open_read_only(locations, config));
    const Status signed_to_end = prepare_session(reader, locations, config, session);
    // Only now, since the first signature makes the key.
    ASSIGN_OR_RETURN(const Auditor auditor, Auditor::open(locations, {}));
    // Verification goes first, because it says better what is wrong.
    RETURN_IF_ERROR(require_sound(auditor.verify({session})));
    RETURN_IF_ERROR(signed_to_end);

    ASSIGN_OR_RETURN(const Statements known, auditor.statements(session));
    const auto head = Statement::read(known.head, Claim::Head);
    if (!head) {
        return fail("session {} has no records to put in a bundle", session);
    }
    std::string text = fmt::format("{}\n{}\n", opening_line(session, content), known.head);
    for (const std::string& answer : known.answers) {
        text.append(answer).push_back('\n');
    }
    const std::uint64_t signed_through = head->chain().seq;
    ASSIGN_OR_RETURN(const LogReader log, LogReader::open(reader.store(), session));
    bool shows_secret = false;
    RETURN_IF_ERROR(log.read_from(0, [&](std::string_view line, bool) {
        const auto link = Link::of_log_line(line);
        if (link) {
            shows_secret = content == Content::Disclosed && record::mask_line(line, reader.redactor());
            text.append(content == Content::Withheld ? withheld_line(*link) : std::string(line)).push_back('\n');
        }
        return !shows_secret && (!link || link->seq < signed_through);
    }));
    if (shows_secret) {
        return fail(
            "session {} holds a known secret that could not be scrubbed; `aftertrace scrub` says why. "
            "Without --disclose, a bundle holds no text",
            session);
    }
    return text;
}

Result<Verification> verify_bundle(const std::string& path, const PinnedKey& pinned) {
    ASSIGN_OR_RETURN(const Fd file, open_regular_file(path));
    std::optional<BundleCheck> check;
    const auto take = [&check](std::string_view line, std::uint64_t) {
        // A bundle that went through a Windows editor or a mail program is still the same bundle.
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
        if (check) {
            check->add(line);
        } else {
            check = start_check(line);
        }
        return check.has_value();
    };
    ASSIGN_OR_RETURN(const std::uint64_t end, for_each_line(file.get(), 0, take));
    if (!check) {
        const Problem problem{.kind = Fault::Unreadable,
                              .line = 1,
                              .message =
                                  "line 1 does not open a bundle: the file is not one, was edited, or comes "
                                  "from a newer aftertrace"};
        return Verification{.is_bundle = true, .problems = {problem}};
    }
    ASSIGN_OR_RETURN(const std::string rest, read_at(file.get(), end, std::max(stamp_of(file.get()).size, end) - end));
    if (!rest.empty()) {
        check->add(rest);
    }
    return check->finish(pinned);
}

}  // namespace aftertrace::evidence
