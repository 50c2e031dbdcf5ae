#include "history/attribution.h"

#include <algorithm>
#include <functional>
#include <map>

#include "base/text.h"

namespace aftertrace::history {
namespace {

/// A call that has been open longer was most likely left behind by a session that was killed.
constexpr std::int64_t kMaxRivalNs = 20 * kMinute * kNanosPerMilli;

using Suspects = std::vector<const OpenCall*>;

/// Leaves them all, and returns false, if none passes.
bool prefer(Suspects& suspects, const std::function<bool(const OpenCall&)>& passes) {
    const bool any = std::ranges::any_of(suspects, [&](const OpenCall* call) { return passes(*call); });
    std::erase_if(suspects, [&](const OpenCall* call) { return any && !passes(*call); });
    return any;
}

/// At most one call of each session.
Suspects suspects_among(std::span<const OpenCall> calls, std::string_view closing,
                        const std::function<bool(const OpenCall&)>& writes,
                        const std::function<bool(const OpenCall&)>& names) {
    Suspects suspects;
    for (const OpenCall& call : calls) {
        suspects.push_back(&call);
    }
    const std::int64_t moment = clock_ns();
    prefer(suspects,
           [&](const OpenCall& call) { return call.file == closing || moment - call.opened_ns < kMaxRivalNs; });
    prefer(suspects, [](const OpenCall& call) { return !call.in_background; });
    if (!prefer(suspects, writes)) {
        prefer(suspects, [](const OpenCall& call) { return call.may_write_anything; });
        prefer(suspects, names);
    }
    std::map<std::string_view, const OpenCall*> by_session;
    for (const OpenCall* call : suspects) {
        const OpenCall*& chosen = by_session[call->session];
        chosen = chosen != nullptr && chosen->file == closing ? chosen : call;
    }
    suspects.clear();
    for (const auto& [session, call] : by_session) {
        suspects.push_back(call);
    }
    return suspects;
}

std::string doubt_about(const OpenCall& call, const Suspects& suspects, bool is_named) {
    std::vector<std::string> others;
    for (const OpenCall* other : suspects) {
        if (other != &call) {
            others.push_back(other->session);
        }
    }
    if (!others.empty()) {
        return "it may be the work of session " + join(others, " or ");
    }
    return call.in_background && !is_named ? "it was made between calls, while this command ran in the background" : "";
}

/// Two versions with no hash in common are told apart by their sizes.
bool may_be_same(const Version& left, const Version& right) {
    const bool comparable = (left.has_id() && right.has_id()) || (left.git.size != 0 && right.git.size != 0);
    return same_version(left, right) || (!comparable && left.mode == right.mode && left.size == right.size);
}

/// Splits a change round the edits that other calls made to the same file, and takes those edits from the list.
void add_without_edits(FoundChange found, std::vector<Change>& edits, std::vector<FoundChange>& pieces) {
    Change& change = found.change;
    const auto end = std::ranges::find_if(edits, [&](const Change& edit) { return edit.time > change.time; });
    auto edit =
        std::find_if(edits.begin(), end, [&](const Change& one) { return may_be_same(one.before, change.before); });
    if (edit == end) {
        // An earlier look may have seen some of them.
        edit =
            std::find_if(edits.begin(), end, [&](const Change& one) { return may_be_same(one.after, change.before); });
        edit = edit == end ? edits.begin() : edit + 1;
    }
    const bool is_split = edit != end;
    for (; edit != end; ++edit) {
        if (!may_be_same(change.before, edit->before)) {
            pieces.push_back(found);
            pieces.back().change.after = edit->before;
            pieces.back().change.time = edit->time;
        }
        change.before = edit->after;
    }
    edits.erase(edits.begin(), end);
    if (!is_split || !may_be_same(change.before, change.after)) {
        pieces.push_back(std::move(found));
    }
}

std::string_view doubt_from_timing(const OpenCall& call, const FoundChange& found, const Ending& ending,
                                   bool is_named) {
    constexpr std::int64_t kMaxUnfinishedNs = 10 * kMinute * kNanosPerMilli;
    if (!ending.finished && !(is_named && call.watches_tree && found.changed_ns - call.opened_ns < kMaxUnfinishedNs)) {
        return "the call never reported its end, so it may have been made afterwards";
    }
    // Clients refuse an edit of a file that someone changed while it waited for permission.
    if (ending.failed && call.is_edit) {
        return "the edit failed, so it was probably made by someone else";
    }
    if (!is_named && !FileStatus{.changed_ns = found.changed_ns}.is_fresh_at(ending.started_ns)) {
        return "it seems to have been made before the call began to run";
    }
    return "";
}

void add_joined(Change change, std::vector<Change>& changes) {
    if (changes.empty() || changes.back().path != change.path || changes.back().doubt != change.doubt ||
        !same_version(changes.back().after, change.before)) {
        changes.push_back(std::move(change));
    } else if (same_version(changes.back().before, change.after)) {
        changes.pop_back();
    } else {
        changes.back().after = change.after;
        changes.back().time = change.time;
    }
}

void pair_moves(std::vector<Change>& changes) {
    std::multimap<std::uint64_t, const Change*> gone;
    for (const Change& change : changes) {
        if (change.before.has_content() && !change.after.exists() && change.before.size != 0) {
            gone.emplace(change.before.size, &change);
        }
    }
    for (Change& change : changes) {
        const auto [first, last] = gone.equal_range(change.after.size);
        const auto source = std::find_if(
            first, last, [&](const auto& entry) { return same_content(entry.second->before, change.after); });
        if (source != last && source->second->path != change.path) {
            change.moved_from = source->second->path;
            gone.erase(source);
        }
    }
}

}  // namespace

std::vector<CallNews> share_out(std::span<const FoundChange> found, const GitEvents& events,
                                std::span<const OpenCall> calls, std::string_view closing, const crypto::Key& key) {
    std::vector<CallNews> news(calls.size());
    const auto news_of = [&](const OpenCall* call) -> CallNews& {
        return news[static_cast<std::size_t>(call - calls.data())];
    };
    for (const FoundChange& one : found) {
        const auto writes = [&](const OpenCall& call) { return call.is_said_to_write(one.change.path); };
        const auto names = [&](const OpenCall& call) { return call.names(key, one.change.path); };
        const Suspects suspects = suspects_among(calls, closing, writes, names);
        for (const OpenCall* call : suspects) {
            news_of(call).found.push_back(one);
            news_of(call).found.back().change.doubt = doubt_about(*call, suspects, writes(*call));
        }
    }
    const auto runs_git = [&key](const OpenCall& call) {
        return call.has_word(key, "git") || call.has_word(key, "gh");
    };
    const auto commits = [&](const OpenCall& call) { return runs_git(call) && call.has_word(key, "commit"); };
    for (const OpenCall* call : suspects_among(calls, closing, commits, runs_git)) {
        news_of(call).commits = call->in_background && !commits(*call) ? std::vector<Commit>() : events.commits;
    }
    for (const OpenCall* call : suspects_among(calls, closing, runs_git, runs_git)) {
        news_of(call).moves = call->in_background && !runs_git(*call) ? std::vector<Move>() : events.moves;
    }
    return news;
}

std::vector<Change> settle_changes(const OpenCall& call, CallNews news, std::vector<Change> named, const Ending& ending,
                                   const crypto::Key& key) {
    std::map<std::string, std::vector<Change>> edits;
    for (Change& edit : news.edits) {
        edits[edit.path].push_back(std::move(edit));
    }
    std::map<std::string, std::vector<FoundChange>> by_path;
    for (FoundChange& found : news.found) {
        const std::string path = found.change.path;
        add_without_edits(std::move(found), edits[path], by_path[path]);
    }
    const std::int64_t moment = clock_ns();
    for (Change& change : named) {
        if (const std::string path = change.path; !by_path.contains(path)) {
            add_without_edits({std::move(change), moment}, edits[path], by_path[path]);
        }
    }
    std::vector<Change> changes;
    for (auto& [path, pieces] : by_path) {
        for (FoundChange& piece : pieces) {
            if (piece.change.doubt.empty()) {
                piece.change.doubt = doubt_from_timing(call, piece, ending, call.names(key, path));
            }
            add_joined(std::move(piece.change), changes);
        }
    }
    pair_moves(changes);
    return changes;
}

}  // namespace aftertrace::history
