#pragma once

#include <QString>
#include <cstdint>
#include <string_view>

#include "call/request.h"
#include "rules/rule_set.h"
#include "session/session.h"

namespace aftertrace::evidence {
enum class Integrity : std::uint8_t;
}

// How recorded facts are worded and marked, in terms that a theme turns into colours and shapes.
namespace aftertrace::viewer {

enum class Tone : std::uint8_t { Normal, Muted, Accent, Good, Warning, Danger, Read, Edit, Shell, Agent, Remote };
inline constexpr std::size_t kToneCount = static_cast<std::size_t>(Tone::Remote) + 1;

enum class Glyph : std::uint8_t {
    None,
    Check,
    Cross,
    Ban,
    Dash,
    Ring,
    Dot,
    Square,
    Warning,
    Pause,
    Gap,
    Prompt,
    Diamond,
    Folder,
    File,
    Key,
    Eye,
    Send,
    Search,
    Left,
    Right,
    Down,
    Shield,
    Pulse,
    Sort,
    Branch,
    Home,
    Sidebar,
};

/// A piece of plain text and how to show it.
struct Cell {
    QString text;
    Tone tone = Tone::Normal;
    Glyph glyph = Glyph::None;
    Tone glyph_tone = Tone::Normal;  ///< Normal takes the text's tone
    bool mono = false;
    bool strong = false;
    double share = 0;      ///< from 0 to 1, drawn as a bar under the text
    int badge = 0;         ///< the number of its session, drawn before it; 0 for none
    QString match;         ///< a part of the text to highlight
    bool is_path = false;  ///< it is cut at its start, which keeps the file's name
};

QString text_of(std::string_view utf8);
/// Recorded text on one short line, with whatever could disguise it spelt out.
QString line_of(std::string_view recorded);
/// Cut with an ellipsis to a number of columns.
QString shortened(const QString& line, std::size_t columns);
/// Tooltips guess at markup, so every one goes through here.
QString plain_tooltip(const QString& text);
QString capitalised(std::string_view word);

/// Relative to the project where it lies inside, and with ~ for the home folder.
QString path_text(std::string_view path, const effects::Roots& roots);
/// 14:32 today, Mar 1 14:32 this year, else the date.
QString when_text(Millis moment);
/// Mar 1 14:32
QString day_and_time(Millis moment);
/// Mon 1 Mar 2026
QString date_text(Millis moment);
/// A project by the last part of its folder.
QString project_name(const std::string& folder);
/// 950, 12.3k, 4.5M
QString compact_number(std::int64_t number);
/// For people, from what a record's head says.
QString client_name(std::string_view stored);
/// The first word of that.
QString client_mark(std::string_view stored);
/// A line from the guard, with a name for each "uid:1000" in it.
QString with_user_names(std::string_view recorded);
QString agent_name(const session::Agent& agent);

Tone tone_of(call::ToolKind kind);
Tone tone_of(rules::Severity severity);
/// Never green beside a high or critical finding that is open.
Tone tone_of_health(int health, rules::Severity worst);

Cell muted(const QString& text);
Cell code(const QString& text, Tone tone = Tone::Normal);
Cell tool_cell(std::string_view client, std::string_view tool);
Cell outcome_cell(record::Outcome outcome);
/// For a call that ended well all the same.
Cell failed_tests_cell();
Cell severity_cell(rules::Severity severity);
/// Has no glyph for the kinds of mark that the timeline and the calls leave out.
Cell mark_cell(session::MarkKind kind);
Cell integrity_cell(evidence::Integrity integrity);

}  // namespace aftertrace::viewer
