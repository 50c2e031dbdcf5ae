#include "models/session_rows.h"

#include <QStringList>
#include <unordered_map>

#include "analysis/title.h"
#include "base/path.h"
#include "clients/client.h"
#include "report/text/units.h"

namespace aftertrace::viewer {
namespace {

using analysis::Summary;

QString title_or_id(const std::string& title, const std::string& id) {
    return title.empty() ? "Session " + line_of(report::short_id(id)) : line_of(title);
}

Cell cost_cell(double usd, bool complete, analysis::Billing billing) {
    return muted((complete ? "" : "≥") + text_of(report::dollars(usd, billing)));
}

bool passes(const Summary& summary, const QStringList& words) {
    if (words.isEmpty()) {
        return true;
    }
    const QString text = text_of(fmt::format("{} {} {} {} {} {} {}", client_name(summary.client).toStdString(),
                                             summary.title, summary.cwd, summary.id, summary.worst.rule,
                                             summary.findings > 0 ? name_of(summary.worst.severity) : "",
                                             summary.is_live(now()) ? "live" : ""));
    return std::all_of(words.begin(), words.end(),
                       [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

bool comes_before(const Summary& a, const Summary& b, SessionOrder order) {
    switch (order) {
        case SessionOrder::Cost:
            return a.cost.usd > b.cost.usd;
        case SessionOrder::Health:
            return a.tally.health() < b.tally.health();
        case SessionOrder::Finding:
            return a.worst.severity > b.worst.severity;
        case SessionOrder::Calls:
            return a.tally.calls > b.tally.calls;
        case SessionOrder::Title:
            return a.title < b.title;
        case SessionOrder::Latest:
            break;
    }
    return a.last_activity > b.last_activity;
}

}  // namespace

QString title_of(const Summary& summary) {
    return title_or_id(summary.title, summary.id);
}

QString title_of(const session::Session& session) {
    return title_or_id(analysis::title_of(session), session.id);
}

Cell state_cell(queries::SessionState state) {
    switch (state) {
        case queries::SessionState::Working:
            return {"working", Tone::Accent, Glyph::Pulse};
        case queries::SessionState::Waiting:
            return {"waiting", Tone::Warning, Glyph::Prompt};
        case queries::SessionState::Held:
            return {"held", Tone::Danger, Glyph::Pause};
        case queries::SessionState::Idle:
            break;
    }
    return {};
}

SessionRows::SessionRows(CatalogPtr catalog, SessionOptions options)
    : catalog_(std::move(catalog)), options_(std::move(options)) {
    const QStringList words = options_.filter.split(' ', Qt::SkipEmptyParts);
    std::vector<const Summary*> shown;
    for (const Summary& summary : catalog_->summaries) {
        several_clients_ = several_clients_ || clients::find_client(summary.client) !=
                                                   clients::find_client(catalog_->summaries.front().client);
        if (is_listed(summary) && passes(summary, words)) {
            shown.push_back(&summary);
        }
    }
    std::stable_sort(shown.begin(), shown.end(), [&](const Summary* a, const Summary* b) {
        return comes_before(*a, *b, options_.preferences.session_order);
    });

    std::unordered_map<std::string_view, std::size_t> project_of;
    for (const Summary* summary : shown) {
        if (!options_.preferences.group_by_project) {
            items_.push_back({summary});
            continue;
        }
        const auto [entry, is_new] = project_of.try_emplace(summary->project, projects_.size());
        if (is_new) {
            projects_.push_back({.fold = options_.folds.state(summary->project, true)});
        }
        projects_[entry->second].sessions.push_back(summary);
    }
    for (std::size_t at = 0; at < projects_.size(); ++at) {
        items_.push_back({nullptr, at});
        if (projects_[at].fold == Fold::Open) {
            for (const Summary* summary : projects_[at].sessions) {
                items_.push_back({summary, at});
            }
        }
    }
}

bool SessionRows::is_listed(const Summary& summary) const {
    const bool is_empty = summary.is_empty() && summary.prompts == 0;
    const bool is_wanted = !is_empty || options_.preferences.show_empty_sessions || summary.is_live(now()) ||
                           options_.selected->find(summary.id);
    return is_wanted && options_.dates.scope().includes(summary);
}

bool SessionRows::is_unread(const Summary& summary) const {
    const auto read = options_.read_until.find(summary.id);
    return summary.last_activity > std::max(options_.opened_at, read == options_.read_until.end() ? 0 : read->second);
}

int SessionRows::find(const Focus& target) const {
    return first_where([&](const SessionItem& each) { return each.summary && each.summary->id == target.session; });
}

std::vector<std::string> SessionRows::sessions_at(int row) const {
    if (item(row).summary != nullptr) {
        return {item(row).summary->id};
    }
    std::vector<std::string> ids;
    for (const Summary* summary : projects_[item(row).project].sessions) {
        ids.push_back(summary->id);
    }
    return ids;
}

bool SessionRows::is_open_project(int row) const {
    return item(row).summary == nullptr && projects_[item(row).project].fold == Fold::Open;
}

Row SessionRows::describe(const SessionItem& item) const {
    return item.summary != nullptr ? describe_session(*item.summary) : describe_project(projects_[item.project]);
}

Row SessionRows::describe_session(const Summary& summary) const {
    const int health = summary.tally.health();
    Cell when = state_cell(queries::state_of(summary, options_.held, now()));
    if (when.text.isEmpty()) {
        when = muted(when_text(summary.last_activity).section(' ', 0, 1));
    }
    const bool unread = is_unread(summary);
    const Cell title{.text = title_of(summary),
                     .glyph = unread ? Glyph::Dot : Glyph::None,
                     .glyph_tone = Tone::Accent,
                     .strong = unread,
                     .badge = options_.selected->number_of(summary.id)};
    QStringList origin;
    if (!options_.preferences.group_by_project) {
        origin << project_name(summary.project);
    }
    if (several_clients_ && !summary.is_run) {
        origin << client_mark(summary.client);
    }
    const QString calls = text_of(report::counted(summary.tally.calls, "call"));
    Row row{
        .cells = {title,
                  when,
                  muted(summary.is_run && summary.tally.calls == 0 ? "run" : calls),
                  summary.cost.known ? cost_cell(summary.cost.usd, summary.cost.complete, catalog_->billing) : Cell(),
                  {QString::number(health), Tone::Muted, Glyph::Pulse, tone_of_health(health, summary.worst.severity)},
                  summary.problem.empty() ? severity_cell(summary.worst.severity)
                                          : Cell{"unreadable", Tone::Danger, Glyph::Gap},
                  muted(origin.join(" · "))},
        .target = {Focus::Kind::Session, summary.id}};
    const QStringList lines{title_of(summary), line_of(summary.cwd),
                            text_of(report::date_and_time(summary.started)) + ", " + calls,
                            "Health " + text_of(report::health_arithmetic(summary.tally)),
                            line_of(summary.problem.empty() ? report::worst_finding_text(summary) : summary.problem)};
    row.tooltip = lines.join('\n').trimmed();
    return row;
}

Row SessionRows::describe_project(const Project& project) const {
    const std::string& folder = project.sessions.front()->project;
    double usd = 0;
    bool complete = true;
    rules::Severity worst = rules::Severity::None;
    for (const Summary* summary : project.sessions) {
        usd += summary->cost.usd;
        complete = complete && summary->cost.complete;
        worst = std::max(worst, summary->worst.severity);
    }
    return {.cells = {{.text = project_name(folder), .strong = true},
                      muted(file_name_of(folder).empty() ? "" : path_text(parent_of(folder), {.home = options_.home})),
                      muted(text_of(report::counted(project.sessions.size(), "session"))),
                      usd > 0 ? cost_cell(usd, complete, catalog_->billing) : Cell(),
                      {},
                      project.fold == Fold::Closed ? severity_cell(worst) : Cell(),
                      {}},
            .fold = project.fold,
            .fold_key = folder,
            .tooltip = line_of(folder) + "\nClick to see all of its sessions together."};
}

}  // namespace aftertrace::viewer
