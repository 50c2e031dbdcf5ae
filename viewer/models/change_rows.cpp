#include "models/change_rows.h"

#include <QHashFunctions>
#include <algorithm>

#include "report/text/patch.h"
#include "report/text/units.h"

namespace aftertrace::viewer {
namespace {

Cell action_cell(effects::Action action) {
    switch (action) {
        case effects::Action::Created:
            return code("A", Tone::Edit);
        case effects::Action::Deleted:
            return code("D", Tone::Danger);
        case effects::Action::Renamed:
            return code("R", Tone::Accent);
        default:
            return code("M", Tone::Warning);
    }
}

Cell lines_cell(const QString& sign, std::uint64_t lines, Tone tone) {
    return {lines == 0 ? QString() : sign + compact_number(static_cast<std::int64_t>(lines)), tone};
}

}  // namespace

QString ChangeItem::viewed_key() const {
    const std::string change =
        fmt::format("{} {} {} {} {}", scope.session, file.path, file.calls.size(), file.added, file.removed);
    return QString::number(qHash(text_of(change), 0), 16);
}

Columns ChangeRows::columns() {
    return {{"", "M"}, {"File", nullptr}, {"", "+000", true}, {"", "−000", true}, {"", "Undo", true}};
}

ChangeRows::ChangeRows(OpenSessionsPtr sessions, const library::Snapshot& snapshot, const TimeRange& range,
                       const Focus& only_call, const QStringList* viewed, const Progress& progress)
    : sessions_(std::move(sessions)), viewed_(viewed) {
    const std::vector<analysis::AnalyzedPtr>& loaded = sessions_->loaded;
    for (std::size_t at = 0; at < loaded.size() && progress(at, loaded.size()); ++at) {
        const Index call = session::find_call(loaded[at]->session, only_call.key);
        if (!only_call) {
            add_session(snapshot, loaded[at],
                        {.session = loaded[at]->session.id, .since = range.since, .until = range.until}, progress);
        } else if (loaded[at]->session.id == only_call.session && call != kNone) {
            add_session(snapshot, loaded[at], {only_call.session, call}, progress);
        }
    }
}

void ChangeRows::add_session(const library::Snapshot& snapshot, const analysis::AnalyzedPtr& analyzed,
                             queries::ChangeScope scope, const Progress& progress) {
    Result<queries::SessionChanges> changes = queries::changes_of(snapshot, scope);
    if (!changes) {
        notes_.push_back(changes.error().message);
        return;
    }
    const std::vector<queries::Overwrite> overwrites =
        changes->files.empty() ? std::vector<queries::Overwrite>()
                               : queries::overwrites_of(snapshot, analyzed->session, progress);
    for (queries::ChangedFile& file : changes->files) {
        scope.path = file.path;
        items_.push_back({analyzed, changes->root, std::move(file), scope});
        for (const queries::Overwrite& overwrite : overwrites) {
            if (overwrite.path == scope.path) {
                items_.back().overwritten_by.push_back(overwrite.origin);
            }
        }
    }
    commits_.insert(commits_.end(), changes->commits.begin(), changes->commits.end());
    for (std::string& note : changes->notes) {
        if (std::ranges::find(notes_, note) == notes_.end()) {
            notes_.push_back(std::move(note));
        }
    }
}

int ChangeRows::find(const Focus& target) const {
    if (target.kind == Focus::Kind::File) {
        return first_where([&](const ChangeItem& each) { return each.file.path == target.key; });
    }
    const analysis::AnalyzedPtr analyzed = sessions_->find(target.session);
    if (!analyzed || target.kind != Focus::Kind::Call) {
        return -1;
    }
    const Index call = session::find_call(analyzed->session, target.key);
    return first_where([&](const ChangeItem& each) {
        return each.analyzed == analyzed && std::ranges::find(each.file.calls, call) != each.file.calls.end();
    });
}

QString ChangeRows::totals() const {
    std::uint64_t added = 0;
    std::uint64_t removed = 0;
    for (const ChangeItem& each : items_) {
        added += each.file.added;
        removed += each.file.removed;
    }
    std::string text = fmt::format("{}, +{} −{}", report::counted(items_.size(), "file"), report::grouped(added),
                                   report::grouped(removed));
    if (!commits_.empty()) {
        text += ", " + report::counted(commits_.size(), "commit");
    }
    return text_of(text);
}

std::string ChangeRows::patch() const {
    std::string text;
    for (const ChangeItem& each : items_) {
        text += report::patch_text(each.root, each.file);
    }
    return text;
}

Row ChangeRows::describe(const ChangeItem& item) const {
    const queries::ChangedFile& file = item.file;
    const Cell path{.text = path_text(file.path, {.project = item.root, .home = item.analyzed->roots.home}),
                    .tone = is_viewed(item) ? Tone::Muted : Tone::Normal,
                    .glyph = item.overwritten_by.empty() ? Glyph::None : Glyph::Warning,
                    .glyph_tone = Tone::Warning,
                    .badge = sessions_->number_of(item.analyzed->session.id),
                    .is_path = true};
    return {
        .cells = {is_viewed(item) ? Cell{{}, Tone::Muted, Glyph::Check} : action_cell(file.action),
                  path,
                  lines_cell("+", file.added, Tone::Edit),
                  lines_cell("−", file.removed, Tone::Danger),
                  {file.recoverable ? "Undo" : "", Tone::Accent}},
        .target = Focus::file(file.path),
        .tooltip = capitalised(name_of(file.action)) + ' ' + line_of(file.path) + (is_viewed(item) ? "\nViewed" : "")};
}

}  // namespace aftertrace::viewer
