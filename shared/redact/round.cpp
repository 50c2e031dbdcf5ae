#include "redact/round.h"

#include <algorithm>

#include "redact/alphabet.h"
#include "redact/vocabulary.h"

namespace aftertrace::redact {
namespace {

constexpr std::size_t kMaxPaired = 256;  ///< members of an object in which one may name another
constexpr std::size_t kShortestText = 3;
constexpr std::size_t kShortestAlone = 5;  ///< with no key to give it away

Name classify_key(std::string_view key) {
    return key.size() <= kMaxKeyLength && has_name_keyword(key) ? classify_name(key) : Name{};
}

/// What the other members of an object say that the one under `key` holds. `outer` is the object's own key.
std::string_view name_from_siblings(const json::Value& object, std::string_view key, std::string_view outer) {
    if (key.size() <= 2) {
        return object.has("kty") ? "private key" : key;  // a JSON Web Key
    }
    // A browser tool types text into a field.
    for (const std::string_view field : {"element", "selector"}) {
        if (contains_listed(object[field].string(), "password|Password")) {
            return "password";
        }
    }
    if (key == "text") {
        return key;
    }
    if (object["Type"].string() == "SecureString") {
        return "secret";
    }
    // {"name": "API_KEY", "value": …}, as Kubernetes, HAR files and cloud APIs write settings.
    for (const std::string_view label : {"name", "Name", "key", "Key", "ParameterKey"}) {
        if (const std::string_view name = object[label].string(); !name.empty()) {
            return name;
        }
    }
    return outer;
}

}  // namespace

void Knowledge::settle(Scan& scan) {
    if (scan.matches.empty()) {
        return;
    }
    settle_matches(scan);
    if (read_not_secrets) {
        not_secrets = std::exchange(read_not_secrets, nullptr)();
    }
    const auto is_cleared = [&](const Match& match) {
        return not_secrets.contains(match.key_body != 0 ? memory.fingerprint(scan.key_bodies[match.key_body - 1])
                                                        : memory.fingerprint(match, scan.text()));
    };
    std::erase_if(scan.matches, [&](const Match& match) {
        return rules.exempts(slice(scan.text(), match.begin, match.end), match.name) ||
               (!not_secrets.empty() && is_cleared(match));
    });
}

void Sightings::add(Sighting sighting) {
    const auto [place, is_new] = places_.emplace(sighting.fingerprint + sighting.field, list.size());
    if (is_new) {
        list.push_back(std::move(sighting));
        return;
    }
    Sighting& same = list[place->second];
    const bool is_expected = same.is_expected || sighting.is_expected;
    // A search may show one value in a test and in the real thing.
    const bool is_more_real = !same.file.empty() && is_fixture(same.file, "") && !is_fixture(sighting.file, "");
    if (is_more_real || (same.name.empty() && (!sighting.name.empty() || same.kind == kKnownKind))) {
        same = std::move(sighting);
    }
    same.is_expected = is_expected;
}

void Round::scan_value(json::Value& value, Position position) {
    if (value.is_number()) {
        quote_if_secret(value, position);
    }
    if (value.is_string()) {
        scan_string(value.edit_string(), position);
    } else if (value.is_array()) {
        scan_items(value.edit_items(), position);
    } else if (value.is_object()) {
        scan_members(value, position);
    }
}

void Round::scan_string(std::string& text, Position position) {
    const Name name = seek_ == Seek::All ? classify_key(position.key) : Name{};
    if (text.size() < (name.hint == Hint::None ? kShortestAlone : kShortestText)) {
        return;
    }
    Scan& scan = entries_.emplace_back(position.field, text).passage.scan();
    if (name.hint != Hint::None) {
        const std::size_t begin = kSpaces.skip(scan.text(), 0);
        const std::size_t end = kSpaces.skip_back(scan.text(), scan.text().size());
        scan_named_value(scan, name, begin, std::max(begin, end), Form::Quoted);
    }
    scan_passage(scan, position);
}

void Round::quote_if_secret(json::Value& number, Position position) {
    if (number.spelling().size() >= kShortestText && contains_listed(to_lower(position.key), "pass|pin|pwd") &&
        is_secret_value(classify_key(position.key), number.spelling(), Form::Quoted)) {
        number = std::string(number.spelling());
    }
}

void Round::scan_items(json::Array& items, Position position) {
    const bool is_named = classify_key(position.key).hint != Hint::None;
    std::vector<std::string*> strings;
    for (json::Value& item : items) {
        if (item.is_string() && !is_named) {
            strings.push_back(&item.edit_string());
        } else {
            scan_value(item, position);
        }
    }
    if (!strings.empty()) {
        const char separator = is_listed(position.key, "lines|source") ? '\n' : kItemBreak;
        scan_passage(entries_.emplace_back(position.field, std::move(strings), separator).passage.scan(), position);
    }
}

void Round::scan_members(json::Value& object, Position position) {
    for (json::Member& member : object.edit_members()) {
        Position inner{position.field == nullptr ? &member.key : position.field, member.key};
        scan_string(member.key, {inner.field, {}, true});
        if (is_listed(member.key, "value|Value|ParameterValue|text|d|p|q|dp|dq|qi|k") &&
            object.members().size() <= kMaxPaired) {
            inner.key = name_from_siblings(object, member.key, position.key);
        }
        scan_value(member.value, inner);
    }
}

void Round::scan_passage(Scan& scan, Position position) {
    if (seek_ == Seek::Remembered) {
        return;
    }
    find_secrets(scan);
    known_.rules.find_secrets(scan);
    const std::string_view field = position.field == nullptr ? "text" : std::string_view(*position.field);
    // A key is part of the tool's envelope, and no part of the file that the call shows.
    places_.scan(scan, position.is_key ? "" : field, position.key);
    known_.settle(scan);
    for (const Match& match : scan.matches) {
        // In an env file, STRIPE_KEY is no id, whatever its shape.
        const Clue clue = match.is_expected && is_secret_name(match.name) ? Clue::Context : match.clue;
        known_.memory.learn(slice(scan.text(), match.begin, match.end), clue, places_.trust_in(match));
    }
}

bool Round::has_matches() {
    return std::ranges::any_of(entries_, [](Entry& entry) { return !entry.passage.scan().matches.empty(); });
}

bool Round::rewrite(TrueLengths& lengths, Sightings& sightings) && {
    std::vector<std::pair<const std::string*, std::vector<Sighting>>> found;
    for (Entry& entry : entries_) {
        Scan& scan = entry.passage.scan();
        // An agent may pass its session's id as a token; it stays an id here.
        if (entry.field == nullptr || !is_client_id_key(*entry.field)) {
            const std::size_t recognised = scan.matches.size();
            known_.memory.find_secrets(scan);
            if (scan.matches.size() > recognised) {
                if (entry.field != nullptr && *entry.field == "input") {
                    places_.keep_commands(scan);
                }
                places_.locate(scan, entry.field == nullptr ? "text" : std::string_view(*entry.field));
            }
        }
        known_.settle(scan);
        for (Match& match : scan.matches) {
            match.name = names_.emplace_back(match.name);
        }
    }
    // Only now may strings change: a match's name can lie in a key, or in another string.
    for (Entry& entry : entries_) {
        if (!entry.passage.scan().matches.empty()) {
            found.emplace_back(entry.field, entry.passage.rewrite(known_.memory, lengths));
        }
    }
    for (auto& [field, seen] : found) {
        for (Sighting& sighting : seen) {
            sighting.field = field != nullptr && field->size() <= kMaxKeyLength ? *field : "";
            sighting.is_new = known_.memory.is_new(sighting.fingerprint);
            sightings.add(std::move(sighting));
        }
    }
    return !found.empty();
}

}  // namespace aftertrace::redact
