#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/seen_records.h"
#include "evidence/statement.h"
#include "evidence/verify.h"

namespace aftertrace::evidence {

/// A record, from a log or a bundle.
struct Link {
    std::uint64_t seq = 0;
    std::string_view head;
    std::string_view body;  ///< empty when withheld
    crypto::Digest commitment{};
    crypto::Digest hash{};
    std::string_view note;  ///< of a scrubbed record, whose word `commitment` takes

    /// Nothing for a line that is no whole record.
    static std::optional<Link> of_log_line(std::string_view line);
};

/// Takes one session's lines in order, and works out what was done to them.
class ChainCheck {
public:
    explicit ChainCheck(const std::string& session);

    /// Before the first record: the session's signed head, which nobody has checked yet. It may be empty.
    void begin(std::string_view head);

    /// Before the first record: a trusted prune note. The log may then begin with the record after those that it
    /// covers.
    void allow_start_after(const Statement& prune_note) { prune_note_ = prune_note; }

    void add_record(const Link& link, std::uint64_t line);
    void add_other(std::string_view text, std::uint64_t line, bool ended);

    /// After the last line. The head must be signed with `key`.
    void finish(const PinnedKey& key);

    /// Every record of a person's answer must have a signed answer of its own.
    void match_answers(std::vector<Statement> answers);
    bool needs_answers() const { return !answered_.empty(); }

    const SeenRecords& seen() const { return seen_; }

    void report(Fault fault, std::uint64_t seq, std::uint64_t line, std::string message);
    void remark(Remark kind, std::uint64_t seq, std::uint64_t line, std::string message);

    SessionEvidence& evidence() { return evidence_; }
    /// Settles the session's integrity and hands it over.
    SessionEvidence take();

private:
    /// Record numbers that the log skipped.
    struct Hole {
        std::uint64_t first = 0;
        std::uint64_t last = 0;
        std::uint64_t line = 0;
    };
    /// Consecutive lines that are no records.
    struct UnparsedLines {
        std::uint64_t first_line = 0;
        std::uint64_t lines = 0;
        std::uint64_t bytes = 0;
        bool could_be_torn = true;
        bool ended = true;
    };
    struct Scrubbed {
        std::uint64_t seq = 0;
        std::uint64_t line = 0;
        std::string note;
    };
    struct Answered {
        std::uint64_t seq = 0;
        std::uint64_t line = 0;
        GuardedCall call;
    };

    void start_after(const Statement& prune_note);
    void add_next(const Link& link, std::uint64_t line);
    void add_earlier(const Link& link, std::uint64_t line);
    /// Returns whether the unparsed lines stand in the place of the records that `link` skips.
    bool explain_unparsed(const Link& link);
    void report_unparsed();
    void report_holes();
    void check_head(const Statement& head);
    void check_scrub_notes(const PinnedKey& key);
    void tally(const Link& link, std::uint64_t line);
    void tally_guard(const Link& link, std::uint64_t line);

    SessionEvidence evidence_;
    std::string head_;
    std::optional<Statement> prune_note_;  ///< until the first record
    record::ChainHead signed_chain_;       ///< as the head claims
    bool met_signed_chain_ = false;
    bool met_newer_format_ = false;
    SeenRecords seen_;
    record::ChainHead last_;  ///< the record with the highest number
    std::optional<std::uint64_t> last_out_of_order_;
    /// Another hash that the last record may have had, so that one fault is not blamed on its successor too.
    std::optional<crypto::Digest> other_last_hash_;
    std::vector<Hole> holes_;
    UnparsedLines unparsed_;
    std::vector<Scrubbed> scrubbed_;
    std::vector<Answered> answered_;
};

/// The statement, if it is sound, about the checked session and signed with `key`. Any other but an empty one is
/// reported.
std::optional<Statement> trusted_statement(std::string_view line, Claim claim, const PinnedKey& key, ChainCheck& check);
std::vector<Statement> trusted_answers(const std::vector<std::string>& lines, const PinnedKey& key, ChainCheck& check);

/// "record 7", "records 7 to 9"
std::string records_text(std::uint64_t first, std::uint64_t last);

}  // namespace aftertrace::evidence
