#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/reading.h"
#include "queries/questions.h"

// What the commands that answer questions share.
namespace aftertrace::cli {

Option session_filter_option();

/// From --since, --until and --project, and from an ID or --session.
Result<queries::Selection> selection_from(const Arguments& arguments, const library::Snapshot& snapshot);

/// Names on stderr the sessions that the answer lacks.
template <class T>
T take_answer(queries::Answer<T> answer) {
    for (const std::string& problem : answer.problems) {
        warn(problem);
    }
    return std::move(answer.value);
}

/// Says that there is nothing, and that nothing was recorded if that is why.
void print_nothing(std::string_view sentence, const library::Snapshot& snapshot);

/// A dim line; nothing for empty text.
void print_note(std::string_view sentence);

/// Recorded text, made safe and put on one line.
std::string painted(std::string_view text, report::Tone tone = report::Tone::Plain);

/// An answer's first line: its time and session, the headline, and the id that `show --call` takes.
std::string heading_of(const analysis::Origin& origin, std::string_view painted_headline);

/// An indented line under a heading, for a command or a path; nothing for empty text.
std::string detail_line(std::string_view text);
/// The same for text of which no part may be cut.
std::string wrapped_lines(std::string_view text);

/// An entry for each, followed by its diff if it has one.
void print_touches(std::span<const analysis::FileTouch> touches);

report::Tone tone_of(const analysis::FileTouch& touch);

}  // namespace aftertrace::cli
