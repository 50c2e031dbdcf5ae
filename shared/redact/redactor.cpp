#include "redact/redactor.h"

#include <algorithm>

#include "redact/alphabet.h"
#include "redact/round.h"
#include "redact/unnamed.h"

namespace aftertrace::redact {

struct Redactor::State {
    Knowledge known;

    /// One round. Returns whether it replaced anything.
    bool replace_secrets(json::Value& value, PlaceScanner& places, TrueLengths& lengths, Sightings& sightings) {
        return Round(known, places, value).rewrite(lengths, sightings);
    }

    /// Replacing a secret can bring a name next to a value that it was parted from, so this goes on until nothing
    /// changes.
    void replace_all_secrets(json::Value& value, PlaceScanner& places, TrueLengths& lengths, Sightings& sightings) {
        constexpr int kMaxRounds = 4;
        int rounds = 0;
        while (rounds < kMaxRounds && replace_secrets(value, places, lengths, sightings)) {
            ++rounds;
        }
    }

    std::string replace_in_text(std::string_view text, const Provenance& provenance, Sightings& sightings) {
        json::Value value = text;
        TrueLengths lengths;
        PlaceScanner places(provenance);
        known.memory.start_value();
        replace_all_secrets(value, places, lengths, sightings);
        return std::move(value.edit_string());
    }

    bool holds_secret(std::string_view text) {
        Scan scan(text);
        find_secrets(scan);
        known.rules.find_secrets(scan);
        known.memory.find_secrets(scan);
        return !scan.matches.empty();
    }

    /// A name and a path are stored too, and may themselves hold a secret.
    std::vector<Sighting> made_safe(Sightings sightings) {
        for (Sighting& sighting : sightings.list) {
            for (std::string* text : {&sighting.name, &sighting.file}) {
                if (!text->empty() && (text->size() > kMaxKeyLength * 2 || holds_secret(*text))) {
                    text->clear();
                }
            }
        }
        return std::move(sightings.list);
    }
};

Redactor::Redactor(const crypto::Key& key, const Directory* store, const config::Node& config)
    : state_(std::make_unique<State>(State{{.rules = UserRules(config), .memory = Memory(key, store)}})) {}
Redactor::Redactor(Redactor&&) noexcept = default;
Redactor& Redactor::operator=(Redactor&&) noexcept = default;
Redactor::~Redactor() = default;

void Redactor::leave_alone(std::function<std::set<std::string>()> read) {
    state_->known.read_not_secrets = std::move(read);
}

Redacted Redactor::redact(json::Value value) {
    return redact(std::move(value), Provenance{});
}

Redacted Redactor::redact(json::Value value, const Provenance& provenance) {
    summarise_media(value);
    PlaceScanner places(provenance);
    Knowledge& known = state_->known;
    // Asking the disk for new secrets would take a fair share of the time; a scrub sees to any that are missed.
    if (provenance.is_scanned) {
        known.memory.forget_weak();
    } else {
        known.memory.start_value();
    }
    return finish(value, Round(known, places, value, provenance.is_scanned ? Seek::Remembered : Seek::All), places);
}

std::optional<Redacted> Redactor::learn(json::Value value, const Provenance& provenance) {
    summarise_media(value);
    PlaceScanner places(provenance);
    state_->known.memory.start_value();
    Round first(state_->known, places, value);
    return first.has_matches() ? std::optional(finish(value, std::move(first), places)) : std::nullopt;
}

Redacted Redactor::finish(json::Value& value, Round&& first, PlaceScanner& places) {
    TrueLengths lengths;
    Sightings sightings;
    if (std::move(first).rewrite(lengths, sightings)) {
        // Only what will be kept is worth scanning again.
        limit_strings(value, lengths);
        state_->replace_all_secrets(value, places, lengths, sightings);
    }
    apply_limits(value, std::move(lengths));
    Redacted result;
    result.sightings_ = state_->made_safe(std::move(sightings));
    result.value_ = std::move(value);
    return result;
}

std::string Redactor::redact_text(std::string_view text) {
    if (is_agent_id(text) || is_uuid(text) || !state_->holds_secret(text)) {
        return std::string(text);
    }
    Sightings sightings;
    return state_->replace_in_text(text, {}, sightings);
}

RedactedText Redactor::redact_file(std::string_view path, std::string_view content) {
    Sightings sightings;
    RedactedText result;
    result.text_ =
        state_->replace_in_text(content, {.files = {std::string(path)}, .everything_shows_files = true}, sightings);
    result.sightings_ = state_->made_safe(std::move(sightings));
    return result;
}

std::vector<KnownValue> Redactor::find_known(std::string_view text) {
    Knowledge& known = state_->known;
    Scan scan(text);
    known.memory.forget_weak();
    known.memory.find_secrets(scan);
    known.settle(scan);
    std::vector<KnownValue> values;
    values.reserve(scan.matches.size());
    for (const Match& match : scan.matches) {
        values.push_back({scan.view.begin_of(match.begin), scan.view.end_of(match.end - 1),
                          known.memory.fingerprint(match, scan.text())});
    }
    return values;
}

bool Redactor::learn_value(std::string_view value) {
    return state_->known.memory.learn(View(value).text(), Clue::Context, Trust::All);
}

std::string Redactor::fingerprint(std::string_view value) const {
    return state_->known.memory.fingerprint(View(value).text());
}

bool Redactor::has_mark(std::string_view fact) {
    return state_->known.memory.has_mark(fact);
}

void Redactor::add_mark(std::string_view fact) {
    state_->known.memory.add_mark(fact);
}

Status Redactor::save_learnt() {
    return state_->known.memory.save();
}

bool holds_random_word(const json::Value& value) {
    const auto in_member = [](const json::Member& member) { return holds_random_word(member.value); };
    return has_random_word(value.string()) ||
           std::any_of(value.items().begin(), value.items().end(), holds_random_word) ||
           std::any_of(value.members().begin(), value.members().end(), in_member);
}

}  // namespace aftertrace::redact
