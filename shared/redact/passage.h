#pragma once

#include <string>
#include <vector>

#include "redact/limits.h"
#include "redact/memory.h"
#include "redact/redactor.h"
#include "redact/scan.h"
#include "redact/values.h"

namespace aftertrace::redact {

/// Strings that are scanned as one text, because a secret or its clue may span them: one string alone, the lines of
/// a patch, or a command's arguments. It points into itself, so it cannot move.
class Passage {
public:
    explicit Passage(std::string& text) : parts_{&text}, scan_(text) {}
    /// `separator` goes before each part.
    Passage(std::vector<std::string*> parts, char separator);
    Passage(const Passage&) = delete;
    Passage& operator=(const Passage&) = delete;

    Scan& scan() { return scan_; }

    /// Puts a marker in the place of each match, and returns what was replaced. The scan is spent afterwards.
    std::vector<Sighting> rewrite(const Memory& memory, TrueLengths& lengths);

private:
    /// A stretch of the original text, and its marker.
    struct Replacement {
        Extent place;
        std::string marker;
    };

    void replace(const std::vector<Replacement>& replacements, TrueLengths& lengths);

    std::vector<std::string*> parts_;
    std::string joined_;  ///< empty for one string alone
    Scan scan_;
};

/// Leaves matches sorted and apart: those that overlap become one, and markers already in the text are left out.
void settle_matches(Scan& scan);

}  // namespace aftertrace::redact
