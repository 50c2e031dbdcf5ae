#pragma once

#include <array>
#include <cstdint>
#include <string_view>

// Tells generated text from written text by its pairs of neighbouring characters. Shannon entropy cannot: at these
// lengths an identifier and a token have about the same.
namespace aftertrace::redact {

/// Like a generated token, hash or UUID.
bool looks_random(std::string_view text);

/// More lenient, for a value that is already known to be a secret.
bool may_be_random(std::string_view text);

/// Like words, an identifier or a path, perhaps with a number among them. Some texts are neither this nor random.
bool reads_as_words(std::string_view text);

/// An anchor is a stretch of this many characters, without white space, that is too odd for most written text.
/// That depends on nothing around it, so a secret has the same anchors wherever it appears.
inline constexpr std::size_t kAnchorLength = 12;

class AnchorFinder {
public:
    explicit AnchorFinder(std::string_view text) : text_(text) {}

    /// Where the next anchor starts, or npos.
    std::size_t next();

private:
    static constexpr std::size_t kPairs = kAnchorLength - 1;
    static constexpr std::size_t kBatch = 256;

    bool read_batch();

    std::string_view text_;
    std::size_t next_batch_ = 0;
    std::size_t batch_ = 0;  ///< where the stretches in `is_anchor_` start
    std::size_t index_ = kBatch;
    std::array<std::uint8_t, kBatch> is_anchor_{};
};

}  // namespace aftertrace::redact
