#pragma once

#include <string>
#include <unordered_map>

#include "json/value.h"

namespace aftertrace::redact {

inline constexpr std::size_t kMaxTextBytes = 32 * 1024;
/// For what the agent ran or wrote and what it was asked: commands, patches, edits, prompts.
inline constexpr std::size_t kMaxLongValueBytes = 256 * 1024;
/// Secrets past this many in one value are redacted, but not listed.
inline constexpr std::size_t kMaxSightings = 256;
inline constexpr std::size_t kMaxKeyBytes = 4096;
/// For a whole value, written as JSON.
inline constexpr std::size_t kMaxValueBytes = 900 * 1024;

/// Starts the note that stands for what was cut: [TRUNCATED:<true length> bytes], or items, or members.
inline constexpr std::string_view kCutNoteStart = "[TRUNCATED:";

/// The lengths that strings had before redaction changed them.
using TrueLengths = std::unordered_map<const std::string*, std::size_t>;

/// Replaces base64 images, audio and documents with [MEDIA:<type>:<size> bytes].
void summarise_media(json::Value& value);

/// Keeps the head and tail of each string that is too long. It never cuts through a marker or a character.
/// Strings stay where they are, so `lengths` stays true.
void limit_strings(json::Value& value, TrueLengths& lengths);

/// The same, and then fits the whole value into kMaxValueBytes.
void apply_limits(json::Value& value, TrueLengths lengths);

}  // namespace aftertrace::redact
