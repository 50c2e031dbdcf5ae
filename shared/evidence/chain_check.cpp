#include "evidence/chain_check.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "evidence/scrub_note.h"
#include "json/parse.h"
#include "record/record.h"

namespace aftertrace::evidence {
namespace {

using record::Kind;

/// Beyond this many, a session's problems are mostly echoes of the first.
constexpr std::size_t kMaxProblems = 20;

json::Value fields_of(std::string_view text) {
    return json::parse(text).value_or(json::Value());
}

bool is_kind(const Link& link, Kind kind) {
    return record::peek_head(link.head, "kind") == name_of(kind);
}

std::string place(std::uint64_t seq, std::uint64_t line) {
    return fmt::format("record {} (line {})", seq, line);
}

bool answers_for(const Statement& answer, const GuardedCall& call) {
    const json::Value& fields = answer.fields;
    return fields["call"].string() == call.call && fields["tool"].string() == call.tool &&
           fields["rule"].string() == call.rule && fields["approver"].string() == call.approver &&
           (fields["verdict"].string() == name_of(Verdict::Deny)) == (call.outcome == "denied");
}

}  // namespace

std::string records_text(std::uint64_t first, std::uint64_t last) {
    return first == last ? fmt::format("record {}", first) : fmt::format("records {} to {}", first, last);
}

std::optional<Link> Link::of_log_line(std::string_view line) {
    const auto parts = record::split_line(line);
    if (!parts || parts->version > record::kFormatVersion) {
        return std::nullopt;
    }
    const record::BodyAndNote content = record::split_note(*parts);
    return Link{parts->seq, parts->head, content.body, chain_commitment(*parts), parts->hash, content.note};
}

ChainCheck::ChainCheck(const std::string& session)
    : evidence_{.session = session}, last_(record::chain_start(session)) {
    seen_.add(last_.seq, last_.hash);
}

void ChainCheck::report(Fault fault, std::uint64_t seq, std::uint64_t line, std::string message) {
    if (evidence_.problems.size() < kMaxProblems) {
        evidence_.problems.push_back({fault, evidence_.session, seq, line, std::move(message)});
    }
}

void ChainCheck::remark(Remark kind, std::uint64_t seq, std::uint64_t line, std::string message) {
    evidence_.notes.push_back({kind, evidence_.session, seq, line, std::move(message)});
}

void ChainCheck::begin(std::string_view head) {
    head_ = head;
    if (const auto stated = Statement::read(head, Claim::Head)) {
        signed_chain_ = stated->chain();
    }
}

void ChainCheck::start_after(const Statement& prune_note) {
    last_ = prune_note.chain();
    seen_.add(last_.seq, last_.hash);
    met_signed_chain_ = last_ == signed_chain_;
    evidence_.pruned = last_.seq;
    remark(
        Remark::Pruned, 1, 0,
        fmt::format("{} {} pruned by {} at {}, and the session went on", records_text(1, last_.seq),
                    last_.seq == 1 ? "was" : "were", prune_note.fields["by"].string(), to_rfc3339(prune_note.time())));
}

void ChainCheck::add_record(const Link& link, std::uint64_t line) {
    if (const auto note = std::exchange(prune_note_, {}); note && link.seq > 1 && link.seq == note->chain().seq + 1) {
        start_after(*note);
    }
    const bool skip_explained = unparsed_.lines > 0 && explain_unparsed(link);
    unparsed_ = {};
    if (link.seq <= last_.seq) {
        add_earlier(link, line);
        return;
    }
    if (link.seq == last_.seq + 1) {
        add_next(link, line);
    } else {
        if (!skip_explained) {
            holes_.push_back({last_.seq + 1, link.seq - 1, line});
        }
        other_last_hash_.reset();
    }
    last_ = {link.seq, link.hash};
    met_signed_chain_ = met_signed_chain_ || last_ == signed_chain_;
    seen_.add(link.seq, link.hash);
    tally(link, line);
}

void ChainCheck::add_next(const Link& link, std::uint64_t line) {
    const crypto::Digest expected = record::link_hash(last_.hash, link.commitment, link.head);
    if (expected == link.hash ||
        (other_last_hash_ && record::link_hash(*other_last_hash_, link.commitment, link.head) == link.hash)) {
        other_last_hash_.reset();
        return;
    }
    other_last_hash_ = expected;
    report(Fault::Edited, link.seq, line,
           fmt::format("{} was edited, or the one before it was", place(link.seq, line)));
}

void ChainCheck::add_earlier(const Link& link, std::uint64_t line) {
    if (!seen_.has(link.seq)) {
        // Records that were moved together are one fault.
        if (std::exchange(last_out_of_order_, link.seq) != link.seq - 1) {
            report(Fault::Reordered, link.seq, line,
                   fmt::format("{} is out of order: it comes after record {}", place(link.seq, line), last_.seq));
        }
        seen_.add(link.seq, link.hash);
        tally(link, line);
    } else if (seen_.has(link.seq, link.hash)) {
        report(Fault::Repeated, link.seq, line, fmt::format("{} repeats an earlier line", place(link.seq, line)));
    } else {
        if (link.seq == last_.seq) {
            // The first of the two may be the forgery, and was then taken for an edit.
            std::erase_if(evidence_.problems,
                          [&link](const Problem& old) { return old.kind == Fault::Edited && old.seq == link.seq; });
            other_last_hash_ = link.hash;
        }
        report(Fault::Inserted, link.seq, line,
               fmt::format("a record was inserted: line {} is the second to claim number {}", line, link.seq));
    }
}

void ChainCheck::add_other(std::string_view text, std::uint64_t line, bool ended) {
    if (record::version_of(text) > record::kFormatVersion) {
        report(Fault::Unreadable, 0, line, fmt::format("line {} is in the format of a newer aftertrace", line));
        met_newer_format_ = true;
        return;
    }
    unparsed_.first_line = unparsed_.lines == 0 ? line : unparsed_.first_line;
    unparsed_.lines += 1;
    unparsed_.bytes += text.size();
    unparsed_.could_be_torn = unparsed_.could_be_torn && !text.empty() && !fields_of(text).is_object();
    unparsed_.ended = ended;
}

bool ChainCheck::explain_unparsed(const Link& link) {
    const std::uint64_t next = last_.seq + 1;
    const std::uint64_t line = unparsed_.first_line;
    if (link.seq > next && link.seq - next <= unparsed_.lines) {
        report(Fault::Edited, next, line, fmt::format("{} was edited, and no longer reads as one", place(next, line)));
        return true;
    }
    // The writer that found the torn line said so in the chain, with its length.
    const json::Value gap = is_kind(link, Kind::Gap) ? fields_of(link.body) : json::Value();
    unparsed_.could_be_torn = unparsed_.could_be_torn && gap["reason"].string() == "torn_line" &&
                              static_cast<std::uint64_t>(gap["bytes"].integer()) == unparsed_.bytes;
    if (!unparsed_.could_be_torn) {
        report_unparsed();
    }
    return false;
}

void ChainCheck::report_unparsed() {
    report(Fault::Inserted, 0, unparsed_.first_line,
           fmt::format("line {} is not a record of this chain: it was inserted or edited", unparsed_.first_line));
}

void ChainCheck::tally(const Link& link, std::uint64_t line) {
    const auto source = from_name<record::Source>(record::peek_head(link.head, "source"));
    (source && is_witnessed(*source) ? evidence_.witnessed : evidence_.imported) += 1;
    if (!link.note.empty()) {
        scrubbed_.push_back({link.seq, line, std::string(link.note)});
    }
    const auto kind = from_name<Kind>(record::peek_head(link.head, "kind"));
    if (kind == Kind::Hold || kind == Kind::Decision) {
        tally_guard(link, line);
    } else if (kind == Kind::Gap && fields_of(link.body)["reason"].string() == "torn_line") {
        remark(Remark::TornLine, link.seq, line,
               fmt::format("a crash tore the line before record {}, which is no sign of tampering", link.seq));
    } else if (kind == Kind::Gap) {
        remark(Remark::LostEvents, link.seq, line,
               fmt::format("record {} marks something that could not be recorded", link.seq));
    }
}

void ChainCheck::tally_guard(const Link& link, std::uint64_t line) {
    const json::Value head = fields_of(std::string(link.head) + "}");
    const auto text = [&head](std::string_view key) { return std::string(head[key].string()); };
    GuardedCall call{text("call"), text("tool"), text("rule"), is_kind(link, Kind::Hold), "unanswered", ""};
    std::vector<GuardedCall>& guarded = evidence_.guarded;
    if (call.held) {
        guarded.push_back(std::move(call));
        return;
    }
    call.outcome = text("outcome") == name_of(record::Outcome::Denied) ? "denied" : "approved";
    call.approver = text("approver");
    if (call.outcome == "approved" || !call.approver.empty()) {
        answered_.push_back({link.seq, line, call});
    }
    const auto hold = std::find_if(guarded.rbegin(), guarded.rend(), [&call](const GuardedCall& earlier) {
        return earlier.call == call.call && earlier.rule == call.rule && earlier.outcome == "unanswered";
    });
    call.held = hold != guarded.rend();
    (call.held ? *hold : guarded.emplace_back()) = call;
}

void ChainCheck::report_holes() {
    for (const Hole& hole : holes_) {
        // Records that came later may have filled parts of it.
        for (std::uint64_t first = hole.first; first <= hole.last; ++first) {
            if (seen_.has(first)) {
                continue;
            }
            const std::uint64_t end = seen_.next_after(first).value_or(hole.last + 1) - 1;
            report(Fault::Dropped, first, hole.line,
                   fmt::format("{} {} dropped, before line {}", records_text(first, end), first == end ? "was" : "were",
                               hole.line));
            first = end;
        }
    }
}

void ChainCheck::check_head(const Statement& head) {
    const record::ChainHead chain = head.chain();
    evidence_.signed_through = chain.seq;
    evidence_.signed_at = head.time();
    if (chain.seq > last_.seq) {
        report(Fault::CutTail, last_.seq + 1, 0,
               fmt::format("the tail was cut: {} had been signed, and {} gone", records_text(last_.seq + 1, chain.seq),
                           last_.seq + 1 == chain.seq ? "is" : "are"));
    } else if (evidence_.problems.empty() && !met_signed_chain_) {
        report(Fault::Rewritten, chain.seq, 0,
               fmt::format("the history was rewritten at or before record {}: it is not the one that was signed",
                           chain.seq));
    }
    for (const json::Value& stretch : head.fields["late"].items()) {
        const auto first = static_cast<std::uint64_t>(stretch["from"].integer());
        remark(Remark::SignedLate, first, 0,
               fmt::format("{} stayed unsigned past the turn's end, until {}",
                           records_text(first, static_cast<std::uint64_t>(stretch["to"].integer())),
                           stretch["ts"].string()));
    }
}

void ChainCheck::check_scrub_notes(const PinnedKey& key) {
    std::set<std::string> secrets;
    Millis last_time = 0;
    for (const Scrubbed& record : scrubbed_) {
        const auto note = Statement::read(record.note, Claim::Scrub);
        if (!note || note->key != key || !is_note_for(*note, evidence_.session, record.seq)) {
            report(Fault::Edited, record.seq, record.line,
                   fmt::format("{} was edited: its scrub note was not signed for it with the expected key",
                               place(record.seq, record.line)));
            continue;
        }
        last_time = std::max(last_time, note->time());
        for (const json::Value& fingerprint : note->fields["secrets"].items()) {
            secrets.emplace(fingerprint.string());
        }
    }
    if (last_time != 0) {
        const std::uint64_t first = scrubbed_.front().seq;
        const std::string others = scrubbed_.size() == 1 ? "" : fmt::format(" and {} more", scrubbed_.size() - 1);
        remark(
            Remark::Scrubbed, first, scrubbed_.front().line,
            fmt::format("scrubbed of {} in record {}{}, under notes signed by {}",
                        join(std::vector(secrets.begin(), secrets.end()), ", "), first, others, to_rfc3339(last_time)));
    }
}

void ChainCheck::finish(const PinnedKey& key) {
    // Any record that seems to be missing may be among the lines that could not be read.
    if (met_newer_format_) {
        return;
    }
    const auto head = trusted_statement(head_, Claim::Head, key, *this);
    const bool torn_tail = unparsed_.lines > 0 && unparsed_.could_be_torn && !unparsed_.ended;
    if (unparsed_.lines > 0 && !torn_tail) {
        report_unparsed();
    }
    report_holes();
    check_scrub_notes(key);
    if (head) {
        check_head(*head);
    }
    if (torn_tail && evidence_.signed_through <= last_.seq) {
        remark(Remark::TornLine, 0, unparsed_.first_line,
               fmt::format("a crash tore line {}, the last, which is no sign of tampering", unparsed_.first_line));
    }
    if (const std::uint64_t first = evidence_.signed_through + 1; first <= last_.seq) {
        remark(Remark::Unsigned, first, 0,
               fmt::format("{} {} unsigned", records_text(first, last_.seq), first == last_.seq ? "is" : "are"));
    }
}

void ChainCheck::match_answers(std::vector<Statement> answers) {
    for (const Answered& answered : answered_) {
        const auto found = std::find_if(answers.begin(), answers.end(),
                                        [&](const Statement& answer) { return answers_for(answer, answered.call); });
        if (found == answers.end()) {
            report(Fault::UnsignedApproval, answered.seq, answered.line,
                   fmt::format("{} says that a person {} a call, but has no signed answer of its own",
                               place(answered.seq, answered.line), answered.call.outcome));
        } else {
            // A second copy of an answer approves nothing more.
            const json::Value request = found->fields["request"];
            std::erase_if(answers, [&request](const Statement& used) { return used.fields["request"] == request; });
        }
    }
}

SessionEvidence ChainCheck::take() {
    const auto is_prune = [](const Note& note) { return note.kind == Remark::Pruned; };
    if (!evidence_.problems.empty()) {
        evidence_.integrity = Integrity::Broken;
    } else if (evidence_.pruned == 0 && std::any_of(evidence_.notes.begin(), evidence_.notes.end(), is_prune)) {
        evidence_.integrity = Integrity::Pruned;
    } else if (evidence_.signed_through > 0) {
        evidence_.integrity = evidence_.signed_through == last_.seq ? Integrity::Signed : Integrity::PartlySigned;
    }
    return std::move(evidence_);
}

std::optional<Statement> trusted_statement(std::string_view line, Claim claim, const PinnedKey& key,
                                           ChainCheck& check) {
    if (line.empty()) {
        return std::nullopt;
    }
    auto statement = Statement::read(line, claim);
    const std::string subject = fmt::format("the signed {}{}", name_of(claim), claim == Claim::Prune ? " note" : "");
    if (!statement) {
        check.report(Fault::BadSignature, 0, 0, fmt::format("{} {}", subject, statement.error().message));
    } else if (statement->key != key) {
        check.report(Fault::WrongKey, 0, 0,
                     fmt::format("{} was signed with key {}, {}", subject, statement->fields["key"].string(),
                                 key ? "not with the expected one" : "and the store has no key to compare"));
    } else if (statement->fields["session"].string() != check.evidence().session) {
        check.report(Fault::BadSignature, 0, 0, fmt::format("{} belongs to another session", subject));
    } else {
        return *std::move(statement);
    }
    return std::nullopt;
}

std::vector<Statement> trusted_answers(const std::vector<std::string>& lines, const PinnedKey& key, ChainCheck& check) {
    std::vector<Statement> answers;
    for (const std::string& line : lines) {
        if (auto answer = trusted_statement(line, Claim::Answer, key, check)) {
            answers.push_back(*std::move(answer));
        }
    }
    return answers;
}

}  // namespace aftertrace::evidence
