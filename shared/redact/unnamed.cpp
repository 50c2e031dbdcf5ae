#include "redact/unnamed.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "redact/alphabet.h"
#include "redact/look.h"
#include "redact/memory.h"
#include "redact/randomness.h"

namespace aftertrace::redact {
namespace {

constexpr std::size_t kShortestUnnamed = 16;
constexpr std::size_t kShortestLone = 20;
constexpr std::size_t kMaxLabelLength = 64;
constexpr Alphabet kLoneTokenLetters = kDottedName.with("+/=~");

/// Some scripts put no space between words, and typographic quotes are beyond ASCII too.
constexpr Alphabet kGapsInProse = [] {
    std::array<char, 128> beyond_ascii{};
    for (std::size_t index = 0; index < beyond_ascii.size(); ++index) {
        beyond_ascii[index] = static_cast<char>(128 + index);
    }
    return kBlanks.with({beyond_ascii.data(), beyond_ascii.size()});
}();

/// The pieces between a value's dots, dashes, underscores and slashes.
struct Pieces {
    explicit Pieces(std::string_view value) {
        for (std::size_t begin = kAlnum.find(value, 0); begin < value.size();) {
            const std::string_view piece = slice(value, begin, kAlnum.skip(value, begin));
            const bool is_prefix = begin == 0 && piece.size() >= 2 && letter_at(value, piece.size()) == '_';
            has_word |= kLower.spells(piece) && (is_prefix || (piece.size() >= 4 && reads_as_words(piece)));
            longest = piece.size() > longest.size() ? piece : longest;
            begin = kAlnum.find(value, begin + piece.size());
        }
    }

    std::string_view longest;
    bool has_word = false;
};

/// Random, and yet a path, a host, an address, a public key or a name with an id in it.
bool is_public_shape(std::string_view value) {
    constexpr std::size_t kShortestAfterPrefix = 30;
    const std::size_t last_word = kLower.skip_back(value, value.size());
    const bool has_extension = letter_at(value, last_word - 1) == '.' && value.size() - last_word >= 2 &&
                               kLoneTokenLetters.with("@:").spells(value);
    if (has_extension || contains(value, "/.") || is_wallet_address(value) || is_placeholder(value) ||
        starts_with_listed(value, "sha1-|sha256|sha384|sha512|SHA256:|h1:|AAAA|pk_|age1|--")) {
        return true;
    }
    // price_…, order_…
    const std::string_view prefix = value.substr(0, kLower.skip(value, 0));
    if (letter_at(value, prefix.size()) == '_' && is_listed(prefix, "price|product|order|invoice|user|file|msg|req")) {
        return true;
    }
    const Pieces pieces(value);
    if (pieces.has_word && std::count(value.begin(), value.end(), '/') >= 3 && value.starts_with('/')) {
        return true;
    }
    if (!pieces.has_word || !kLoneTokenLetters.with(":@").spells(value) || contains_listed(value, "+|=")) {
        return false;
    }
    return contains_listed(value, "/|:") || pieces.longest.size() < kShortestAfterPrefix;
}

bool holds_uuid(std::string_view value) {
    constexpr std::size_t kUuidLength = 36;
    for (std::size_t at = 0; at + kUuidLength <= value.size(); ++at) {
        if (is_uuid(value.substr(at, kUuidLength))) {
            return true;
        }
    }
    return false;
}

bool is_hash_or_id(std::string_view value) {
    constexpr std::size_t kUlidLength = 26;
    constexpr std::size_t kShortestHexKey = 32;
    const std::string_view longest = Pieces(value).longest;
    return holds_uuid(value) || is_shaped_like_id(longest) ||
           (kHex.with("-").spells(value) && value.size() < kShortestHexKey) ||
           (value.size() == kUlidLength && value.starts_with("01") && kConstantName.spells(value));
}

/// Enough like a key or a generated password to be taken for one among other text.
bool is_lone_secret(std::string_view value) {
    static constexpr Alphabet kPasswordSymbols("!@#$%^&*?");
    const bool has_both_cases = kUpper.occurs_in(value) && kLower.occurs_in(value);
    if (!kLoneTokenLetters.spells(value)) {
        const bool reads_as_code = contains_listed(value, "(|[|{|<|::|\\|,|\"|'|`");
        return value.size() >= kAnchorLength && has_both_cases && kDigits.occurs_in(value) &&
               kPasswordSymbols.occurs_in(value) && !reads_as_code && looks_random(value);
    }
    const bool is_mixed =
        kDigits.occurs_in(value) || kUpper.spells(value) || (has_both_cases && value.size() > kShortestLone + 4);
    return value.size() >= kShortestLone && is_mixed && looks_random(value) && !is_hash_or_id(value) &&
           Pieces(value).longest.size() >= kAnchorLength - 4;
}

/// Reads the values of one line, each with the label that stands before it.
class LineScanner {
public:
    LineScanner(Scan& scan, Extent line, std::string_view above, const Expectation& expectation)
        : scan_(scan), text_(scan.text().substr(0, line.end)), line_(line), above_(above), expected_(expectation) {}

    void run() {
        for (std::size_t at = gaps().skip(text_, line_.begin); at < line_.end;) {
            at = gaps().skip(text_, read_word(at));
        }
    }

private:
    std::string_view text_of(Extent place) const { return slice(text_, place.begin, place.end); }

    const Alphabet& gaps() const { return expected_.is_prompt ? kGapsInProse : kBlanks; }

    /// Reads a label or a value, and returns where it ended.
    std::size_t read_word(std::size_t at) {
        static constexpr Alphabet kOpeners("{[(,");
        // A long word may have many labels and values, and its end is looked for once.
        word_end_ = at < word_end_ ? word_end_ : gaps().find(text_, at);
        const std::size_t word_end = word_end_;
        if (const std::size_t quote = kOpeners.skip(text_, at, 4); kQuotes.has(letter_at(text_, quote))) {
            return read_quoted(quote);
        }
        if (const std::size_t end = read_label(at, word_end); end > at) {
            return end;
        }
        const std::size_t before_word = scan_.matches.size();
        offer(without_punctuation({at, word_end}));
        if (scan_.matches.size() == before_word) {
            offer_cells({at, word_end});
        }
        const std::string_view word = slice(text_, at, word_end);
        // "The hash of …" is a hash, but "the password of …" is its owner.
        const bool is_link = is_listed(word, "is|was|=") || word == "|" || (word == "of" && !is_secret_name(previous_));
        if (!is_link) {
            previous_ = kLetters.spells(word) ? word : std::string_view();
        }
        return word_end;
    }

    /// A row that has no spaces, or a value in brackets.
    void offer_cells(Extent word) {
        static constexpr Alphabet kCellEnds("|,;<>()[]*");
        const std::string_view text = text_.substr(0, word.end);
        if (!kCellEnds.occurs_in(text_of(word)) || contains(text_of(word), "://")) {
            return;
        }
        for (std::size_t begin = word.begin; begin < word.end;) {
            const Extent cell{begin, kCellEnds.find(text, begin)};
            if (cell.end - cell.begin >= kShortestLone && kLoneTokenLetters.spells(text_of(cell))) {
                offer(cell);
            }
            begin = cell.end + 1;
        }
    }

    std::size_t read_quoted(std::size_t quote) {
        const std::size_t close = text_.substr(0, quote + kMaxLiteralLength).find(text_[quote], quote + 1);
        if (close == kNowhere || kBlanks.occurs_in(slice(text_, quote, close))) {
            return quote + 1;
        }
        const std::size_t next = kBlanks.skip(text_, close + 1);
        if (letter_at(text_, next) == ':' || letter_at(text_, next) == '=') {
            label_ = slice(text_, quote + 1, close);
            is_member_ = true;
            return next + 1;
        }
        offer({quote + 1, close});
        return close + 1;
    }

    /// NAME=, name: or one field of user:password. Returns `at` if there is none.
    std::size_t read_label(std::size_t at, std::size_t word_end) {
        static constexpr Alphabet kLabelLetters = kDottedName.with("*");
        const std::size_t begin = at + (text_[at] == '+' || text_[at] == '#' ? 1 : 0);
        const std::size_t end = kLabelLetters.skip(text_, begin, kMaxLabelLength);
        const std::string_view name = slice(text_, begin, end);
        const std::size_t sign = kBlanks.skip(text_, end);
        const bool is_name = kConstantName.spells(name) || !kLetters.occurs_in(name) || reads_as_words(name);
        if (name.empty() || !is_name || slice(text_, sign).starts_with("://")) {
            return at;
        }
        if (letter_at(text_, sign) == ':' && sign + 1 < word_end) {
            return is_listed(name, "arn|sha256|SHA256|sha512|h1|urn") ? word_end : sign + 1;
        }
        const bool is_padding = sign < word_end && kAlnum.find(text_, sign) >= word_end &&
                                name.size() > kAnchorLength && looks_random(name);
        if ((letter_at(text_, sign) != '=' && letter_at(text_, sign) != ':') || is_padding) {
            return at;
        }
        label_ = name.substr(name.starts_with('-') ? 1 : 0);
        is_assignment_ = text_[sign] == '=' && kConstantName.spells(label_);
        return sign + 1;
    }

    Extent without_punctuation(Extent word) const {
        static constexpr Alphabet kClosers(".,;:)]}\"'`");
        if (has_own_line(word) && !kQuotes.occurs_in(text_of(word))) {
            return word;
        }
        word.begin += starts_with_listed(text_of(word), "(|[") ? 1U : 0U;
        word.end = std::max(word.begin, kClosers.skip_back(text_, word.end));
        // The end of a question or an order. In a password it would have company.
        const std::string_view rest = slice(text_, word.begin, word.end - 1);
        word.end -= ends_with_listed(text_of(word), "?|!") && kLoneTokenLetters.spells(rest) ? 1U : 0U;
        return word;
    }

    bool has_own_line(Extent value) const {
        // With an interpreter's prompt, or the bars of a table that has one column.
        static constexpr Alphabet kAround = kQuotes.with(" \t>|");
        return kAround.skip_back(text_, value.begin) <= line_.begin && kAround.skip(text_, value.end) == line_.end;
    }

    /// A webhook or an endpoint, with its key as a part of its path or query.
    void offer_url(Extent url) {
        static constexpr Alphabet kHostEnds("/?");
        const std::size_t host = url.begin + text_of(url).find("://") + 3;
        for (std::size_t begin = kHostEnds.find(text_, host); begin < url.end;) {
            const Extent part{begin + 1, std::min(url.end, kBase64Url.skip(text_, begin + 1))};
            const std::string_view value = text_of(part);
            if (value.size() >= kShortestLone && looks_random(value) && !is_public_shape(value)) {
                add(part, Clue::Guess);
            }
            begin = part.end;
        }
    }

    /// "Here is my API key", and then the key.
    bool follows_its_name(Extent value) const {
        const std::string_view end = before(above_, above_.size(), kMaxLabelLength);
        return has_own_line(value) && is_secret_name(end) && !end.ends_with('?') &&
               classify_name(end).hint >= Hint::Likely;
    }

    std::string lead_of(Extent place) const {
        return to_lower(before(text_, place.begin, std::min(place.begin - line_.begin, kMaxLabelLength)));
    }

    /// A password that a person chose, in a sentence about one: "the passphrase for the backup is …", "creds: admin:…".
    bool take_told_password(Extent place) {
        static constexpr Alphabet kAfterLink = kQuotes.with(" ");
        place.end += letter_at(text_, place.end) == '!' ? 1U : 0U;
        const std::string_view value = text_of(place);
        const bool is_address = kDottedName.with("@").spells(value) && contains(value, ".");
        const bool is_password = is_plainly_password(value) && !is_address && !value.ends_with('?');
        const bool is_phrase = kLower.with("-").spells(value) && can_be_remembered(value) && !contains(value, "pass");
        if ((!is_password && !is_phrase) || is_hash_or_id(value) || is_placeholder(value)) {
            return false;
        }
        std::string lead = " " + lead_of(place);
        lead.resize(kAfterLink.skip_back(lead, lead.size()));
        const bool is_linked = ends_with_listed(lead, " is| was|:|/|=");
        const bool names_password = contains_listed(lead, "passw|passphrase| pw|kennwort|senha|contrase|mot de passe");
        const bool is_told = is_phrase ? is_linked && contains_listed(lead, "password for|passphrase|password is")
                                       : (names_password && (is_linked || !kAlnum.spells(value))) ||
                                             (contains_listed(lead, " pass| cred|log in|login|sign in") &&
                                              (is_linked || ends_with_listed(lead, " with| pass")));
        if (!is_told) {
            return false;
        }
        scan_.matches.push_back(
            {.begin = place.begin, .end = place.end, .kind = "password", .clue = Clue::Context, .by_place = true});
        return true;
    }

    bool is_lone_here(Extent place) const {
        const std::string_view value = text_of(place);
        if (!expected_.is_prompt) {
            const bool is_brief =
                place.begin - line_.begin <= kMaxLabelLength && kAlnum.find(text_, place.end) >= line_.end;
            return ((is_brief || expected_.reach > Reach::Brief) && is_lone_secret(value)) ||
                   (has_own_line(place) && !expected_.name.empty() && is_plainly_password(value));
        }
        const std::string lead = lead_of(place);
        const std::string rest = to_lower(slice(text_, place.end, place.end + kMaxLabelLength));
        const bool is_announced = contains_listed(lead, "key|token|secret") ||
                                  (starts_with_listed(rest, " is | as ") && contains_listed(rest, "key|token|secret"));
        // In the middle of a sentence, 32 hex digits are a trace's id or a checksum more often than a key.
        const bool may_be_hash =
            kHex.spells(Pieces(value).longest) && !is_announced &&
            (kAlnum.find(text_, place.end) < line_.end || contains_listed(lead, "md5|hash|checksum|digest|etag|trace"));
        // A value in pasted JSON is not alone, and is named if it is a secret.
        return is_lone_secret(value) && !may_be_hash && !is_member_ && !contains_listed(lead, "public key|pubkey");
    }

    bool is_called_public() const {
        const bool is_owner = is_listed(to_lower(previous_), "account|user|username|email|team");
        return names_no_secret(label_) ||
               (names_no_secret(previous_) && !is_owner && expected_.file != FileKind::Credential);
    }

    void offer(Extent place) {
        const std::string_view value = slice(text_, place.begin, std::min(place.end, place.begin + kEnoughToJudge));
        if (value.size() < sizeof(std::uint64_t) || is_called_public() ||
            (expected_.is_prompt && take_told_password(place))) {
            return;
        }
        const bool in_settings = expected_.file == FileKind::Secrets;
        const bool is_whole = has_own_line(place) && (expected_.reach >= Reach::OwnLine || follows_its_name(place));
        // "Generated token … for admin"
        const bool is_introduced = expected_.reach != Reach::None && is_secret_name(previous_);
        const bool is_expected =
            is_whole || is_introduced || expected_.reach == Reach::Anywhere || (in_settings && is_assignment_);
        if (contains(value, "://")) {
            if (is_expected && !expected_.is_prompt) {
                offer_url(place);
            }
        } else if (is_whole && !in_settings) {
            if (is_fit_to_be_whole(value)) {
                add(place, Clue::Context);
            }
        } else if (is_expected) {
            const bool is_random = value.size() >= kShortestUnnamed ? may_be_random(value) : is_lone_secret(value);
            if (is_random && !is_public_shape(value)) {
                add(place, in_settings ? Clue::Guess : Clue::Context);
            }
        } else if (expected_.reach != Reach::None && is_lone_here(place) && !is_public_shape(value)) {
            add(place, Clue::Guess);
        }
    }

    /// The whole value of a secret may be one that a person chose, but then it is the first line or plainly one.
    bool is_fit_to_be_whole(std::string_view value) const {
        if (value.size() >= kAnchorLength && may_be_random(value)) {
            return !is_placeholder(value) && !is_wallet_address(value) &&
                   !(contains_listed(value, "/|.") && is_public_shape(value));
        }
        const bool is_chosen =
            can_be_remembered(value) || (kAlnum.spells(value) && kDigits.occurs_in(value) && kLetters.occurs_in(value));
        return (above_.empty() || is_plainly_password(value)) && is_chosen && !is_placeholder(value) &&
               !contains_listed(value, "/|.");
    }

    void add(Extent place, Clue clue) {
        const bool is_labelled = !label_.empty() && !looks_random(label_) && (is_assignment_ || !expected_.is_prompt);
        const std::string_view name = is_labelled ? label_ : expected_.name;
        const Name meaning = classify_name(name);
        scan_.matches.push_back({.begin = place.begin,
                                 .end = place.end,
                                 .kind = meaning.hint == Hint::None ? "secret" : meaning.kind,
                                 .clue = clue,
                                 .name = name,
                                 .by_place = true});
    }

    Scan& scan_;
    std::string_view text_;  ///< up to the end of the line
    Extent line_;
    std::string_view above_;
    const Expectation& expected_;
    std::string_view label_;
    std::string_view previous_;  ///< the word before, in a sentence
    std::size_t word_end_ = 0;
    bool is_assignment_ = false;
    bool is_member_ = false;  ///< of JSON
};

/// Where a setting's value ends: before a comment, or before the next setting of a shell's line.
std::size_t end_of_setting(std::string_view line, std::size_t value) {
    for (std::size_t gap = kBlanks.find(line, value); gap < line.size();) {
        const std::size_t next = kBlanks.skip(line, gap);
        const std::size_t name_end = kConstantName.skip(line, next);
        if (next == line.size() || starts_with_listed(line.substr(next), "#|; |\\|&&") ||
            (name_end > next && letter_at(line, name_end) == '=')) {
            return gap;
        }
        gap = kBlanks.find(line, next);
    }
    return line.size();
}

}  // namespace

bool has_random_word(std::string_view text) {
    constexpr std::size_t kMaxBytesRead = 16 * 1024;
    if (text.size() > kMaxBytesRead) {
        return true;
    }
    AnchorFinder finder(text);
    std::size_t done = 0;
    for (std::size_t anchor = finder.next(); anchor != kNowhere; anchor = finder.next()) {
        if (anchor >= done) {
            done = kSpaces.find(text, anchor, kShortestLone);
            if (may_be_random(slice(text, anchor, done)) || kHex.with("-").spells(slice(text, anchor, done))) {
                return true;
            }
            done = anchor + 4;
        }
    }
    return false;
}

void scan_unnamed(Scan& scan, Extent line, std::string_view above, const Expectation& expectation) {
    LineScanner(scan, line, above, expectation).run();
}

void scan_setting(Scan& scan, Extent line, FileKind file) {
    static constexpr Alphabet kIndent(" \t+-");
    const std::string_view text = scan.text().substr(0, line.end);
    std::size_t begin = kIndent.skip(text, line.begin);
    begin += listed_prefix(slice(text, begin), "export ").size();
    const std::string_view label = slice(text, begin, kDottedName.skip(text, begin, kMaxLabelLength));
    const std::size_t sign = kBlanks.skip(text, begin + label.size());
    const std::size_t value = kBlanks.skip(text, sign + 1);
    const bool is_constant = !kLower.occurs_in(label);
    // In a pipeline's YAML, PGPASSWORD=… starts a command. In an INI file or a list of variables it does not.
    const bool may_start_command = file != FileKind::Secrets && is_constant && !before(text, begin, 2).starts_with('-');
    const bool is_setting =
        letter_at(text, sign) == '=' ? !may_start_command : letter_at(text, sign) == ':' && value > sign + 1;
    if (label.empty() || !is_setting || value >= line.end || !has_name_keyword(label) ||
        starts_with_listed(slice(text, value), "\"|'|`|$(|${|{|[|<|>|!|*|&|#|%") || text[value] == '|') {
        return;
    }
    const Name name = classify_name(label);
    const std::size_t end = end_of_setting(text, value);
    const bool is_password = name.hint >= Hint::Likely && is_listed(name.kind, "password|secret");
    if (is_password && bare_value(text, value, kEnoughToJudge).end < end && text[end - 1] != ',') {
        scan.offer({label, Hint::Certain, name.kind}, value, end, Form::Quoted);
    }
}

}  // namespace aftertrace::redact
