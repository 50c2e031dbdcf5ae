#include "redact/redactor.h"

#include <deque>

#include "redact/alphabet.h"
#include "redact/passage.h"
#include "redact/user_rules.h"
#include "redact/vocabulary.h"

namespace aftertrace::redact {
namespace {

constexpr std::size_t kMaxPaired = 256;  ///< members of an object in which one may name another
constexpr std::size_t kShortestText = 3;
constexpr std::size_t kShortestAlone = 5;  ///< with no key to give it away

/// Where a string lies in the value.
struct Position {
    const std::string* field = nullptr;  ///< the top-level member's key
    std::string_view key;                ///< the nearest key, or what its siblings call it
};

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

/// One round over a value. All of it is scanned before any is rewritten, so that a secret recognised late in the
/// value also goes from its earlier parts.
class Round {
public:
    Round(UserRules& rules, Memory& memory) : rules_(rules), memory_(memory) {}

    void scan_value(json::Value& value, Position position) {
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

    /// Returns whether anything was replaced.
    bool rewrite(TrueLengths& lengths, std::vector<Sighting>& sightings) {
        std::vector<std::pair<const std::string*, std::vector<Sighting>>> found;
        for (Entry& entry : entries_) {
            Scan& scan = entry.passage.scan();
            // An agent may pass its session's id as a token; it stays an id here.
            if (entry.field == nullptr || !is_client_id_key(*entry.field)) {
                memory_.find_secrets(scan);
            }
            settle(scan);
            for (Match& match : scan.matches) {
                match.name = names_.emplace_back(match.name);
            }
        }
        // Only now may strings change: a match's name can lie in a key, or in another string.
        for (Entry& entry : entries_) {
            if (!entry.passage.scan().matches.empty()) {
                found.emplace_back(entry.field, entry.passage.rewrite(memory_, lengths));
            }
        }
        for (auto& [field, seen] : found) {
            for (Sighting& sighting : seen) {
                sighting.field = field != nullptr && field->size() <= kMaxKeyLength ? *field : "";
                note(sightings, std::move(sighting));
            }
        }
        return !found.empty();
    }

private:
    struct Entry {
        template <class... Parts>
        explicit Entry(const std::string* top, Parts&&... parts) : field(top), passage(std::forward<Parts>(parts)...) {}

        const std::string* field;
        Passage passage;
    };

    static void note(std::vector<Sighting>& sightings, Sighting sighting) {
        const auto same = std::find_if(sightings.begin(), sightings.end(), [&](const Sighting& other) {
            return other.fingerprint == sighting.fingerprint && other.field == sighting.field;
        });
        if (same == sightings.end()) {
            if (sightings.size() < kMaxSightings) {
                sightings.push_back(std::move(sighting));
            }
        } else if (same->name.empty() && (!sighting.name.empty() || same->kind == "known")) {
            *same = std::move(sighting);
        }
    }

    void settle(Scan& scan) {
        if (scan.matches.empty()) {
            return;
        }
        settle_matches(scan);
        std::erase_if(scan.matches, [&](const Match& match) {
            return rules_.exempts(slice(scan.text(), match.begin, match.end), match.name);
        });
    }

    void scan_passage(Scan& scan) {
        find_secrets(scan);
        rules_.find_secrets(scan);
        settle(scan);
        for (const Match& match : scan.matches) {
            memory_.learn(slice(scan.text(), match.begin, match.end), match.clue);
        }
    }

    void scan_string(std::string& text, Position position) {
        const Name name = classify_key(position.key);
        if (text.size() < (name.hint == Hint::None ? kShortestAlone : kShortestText)) {
            return;
        }
        Scan& scan = entries_.emplace_back(position.field, text).passage.scan();
        if (name.hint != Hint::None) {
            const std::size_t begin = kSpaces.skip(scan.text(), 0);
            const std::size_t end = kSpaces.skip_back(scan.text(), scan.text().size());
            scan_named_value(scan, name, begin, std::max(begin, end), Form::Quoted);
        }
        scan_passage(scan);
    }

    static void quote_if_secret(json::Value& number, Position position) {
        if (number.spelling().size() >= kShortestText && contains_listed(to_lower(position.key), "pass|pin|pwd") &&
            is_secret_value(classify_key(position.key), number.spelling(), Form::Quoted)) {
            number = std::string(number.spelling());
        }
    }

    void scan_items(json::Array& items, Position position) {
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
            scan_passage(entries_.emplace_back(position.field, std::move(strings), separator).passage.scan());
        }
    }

    void scan_members(json::Value& object, Position position) {
        for (json::Member& member : object.edit_members()) {
            Position inner{position.field == nullptr ? &member.key : position.field, member.key};
            scan_string(member.key, {inner.field, {}});
            if (is_listed(member.key, "value|Value|ParameterValue|text|d|p|q|dp|dq|qi|k") &&
                object.members().size() <= kMaxPaired) {
                inner.key = name_from_siblings(object, member.key, position.key);
            }
            scan_value(member.value, inner);
        }
    }

    UserRules& rules_;
    Memory& memory_;
    std::deque<Entry> entries_;
    std::deque<std::string> names_;
};

}  // namespace

struct Redactor::State {
    UserRules rules;
    Memory memory;

    /// One round. Returns whether it replaced anything.
    bool replace_secrets(json::Value& value, TrueLengths& lengths, std::vector<Sighting>& sightings) {
        Round round(rules, memory);
        round.scan_value(value, {});
        return round.rewrite(lengths, sightings);
    }

    /// Replacing a secret can bring a name next to a value that it was parted from, so this goes on until nothing
    /// changes.
    void replace_all_secrets(json::Value& value, TrueLengths& lengths, std::vector<Sighting>& sightings) {
        constexpr int kMaxRounds = 4;
        int rounds = 0;
        while (rounds < kMaxRounds && replace_secrets(value, lengths, sightings)) {
            ++rounds;
        }
    }

    bool holds_secret(std::string_view text) {
        Scan scan(text);
        find_secrets(scan);
        rules.find_secrets(scan);
        memory.find_secrets(scan);
        return !scan.matches.empty();
    }
};

Redactor::Redactor(const crypto::Key& key, const Directory* store, const config::Node& config)
    : state_(std::make_unique<State>(State{UserRules(config), Memory(key, store)})) {}
Redactor::Redactor(Redactor&&) noexcept = default;
Redactor& Redactor::operator=(Redactor&&) noexcept = default;
Redactor::~Redactor() = default;

Redacted Redactor::redact(json::Value value) {
    Redacted result;
    summarise_media(value);
    TrueLengths lengths;
    state_->memory.start_value();
    if (state_->replace_secrets(value, lengths, result.sightings_)) {
        // Only what will be kept is worth scanning again.
        limit_strings(value, lengths);
        state_->replace_all_secrets(value, lengths, result.sightings_);
    }
    apply_limits(value, std::move(lengths));
    for (Sighting& sighting : result.sightings_) {
        // A name is stored too, and may itself be a secret.
        if (state_->holds_secret(sighting.name)) {
            sighting.name.clear();
        }
    }
    result.value_ = std::move(value);
    return result;
}

std::string Redactor::redact_text(std::string_view text) {
    if (is_agent_id(text) || is_uuid(text) || !state_->holds_secret(text)) {
        return std::string(text);
    }
    json::Value value = text;
    std::vector<Sighting> sightings;
    TrueLengths lengths;
    state_->memory.start_value();
    state_->replace_all_secrets(value, lengths, sightings);
    return std::move(value.edit_string());
}

Status Redactor::save_learnt() {
    return state_->memory.save();
}

}  // namespace aftertrace::redact
