#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "redact/values.h"

// A secret comes back as base64, as hex or in a URL. Decoding what is seen finds it at any alignment, and among other
// text, which remembering its encoded forms would not.
namespace aftertrace::redact {

/// Printable text that part of another text decodes to.
struct Decoded {
    std::string text;
    std::vector<std::size_t> starts;  ///< of each byte in the other text, and then the end of the last
    bool is_url = false;              ///< what lies around a secret in it can be read as it is
};

/// The base64 or hex around a position, with the further lines that it was wrapped onto. It starts at `from` or later.
Extent encoded_run(std::string_view text, std::size_t at, std::size_t from);

/// Each stretch of the run that decodes to text.
std::vector<Decoded> decode_run(std::string_view text, Extent run);

/// Each word of the text that has a %XX in it.
std::vector<Decoded> decode_url_words(std::string_view text);

/// What all of a secret decodes to, without a user's name before it; empty if it is no encoding of text.
std::string decoded_secret(std::string_view secret);

}  // namespace aftertrace::redact
