#include "library/touch_outline.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <unordered_set>

#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"

namespace aftertrace::library {
namespace {

/// An outline is made anew whenever its session grows, and is copied into each snapshot.
constexpr std::size_t kMaxOutlinedTouches = 20'000;
constexpr std::size_t kMaxSweepBytes = 8 * 1024;

constexpr unsigned kRecursiveBit = 0x40;
constexpr unsigned kGlobBit = 0x20;

std::uint16_t short_hash_of(std::string_view name) {
    return static_cast<std::uint16_t>(std::hash<std::string_view>()(name));
}

bool has_name(std::string_view names, std::string_view name) {
    const std::uint16_t hash = short_hash_of(name);
    const std::string_view wanted(reinterpret_cast<const char*>(&hash), sizeof hash);
    std::size_t at = names.find(wanted);
    while (at != kNowhere && at % sizeof hash != 0) {
        at = names.find(wanted, at + 1);
    }
    return at != kNowhere;
}

/// Two texts, each ended by a NUL; the first begins with a byte for the rest.
std::string packed(const effects::FileEffect& effect) {
    const unsigned kind = (static_cast<unsigned>(effect.action) + 1) | (effect.recursive ? kRecursiveBit : 0) |
                          (effect.glob ? kGlobBit : 0);
    return static_cast<char>(kind) + effect.path.str() + '\0' + effect.renamed_to.str() + '\0';
}

}  // namespace

TouchOutline TouchOutline::of(const analysis::AnalyzedSession& analyzed) {
    if (analyzed.touches.size() > kMaxOutlinedTouches) {
        return {};
    }
    std::unordered_set<std::string_view> paths;
    std::set<std::uint16_t> hashes;
    std::set<std::string> sweeping;
    for (const analysis::Touch& touch : analyzed.touches) {
        const effects::FileEffect& effect = touch.effect;
        for (const std::string_view path : effect.ends()) {
            if (!path.empty() && analysis::is_sweeping(effect, path, analyzed.session.cwd)) {
                sweeping.insert(packed(effect));
            }
            for (std::string_view part = path; !part.empty() && paths.insert(part).second; part = parent_of(part)) {
                hashes.insert(short_hash_of(file_name_of(part)));
            }
        }
    }
    TouchOutline outline{.is_known = true};
    for (const std::uint16_t hash : hashes) {
        outline.names.append(reinterpret_cast<const char*>(&hash), sizeof hash);
    }
    for (const std::string& one : sweeping) {
        outline.sweeps += one;
    }
    const bool has_nul_in_path = std::cmp_not_equal(std::ranges::count(outline.sweeps, '\0'), 2 * sweeping.size());
    return has_nul_in_path || outline.sweeps.size() > kMaxSweepBytes ? TouchOutline() : outline;
}

bool TouchOutline::may_match(const analysis::PathPattern& pattern, std::string_view cwd) const {
    // A glob's brackets may hold slashes.
    if (!is_known || pattern.text().find_first_of("[{\\") != kNowhere) {
        return true;
    }
    const auto may_be_there = [this](std::string_view name) {
        return name.empty() || has_glob(name) || has_name(names, name);
    };
    const auto matches = [&](const effects::FileEffect& effect) {
        return pattern.match(effect, cwd) != analysis::PathMatch::None;
    };
    return std::ranges::all_of(split(pattern.text(), '/'), may_be_there) ||
           std::ranges::any_of(sweeping_effects(), matches);
}

std::vector<effects::FileEffect> TouchOutline::sweeping_effects() const {
    const std::vector<std::string_view> texts = split(sweeps, '\0');
    std::vector<effects::FileEffect> found;
    for (std::size_t index = 0; index + 1 < texts.size(); index += 2) {
        const auto kind = static_cast<unsigned char>(texts[index].front());
        found.push_back({.path = std::string(texts[index].substr(1)),
                         .renamed_to = std::string(texts[index + 1]),
                         .action = static_cast<effects::Action>((kind & ~(kRecursiveBit | kGlobBit)) - 1),
                         .recursive = (kind & kRecursiveBit) != 0,
                         .glob = (kind & kGlobBit) != 0});
    }
    return found;
}

}  // namespace aftertrace::library
