#pragma once

#include <deque>
#include <optional>
#include <string_view>

#include "redact/memory.h"
#include "redact/provenance.h"
#include "redact/scan.h"
#include "redact/script_reading.h"

namespace aftertrace::redact {

/// Applies a record's provenance to each of its texts. It works nothing out until a text may hold a secret.
class PlaceScanner {
public:
    explicit PlaceScanner(const Provenance& provenance) : provenance_(provenance) {}

    /// Adds the matches that the place gives away, drops look-alikes, and notes the file that each line is from.
    /// `field` is the body's member that holds the text, and `key` the nearest key. Matches point into this scanner.
    void scan(Scan& scan, std::string_view field, std::string_view key);

    /// Only notes the files.
    void locate(Scan& scan, std::string_view field);

    /// Drops the remembered phrases that are words of a command which the call runs.
    void keep_commands(Scan& scan) const;

    Trust trust_in(const Match& match) const;

private:
    bool is_suspect();
    const Expectation& expectation_for(std::string_view field);
    void scan_lines(Scan& scan, const Expectation& expectation);
    void scan_given(Scan& scan);
    void scan_edited(Scan& scan);

    const Provenance& provenance_;
    std::optional<bool> is_suspect_;
    std::optional<ScriptReading> reading_;
    std::optional<Expectation> of_files_;
    std::optional<Scan> edited_;
    const Expectation nothing_;
    const Expectation of_stored_{.reach = Reach::Lone};
    const Expectation of_prompt_{.reach = Reach::Lone, .is_prompt = true};
    std::deque<Expectation> of_shown_files_;
};

}  // namespace aftertrace::redact
