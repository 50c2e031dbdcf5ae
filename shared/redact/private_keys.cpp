// The bodies of private keys. Each line is a match of its own, so line numbers and diff signs between them stay.

#include "redact/alphabet.h"
#include "redact/randomness.h"
#include "redact/scan.h"
#include "redact/values.h"

namespace aftertrace::redact {
namespace {

constexpr std::size_t kLongLine = 20;
constexpr std::size_t kFullLine = 40;
/// Room between two lines of a body for a long path from grep, or for an encrypted key's headers.
constexpr std::size_t kMaxGapInKey = 400;

bool is_encoded(std::string_view run, std::size_t shortest) {
    return run.size() >= shortest && !reads_as_words(run.substr(0, 2 * kFullLine));
}

/// Whether only the quotes and operators of a string literal lie between here and the end of the line.
bool ends_body_line(std::string_view text, std::size_t at) {
    static constexpr Alphabet kLiteralEnd = kQuotes.with(" \t+,\\");
    const std::size_t end = kLiteralEnd.skip(text, at, kLongLine);
    return end >= text.size() || kLineEnds.has(text[end]) || slice(text, end).starts_with("----");
}

class BodyReader {
public:
    BodyReader(Scan& scan, bool in_added_lines) : scan_(scan), text_(scan.text()), in_added_lines_(in_added_lines) {}

    /// Reads until the closing armour, or until what follows is no key. Returns where the body ended.
    std::size_t read(std::size_t from) {
        std::size_t body_end = from;
        for (std::size_t at = from; at < text_.size() && at - body_end <= kMaxGapInKey;) {
            if (starts_with_listed(text_.substr(at), "-----|---- END|Private-MAC")) {
                break;
            }
            const std::size_t end = kBase64.skip(text_, at);
            if (end == at) {
                ++at;
                continue;
            }
            at += in_added_lines_ && text_[at] == '+' && kLineEnds.has(letter_at(text_, at - 1)) ? 1U : 0U;
            if (is_body({at, end}, body_end)) {
                body_.append(slice(text_, at, end));
                scan_.matches.push_back({at, end, "private-key", Clue::Shape, {}, scan_.key_bodies.size() + 1});
                body_end = end;
            }
            at = end;
        }
        if (!body_.empty()) {
            scan_.key_bodies.push_back(std::move(body_));
        }
        return body_end;
    }

private:
    bool is_body(Extent place, std::size_t body_end) const {
        const std::string_view run = slice(text_, place.begin, place.end);
        const std::string_view gap = slice(text_, body_end, place.begin);
        const auto lines = std::count(gap.begin(), gap.end(), '\n');
        if (run.size() < 2 || kDigits.spells(run) || (!body_.empty() && lines > 2)) {
            return false;
        }
        const bool is_hash = kHex.spells(run) && !kSpaces.has(letter_at(text_, place.end));
        const bool is_last = ends_body_line(text_, place.end);
        if (is_encoded(run, is_last ? kLongLine : kFullLine) && !is_hash) {
            return !body_.empty() || !kHex.spells(run) || kLineEnds.has(letter_at(text_, place.begin - 1));
        }
        if (!is_last || (body_.empty() && !trim(gap).empty())) {
            return false;
        }
        // The last line may be short enough to read as a word.
        return (!body_.empty() && is_encoded(run, 4)) ||
               contains(slice(text_, place.end, place.end + kMaxGapInKey), "--END");
    }

    Scan& scan_;
    std::string_view text_;
    bool in_added_lines_;
    std::string body_;
};

/// For a key whose opening armour was cut off: the start of the first of the encoded lines before `armour`.
std::size_t start_of_body(std::string_view text, std::size_t armour) {
    static constexpr Alphabet kDash("-");
    std::size_t start = armour;
    for (std::size_t end = armour; end > 0 && start - end <= kMaxGapInKey;) {
        const std::size_t begin = kBase64.skip_back(text, end);
        if (end - kDash.skip_back(text, end, 5) == 5) {
            break;
        }
        const std::string_view run = slice(text, begin, end);
        if (is_encoded(run, kLongLine) && !kHex.spells(run) && ends_body_line(text, end)) {
            const std::string_view gap = slice(text, end, start);
            if (std::count(gap.begin(), gap.end(), '\n') > 3) {
                break;
            }
            start = begin;
        }
        end = begin == end ? end - 1 : begin;
    }
    return start;
}

/// Looks for "PRIVATE" as base64 spells it at each of the three alignments.
bool encodes_private_armour(std::string_view base64) {
    return contains_listed(base64.substr(0, 2 * kFullLine), "UFJJVkFUR|BSSVZBVE|QUklWQVRF");
}

bool is_in_key_body(const Scan& scan, std::size_t at) {
    constexpr std::ptrdiff_t kMaxLines = 256;
    const auto last = scan.matches.rbegin();
    return std::any_of(last, last + std::min(kMaxLines, std::ssize(scan.matches)), [at](const Match& match) {
        return match.key_body != 0 && match.begin <= at + kMaxGapInKey && at < match.end + kMaxGapInKey;
    });
}

}  // namespace

std::size_t scan_key_armour(Scan& scan, std::size_t at, std::size_t /*row*/) {
    static constexpr Alphabet kLabel = kAlnum.with(" ");
    static constexpr Alphabet kDashes("-");
    const std::string_view text = scan.text();
    if (text.substr(at).starts_with("Private-Lines:")) {
        const bool is_added = letter_at(text, at - 1) == '+';
        return BodyReader(scan, is_added).read(kLineEnds.find(text, at, kFullLine));
    }
    const std::size_t label = kLabel.skip_back(text, at, kFullLine);
    const std::size_t armour = kDashes.skip_back(text, label, 6);
    const std::size_t end = kDashes.skip(text, kLabel.skip(text, at, kFullLine), 5);
    const bool is_added = letter_at(text, armour - 1) == '+';
    const std::string_view words = trim(slice(text, label, at));
    if (words.starts_with("BEGIN")) {
        return BodyReader(scan, is_added).read(end);
    }
    if (words.starts_with("END") && !is_in_key_body(scan, armour)) {
        BodyReader(scan, is_added).read(start_of_body(text, armour));
    }
    return end;
}

std::size_t scan_key_encoding(Scan& scan, std::size_t at, std::size_t /*row*/) {
    constexpr std::size_t kDerHeader = 6;
    const std::string_view text = scan.text();
    const std::size_t end = kBase64.skip(text, at);
    // A DER key's first characters hold its length, so its keyword comes after them.
    const bool has_length = starts_with_listed(text.substr(at), "IBA|AgE");
    const std::size_t begin = has_length ? kAlnum.skip_back(text, at, kDerHeader) : at;
    const std::string_view run = slice(text, begin, end);
    const bool is_key = run.starts_with("LS0t") ? encodes_private_armour(run) : !has_length || run.starts_with("MI");
    if (!is_key || run.size() < kFullLine || is_in_key_body(scan, at)) {
        return end;
    }
    constexpr std::size_t kWidestWrap = 76;
    if (run.size() > kWidestWrap || !ends_body_line(text, end)) {
        scan.matches.push_back({begin, end, "private-key"});
        return end;
    }
    return std::max(end, BodyReader(scan, letter_at(text, begin - 1) == '+').read(begin));
}

}  // namespace aftertrace::redact
