#include "history/net_change.h"

#include <algorithm>
#include <set>

#include "history/markers.h"
#include "history/weave.h"

namespace aftertrace::history {
namespace {

call::Lines lines_in(const std::vector<Weave::Line>& lines) {
    call::Lines views;
    for (const Weave::Line& line : lines) {
        views.emplace_back(line.text);
    }
    return views;
}

/// A marker among the context would keep the patch from applying to the real file.
void trim_marked_context(call::Hunk& hunk) {
    using Kind = call::DiffLine::Kind;
    const auto is_changed = [](const call::DiffLine& line) { return line.kind != Kind::Context; };
    const auto is_marked = [](const call::DiffLine& line) { return !markers_in(line.text).empty(); };
    std::vector<call::DiffLine>& lines = hunk.lines;
    const auto tail = std::find_if(lines.rbegin(), lines.rend(), is_changed).base();
    // To git, a hunk with no context after it ends the file.
    if (const auto cut = std::find_if(tail, lines.end(), is_marked); cut != tail) {
        hunk.old_count -= lines.end() - cut;
        hunk.new_count -= lines.end() - cut;
        lines.erase(cut, lines.end());
    }
    const auto head = std::make_reverse_iterator(std::find_if(lines.begin(), lines.end(), is_changed));
    const std::ptrdiff_t dropped = std::find_if(head, lines.rend(), is_marked).base() - lines.begin();
    lines.erase(lines.begin(), lines.begin() + dropped);
    hunk = {hunk.old_start + dropped, hunk.old_count - dropped, hunk.new_start + dropped, hunk.new_count - dropped,
            std::move(lines)};
}

NetChange change_in(const Weave& weave, std::uint32_t last_author) {
    const std::vector<Weave::Line> before = weave.without_authors();
    const std::vector<Weave::Line> after = weave.now();
    NetChange change{.hunks = call::hunks_between(lines_in(before), lines_in(after)), .is_exact = true};
    for (call::Hunk& hunk : change.hunks) {
        trim_marked_context(hunk);
        std::set<std::uint32_t> authors;
        for (const call::DiffLine& line : hunk.lines) {
            if (line.kind == call::DiffLine::Kind::Added) {
                authors.insert(after[static_cast<std::size_t>(line.new_line - 1)].author);
            } else if (line.kind == call::DiffLine::Kind::Removed) {
                authors.insert(before[static_cast<std::size_t>(line.old_line - 1)].author);
            }
        }
        authors.erase(Weave::kNobody);
        change.hunk_authors.push_back(authors.empty() ? std::vector{last_author}
                                                      : std::vector(authors.begin(), authors.end()));
    }
    return change;
}

NetChange reported_change(const std::vector<FileEdit>& edits, std::string why_not_exact) {
    NetChange change{.note = std::move(why_not_exact)};
    for (const FileEdit& edit : edits) {
        change.hunks.insert(change.hunks.end(), edit.hunks.begin(), edit.hunks.end());
        change.hunk_authors.resize(change.hunks.size(), {edit.author});
    }
    change.hunks.shrink_to_fit();
    change.hunk_authors.shrink_to_fit();
    if (!change.hunks.empty()) {
        change.note = "its whole content is not known, so these are the edits as the client reported them";
    }
    return change;
}

}  // namespace

NetChange net_change(const std::vector<FileEdit>& edits, const std::string& path, Reader& reader) {
    Weave weave;
    const Side* reached = nullptr;
    for (const FileEdit& edit : edits) {
        if (reached == nullptr || !edit.observed || !same_content(reached->version, edit.before.version)) {
            const auto before = reader.shown(edit.before, path);
            if (!before) {
                return reported_change(edits, before.error().message);
            }
            weave.advance(*before, Weave::kNobody);
        }
        // If a version in the middle is missing, the next call gets its lines.
        const auto after = reader.shown(edit.after, path);
        const bool is_bridged = &edit != &edits.back() && same_content(edit.after.version, (&edit + 1)->before.version);
        if (after) {
            weave.advance(*after, edit.author);
        } else if (!is_bridged) {
            return reported_change(edits, after.error().message);
        }
        reached = &edit.after;
    }
    return change_in(weave, edits.back().author);
}

std::map<std::string, std::string> follow_moves(FileEdits& files) {
    std::multimap<Millis, std::string> moved;
    for (const auto& [path, edits] : files) {
        if (!edits.front().moved_from.empty() && !edits.front().before.version.exists()) {
            moved.emplace(edits.front().time, path);
        }
    }
    std::map<std::string, std::string> old_names;
    for (const auto& [time, path] : moved) {
        const auto target = files.find(path);
        const auto source = target == files.end() ? files.end() : files.find(target->second.front().moved_from);
        if (source == files.end() || source->second.back().author != target->second.front().author ||
            source->second.back().after.version.exists()) {
            continue;
        }
        std::vector<FileEdit>& edits = target->second;
        edits.front().before = source->second.back().before;
        edits.insert(edits.begin(), source->second.begin(), source->second.end() - 1);
        auto earlier = old_names.extract(source->first);
        old_names[path] = earlier ? earlier.mapped() : source->first;
        files.erase(source);
    }
    return old_names;
}

}  // namespace aftertrace::history
