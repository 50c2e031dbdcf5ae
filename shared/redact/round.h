#pragma once

#include <deque>
#include <functional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "redact/passage.h"
#include "redact/place_scanner.h"
#include "redact/user_rules.h"

namespace aftertrace::redact {

/// What a redactor knows beyond its built-in scanners.
struct Knowledge {
    /// Leaves the matches sorted and apart, without those that the user has exempted or called no secret.
    void settle(Scan& scan);

    UserRules rules;
    Memory memory;
    std::function<std::set<std::string>()> read_not_secrets;  ///< until there is a match to ask about
    std::set<std::string> not_secrets;
};

/// One for each secret and field, in the order found.
class Sightings {
public:
    void add(Sighting sighting);

    std::vector<Sighting> list;

private:
    std::unordered_map<std::string, std::size_t> places_;
};

enum class Seek : bool { All, Remembered };

/// One round over a value. All of it is scanned before any is rewritten, so that a secret recognised late in the
/// value also goes from its earlier parts.
class Round {
public:
    Round(Knowledge& known, PlaceScanner& places, json::Value& value, Seek seek = Seek::All)
        : known_(known), places_(places), seek_(seek) {
        scan_value(value, {});
    }

    /// Remembered secrets do not count: rewrite() looks for those.
    bool has_matches();

    /// Returns whether anything was replaced.
    bool rewrite(TrueLengths& lengths, Sightings& sightings) &&;

private:
    /// Where a string lies in the value.
    struct Position {
        const std::string* field = nullptr;  ///< the top-level member's key
        std::string_view key;                ///< the nearest key, or what its siblings call it
        bool is_key = false;                 ///< the string is itself a member's key
    };

    struct Entry {
        template <class... Parts>
        explicit Entry(const std::string* top, Parts&&... parts) : field(top), passage(std::forward<Parts>(parts)...) {}

        const std::string* field;
        Passage passage;
    };

    void scan_value(json::Value& value, Position position);
    void scan_string(std::string& text, Position position);
    void scan_items(json::Array& items, Position position);
    void scan_members(json::Value& object, Position position);
    void scan_passage(Scan& scan, Position position);
    static void quote_if_secret(json::Value& number, Position position);

    Knowledge& known_;
    PlaceScanner& places_;
    Seek seek_;
    std::deque<Entry> entries_;
    std::deque<std::string> names_;
};

}  // namespace aftertrace::redact
