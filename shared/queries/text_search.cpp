#include "queries/text_search.h"

#include <algorithm>

#include "base/lines.h"
#include "base/text.h"
#include "base/unicode.h"
#include "clients/client.h"
#include "ingest/repeated_reads.h"
#include "record/chain.h"

namespace aftertrace::queries {
namespace {

constexpr std::size_t kBytesBefore = 30;
constexpr std::size_t kBytesMatched = 120;
constexpr std::size_t kBytesAfter = 70;
constexpr std::size_t kLinesBetweenChecks = 4096;

std::string flattened(std::string_view text) {
    std::string flat;
    for (const char letter : text) {
        if (!is_space(letter) || !flat.ends_with(' ')) {
            flat += is_space(letter) ? ' ' : letter;
        }
    }
    return terminal_safe(flat);
}

/// The line that holds the match, cut to fit.
Snippet snippet_of(std::string_view text, TextSpan span) {
    std::string_view before = text.substr(0, span.start);
    before.remove_prefix(before.rfind('\n') + 1);
    before.remove_prefix(std::min(before.find_first_not_of(" \t"), before.size()));
    const std::string_view matched = utf8_head(text.substr(span.start, span.length), kBytesMatched);
    std::string_view after = text.substr(span.start + matched.size());
    after = after.substr(0, after.find_first_of("\r\n"));

    Snippet snippet{std::string(before.size() > kBytesBefore ? "…" : "") + flattened(utf8_tail(before, kBytesBefore))};
    snippet.match.start = snippet.text.size();
    snippet.text += flattened(matched);
    snippet.match.length = snippet.text.size() - snippet.match.start;
    snippet.text += flattened(utf8_head(after, kBytesAfter)) + (after.size() > kBytesAfter ? "…" : "");
    return snippet;
}

std::optional<TextMatch> find_in_text(const TextPattern& pattern, std::string_view text, SearchField place) {
    const auto span = pattern.find(text);
    return span ? std::optional(TextMatch{place, snippet_of(text, *span)}) : std::nullopt;
}

std::optional<TextMatch> find_in_value(const TextPattern& pattern, const json::Value& value, SearchField place) {
    if (value.is_string() || value.is_number()) {
        return find_in_text(pattern, value.is_string() ? value.string() : value.spelling(), place);
    }
    for (const json::Value& item : value.items()) {
        if (auto found = find_in_value(pattern, item, place)) {
            return found;
        }
    }
    for (const json::Member& member : value.members()) {
        // Every block of output has one, and nobody searching for "text" means it.
        const bool envelope = member.key == "type" && member.value.string() == "text";
        if (auto found = envelope ? std::nullopt : find_in_value(pattern, member.value, place)) {
            return found;
        }
    }
    return std::nullopt;
}

/// `find(number, pattern)` looks for one of the texts.
template <class Find>
std::optional<TextMatch> match_all(const Choice<TextPattern>& texts, SearchField place, const Find& find) {
    TextMatch first{place};
    std::size_t number = 0;
    for (const TextPattern& pattern : texts.wanted) {
        std::optional<TextMatch> found = find(number, pattern);
        if (!found) {
            return std::nullopt;
        }
        if (number++ == 0) {
            first = *std::move(found);
        }
    }
    for (const TextPattern& pattern : texts.unwanted) {
        if (find(number++, pattern)) {
            return std::nullopt;
        }
    }
    return first;
}

bool may_match_record(const TextPattern& pattern, std::string_view line) {
    if (!pattern.may_match(line)) {
        return false;
    }
    // Digits and words such as "hash" are on every line, outside the body.
    const auto parts = record::split_line(line);
    return !parts || pattern.may_match(parts->body) || record::peek_head(line, "call") == pattern.source();
}

/// Only the text that a read returned is ever left out of a later record.
bool is_about_read(std::string_view line) {
    const clients::Client& client = clients::client_named(record::peek_head(line, "client"));
    return client.request(record::peek_head(line, "tool"), {}).kind == call::ToolKind::Read;
}

/// Such a record may hold whatever an earlier read does.
bool may_repeat_text(std::string_view line) {
    static const TextPattern key = *TextPattern::literal(ingest::kSameTextKey);
    return key.may_match(line) && record::peek_head(line, "kind") == name_of(record::Kind::Result);
}

}  // namespace

Result<Candidates> Candidates::scan(const store::Store& store, const std::string& session, const Query& query,
                                    const std::function<bool()>& keep_going) {
    Candidates candidates;
    if (query.texts.empty()) {
        return candidates;
    }
    std::vector<TextPattern> texts = query.texts.wanted;
    texts.insert(texts.end(), query.texts.unwanted.begin(), query.texts.unwanted.end());
    candidates.offsets_.resize(texts.size());
    candidates.wanted_ = query.texts.wanted.size();
    std::size_t lines = 0;
    std::vector<bool> was_read(texts.size());
    const auto visit = [&](std::string_view line, std::uint64_t offset) {
        for (std::size_t text = 0; text < texts.size(); ++text) {
            if (may_match_record(texts[text], line) || (was_read[text] && may_repeat_text(line))) {
                candidates.offsets_[text].push_back(offset);
                was_read[text] = was_read[text] || is_about_read(line);
            }
        }
        return ++lines % kLinesBetweenChecks != 0 || keep_going();
    };
    ASSIGN_OR_RETURN(const Fd log, store.open_log(session));
    ASSIGN_OR_RETURN(candidates.scanned_, for_each_line(log.get(), 0, visit));
    return candidates;
}

bool Candidates::may_hold(std::size_t text, const session::RecordRef& record) const {
    return record.exists() && (record.pending || record.offset >= scanned_ ||
                               std::binary_search(offsets_[text].begin(), offsets_[text].end(), record.offset));
}

bool Candidates::lacks_wanted_text() const {
    return std::any_of(offsets_.begin(), offsets_.begin() + static_cast<std::ptrdiff_t>(wanted_),
                       [](const auto& offsets) { return offsets.empty(); });
}

std::optional<TextMatch> TextMatcher::match(const session::Call& call) const {
    if (!query_->looks_in(SearchField::Input) && !query_->looks_in(SearchField::Output)) {
        return std::nullopt;
    }
    json::Value input;
    json::Value output;
    return match_all(query_->texts, SearchField::Input, [&](std::size_t text, const TextPattern& pattern) {
        const auto find_in = [&](SearchField place, const session::RecordRef& record, json::Value& body) {
            if (!query_->looks_in(place) || !candidates_->may_hold(text, record)) {
                return std::optional<TextMatch>();
            }
            if (body.is_null()) {
                body = bodies_->body(record);
            }
            return find_in_value(pattern, body[place == SearchField::Input ? "input" : "output"], place);
        };
        auto found = pattern.source() == call.id ? find_in_text(pattern, call.id, SearchField::Input)
                                                 : find_in(SearchField::Input, call.input, input);
        return found ? found : find_in(SearchField::Output, call.result, output);
    });
}

std::optional<TextMatch> TextMatcher::match(const session::Message& words, SearchField place) const {
    if (!query_->looks_in(place)) {
        return std::nullopt;
    }
    return match_all(query_->texts, place, [&](std::size_t text, const TextPattern& pattern) {
        return candidates_->may_hold(text, words.record) ? find_in_text(pattern, bodies_->text(words), place)
                                                         : std::nullopt;
    });
}

std::optional<TextMatch> TextMatcher::match(std::string_view text, SearchField place) const {
    return match_all(query_->texts, place,
                     [&](std::size_t, const TextPattern& pattern) { return find_in_text(pattern, text, place); });
}

}  // namespace aftertrace::queries
