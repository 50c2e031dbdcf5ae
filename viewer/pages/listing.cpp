#include "pages/listing.h"

#include <algorithm>

#include "base/unicode.h"
#include "models/answer_rows.h"
#include "models/session_rows.h"
#include "queries/blame.h"
#include "queries/call_detail.h"
#include "report/text/call_text.h"
#include "report/text/units.h"

namespace aftertrace::viewer {
namespace {

using LineKind = ListingLine::Kind;

constexpr std::size_t kMaxListingLines = 10'000;
constexpr qsizetype kMaxListingCharacters = 1'000'000;
constexpr std::size_t kMaxListingLineBytes = 2'000;
constexpr std::size_t kMaxReasonsPerHunk = 3;

QString source_text(std::string_view line) {
    line.remove_suffix(line.ends_with('\r') ? 1 : 0);
    const std::string_view shown = utf8_head(line, kMaxListingLineBytes);
    return text_of(terminal_safe(shown)) + (shown.size() < line.size() ? " …" : "");
}

void add_note(Listing& listing, std::string_view text) {
    if (!text.empty()) {
        listing.push_back({LineKind::Note, capitalised(one_line(text, kMaxListingLineBytes))});
    }
}

void cut_to_limit(Listing& listing, const char* command) {
    std::size_t kept = 0;
    for (qsizetype characters = 0;
         kept < std::min(listing.size(), kMaxListingLines) && characters < kMaxListingCharacters;) {
        characters += listing[kept++].text.size();
    }
    if (kept < listing.size()) {
        listing.resize(kept);
        add_note(listing, fmt::format("The rest is not shown. `aftertrace {}` prints it all.", command));
    }
}

QString reason_text(const std::string& reply, const std::string& prompt) {
    if (reply.empty()) {
        return prompt.empty() ? "No reason was recorded." : "Asked: " + line_of(prompt);
    }
    return "Why: " + line_of(reply).remove('`');
}

/// Whether a position has a part of one word on each side.
bool splits_word(const QString& text, qsizetype at) {
    const auto is_word = [](QChar each) { return each.isLetterOrNumber() || each == '_' || each.isSurrogate(); };
    return at > 0 && at < text.size() && is_word(text[at - 1]) && is_word(text[at]);
}

/// Marks the words that lie between what two lines share at their starts and at their ends.
void mark_changed_words(ListingLine& before, ListingLine& after) {
    const QString& old_text = before.text;
    const QString& new_text = after.text;

    const int shorter = static_cast<int>(std::min(old_text.size(), new_text.size()));
    int start = 0;
    while (start < shorter && old_text[start] == new_text[start]) {
        ++start;
    }
    int shared_end = 0;
    while (start + shared_end < shorter && old_text.crbegin()[shared_end] == new_text.crbegin()[shared_end]) {
        ++shared_end;
    }

    while (splits_word(old_text, start) || splits_word(new_text, start)) {
        --start;
    }
    while (splits_word(old_text, old_text.size() - shared_end) || splits_word(new_text, new_text.size() - shared_end)) {
        --shared_end;
    }
    if (!old_text.left(start).trimmed().isEmpty() || shared_end > 1) {
        before.changed = {start, static_cast<int>(old_text.size()) - shared_end};
        after.changed = {start, static_cast<int>(new_text.size()) - shared_end};
    }
}

/// Where as many lines were added as removed, each is taken for the other's counterpart.
void mark_replacements(Listing& listing) {
    const auto end_of_run = [&](std::size_t at, LineKind kind) {
        while (at < listing.size() && listing[at].kind == kind) {
            ++at;
        }
        return at;
    };
    for (std::size_t first = 0; first < listing.size();) {
        const std::size_t middle = end_of_run(first, LineKind::Removed);
        const std::size_t end = end_of_run(middle, LineKind::Added);
        for (std::size_t at = 0; end - middle == middle - first && first + at < middle; ++at) {
            mark_changed_words(listing[first + at], listing[middle + at]);
        }
        first = std::max(end, first + 1);
    }
}

LineKind line_kind_of(call::DiffLine::Kind kind) {
    if (kind == call::DiffLine::Kind::Context) {
        return LineKind::Context;
    }
    return kind == call::DiffLine::Kind::Added ? LineKind::Added : LineKind::Removed;
}

void add_reasons(Listing& listing, const analysis::AnalyzedSession& analyzed, const library::Bodies& bodies,
                 std::span<const Index> calls) {
    for (const Index index : calls.last(std::min(calls.size(), kMaxReasonsPerHunk))) {
        // The log may have grown since the session was read.
        if (index < analyzed.session.calls.size()) {
            const session::Session& session = analyzed.session;
            const session::Call& call = session.calls[index];
            const Index prompt = session::prompt_before(session, call.started);
            listing.push_back({.kind = LineKind::Reason,
                               .text = reason_text(queries::reason_for(analyzed, bodies, index).text,
                                                   prompt == kNone ? "" : session.prompts[prompt].summary),
                               .label = tool_cell(session.client, call.tool).text + ' ' + day_and_time(call.started),
                               .target = Focus::call(session.id, call.id)});
        }
    }
}

}  // namespace

Listing diff_listing(const library::Snapshot& snapshot, const ChangeItem& change) {
    Listing listing;
    const queries::ChangedFile& file = change.file;
    const Result<library::Bodies> bodies = snapshot.bodies(change.analyzed->session);
    if (!bodies) {
        add_note(listing, bodies.error().message);
        return listing;
    }

    for (const analysis::Origin& by : change.overwritten_by) {
        const analysis::Summary* summary = snapshot.summary(by.session);
        listing.push_back({.kind = LineKind::Note,
                           .text = "Another session wrote over this without reading it: " +
                                   (summary != nullptr ? title_of(*summary) : line_of(by.session)),
                           .label = line_of(by.tool) + ' ' + day_and_time(by.time),
                           .target = focus_of(by)});
    }
    add_note(listing, file.note);
    if (!file.renamed_from.empty()) {
        add_note(listing, "renamed from " + file.renamed_from);
    }
    if (file.hunks.empty()) {
        add_reasons(listing, *change.analyzed, *bodies, file.calls);
    }
    for (std::size_t at = 0; at < file.hunks.size() && listing.size() <= kMaxListingLines; ++at) {
        listing.push_back({LineKind::Hunk, text_of(report::hunk_heading(file.hunks[at]))});
        add_reasons(listing, *change.analyzed, *bodies, at < file.hunk_calls.size() ? file.hunk_calls[at] : file.calls);
        for (const call::DiffLine& line : file.hunks[at].lines) {
            listing.push_back({line_kind_of(line.kind), source_text(line.text), line.old_line, line.new_line});
        }
    }
    cut_to_limit(listing, "diff");
    mark_replacements(listing);
    return listing;
}

Listing blame_listing(const library::Snapshot& snapshot, const std::string& path) {
    Listing listing;
    const Result<queries::Blame> blame = queries::blame(snapshot, path);
    if (!blame) {
        add_note(listing, blame.error().message);
        return listing;
    }
    for (const std::string& problem : blame->problems) {
        add_note(listing, problem);
    }
    for (std::size_t at = 0; at < blame->lines.size() && listing.size() <= kMaxListingLines; ++at) {
        const Index author = blame->lines[at].author;
        const bool begins = at == 0 || blame->lines[at - 1].author != author;
        if (begins && author == kNone) {
            listing.push_back({LineKind::Hunk, "Not written by a recorded call"});
        } else if (begins) {
            const queries::BlameAuthor& by = blame->authors[author];
            const analysis::Summary* summary = snapshot.summary(by.origin.session);
            const QString title = summary != nullptr ? shortened(title_of(*summary), 30) : QString();
            listing.push_back({.kind = LineKind::Reason,
                               .text = reason_text(by.said, by.prompt),
                               .label = title + " · " + line_of(by.origin.tool) + ' ' + day_and_time(by.origin.time),
                               .target = focus_of(by.origin)});
        }
        listing.push_back(
            {LineKind::Context, source_text(blame->lines[at].text), 0, static_cast<std::int64_t>(at) + 1});
    }
    cut_to_limit(listing, "blame");
    return listing;
}

}  // namespace aftertrace::viewer
