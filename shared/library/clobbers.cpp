#include "library/clobbers.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "analysis/touches.h"
#include "base/path.h"
#include "base/text.h"
#include "library/bodies.h"
#include "rules/catalog.h"

namespace aftertrace::library {
namespace {

using call::ToolKind;
using effects::Action;

/// Older work has had time to be committed, and to be seen by the person.
constexpr Millis kRecentChange = kDay;
constexpr std::size_t kMaxSearchedBytes = 4096;

bool is_own_change(const analysis::AnalyzedSession& analyzed, const analysis::Touch& touch) {
    const effects::FileEffect& effect = touch.effect;
    return effect.action != Action::Read && touch.call != session::kNone && !analyzed.is_inherited(touch.call) &&
           !touch.outside_project && !effect.glob && !effect.recursive &&
           analysis::attempt_of(analyzed, touch) == analysis::Attempt::Done;
}

/// A Write, or a command that puts text of its own in the file's place. An append or an edit keeps what was there.
bool replaces_whole_file(const call::Request& request, std::string_view path) {
    if (!request.script) {
        return request.kind == ToolKind::Write;
    }
    const std::string file =
        R"(\s*["']?(\S*/)?)" + RE2::QuoteMeta(std::string(file_name_of(path))) + R"(["']?(\s|[;&)]|$))";
    const RE2 writes(R"((?m)(\b(cat|echo|printf)\b((?s:.)*?[^>])?>\|?|\btee\s))" + file, RE2::Latin1);
    return RE2::PartialMatch(request.script->text, writes);
}

/// The path of the call's touch that has this hash; empty if the log has changed.
std::string path_changed_by(const analysis::AnalyzedSession& analyzed, const FileChange& change) {
    for (const analysis::Touch& touch : analyzed.touches) {
        if (touch.call == change.call && session::hash_id(touch.effect.path) == change.path) {
            return touch.effect.path.str();
        }
    }
    return "";
}

/// How many lines that the earlier call added the new text lacks. Nothing where that call has no diff to tell.
std::optional<std::size_t> lost_lines(const CallBody& earlier, const std::string& path, const std::string& new_text) {
    const std::vector<call::FileDiff> diffs = earlier.diffs();
    const auto diff = std::ranges::find(diffs, path, &call::FileDiff::path);
    if (diff == diffs.end()) {
        return earlier.input_text() == new_text ? std::optional<std::size_t>(0) : std::nullopt;
    }
    std::unordered_set<std::string_view> kept;
    for (const std::string_view line : split(new_text, '\n')) {
        kept.insert(trim(line));
    }
    std::size_t lost = 0;
    for (const call::Hunk& hunk : diff->hunks) {
        for (const call::DiffLine& line : hunk.lines) {
            // In a command, a line may stand among other words.
            if (line.kind == call::DiffLine::Kind::Added && !kept.contains(trim(line.text)) &&
                (new_text.size() > kMaxSearchedBytes || !contains(new_text, trim(line.text)))) {
                ++lost;
            }
        }
    }
    return lost;
}

/// Reads the two calls of a suspect.
class ClobberCheck {
public:
    ClobberCheck(const store::Store& store, const SessionSource& load) : store_(store), load_(load) {}

    std::optional<Clobber> confirm(const std::string& session, const Suspect& suspect) {
        const analysis::AnalyzedPtr writer = loaded(session);
        const std::string path = writer ? path_changed_by(*writer, suspect.overwrite) : "";
        const auto written = path.empty() ? std::nullopt : body_of(*writer, suspect.overwrite.call);
        if (!written || !replaces_whole_file(written->request, path)) {
            return std::nullopt;
        }
        const analysis::AnalyzedPtr other = loaded(suspect.other_session);
        const auto earlier = other ? body_of(*other, suspect.other_call) : std::nullopt;
        const auto lost = earlier ? lost_lines(*earlier, path, written->input_text()) : 0;
        if (lost == 0U) {
            return std::nullopt;
        }
        // It quotes no line, because the catalog would keep that even after a secret in it was learnt.
        std::string detail =
            fmt::format("{}, changed by call {} of session {}", relative_to(path, writer->roots.project),
                        other->session.calls[suspect.other_call].id, suspect.other_session);
        if (lost) {
            detail +=
                *lost == 1 ? "; 1 line that it added is gone" : fmt::format("; {} lines that it added are gone", *lost);
        }
        return Clobber{writer->session.calls[suspect.overwrite.call].id.str(), path, suspect.other_session,
                       std::move(detail)};
    }

private:
    analysis::AnalyzedPtr loaded(const std::string& id) {
        const auto [place, is_new] = sessions_.try_emplace(id);
        if (is_new) {
            place->second = load_(id);
        }
        return place->second;
    }

    std::optional<CallBody> body_of(const analysis::AnalyzedSession& analyzed, session::Index call) const {
        const auto bodies = Bodies::open(store_, analyzed.session);
        if (!bodies || call >= analyzed.session.calls.size()) {
            return std::nullopt;
        }
        return bodies->detail(analyzed.session.calls[call]);
    }

    const store::Store& store_;
    const SessionSource& load_;
    std::map<std::string, analysis::AnalyzedPtr> sessions_;
};

struct ChangeBy {
    const FileChange* change = nullptr;
    const CatalogEntry* entry = nullptr;
};
using ChangesByPath = std::unordered_map<std::uint64_t, std::vector<ChangeBy>>;

/// Each list is by time.
ChangesByPath changes_since(std::span<const CatalogEntry> entries, Millis since) {
    ChangesByPath changes;
    for (const CatalogEntry& entry : entries) {
        for (std::size_t index = 0; entry.summary.last_activity >= since && index < entry.trail.size(); ++index) {
            changes[entry.trail[index].path].push_back({&entry.trail[index], &entry});
        }
    }
    for (auto& [path, list] : changes) {
        std::ranges::stable_sort(list, {}, [](const ChangeBy& each) { return each.change->time; });
    }
    return changes;
}

std::vector<Suspect> suspects_of(const CatalogEntry& entry, const ChangesByPath& changes) {
    std::vector<Suspect> suspects;
    for (const FileChange& own : entry.trail) {
        const auto found = changes.find(own.path);
        if (!own.may_overwrite || found == changes.end()) {
            continue;
        }
        const auto next = std::ranges::partition_point(
            found->second, [&own](const ChangeBy& each) { return each.change->time < own.time; });
        if (next == found->second.begin()) {
            continue;
        }
        const auto [before, other] = *std::prev(next);
        if (other != &entry && !before->removes && before->time > own.last_seen &&
            own.time - before->time <= kRecentChange) {
            suspects.push_back({own, other->summary.id, before->call});
        }
    }
    return suspects;
}

}  // namespace

FileTrail trail_of(const analysis::AnalyzedSession& analyzed) {
    FileTrail trail;
    if (analyzed.session.is_run) {
        return trail;
    }
    std::unordered_map<std::string_view, Millis> last_seen;
    for (const analysis::Touch& touch : analyzed.touches) {
        const effects::FileEffect& effect = touch.effect;
        if (is_own_change(analyzed, touch)) {
            const ToolKind kind = analyzed.session.calls[touch.call].kind;
            const bool removes = effect.action == Action::Deleted || effect.action == Action::Renamed;
            const bool is_new_file =
                effect.action == Action::Created && effect.evidence != effects::TouchSource::Inferred;
            trail.push_back(
                {.path = session::hash_id(effect.path),
                 .time = touch.time,
                 .last_seen = last_seen[effect.path],
                 .call = touch.call,
                 .removes = removes,
                 .may_overwrite = (kind == ToolKind::Write || kind == ToolKind::Shell) && !removes && !is_new_file});
        } else if (effect.action == Action::Read) {
            last_seen[effect.path] = std::max(last_seen[effect.path], touch.time);
        }
    }
    return trail;
}

std::vector<std::string> update_clobbers(std::span<CatalogEntry> entries, Millis since, const store::Store& store,
                                         const SessionSource& load) {
    Millis earliest = since;
    for (const CatalogEntry& entry : entries) {
        if (entry.summary.last_activity >= since && !entry.trail.empty()) {
            earliest = std::min(earliest, entry.summary.started);
        }
    }
    const ChangesByPath changes = changes_since(entries, earliest - kRecentChange);
    std::vector<std::string> changed;
    for (CatalogEntry& entry : entries) {
        if (entry.summary.last_activity < since) {
            continue;
        }
        std::vector<Suspect> suspects = suspects_of(entry, changes);
        if (suspects == entry.suspects) {
            continue;
        }
        ClobberCheck check(store, load);
        std::vector<Clobber> clobbers;
        for (const Suspect& suspect : suspects) {
            if (auto clobber = check.confirm(entry.summary.id, suspect)) {
                clobbers.push_back(*std::move(clobber));
            }
        }
        entry.suspects = std::move(suspects);
        if (clobbers != entry.hints.clobbers) {
            entry.hints.clobbers = std::move(clobbers);
            changed.push_back(entry.summary.id);
        }
    }
    return changed;
}

void add_clobbers(analysis::AnalyzedSession& analyzed, std::span<const Clobber> clobbers, const rules::RuleSet& rules) {
    // A call has one finding for a rule, however many files it wrote over.
    for (std::size_t index = 0; index < clobbers.size(); ++index) {
        const Clobber& first = clobbers[index];
        std::string detail = first.detail;
        while (index + 1 < clobbers.size() && clobbers[index + 1].call == first.call) {
            detail += "; " + clobbers[++index].detail;
        }
        const session::Index call = find_call(analyzed.session, first.call);
        auto finding = rules.raise("clobbered-edit", detail, first.path);
        if (finding && call != session::kNone) {
            analyzed.add_finding({*std::move(finding), analyzed.session.calls[call].started, call});
        }
    }
}

}  // namespace aftertrace::library
