#include "queries/blame.h"

#include <algorithm>
#include <mutex>

#include "base/path.h"
#include "base/real_path.h"
#include "history/reader.h"
#include "history/weave.h"
#include "queries/call_detail.h"
#include "queries/session_edits.h"
#include "queries/session_sweep.h"

namespace aftertrace::queries {
namespace {

using history::FileEdit;
using history::Weave;

/// By name alone, since a session may have reached the folder through a link.
bool has_changed(const analysis::AnalyzedSession& analyzed, std::string_view name) {
    for (const analysis::Touch& touch : analyzed.touches) {
        if (touch.effect.action != call::Action::Read &&
            (file_name_of(touch.effect.path) == name || file_name_of(touch.effect.renamed_to) == name)) {
            return true;
        }
    }
    return false;
}

/// Follows one file back through all sessions, and through the names that it has had.
class Lineage {
public:
    explicit Lineage(const library::Snapshot& snapshot) : snapshot_(snapshot) {}

    /// Oldest first. Each author is an index into `calls`.
    std::vector<FileEdit> edits_to(const std::string& path, Millis until, int moves_left) {
        std::vector<FileEdit> edits = edits_under_one_name(path, until);
        const auto move =
            std::find_if(edits.rbegin(), edits.rend(), [](const FileEdit& edit) { return !edit.moved_from.empty(); });
        if (move == edits.rend() || moves_left == 0) {
            return edits;
        }
        std::vector<FileEdit> all = edits_to(move->moved_from, move->time, moves_left - 1);
        if (!all.empty() && !all.back().after.version.exists()) {
            all.pop_back();
        }
        all.insert(all.end(), move.base(), edits.end());
        return all;
    }

    struct CallRef {
        analysis::AnalyzedPtr analyzed;
        session::Index call = session::kNone;
    };
    std::vector<CallRef> calls;
    std::vector<std::string> problems;

private:
    std::vector<FileEdit> edits_under_one_name(const std::string& path, Millis until) {
        std::vector<FileEdit> edits;
        std::mutex mutex;
        Sweep swept = sweep(snapshot_, {}, {}, [&](const analysis::Summary& summary, std::size_t, auto&) -> Status {
            ASSIGN_OR_RETURN(const analysis::AnalyzedPtr analyzed, snapshot_.analyze(summary.id));
            if (!has_changed(*analyzed, file_name_of(path))) {
                return {};
            }
            ASSIGN_OR_RETURN(SessionEdits own, edits_of(snapshot_, *analyzed));
            const std::lock_guard lock(mutex);
            for (FileEdit& edit : own.files[path]) {
                if (edit.time <= until && edit.doubt.empty() && !edit.is_guess()) {
                    calls.push_back({analyzed, std::exchange(edit.author, static_cast<Weave::Author>(calls.size()))});
                    edits.push_back(std::move(edit));
                }
            }
            return {};
        });
        problems = std::move(swept.problems);
        std::stable_sort(edits.begin(), edits.end(),
                         [](const FileEdit& left, const FileEdit& right) { return left.time < right.time; });
        return edits;
    }

    const library::Snapshot& snapshot_;
};

Result<BlameAuthor> blame_author(const library::Snapshot& snapshot, const Lineage::CallRef& made) {
    const session::Session& session = made.analyzed->session;
    const session::Call& call = session.calls[made.call];
    ASSIGN_OR_RETURN(const library::Bodies bodies, snapshot.bodies(session));
    const session::Index prompt = prompt_before(session, call.started);
    return BlameAuthor{origin_of(*made.analyzed, call.started, made.call),
                       prompt == session::kNone ? "" : bodies.text(session.prompts[prompt]),
                       reason_for(*made.analyzed, bodies, made.call).text};
}

/// Returns how many of the edits could not be read.
std::size_t weave_edits(const std::vector<FileEdit>& edits, const std::string& path, history::Reader& reader,
                        Weave& weave) {
    std::size_t unread = 0;
    const history::Version* reached = nullptr;
    for (const FileEdit& edit : edits) {
        const bool follows_on = reached != nullptr && edit.observed && same_content(*reached, edit.before.version);
        const auto before = follows_on ? Result<std::string>() : reader.shown(edit.before, path);
        const auto after = reader.shown(edit.after, path);
        reached = before && after ? &edit.after.version : nullptr;
        if (reached == nullptr) {
            ++unread;
            continue;
        }
        // A file that was deleted may be brought back, with its lines' history.
        if (!follows_on) {
            weave.advance(*before, Weave::kNobody);
        }
        if (edit.after.version.exists()) {
            weave.advance(*after, edit.author);
        } else {
            reached = nullptr;
        }
    }
    return unread;
}

}  // namespace

Result<Blame> blame(const library::Snapshot& snapshot, const std::string& path) {
    constexpr int kMaxMoves = 8;
    const std::string real = real_path(path);
    if (real.empty()) {
        return fail_errno("read", path);
    }
    if (snapshot.store() == nullptr) {
        return fail("nothing has been recorded yet; `aftertrace setup --write` starts that");
    }
    ASSIGN_OR_RETURN(history::Reader reader, history::Reader::open(snapshot.locations()));
    const auto present = present_text(real, reader.redactor());
    if (!present) {
        return fail("{} is not a text file that can be read", path);
    }
    Lineage lineage(snapshot);
    std::vector<FileEdit> edits = lineage.edits_to(real, INT64_MAX, kMaxMoves);
    history::complete_texts(edits, present);
    Weave weave;
    Blame found{.problems = lineage.problems};
    if (const std::size_t unread = weave_edits(edits, real, reader, weave); unread != 0) {
        found.problems.push_back(fmt::format(
            "the content of {} of its {} changes is not known, so their lines have no author", unread, edits.size()));
    }
    weave.advance(*present, Weave::kNobody);
    std::map<Weave::Author, session::Index> listed{{Weave::kNobody, session::kNone}};
    const call::Lines lines = call::split_lines(*present);
    for (const Weave::Line& line : weave.now()) {
        const auto [author, is_new] =
            listed.try_emplace(line.author, static_cast<session::Index>(found.authors.size()));
        if (is_new) {
            ASSIGN_OR_RETURN(found.authors.emplace_back(), blame_author(snapshot, lineage.calls[line.author]));
        }
        const std::string_view text = lines[found.lines.size()];
        const std::size_t ending = text.ends_with("\r\n") ? 2 : static_cast<std::size_t>(text.ends_with('\n'));
        found.lines.push_back({std::string(text.substr(0, text.size() - ending)), author->second});
    }
    return found;
}

}  // namespace aftertrace::queries
