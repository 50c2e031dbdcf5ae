#include "redact/memory.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "redact/alphabet.h"
#include "redact/look.h"
#include "redact/marker.h"
#include "redact/mistakes.h"
#include "redact/names.h"
#include "redact/randomness.h"

namespace aftertrace::redact {
namespace {

constexpr std::size_t kShortestWeak = 6;
constexpr std::size_t kShortestListed = 20;
constexpr std::size_t kMaxWeak = 64;
/// Few bits, so that a probe gives little help in guessing a secret piece by piece.
constexpr std::uint32_t kProbeMask = (1U << 24U) - 1;
constexpr std::size_t kPhraseStartLength = sizeof(std::uint64_t);

bool is_distinctive(std::string_view secret) {
    constexpr std::size_t kShortestPhrase = 16;
    return secret.size() >= kShortestWeak && (secret.size() >= kShortestPhrase || !reads_as_words(secret) ||
                                              (kDigits.occurs_in(secret) && kLetters.occurs_in(secret)));
}

bool is_passphrase(std::string_view value) {
    static constexpr Alphabet kPhraseLetters = kDottedName.with(" !?,'");
    constexpr std::size_t kShortest = 19;
    return value.size() >= kShortest && is_alnum(value.front()) && kPhraseLetters.spells(value) &&
           words_of(value).size() >= (contains(value, " ") ? 4U : 3U);
}

constexpr Alphabet kChosenSymbols("!@#$%^&*?");

/// Such as Summer2024! or harbour1987, but not shop_dev1, which is also the name of a database.
bool is_written_password(std::string_view value) {
    if (value.size() < kPhraseStartLength || !is_alnum(value.front()) || kSpaces.occurs_in(value) ||
        !kLower.occurs_in(value)) {
        return false;
    }
    const bool has_capital = kUpper.occurs_in(value);
    const bool has_symbol = kChosenSymbols.occurs_in(value);
    const bool ends_in_number = kAlnum.spells(value) && kDigits.skip_back(value, value.size()) + 2 <= value.size();
    return kDigits.occurs_in(value) ? has_capital || has_symbol || ends_in_number : has_capital && has_symbol;
}

/// The keys of a list, the password after a user's name, and the digits after 0x.
std::vector<std::string_view> parts_used_alone(std::string_view secret) {
    static constexpr Alphabet kPartLetters = kBase64Url.with("+/=.");
    std::vector<std::string_view> parts;
    if (contains(secret, ",")) {
        parts = split(secret, ',');
    } else if (const std::size_t colon = secret.find(':'); colon != kNowhere) {
        parts = {secret.substr(colon + 1)};
    } else if (secret.starts_with("0x") && kHex.spells(secret.substr(2))) {
        parts = {secret.substr(2)};
    }
    std::erase_if(parts, [](std::string_view part) {
        return part.size() < kShortestListed || !kPartLetters.spells(part) || part.starts_with("//");
    });
    return parts;
}

std::string confirmed_mark(const std::string& fingerprint) {
    return "confirmed " + fingerprint;
}

bool is_long_and_random(std::string_view value) {
    return value.size() >= kAnchorLength && may_be_random(value);
}

std::string fingerprint_from(std::uint64_t digest) {
    return to_hex(std::bit_cast<std::array<std::uint8_t, sizeof digest>>(digest)).substr(0, kFingerprintDigits);
}

}  // namespace

bool can_be_remembered(std::string_view value) {
    return is_long_and_random(value) || is_passphrase(value) || is_written_password(value);
}

bool is_plainly_password(std::string_view value) {
    return is_written_password(value) && !contains_listed(value, "(|[|{|<|/") &&
           (kChosenSymbols.occurs_in(value) || kDigits.skip_back(value, value.size()) + 4 <= value.size());
}

bool is_password_with_symbol(std::string_view value) {
    return is_plainly_password(value) && kUpper.occurs_in(value) && kChosenSymbols.occurs_in(value);
}

std::string Memory::fingerprint(std::string_view secret) const {
    return fingerprint_from(digest_of(secret));
}

std::string Memory::fingerprint(const Match& match, std::string_view text) const {
    return fingerprint_from(match.encodes != 0 ? match.encodes : digest_of(slice(text, match.begin, match.end)));
}

std::uint64_t Memory::digest_of(std::string_view secret) const {
    std::uint64_t digest = 0;
    std::memcpy(&digest, crypto::keyed_hash(key_, {"aftertrace secret\n", secret}).data(), sizeof digest);
    return digest;
}

std::uint32_t Memory::probe_of(std::string_view text, std::size_t anchor) const {
    return static_cast<std::uint32_t>(crypto::short_hash(key_, text.substr(anchor, kAnchorLength)) & kProbeMask);
}

/// One multiplication, because it runs at every word.
std::uint32_t Memory::phrase_probe_of(std::string_view text, std::size_t start) {
    if (phrase_factor_ == 0) {
        phrase_factor_ = crypto::short_hash(key_, "phrases") | 1U;
    }
    std::uint64_t letters = 0;
    std::memcpy(&letters, text.data() + start, kPhraseStartLength);
    return static_cast<std::uint32_t>(letters * phrase_factor_ >> (64 - kPhraseProbeBits));
}

const std::vector<KnownSecret>& Memory::look_up(std::uint32_t probe) {
    found_.clear();
    file_.find(probe, found_);
    for (auto [entry, end] = unsaved_.equal_range(probe); entry != end; ++entry) {
        found_.push_back(entry->second);
    }
    return found_;
}

Memory::Learnt Memory::remember_random(std::string_view secret) {
    constexpr std::size_t kMaxSharingProbe = 8;
    std::vector<std::size_t> anchors;
    AnchorFinder finder(secret);
    for (std::size_t anchor = finder.next(); anchor != kNowhere; anchor = finder.next()) {
        anchors.push_back(anchor);
    }
    const std::uint64_t digest = digest_of(secret);
    // Tokens of one vendor share their start, so take the last anchor that no other secret has.
    std::optional<KnownSecret> best;
    std::size_t fewest = kMaxSharingProbe;
    for (auto anchor = anchors.rbegin(); anchor != anchors.rend() && fewest > 0; ++anchor) {
        const KnownSecret entry{probe_of(secret, *anchor), static_cast<std::uint16_t>(*anchor),
                                static_cast<std::uint16_t>(secret.size()), digest};
        const std::vector<KnownSecret>& sharing = look_up(entry.probe);
        if (std::find(sharing.begin(), sharing.end(), entry) != sharing.end()) {
            return Learnt::Before;
        }
        if (sharing.size() < fewest) {
            fewest = sharing.size();
            best = entry;
        }
    }
    if (!best) {
        return Learnt::No;
    }
    unsaved_.emplace(best->probe, *best);
    has_unsaved_secret_ = true;
    return Learnt::Now;
}

/// Whatever 1.0.0 took it for, it is a secret now.
void Memory::confirm(std::string_view secret) {
    if (!stand_in_for(secret).empty()) {
        has_unsaved_secret_ |= is_mistaken(secret);
        add_mark(confirmed_mark(fingerprint(secret)));
    }
}

bool Memory::is_mistaken(std::string_view value) {
    const std::string_view stand_in = stand_in_for(value);
    if (stand_in.empty()) {
        return false;
    }
    const std::string print = fingerprint(value);
    return !has_mark(confirmed_mark(print)) && (is_wallet_address(value) || has_mark(mistake_mark(print, stand_in)));
}

Memory::Learnt Memory::remember(std::string_view secret, Trust trust) {
    if (const Learnt learnt = is_long_and_random(secret) ? remember_random(secret) : Learnt::No; learnt != Learnt::No) {
        confirm(secret);
        return learnt;
    }
    const bool is_fit = (trust >= Trust::Phrases && (is_passphrase(secret) || is_plainly_password(secret))) ||
                        (trust == Trust::All && is_written_password(secret));
    if (!is_fit || look_of(secret) == Look::StandIn) {
        return Learnt::No;
    }
    const KnownPhrase phrase{phrase_probe_of(secret, 0), static_cast<std::uint32_t>(secret.size()), digest_of(secret)};
    return phrases_.add(phrase) ? Learnt::Now : Learnt::Before;
}

bool Memory::learn(std::string_view secret, Clue clue, Trust trust) {
    if (secret.size() > kMaxKnownSecretLength || (clue == Clue::Guess && is_shaped_like_id(secret))) {
        return false;
    }
    const Learnt learnt = remember(secret, trust);
    if (learnt != Learnt::Before) {
        new_.insert(fingerprint(secret));
    }
    // From now on both forms have the plain one's fingerprint, so a secret that already has one is left as it is.
    if (const std::string plain = learnt == Learnt::Now ? decoded_secret(secret) : ""; !plain.empty()) {
        const View view(plain);
        if (!contains(view.text(), "\n") && remember(view.text(), trust) == Learnt::Now) {
            new_.insert(fingerprint(view.text()));
        }
    }
    for (const std::string_view part : parts_used_alone(secret)) {
        learn(part, secret.starts_with("0x") ? clue : Clue::Guess, Trust::None);
    }
    if (learnt == Learnt::No && weak_.size() < kMaxWeak && is_distinctive(secret) &&
        std::find(weak_.begin(), weak_.end(), secret) == weak_.end()) {
        weak_.emplace_back(secret);
    }
    return learnt != Learnt::No;
}

void Memory::find_weak_secrets(Scan& scan) const {
    const std::string_view text = scan.text();
    for (const std::string& secret : weak_) {
        for (std::size_t at = text.find(secret); at != kNowhere; at = text.find(secret, at + secret.size())) {
            const bool starts_word = !is_alnum(letter_at(text, at - 1)) || letter_at(text, at - 2) == '-';
            if (starts_word && !is_alnum(letter_at(text, at + secret.size()))) {
                scan.matches.push_back({at, at + secret.size(), kKnownKind, Clue::Memory});
            }
        }
    }
}

void Memory::find_phrases(Scan& scan) {
    const std::string_view text = scan.text();
    if (text.size() < kPhraseStartLength) {
        return;
    }
    const std::span<const KnownPhrase> phrases = phrases_.all();
    const auto try_at = [&](std::size_t start) {
        const std::uint32_t probe = phrase_probe_of(text, start);
        for (const KnownPhrase& phrase : phrases_.has_probe(probe) ? phrases : phrases.first(0)) {
            if (phrase.probe == probe && !is_alnum(letter_at(text, start + phrase.length)) &&
                digest_of(text.substr(start, phrase.length)) == phrase.digest) {
                scan.matches.push_back({start, start + phrase.length, kKnownKind, Clue::Memory});
            }
        }
    };
    for (std::size_t at = 0; !phrases.empty() && at + kPhraseStartLength <= text.size();) {
        try_at(at);
        // As in mysql -pSECRET.
        if (letter_at(text, at - 1) == '-' && at + kPhraseStartLength < text.size()) {
            try_at(at + 1);
        }
        at = kAlnum.find(text, kAlnum.skip(text, at));
    }
}

std::vector<Extent> Memory::find_random_secrets(Scan& scan) {
    const std::string_view text = scan.text();
    std::vector<Extent> runs;
    std::vector<Extent> found;
    AnchorFinder finder(text);
    for (std::size_t anchor = finder.next(); anchor != kNowhere; anchor = finder.next()) {
        if (unsaved_.empty() && file_.is_empty() && phrases_.all().empty()) {
            break;
        }
        for (const KnownSecret& known : look_up(probe_of(text, anchor))) {
            const std::size_t begin = anchor - known.offset;
            if (known.offset <= anchor && digest_of(text.substr(begin, known.length)) == known.digest) {
                found.push_back({begin, begin + known.length});
            }
        }
        if (const std::size_t done = runs.empty() ? 0 : runs.back().end; anchor >= done) {
            runs.push_back(encoded_run(text, anchor, done));
        }
    }
    for (const Extent place : found) {
        if (!is_mistaken(slice(text, place.begin, place.end))) {
            scan.matches.push_back({place.begin, place.end, kKnownKind, Clue::Memory});
        }
    }
    return runs;
}

void Memory::find_in_decoded(Scan& scan, const Decoded& decoded) {
    Scan inner(decoded.text);
    find_phrases(inner);
    find_random_secrets(inner);
    std::sort(inner.matches.begin(), inner.matches.end(),
              [](const Match& left, const Match& right) { return left.begin < right.begin; });
    // Part of a base64 or hex text cannot be read, so it all goes, with one marker for each secret in it.
    std::size_t done = decoded.starts.front();
    for (const Match& match : inner.matches) {
        const bool runs_to_end = !decoded.is_url && &match == &inner.matches.back();
        const std::size_t begin = decoded.is_url ? decoded.starts[inner.view.begin_of(match.begin)] : done;
        done = runs_to_end ? decoded.starts.back() : decoded.starts[inner.view.end_of(match.end - 1)];
        scan.matches.push_back({.begin = begin,
                                .end = std::max(begin, done),
                                .kind = kKnownKind,
                                .clue = Clue::Memory,
                                .encodes = digest_of(slice(inner.text(), match.begin, match.end))});
    }
}

void Memory::find_secrets(Scan& scan) {
    find_weak_secrets(scan);
    find_phrases(scan);
    for (const Extent run : find_random_secrets(scan)) {
        for (const Decoded& decoded : decode_run(scan.text(), run)) {
            find_in_decoded(scan, decoded);
        }
    }
    for (const Decoded& decoded : decode_url_words(scan.text())) {
        find_in_decoded(scan, decoded);
    }
}

/// Its probe has a bit that no anchor's has, so it is never taken for a secret.
KnownSecret Memory::mark_of(std::string_view fact) const {
    std::uint64_t digest = 0;
    std::memcpy(&digest, crypto::keyed_hash(key_, {"aftertrace mark\n", fact}).data(), sizeof digest);
    return {static_cast<std::uint32_t>(digest & kProbeMask) | (kProbeMask + 1), 0, kAnchorLength, digest};
}

bool Memory::has_mark(std::string_view fact) {
    const KnownSecret mark = mark_of(fact);
    const std::vector<KnownSecret>& found = look_up(mark.probe);
    return std::find(found.begin(), found.end(), mark) != found.end();
}

void Memory::add_mark(std::string_view fact) {
    if (!has_mark(fact)) {
        const KnownSecret mark = mark_of(fact);
        unsaved_.emplace(mark.probe, mark);
    }
}

void Memory::start_value() {
    weak_.clear();
    new_.clear();
    file_.refresh();
    phrases_.refresh();
}

Status Memory::save() {
    if (store_ == nullptr) {
        return {};
    }
    const bool has_secrets = has_unsaved_secret_ || phrases_.has_unsaved();
    if (!unsaved_.empty() && generation(*store_) == 0) {
        add_mark(kReviewedMark);
    }
    std::vector<KnownSecret> secrets;
    secrets.reserve(unsaved_.size());
    for (const auto& entry : unsaved_) {
        secrets.push_back(entry.second);
    }
    RETURN_IF_ERROR(phrases_.save());
    RETURN_IF_ERROR(file_.add(secrets));
    if (!secrets.empty() && !file_.is_empty()) {
        unsaved_.clear();
    }
    has_unsaved_secret_ = false;
    return has_secrets ? advance_generation(*store_) : Status();
}

}  // namespace aftertrace::redact
