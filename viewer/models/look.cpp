#include "models/look.h"

#include <pwd.h>

#include <algorithm>
#include <array>

#include "base/path.h"
#include "base/unicode.h"
#include "clients/client.h"
#include "evidence/verify.h"

namespace aftertrace::viewer {
namespace {

constexpr std::size_t kLineColumns = 300;

QString name_of_user(uid_t id) {
    passwd entry{};
    passwd* found = nullptr;
    std::array<char, 4096> room{};
    getpwuid_r(id, &entry, room.data(), room.size(), &found);
    return found != nullptr ? line_of(found->pw_name) : "user " + QString::number(id);
}

}  // namespace

QString text_of(std::string_view utf8) {
    return QString::fromUtf8(utf8.data(), static_cast<qsizetype>(utf8.size()));
}

QString line_of(std::string_view recorded) {
    return text_of(one_line(utf8_head(recorded, 8 * kLineColumns), kLineColumns));
}

QString shortened(const QString& line, std::size_t columns) {
    return text_of(one_line(line.toStdString(), columns));
}

QString plain_tooltip(const QString& text) {
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QString capitalised(std::string_view word) {
    const QString text = text_of(word);
    return text.left(1).toUpper() + text.mid(1);
}

QString path_text(std::string_view path, const effects::Roots& roots) {
    if (!roots.project.empty() && path != roots.project && is_within(path, roots.project)) {
        return line_of(relative_to(path, roots.project));
    }
    if (roots.home.size() > 1 && is_within(path, roots.home)) {
        return "~" + line_of(path.substr(roots.home.size()));
    }
    return line_of(path);
}

QString when_text(Millis moment) {
    if (moment == 0) {
        return {};
    }
    const Millis present = now();
    if (start_of_local_day(moment) == start_of_local_day(present)) {
        return text_of(format_local(moment, "%H:%M"));
    }
    const bool this_year = format_local(moment, "%Y") == format_local(present, "%Y");
    return text_of(format_local(moment, this_year ? "%b %e %H:%M" : "%Y-%m-%d")).simplified();
}

QString day_and_time(Millis moment) {
    return text_of(format_local(moment, "%b %e %H:%M")).simplified();
}

QString date_text(Millis moment) {
    return text_of(format_local(moment, "%a %e %b %Y")).simplified();
}

QString project_name(const std::string& folder) {
    const std::string_view name = file_name_of(folder).empty() ? folder : file_name_of(folder);
    return name.empty() ? "Unknown folder" : line_of(name);
}

QString compact_number(std::int64_t number) {
    constexpr std::pair<double, char> kUnits[] = {{1e9, 'B'}, {1e6, 'M'}, {1e3, 'k'}};
    for (const auto& [size, letter] : kUnits) {
        const double scaled = static_cast<double>(number) / size;
        if (scaled >= 1) {
            return QString::number(scaled, 'f', scaled < 100 ? 1 : 0) + letter;
        }
    }
    return QString::number(number);
}

QString client_name(std::string_view stored) {
    const clients::Client* client = clients::find_client(stored);
    return client != nullptr ? text_of(client->profile().name) : "Another agent";
}

QString client_mark(std::string_view stored) {
    return clients::find_client(stored) != nullptr ? client_name(stored).section(' ', 0, 0) : "Other";
}

QString with_user_names(std::string_view recorded) {
    const QLatin1String prefix("uid:");
    QString text = line_of(recorded);
    for (qsizetype at = text.indexOf(prefix); at >= 0; at = text.indexOf(prefix, at + 1)) {
        const auto digits = text.cbegin() + at + prefix.size();
        const qsizetype length =
            std::find_if_not(digits, text.cend(), [](QChar each) { return each.isDigit(); }) - digits;
        bool is_number = false;
        const uint id = text.mid(at + prefix.size(), length).toUInt(&is_number);
        if (is_number) {
            text.replace(at, prefix.size() + length, name_of_user(id));
        }
    }
    return text;
}

QString agent_name(const session::Agent& agent) {
    return agent.type.empty() ? "subagent" : line_of(agent.type);
}

Tone tone_of(call::ToolKind kind) {
    constexpr std::array kTones{Tone::Shell,  Tone::Read,  Tone::Edit,   Tone::Edit, Tone::Read,
                                Tone::Remote, Tone::Agent, Tone::Remote, Tone::Muted};
    static_assert(kTones.size() == kEnumNames<call::ToolKind>.size());
    return kTones[static_cast<std::size_t>(kind)];
}

Tone tone_of(rules::Severity severity) {
    if (severity >= rules::Severity::High) {
        return Tone::Danger;
    }
    return severity == rules::Severity::Medium ? Tone::Warning : Tone::Muted;
}

Tone tone_of_health(int health, rules::Severity worst) {
    if (health >= 90) {
        return worst >= rules::Severity::High ? Tone::Normal : Tone::Good;
    }
    return health >= 50 ? Tone::Warning : Tone::Danger;
}

Cell muted(const QString& text) {
    return {.text = text, .tone = Tone::Muted};
}

Cell code(const QString& text, Tone tone) {
    return {.text = text, .tone = tone, .mono = true};
}

Cell tool_cell(std::string_view client, std::string_view tool) {
    const call::Request request = clients::client_named(client).request(tool, {});
    return {
        .text = line_of(call::short_tool_name(request)), .glyph = Glyph::Square, .glyph_tone = tone_of(request.kind)};
}

Cell outcome_cell(record::Outcome outcome) {
    constexpr std::array<std::pair<Tone, Glyph>, 5> kLooks{{{Tone::Muted, Glyph::Ring},
                                                            {Tone::Muted, Glyph::Check},
                                                            {Tone::Danger, Glyph::Cross},
                                                            {Tone::Warning, Glyph::Ban},
                                                            {Tone::Muted, Glyph::Dash}}};
    static_assert(kLooks.size() == kEnumNames<record::Outcome>.size());
    const auto [tone, glyph] = kLooks[static_cast<std::size_t>(outcome)];
    return {text_of(name_of(outcome)), tone, glyph, tone};
}

Cell failed_tests_cell() {
    return {"tests failed", Tone::Danger, Glyph::Cross};
}

Cell severity_cell(rules::Severity severity) {
    if (severity == rules::Severity::None) {
        return {};
    }
    return {text_of(name_of(severity)), tone_of(severity), Glyph::Warning};
}

Cell mark_cell(session::MarkKind kind) {
    switch (kind) {
        case session::MarkKind::Gap:
            return {"Gap", Tone::Warning, Glyph::Gap};
        case session::MarkKind::Compaction:
            return {"Compaction", Tone::Muted, Glyph::Diamond};
        case session::MarkKind::Interrupt:
            return {"Interrupted", Tone::Warning, Glyph::Diamond};
        case session::MarkKind::Rewind:
            return {"Rewind", Tone::Muted, Glyph::Diamond};
        case session::MarkKind::ApiError:
            return {"API error", Tone::Warning, Glyph::Diamond};
        default:
            return {};
    }
}

Cell integrity_cell(evidence::Integrity integrity) {
    switch (integrity) {
        case evidence::Integrity::Signed:
            return {"Signed", Tone::Muted, Glyph::Shield, Tone::Accent};
        case evidence::Integrity::PartlySigned:
            return {"Partly signed", Tone::Muted, Glyph::Shield, Tone::Warning};
        case evidence::Integrity::Unsigned:
            return {"Not signed", Tone::Muted, Glyph::Ring, Tone::Warning};
        case evidence::Integrity::Pruned:
            return {"Pruned", Tone::Muted, Glyph::Dash, Tone::Muted};
        case evidence::Integrity::Broken:
            break;
    }
    return {"Fails verification", Tone::Danger, Glyph::Warning, Tone::Danger};
}

}  // namespace aftertrace::viewer
