#include "models/session_rows.h"

#include <QStringList>
#include <unordered_map>

#include "analysis/title.h"
#include "base/path.h"
#include "report/text/units.h"

namespace aftertrace::viewer {
namespace {

using analysis::Summary;

QString title_or_id(const std::string& title, const std::string& id) {
    return title.empty() ? "Session " + line_of(report::short_id(id)) : line_of(title);
}

bool passes(const Summary& summary, const QStringList& words) {
    if (words.isEmpty()) {
        return true;
    }
    const QString text = text_of(
        fmt::format("{} {} {} {} {} {}", summary.title, summary.cwd, summary.id, summary.worst.rule,
                    summary.findings > 0 ? name_of(summary.worst.severity) : "", summary.is_live(now()) ? "live" : ""));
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

SessionRows::SessionRows(CatalogPtr catalog, const SessionOptions& options)
    : catalog_(std::move(catalog)), home_(options.home) {
    const QStringList words = options.filter.split(' ', Qt::SkipEmptyParts);
    std::vector<const Summary*> shown;
    for (const Summary& summary : catalog_->summaries) {
        if (passes(summary, words)) {
            shown.push_back(&summary);
        }
    }
    std::stable_sort(shown.begin(), shown.end(),
                     [&](const Summary* a, const Summary* b) { return comes_before(*a, *b, options.order); });

    std::unordered_map<std::string_view, std::size_t> project_of;
    for (const Summary* summary : shown) {
        if (!options.grouped) {
            items_.push_back({summary});
            continue;
        }
        const auto [entry, is_new] = project_of.try_emplace(summary->cwd, projects_.size());
        if (is_new) {
            projects_.push_back({.fold = options.folds.state(summary->cwd, true)});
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
    const Cell when = summary.is_live(now()) ? Cell{"live", Tone::Good, Glyph::Dot}
                                             : muted(when_text(summary.last_activity).section(' ', 0, 1));
    const QString calls = text_of(report::counted(summary.tally.calls, "call"));
    Row row{.cells = {{title_of(summary)},
                      when,
                      muted(summary.is_run && summary.tally.calls == 0 ? "run" : calls),
                      muted(summary.cost.known ? text_of(report::cost_text(summary.cost, catalog_->billing)) : ""),
                      {QString::number(health), Tone::Muted, Glyph::Pulse, tone_of_health(health)},
                      summary.problem.empty() ? severity_cell(summary.worst.severity)
                                              : Cell{"unreadable", Tone::Danger, Glyph::Gap}},
            .target = {Focus::Kind::Session, summary.id}};
    const QStringList lines{title_of(summary), line_of(summary.cwd),
                            text_of(report::date_and_time(summary.started)) + ", " + calls,
                            "Health " + text_of(report::health_arithmetic(summary.tally)),
                            line_of(summary.problem.empty() ? report::worst_finding_text(summary) : summary.problem)};
    row.tooltip = lines.join('\n').trimmed();
    return row;
}

Row SessionRows::describe_project(const Project& project) const {
    const std::string& folder = project.sessions.front()->cwd;
    double usd = 0;
    rules::Severity worst = rules::Severity::None;
    for (const Summary* summary : project.sessions) {
        usd += summary->cost.usd;
        worst = std::max(worst, summary->worst.severity);
    }
    const std::string_view name = file_name_of(folder).empty() ? folder : file_name_of(folder);
    return {.cells = {{.text = name.empty() ? "Unknown folder" : line_of(name), .strong = true},
                      muted(name == folder ? "" : path_text(parent_of(folder), {.home = home_})),
                      muted(text_of(report::counted(project.sessions.size(), "session"))),
                      muted(usd > 0 ? text_of(report::dollars(usd, catalog_->billing)) : ""),
                      {},
                      project.fold == Fold::Closed ? severity_cell(worst) : Cell()},
            .fold = project.fold,
            .fold_key = folder,
            .tooltip = line_of(folder) + "\nClick to see all of its sessions together."};
}

}  // namespace aftertrace::viewer
