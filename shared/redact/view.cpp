#include "redact/view.h"

#include <charconv>

#include "base/byte_block.h"
#include "base/unicode.h"
#include "redact/alphabet.h"
#include "redact/marker.h"

namespace aftertrace::redact {
namespace {

constexpr char kEscape = '\x1b';
constexpr char kNothing = '\0';
constexpr char32_t kNoBreakSpace = 0xA0;
constexpr char32_t kBoxLine = 0x2502;

/// `length` bytes of the original read as `letter`. A length of 0 leaves the text as it is.
struct Reading {
    std::size_t length = 0;
    char letter = kNothing;
};

/// Takes one byte, or a vector of them.
template <class Bytes>
auto may_need_decoding(Bytes bytes) {
    return ((bytes < ' ') & (bytes != '\n') & (bytes != '\t') & (bytes != '\r') & (bytes != kItemBreak)) |
           (bytes >= 0xC2) | (bytes == '\\') | (bytes == '[') | (bytes == '%');
}

std::size_t next_to_decode(std::string_view text, std::size_t from) {
    for (; from + kBlockBytes <= text.size(); from += kBlockBytes) {
        const std::size_t at = find_in_block<UnsignedBlock, may_need_decoding<UnsignedBlock>>(&text[from]);
        if (at < kBlockBytes) {
            return from + at;
        }
    }
    while (from < text.size() && may_need_decoding(static_cast<unsigned char>(text[from])) == 0) {
        ++from;
    }
    return from;
}

/// The length of a colour or cursor code, from just after its ESC.
std::size_t terminal_code_length(std::string_view text) {
    static constexpr Alphabet kParameters = kDigits.with(";:?");
    constexpr std::size_t kMaxParameters = 48;
    if (text.starts_with("(B")) {
        return 2;
    }
    const std::size_t last = kParameters.skip(text, 1, kMaxParameters);
    return text.starts_with('[') && is_alpha(letter_at(text, last)) ? last + 1 : 0;
}

std::optional<char32_t> hex_value(std::string_view text, std::size_t digits) {
    std::uint32_t value = 0;
    if (kHex.skip(text, 0, digits) != digits) {
        return std::nullopt;
    }
    std::from_chars(text.data(), text.data() + digits, value, 16);
    return value;
}

/// For a character that took `length` bytes. Only those that hide a secret or part it from its name are changed.
Reading read_code_point(char32_t character, std::size_t length) {
    if (character == kNoBreakSpace || character == kBoxLine) {
        return {length, character == kBoxLine ? '|' : ' '};
    }
    return is_invisible(character) ? Reading{length, kNothing} : Reading{};
}

/// `text` follows a run of backslashes.
Reading read_escape(std::string_view text) {
    constexpr std::string_view kSpelt = "nrt\"'/";
    constexpr std::string_view kMeant = "\n\r\t\"'/";
    if (const std::size_t index = kSpelt.find(letter_at(text, 0)); index != kNowhere) {
        return {1, kMeant[index]};
    }
    Reading reading;
    const bool is_terminal_code = any_listed("u001b|x1b|033|e", [&](std::string_view spelling) {
        const std::size_t code = terminal_code_length(slice(text, spelling.size()));
        reading.length = spelling.size() + code;
        return code > 0 && starts_with_any_case(text, spelling);
    });
    if (is_terminal_code) {
        return reading;
    }
    const auto character = text.starts_with('u') ? hex_value(text.substr(1), 4) : std::nullopt;
    if (character && *character >= ' ' && *character <= '~') {
        return {5, static_cast<char>(*character)};
    }
    return character ? read_code_point(*character, 5) : Reading{};
}

/// Only what URL-encoding does to base64 and to a nested URL. Decoding a space or a quote would cut a value short.
Reading read_percent(std::string_view text) {
    static constexpr Alphabet kDecoded("+/=:@");
    const auto letter = static_cast<char>(hex_value(text.substr(1), 2).value_or(0));
    return kDecoded.has(letter) ? Reading{3, letter} : Reading{};
}

Reading read_character(std::string_view text) {
    const CodePoint point = decode_utf8(text);
    return point.valid ? read_code_point(point.value, point.length) : Reading{};
}

Reading read_at(std::string_view text, std::size_t at) {
    const std::string_view rest = text.substr(at);
    switch (rest.front()) {
        case '[':
            return {marker_length(rest), kHeldMarker};
        case '%':
            return read_percent(rest);
        case kEscape:
            return {1 + terminal_code_length(rest.substr(1)), kNothing};
        case '\0': {
            // Every other byte of UTF-16 text is NUL; a lone one parts the items of /proc/*/cmdline or environ.
            const bool is_wide = (rest.size() > 2 && rest[2] == '\0') || (at >= 2 && text[at - 2] == '\0');
            return {1, is_wide ? kNothing : kItemBreak};
        }
        case '\\': {
            constexpr std::size_t kDeepest = 16;
            static constexpr Alphabet kBackslash("\\");
            const std::size_t run = kBackslash.skip(rest, 0, kDeepest);
            const Reading escape = read_escape(rest.substr(run));
            return escape.length == 0 ? Reading{} : Reading{run + escape.length, escape.letter};
        }
        default:
            return static_cast<unsigned char>(rest.front()) < ' ' ? Reading{1, kNothing} : read_character(rest);
    }
}

}  // namespace

View::View(std::string_view original) : original_(original) {
    constexpr std::string_view kQuoteInShellQuotes = R"('\'')";
    std::size_t copied = 0;
    for (std::size_t at = next_to_decode(original, 0); at < original.size(); at = next_to_decode(original, at)) {
        Reading reading = read_at(original, at);
        if (reading.length == 0) {
            ++at;
            continue;
        }
        if (at > copied && original.substr(at - 1).starts_with(kQuoteInShellQuotes)) {
            --at;
            reading.length = kQuoteInShellQuotes.size();
        }
        if (edits_.empty()) {
            plain_.reserve(original.size());
        }
        plain_.append(original.substr(copied, at - copied));
        copied = at + reading.length;
        edits_.push_back({plain_.size(), reading.letter == kNothing ? 0U : 1U, at, copied});
        plain_.append(edits_.back().length, reading.letter);
        at = copied;
    }
    if (!edits_.empty()) {
        plain_.append(original.substr(copied));
    }
}

const View::Edit* View::last_edit_up_to(std::size_t position) const {
    const auto after = std::upper_bound(edits_.begin(), edits_.end(), position,
                                        [](std::size_t wanted, const Edit& edit) { return wanted < edit.position; });
    return after == edits_.begin() ? nullptr : &*(after - 1);
}

std::size_t View::begin_of(std::size_t position) const {
    const Edit* edit = last_edit_up_to(position);
    if (edit == nullptr) {
        return position;
    }
    const std::size_t after = edit->position + edit->length;
    return position < after ? edit->original_begin : edit->original_end + (position - after);
}

std::size_t View::end_of(std::size_t position) const {
    const Edit* edit = last_edit_up_to(position);
    return edit == nullptr ? position + 1 : edit->original_end + (position + 1 - edit->position - edit->length);
}

}  // namespace aftertrace::redact
