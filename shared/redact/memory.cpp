#include "redact/memory.h"

#include <cstring>

#include "redact/alphabet.h"
#include "redact/marker.h"
#include "redact/randomness.h"

namespace aftertrace::redact {
namespace {

constexpr std::string_view kKind = "known";
constexpr std::size_t kShortestWeak = 6;
constexpr std::size_t kMaxWeak = 64;

crypto::Digest keyed_digest(const crypto::Key& key, std::string_view secret) {
    return crypto::keyed_hash(key, {"aftertrace secret\n", secret});
}

bool is_distinctive(std::string_view secret) {
    constexpr std::size_t kShortestPhrase = 16;
    return secret.size() >= kShortestWeak && (secret.size() >= kShortestPhrase || !reads_as_words(secret) ||
                                              (kDigits.occurs_in(secret) && kLetters.occurs_in(secret)));
}

}  // namespace

std::string Memory::fingerprint(std::string_view secret) const {
    return to_hex(keyed_digest(key_, secret)).substr(0, kFingerprintDigits);
}

std::uint64_t Memory::digest_of(std::string_view secret) const {
    std::uint64_t digest = 0;
    std::memcpy(&digest, keyed_digest(key_, secret).data(), sizeof digest);
    return digest;
}

std::uint32_t Memory::probe_of(std::string_view text, std::size_t anchor) const {
    // Few bits, so that a probe gives little help in guessing a secret piece by piece.
    constexpr std::uint64_t kProbeMask = (1U << 24U) - 1;
    return static_cast<std::uint32_t>(crypto::short_hash(key_, text.substr(anchor, kAnchorLength)) & kProbeMask);
}

const std::vector<KnownSecret>& Memory::look_up(std::uint32_t probe) {
    found_.clear();
    file_.find(probe, found_);
    for (auto [entry, end] = unsaved_.equal_range(probe); entry != end; ++entry) {
        found_.push_back(entry->second);
    }
    return found_;
}

bool Memory::remember(std::string_view secret) {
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
            return true;
        }
        if (sharing.size() < fewest) {
            fewest = sharing.size();
            best = entry;
        }
    }
    if (best) {
        unsaved_.emplace(best->probe, *best);
    }
    return best.has_value();
}

void Memory::learn(std::string_view secret, Clue clue) {
    if (secret.size() > kMaxKnownSecretLength || (clue == Clue::Guess && is_shaped_like_id(secret))) {
        return;
    }
    if (secret.size() >= kAnchorLength && may_be_random(secret) && remember(secret)) {
        return;
    }
    if (weak_.size() < kMaxWeak && is_distinctive(secret) &&
        std::find(weak_.begin(), weak_.end(), secret) == weak_.end()) {
        weak_.emplace_back(secret);
    }
}

void Memory::find_weak_secrets(Scan& scan) const {
    const std::string_view text = scan.text();
    for (const std::string& secret : weak_) {
        for (std::size_t at = text.find(secret); at != kNowhere; at = text.find(secret, at + secret.size())) {
            const bool starts_word = !is_alnum(letter_at(text, at - 1)) || letter_at(text, at - 2) == '-';
            if (starts_word && !is_alnum(letter_at(text, at + secret.size()))) {
                scan.matches.push_back({at, at + secret.size(), kKind, Clue::Memory});
            }
        }
    }
}

void Memory::find_secrets(Scan& scan) {
    find_weak_secrets(scan);
    const std::string_view text = scan.text();
    AnchorFinder finder(text);
    for (std::size_t anchor = finder.next(); anchor != kNowhere; anchor = finder.next()) {
        if (unsaved_.empty() && file_.is_empty()) {
            return;
        }
        for (const KnownSecret& known : look_up(probe_of(text, anchor))) {
            const std::size_t begin = anchor - known.offset;
            if (known.offset <= anchor && digest_of(text.substr(begin, known.length)) == known.digest) {
                scan.matches.push_back({begin, begin + known.length, kKind, Clue::Memory});
            }
        }
    }
}

void Memory::start_value() {
    weak_.clear();
    file_.refresh();
}

Status Memory::save() {
    std::vector<KnownSecret> secrets;
    secrets.reserve(unsaved_.size());
    for (const auto& entry : unsaved_) {
        secrets.push_back(entry.second);
    }
    RETURN_IF_ERROR(file_.add(secrets));
    if (!secrets.empty() && !file_.is_empty()) {
        unsaved_.clear();
    }
    return {};
}

}  // namespace aftertrace::redact
