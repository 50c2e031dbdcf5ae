#include "redact/passage.h"

#include <algorithm>
#include <tuple>

#include "redact/alphabet.h"
#include "redact/marker.h"
#include "redact/randomness.h"

namespace aftertrace::redact {
namespace {

std::string join_parts(const std::vector<std::string*>& parts, char separator) {
    std::string joined;
    for (const std::string* part : parts) {
        joined.append(1, separator).append(*part);
    }
    return joined;
}

/// `inner` starts within `outer`. If only punctuation tells them apart, the one that stands alone is the secret, so
/// that it has one fingerprint whatever was written next to it.
void absorb(Match& outer, const Match& inner, std::string_view text) {
    constexpr std::size_t kMaxPunctuation = 4;
    const std::string_view name = outer.name.empty() ? inner.name : outer.name;
    const std::string_view lead = slice(text, outer.begin, inner.begin);
    const std::string_view trail = slice(text, inner.end, outer.end);
    const bool is_same_secret = inner.end <= outer.end && lead.size() + trail.size() <= kMaxPunctuation &&
                                !kAlnum.occurs_in(lead) && !kAlnum.occurs_in(trail);
    const bool is_expected = outer.is_expected || inner.is_expected;
    if (is_same_secret && inner.clue == Clue::Shape && outer.clue != Clue::Shape) {
        outer = inner;
    } else if (inner.end > outer.end) {
        outer.end = inner.end;
        outer.key_body = 0;
    }
    outer.encodes = outer.encodes == 0 && is_same_secret ? inner.encodes : outer.encodes;
    outer.is_expected = is_expected;
    outer.name = name;
}

/// Lowest for the match that says best what kind of secret it is.
std::tuple<bool, bool, Clue> firmness_of(const Match& match) {
    return {match.clue == Clue::Memory, match.by_place, match.clue};
}

/// A scanner that knows a value's syntax knows its extent better than one that only knows its place.
void leave_named_to_their_names(std::vector<Match>& matches) {
    std::vector<std::size_t> named;
    for (const Match& match : matches) {
        if (!match.by_place && match.clue != Clue::Memory) {
            named.push_back(match.begin);
        }
    }
    std::sort(named.begin(), named.end());
    std::erase_if(matches, [&named](const Match& match) {
        const auto found = std::upper_bound(named.begin(), named.end(), match.begin);
        return match.by_place && match.clue == Clue::Guess && found != named.end() && *found < match.end;
    });
}

/// Adds what lies around the markers within a match, if that could still be part of a secret.
void add_around_markers(std::vector<Match>& settled, Match match, std::string_view text) {
    const std::string_view value = slice(text, match.begin, match.end);
    if (value.find(kHeldMarker) == kNowhere) {
        settled.push_back(match);
        return;
    }
    const std::size_t begin = match.begin;
    for (const std::string_view piece : split(value, kHeldMarker)) {
        if (piece.size() >= kAnchorLength && looks_random(piece)) {
            match.begin = begin + static_cast<std::size_t>(piece.data() - value.data());
            match.end = match.begin + piece.size();
            settled.push_back(match);
        }
    }
}

Sighting sighting_of(const Match& match, std::string_view text, std::string fingerprint) {
    const bool shows_itself = match.key_body == 0 && match.encodes == 0;
    return {.kind = std::string(match.kind),
            .fingerprint = std::move(fingerprint),
            .name = std::string(match.name),
            .file = std::string(match.file),
            .look = shows_itself ? look_of(slice(text, match.begin, match.end)) : Look::Random,
            .is_expected = match.is_expected};
}

}  // namespace

void settle_matches(Scan& scan) {
    leave_named_to_their_names(scan.matches);
    std::vector<Match> apart;
    for (const Match& match : scan.matches) {
        add_around_markers(apart, match, scan.text());
    }
    std::stable_sort(apart.begin(), apart.end(), [](const Match& a, const Match& b) {
        return std::tuple(a.begin, b.end, firmness_of(a)) < std::tuple(b.begin, a.end, firmness_of(b));
    });
    scan.matches.clear();
    for (const Match& match : apart) {
        if (!scan.matches.empty() && match.begin < scan.matches.back().end) {
            absorb(scan.matches.back(), match, scan.text());
        } else if (match.begin < match.end) {
            scan.matches.push_back(match);
        }
    }
}

Passage::Passage(std::vector<std::string*> parts, char separator)
    : parts_(std::move(parts)), joined_(join_parts(parts_, separator)), scan_(joined_) {}

std::vector<Sighting> Passage::rewrite(const Memory& memory, TrueLengths& lengths) {
    const std::string_view text = scan_.text();
    std::vector<std::string> key_prints;
    for (const std::string& body : scan_.key_bodies) {
        key_prints.push_back(memory.fingerprint(body));
    }
    std::vector<Sighting> sightings;
    std::vector<Replacement> replacements;
    const Match* previous = nullptr;
    for (const Match& match : scan_.matches) {
        const Extent place{scan_.view.begin_of(match.begin), scan_.view.end_of(match.end - 1)};
        if (previous != nullptr && match.key_body != 0 && match.key_body == previous->key_body && joined_.empty() &&
            kSpaces.spells(slice(text, previous->end, match.begin))) {
            replacements.back().place.end = place.end;
        } else {
            std::string print = match.key_body != 0 ? key_prints[match.key_body - 1] : memory.fingerprint(match, text);
            replacements.push_back({place, make_marker(match.kind, print)});
            sightings.push_back(sighting_of(match, text, std::move(print)));
        }
        previous = &match;
    }
    replace(replacements, lengths);
    return sightings;
}

void Passage::replace(const std::vector<Replacement>& replacements, TrueLengths& lengths) {
    const std::size_t separator = joined_.empty() ? 0 : 1;
    auto next = replacements.begin();
    std::size_t end = 0;
    for (std::string* part : parts_) {
        const std::size_t begin = end + separator;
        end = begin + part->size();
        if (next == replacements.end() || next->place.begin >= end) {
            continue;
        }
        std::string rewritten;
        rewritten.reserve(part->size() + kMaxMarkerLength);
        std::size_t copied = 0;
        for (; next != replacements.end() && next->place.begin < end; ++next) {
            if (next->place.end > begin) {
                rewritten.append(slice(*part, copied, std::max(next->place.begin, begin) - begin)).append(next->marker);
                copied = next->place.end - begin;
            }
            if (next->place.end > end) {
                break;
            }
        }
        lengths.emplace(part, part->size());
        *part = std::move(rewritten.append(slice(*part, copied)));
    }
}

}  // namespace aftertrace::redact
