#include "record/scrub.h"

#include <algorithm>

#include "base/text.h"
#include "json/parse.h"
#include "json/write.h"
#include "redact/alphabet.h"
#include "redact/marker.h"
#include "redact/memory.h"
#include "redact/randomness.h"
#include "redact/script_reading.h"
#include "redact/view.h"
#include "redact/vocabulary.h"

namespace aftertrace::record {
namespace {

constexpr std::string_view kNoteKey = R"(,"scrub":)";
constexpr std::string_view kScrubbedKind = "known";
constexpr std::string_view kSightingsKey = "secrets";
constexpr std::size_t kMaxFieldLength = 128;
constexpr std::size_t kShortestKnown = 8;

/// Calls `visit(text, number, field)` for each key and string, but for those of the sightings. `field` is the key of
/// the top-level member that holds the text.
template <class Visit>
class StringWalk {
public:
    explicit StringWalk(Visit visit) : visit_(visit) {}

    void walk_body(json::Value& body) {
        for (json::Member& member : body.edit_members()) {
            if (member.key != kSightingsKey) {
                visit_(member.key, count_++, "");
                walk(member.value, member.key);
            }
        }
    }

private:
    void walk(json::Value& value, std::string_view field) {
        if (value.is_string()) {
            visit_(value.edit_string(), count_++, field);
        } else if (value.is_array()) {
            for (json::Value& item : value.edit_items()) {
                walk(item, field);
            }
        } else if (value.is_object()) {
            for (json::Member& member : value.edit_members()) {
                visit_(member.key, count_++, field);
                walk(member.value, field);
            }
        }
    }

    Visit visit_;
    std::uint64_t count_ = 0;
};

bool is_among(Secrets which, std::string_view value) {
    return which == Secrets::All || can_be_scrubbed(value);
}

std::vector<redact::KnownValue> values_in(std::string_view text, redact::Redactor& redactor, Secrets which) {
    if (text.size() < kShortestKnown) {
        return {};
    }
    std::vector<redact::KnownValue> found = redactor.find_known(text);
    std::erase_if(found, [text, which](const redact::KnownValue& known) {
        return !is_among(which, text.substr(known.begin, known.end - known.begin));
    });
    return found;
}

bool has_known_value(const json::Value& value, redact::Redactor& redactor) {
    const auto in_text = [&redactor](std::string_view text) {
        return !values_in(text, redactor, Secrets::All).empty();
    };
    const auto in_item = [&redactor](const json::Value& item) { return has_known_value(item, redactor); };
    const auto in_member = [&](const json::Member& member) { return in_text(member.key) || in_item(member.value); };
    return in_text(value.string()) || std::ranges::any_of(value.items(), in_item) ||
           std::ranges::any_of(value.members(), in_member);
}

/// These hold only counts, ids and positions, and are half of a log's records.
bool holds_no_text(Kind kind) {
    return kind == Kind::Usage || kind == Kind::Cursor;
}

bool overlaps_marker(const Replacement& replacement, std::string_view text) {
    const std::uint64_t from = replacement.begin - std::min<std::uint64_t>(replacement.begin, redact::kMaxMarkerLength);
    for (std::size_t at = from; at < replacement.end; ++at) {
        if (const std::size_t length = redact::marker_length(text.substr(at));
            length > 0 && at + length > replacement.begin) {
            return true;
        }
    }
    return false;
}

bool is_sound_replacement(const Replacement& replacement, std::string_view text, std::uint64_t copied,
                          Secrets allowed) {
    const std::string marker = redact::make_marker(kScrubbedKind, replacement.fingerprint);
    return copied <= replacement.begin && replacement.begin < replacement.end && replacement.end <= text.size() &&
           redact::marker_length(marker) == marker.size() && !overlaps_marker(replacement, text) &&
           is_among(allowed, text.substr(replacement.begin, replacement.end - replacement.begin));
}

void add_sighting(json::Array& sightings, const std::string& fingerprint, std::string_view field) {
    field = field.size() <= kMaxFieldLength ? field : "";
    const auto is_same = [&](const json::Value& other) {
        return other["fingerprint"].string() == fingerprint && other["field"].string() == field;
    };
    if (std::none_of(sightings.begin(), sightings.end(), is_same)) {
        sightings.emplace_back(json::Object{{"kind", kScrubbedKind}, {"fingerprint", fingerprint}, {"field", field}});
    }
}

Result<std::string> with_markers(std::string_view body, std::span<const Replacement> replacements, Secrets allowed) {
    ASSIGN_OR_RETURN(json::Value value, json::parse(body));
    json::Array sightings = value["secrets"].items();
    auto next = replacements.begin();
    StringWalk([&](std::string& text, std::uint64_t number, std::string_view field) {
        std::string scrubbed;
        std::uint64_t copied = 0;
        for (;
             next != replacements.end() && next->string == number && is_sound_replacement(*next, text, copied, allowed);
             ++next) {
            scrubbed.append(text, copied, next->begin - copied);
            scrubbed.append(redact::make_marker(kScrubbedKind, next->fingerprint));
            copied = next->end;
            add_sighting(sightings, next->fingerprint, field);
        }
        if (copied > 0) {
            text = scrubbed.append(text, copied);
        }
    }).walk_body(value);
    if (next != replacements.end()) {
        return fail("refused: a scrub can only turn a random-looking value into its marker");
    }
    value.set(kSightingsKey, std::move(sightings));
    return json::write(value);
}

}  // namespace

json::Value replacement_json(const Replacement& replacement) {
    return json::Object{{"string", replacement.string},
                        {"begin", replacement.begin},
                        {"end", replacement.end},
                        {"fingerprint", replacement.fingerprint}};
}

Replacement read_replacement(const json::Value& item) {
    const auto number = [&item](std::string_view key) { return static_cast<std::uint64_t>(item[key].integer()); };
    return {number("string"), number("begin"), number("end"), std::string(item["fingerprint"].string())};
}

bool can_be_scrubbed(std::string_view value) {
    const redact::View view(value);
    const std::string_view text = view.text();
    const auto parts_words = [](char letter) { return static_cast<unsigned char>(letter) <= ' '; };
    const bool is_mixed =
        redact::kUpper.occurs_in(text) && redact::kLower.occurs_in(text) && redact::kDigits.occurs_in(text);
    const bool is_random =
        text.size() >= (is_mixed ? kShortestKnown : redact::kAnchorLength) && redact::may_be_random(text);
    return std::none_of(text.begin(), text.end(), parts_words) && (is_random || redact::is_password_with_symbol(text));
}

BodyAndNote split_note(const LineParts& parts) {
    // A note holds no object, while a body whose last member had that key would end in two braces.
    const std::string_view both = parts.body;
    const std::size_t start = both.ends_with("\"}") ? both.find_last_of("{}", both.size() - 2) : kNowhere;
    if (start == kNowhere || both[start] != '{' || !both.substr(0, start).ends_with(kNoteKey)) {
        return {both, {}};
    }
    return {both.substr(0, start - kNoteKey.size()), both.substr(start)};
}

std::string line_with(const LineParts& parts, const BodyAndNote& content, const Salt& salt) {
    std::string both(content.body);
    if (!content.note.empty()) {
        both.append(kNoteKey).append(content.note);
    }
    std::string line(parts.head);
    append_after_head(line, both, salt, parts.hash);
    return line;
}

std::optional<Replacements> find_replacements(const LineParts& parts, redact::Redactor& redactor, Secrets which) {
    Replacements replacements;
    if (holds_no_text(from_name<Kind>(peek_head(parts.head, "kind")).value_or(Kind::Event))) {
        return replacements;
    }
    auto body = json::parse(split_note(parts).body);
    if (!body || !body->is_object()) {
        return std::nullopt;
    }
    const auto is_command = [&](std::string_view value) {
        return contains(value, " ") &&
               redact::is_part_of_command(
                   redact::script_of_call(peek_head(parts.head, "client"), peek_head(parts.head, "tool"), *body),
                   value);
    };
    StringWalk([&](std::string_view text, std::uint64_t number, std::string_view field) {
        for (redact::KnownValue& known : values_in(text, redactor, Secrets::All)) {
            const std::string_view value = text.substr(known.begin, known.end - known.begin);
            if (redact::is_client_id_key(field) || (field == "input" && is_command(value))) {
                continue;
            }
            if (is_among(which, value)) {
                replacements.list.push_back({number, known.begin, known.end, std::move(known.fingerprint)});
            } else {
                replacements.leaves_secrets = true;
            }
        }
    }).walk_body(*body);
    return replacements;
}

bool may_hold_secret(const Record& record, redact::Redactor& redactor) {
    return !holds_no_text(record.head.kind) && (!record.body.is_object() || has_known_value(record.body, redactor));
}

Result<std::string> apply_replacements(std::string_view body, std::span<const Replacement> replacements) {
    return with_markers(body, replacements, Secrets::Scrubbable);
}

std::optional<std::string> scrub_text(std::string_view text, redact::Redactor& redactor, Secrets which) {
    std::string scrubbed;
    std::size_t copied = 0;
    for (const redact::KnownValue& known : values_in(text, redactor, which)) {
        scrubbed.append(text, copied, known.begin - copied);
        scrubbed.append(redact::make_marker(kScrubbedKind, known.fingerprint));
        copied = known.end;
    }
    return copied == 0 ? std::nullopt : std::optional(scrubbed.append(text, copied));
}

std::optional<std::string> mask_line(std::string_view line, redact::Redactor& redactor, Secrets which) {
    const auto parts = split_line(line);
    if (const auto replacements = parts ? find_replacements(*parts, redactor, which) : std::nullopt) {
        if (replacements->list.empty()) {
            return std::nullopt;
        }
        const BodyAndNote content = split_note(*parts);
        // The old salt would let a guess at the value be tested against the hash.
        return line_with(*parts, {with_markers(content.body, replacements->list, which).value_or("{}"), content.note},
                         crypto::random_bytes<sizeof(Salt)>());
    }
    std::optional<std::string> masked;
    for (const redact::KnownValue& known : values_in(line, redactor, which)) {
        std::string& text = masked ? *masked : masked.emplace(line);
        text.replace(known.begin, known.end - known.begin, known.end - known.begin, '*');
    }
    return masked;
}

}  // namespace aftertrace::record
