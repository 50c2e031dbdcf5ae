#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "crypto/hash.h"
#include "redact/known_file.h"
#include "redact/scan.h"

namespace aftertrace::redact {

/// Finds secrets again where nothing else gives them away.
class Memory {
public:
    Memory(const crypto::Key& key, const Directory* store) : key_(key), file_(store) {}

    std::string fingerprint(std::string_view secret) const;

    /// A long, random secret is remembered for good. A weaker one is remembered until the next value, unless it is
    /// a plain word.
    void learn(std::string_view secret, Clue clue);

    /// Adds a match for each remembered secret in the text.
    void find_secrets(Scan& scan);

    void start_value();
    Status save();

private:
    std::uint64_t digest_of(std::string_view secret) const;
    std::uint32_t probe_of(std::string_view text, std::size_t anchor) const;
    const std::vector<KnownSecret>& look_up(std::uint32_t probe);
    bool remember(std::string_view secret);
    void find_weak_secrets(Scan& scan) const;

    crypto::Key key_;
    KnownFile file_;
    std::unordered_multimap<std::uint32_t, KnownSecret> unsaved_;
    std::vector<std::string> weak_;
    std::vector<KnownSecret> found_;
};

}  // namespace aftertrace::redact
