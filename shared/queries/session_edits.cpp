#include "queries/session_edits.h"

#include <algorithm>
#include <memory>
#include <span>

#include "analysis/touches.h"
#include "base/path.h"
#include "base/real_path.h"
#include "history/project.h"
#include "history/project_files.h"
#include "library/earlier_files.h"

namespace aftertrace::queries {
namespace {

/// What a call's text or its client says that it did to a file.
struct ToldChange {
    session::Index call = session::kNone;
    const effects::FileEffect* effect = nullptr;
};

void sort_edits(std::vector<history::FileEdit>& edits) {
    std::ranges::stable_sort(edits, {},
                             [](const history::FileEdit& edit) { return std::pair(edit.time, edit.author); });
}

class EditCollector {
public:
    EditCollector(const analysis::AnalyzedSession& analyzed, library::Bodies bodies, const std::string& home)
        : analyzed_(analyzed), bodies_(std::move(bodies)), earlier_files_(analyzed.session, bodies_) {
        const std::string& cwd = analyzed.session.cwd;
        spelt_root_ = history::project_root(cwd, "", home);
        spelt_root_ = spelt_root_.empty() ? cwd : spelt_root_;
        real_root_ = real_path(spelt_root_);
        real_root_ = real_root_.empty() ? spelt_root_ : real_root_;
    }

    /// With `leaves_some_unread`, a report of one file waits for read_rest().
    SessionEdits collect(const ChangeScope& scope, bool leaves_some_unread = false) {
        std::vector<ToldChange> told;
        for (const analysis::Touch& touch : analyzed_.touches) {
            if (touch.effect.action != call::Action::Read && attempt_of(analyzed_, touch) == analysis::Attempt::Done) {
                told.push_back({touch.call, &touch.effect});
            }
        }
        std::ranges::stable_sort(told, {}, &ToldChange::call);
        std::uint64_t unknown_calls = 0;
        for (session::Index index = 0; index < analyzed_.session.calls.size(); ++index) {
            const session::Call& made = analyzed_.session.calls[index];
            const bool is_asked = (scope.call == session::kNone || index == scope.call) &&
                                  scope.since <= made.started && made.started < scope.until;
            if (!is_asked || made.inherited || made.ran == session::Ran::No) {
                continue;
            }
            unknown_calls += analyzed_.calls[index].unknown_commands == 0 ? 0U : 1U;
            for (const session::RecordRef& record : made.extras->observations) {
                add_observation(history::observation_from(bodies_.body(record)), index);
            }
            if (!made.extras->observations.empty()) {
                continue;
            }
            const std::span<const ToldChange> own(std::ranges::lower_bound(told, index, {}, &ToldChange::call),
                                                  std::ranges::upper_bound(told, index, {}, &ToldChange::call));
            if (leaves_some_unread && own.size() == 1 && own.front().effect->action != call::Action::Renamed) {
                unread_[real(own.front().effect->path)].push_back(own.front());
            } else if (!own.empty()) {
                add_reports(own, edits_.files);
            }
        }
        read_moved_files();
        finish(unknown_calls);
        return std::move(edits_);
    }

    std::vector<std::string> unread_paths() const {
        std::vector<std::string> paths;
        paths.reserve(unread_.size());
        for (const auto& [path, told] : unread_) {
            paths.push_back(path);
        }
        return paths;
    }

    void read_rest(const std::string& path, std::vector<history::FileEdit>& edits) {
        history::FileEdits files;
        files[path].swap(edits);
        read_into(files, path);
        files[path].swap(edits);
        sort_edits(edits);
    }

private:
    void read_into(history::FileEdits& files, const std::string& path) {
        if (const auto unread = unread_.extract(path)) {
            for (const ToldChange& told : unread.mapped()) {
                add_reports({&told, 1}, files);
            }
        }
    }

    void read_moved_files() {
        std::vector<std::string> moved;
        for (const auto& [path, edits] : edits_.files) {
            for (const history::FileEdit& edit : edits) {
                if (!edit.moved_from.empty()) {
                    moved.insert(moved.end(), {path, edit.moved_from});
                }
            }
        }
        for (const std::string& path : moved) {
            read_into(edits_.files, path);
        }
    }

    void add_observation(const history::Observation& observation, session::Index index) {
        for (const history::Change& change : observation.changes) {
            edits_.files[change.path].push_back(history::edit_from(change, index));
        }
        changes_by_root_[observation.root] += observation.changes.size();
        edits_.branch = observation.branch.empty() ? edits_.branch : observation.branch;
        for (const history::Commit& commit : observation.commits) {
            edits_.commits.push_back({commit.hash, commit.subject, index});
        }
        for (const history::Move& move : observation.moves) {
            if (move.files != 0) {
                edits_.notes.push_back(
                    fmt::format("Left to git: \"{}\" went from {:.10} to {:.10}, and changed {} file{}.", move.what,
                                move.from, move.to, move.files, move.files == 1 ? "" : "s"));
            }
        }
    }

    std::string real(std::string_view path) const {
        return is_within(path, spelt_root_) ? resolve_path(real_root_, relative_to(path, spelt_root_))
                                            : std::string(path);
    }

    /// All are of one call.
    void add_reports(std::span<const ToldChange> told, history::FileEdits& files) {
        const session::Index index = told.front().call;
        const session::Call& made = analyzed_.session.calls[index];
        const std::vector<call::FileDiff> diffs = earlier_files_.diffs_of(index);
        for (const ToldChange& change : told) {
            const effects::FileEffect* effect = change.effect;
            const auto diff = std::ranges::find(diffs, effect->path, &call::FileDiff::path);
            const bool is_guess = effect->evidence != effects::TouchSource::Reported;
            const bool is_vague = effect->glob || (effect->recursive && effect->action != call::Action::Deleted);
            if (is_guess && (is_vague || !is_within(effect->path, spelt_root_))) {
                continue;
            }
            if (is_guess && effect->action == call::Action::Created) {
                // It may have been there before, and may be a folder.
                continue;
            }
            const auto add = [&](std::string_view path, call::FileDiff known, call::Action action) {
                files[real(path)].push_back(history::edit_from(std::move(known), action, index, made.started));
            };
            if (effect->action == call::Action::Renamed) {
                add(effect->path, {}, call::Action::Deleted);
                add(effect->renamed_to, {}, call::Action::Modified);
            } else {
                add(effect->path, diff == diffs.end() ? call::FileDiff{} : *diff, effect->action);
            }
        }
    }

    void finish(std::uint64_t unknown_calls) {
        for (auto& [path, edits] : edits_.files) {
            sort_edits(edits);
        }
        const auto busiest =
            std::ranges::max_element(changes_by_root_, {}, [](const auto& root) { return root.second; });
        edits_.branch = edits_.branch.empty() ? analyzed_.session.workspace.branch : edits_.branch;
        edits_.root = busiest == changes_by_root_.end() ? real_root_ : busiest->first;
        if (unknown_calls != 0) {
            edits_.notes.push_back(
                fmt::format("No hook looked at the files around {} call{} whose text does not tell what changed, so "
                            "there may be more.",
                            unknown_calls, unknown_calls == 1 ? "" : "s"));
        }
    }

    const analysis::AnalyzedSession& analyzed_;
    library::Bodies bodies_;
    library::EarlierFiles earlier_files_;
    std::string spelt_root_;
    std::string real_root_;
    std::map<std::string, std::size_t> changes_by_root_;
    std::map<std::string, std::vector<ToldChange>> unread_;
    SessionEdits edits_;
};

Result<analysis::AnalyzedPtr> whole_session(const library::Snapshot& snapshot, const std::string& id) {
    ASSIGN_OR_RETURN(analysis::AnalyzedPtr analyzed, snapshot.analyze(id));
    if (!analyzed->session.problem.empty()) {
        return fail("session {} cannot be read to its end: {}", id, analyzed->session.problem);
    }
    return analyzed;
}

void trust_named_path(history::FileEdits& files, const ChangeScope& scope) {
    for (auto& [path, edits] : files) {
        if (!scope.path.empty() && is_in_scope(scope, path)) {
            std::ranges::for_each(edits, [](history::FileEdit& edit) { edit.doubt.clear(); });
        }
    }
}

}  // namespace

Result<SessionEdits> edits_of(const library::Snapshot& snapshot, const analysis::AnalyzedSession& analyzed,
                              const ChangeScope& scope) {
    ASSIGN_OR_RETURN(library::Bodies bodies, snapshot.bodies(analyzed.session));
    return EditCollector(analyzed, std::move(bodies), snapshot.locations().home).collect(scope);
}

bool is_in_scope(const ChangeScope& scope, std::string_view path) {
    return scope.path.empty() || is_within(path, scope.path) ||
           is_within(path, history::with_real_folders(scope.path)) || is_within(path, real_path(scope.path));
}

Result<SessionEdits> edits_in(const library::Snapshot& snapshot, const ChangeScope& scope) {
    ASSIGN_OR_RETURN(const analysis::AnalyzedPtr analyzed, whole_session(snapshot, scope.session));
    ASSIGN_OR_RETURN(SessionEdits found, edits_of(snapshot, *analyzed, scope));
    trust_named_path(found.files, scope);
    return found;
}

Result<PartlyReadEdits> partly_read_edits_in(const library::Snapshot& snapshot, const ChangeScope& scope) {
    ASSIGN_OR_RETURN(const analysis::AnalyzedPtr analyzed, whole_session(snapshot, scope.session));
    ASSIGN_OR_RETURN(library::Bodies bodies, snapshot.bodies(analyzed->session));
    const auto collector = std::make_shared<EditCollector>(*analyzed, std::move(bodies), snapshot.locations().home);
    PartlyReadEdits found{.read = collector->collect(scope, true)};
    trust_named_path(found.read.files, scope);
    found.unread_paths = collector->unread_paths();
    // The collector points into the session.
    found.read_rest = [analyzed, collector](const std::string& path, std::vector<history::FileEdit>& edits) {
        collector->read_rest(path, edits);
    };
    return found;
}

std::optional<std::string> present_text(const std::string& path, redact::Redactor& redactor) {
    const auto state = history::read_state(path);
    if (!state || !S_ISREG(state->mode) || history::is_binary(state->bytes)) {
        return std::nullopt;
    }
    return redactor.redact_file(path, state->bytes).text();
}

}  // namespace aftertrace::queries
