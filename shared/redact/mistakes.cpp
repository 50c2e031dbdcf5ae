#include "redact/mistakes.h"

#include <algorithm>

#include "redact/alphabet.h"
#include "redact/look.h"
#include "redact/look_alikes.h"
#include "redact/scan.h"

namespace aftertrace::redact {
namespace {

constexpr std::string_view kHashStandIn = "3f9c0a71be42d85e6c17a94b02fd58e3";
constexpr std::string_view kTestStandIn = "TestX509Sha256Ed25519";

/// The text on either side of a marker.
struct MarkerPlace {
    std::string lead;
    std::string rest;
};

void find_marker_places(const json::Value& value, std::string_view key, std::string_view marker,
                        std::vector<MarkerPlace>& places) {
    const std::string_view text = value.string();
    if (text == marker) {
        places.push_back({"\"" + std::string(key) + "\": \"", "\""});
        return;
    }
    for (std::size_t at = text.find(marker); at != kNowhere; at = text.find(marker, at + 1)) {
        const std::size_t end = at + marker.size();
        places.push_back(
            {std::string(before(text, at, 2 * kMaxKeyLength)), std::string(slice(text, end, end + kMaxKeyLength))});
    }
    for (const json::Value& item : value.items()) {
        find_marker_places(item, key, marker, places);
    }
    for (const json::Member& member : value.members()) {
        find_marker_places(member.value, member.key, marker, places);
    }
}

bool is_look_alike_at(const MarkerPlace& place, std::string_view stand_in) {
    const std::string text = place.lead + std::string(stand_in) + place.rest;
    Scan scan(text);
    find_secrets(scan);
    std::erase_if(scan.matches,
                  [&](const Match& match) { return scan.view.begin_of(match.begin) != place.lead.size(); });
    return !scan.matches.empty() &&
           std::ranges::all_of(scan.matches, [&scan](const Match& match) { return is_look_alike(match, scan.text()); });
}

}  // namespace

std::string_view stand_in_for(std::string_view value) {
    if (is_spelt_like_hash(value) || is_wallet_address(value)) {
        return kHashStandIn;
    }
    return is_spelt_like_test(value) ? kTestStandIn : std::string_view();
}

std::string mistake_mark(std::string_view fingerprint, std::string_view stand_in) {
    return std::string("mistaken ").append(fingerprint).append(stand_in);
}

std::vector<std::string_view> look_alikes_at(const json::Value& body, std::string_view marker) {
    std::vector<MarkerPlace> places;
    find_marker_places(body, "", marker, places);
    std::vector<std::string_view> found;
    for (const std::string_view stand_in : {kHashStandIn, kTestStandIn}) {
        const auto fits = [stand_in](const MarkerPlace& place) { return is_look_alike_at(place, stand_in); };
        if (!places.empty() && std::ranges::all_of(places, fits)) {
            found.push_back(stand_in);
        }
    }
    return found;
}

}  // namespace aftertrace::redact
