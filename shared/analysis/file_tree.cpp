#include "analysis/file_tree.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "analysis/repeated_changes.h"
#include "base/path.h"

namespace aftertrace::analysis {
namespace {

TouchCounts counts_of(const AnalyzedSession& analyzed, const Touch& touch, bool outside) {
    const Attempt attempt = attempt_of(analyzed, touch);
    TouchCounts counts{.not_done = attempt == Attempt::Done || attempt == Attempt::Unknown ? 0U : 1U,
                       .last = touch.time,
                       .outside_project = outside,
                       .sensitive = touch.sensitive};
    counts.by_action[static_cast<std::size_t>(touch.effect.action)] = 1;
    counts.by_evidence[static_cast<std::size_t>(touch.effect.evidence)] = 1;
    return counts;
}

/// Puts a folder's contents straight after it.
struct TreeOrder {
    bool operator()(std::string_view left, std::string_view right) const {
        const auto rank = [](char letter) { return letter == '/' ? -1 : static_cast<unsigned char>(letter); };
        return std::lexicographical_compare(left.begin(), left.end(), right.begin(), right.end(),
                                            [&rank](char one, char other) { return rank(one) < rank(other); });
    }
};

/// The deepest folder that holds both.
std::string_view common_folder(std::string_view path, std::string_view other) {
    while (path.size() > 1 && !is_within(other, path)) {
        path = parent_of(path);
    }
    return path;
}

/// Names each node from its parent, orders the children and rolls the counts up.
void complete(std::vector<FileNode>& nodes, Index index) {
    FileNode& node = nodes[index];
    node.folder = node.folder || !node.children.empty();
    for (const Index child : node.children) {
        complete(nodes, child);
        nodes[child].parent = index;
        nodes[child].name = relative_to(nodes[child].path, node.path);
        node.counts += nodes[child].counts;
    }
    std::stable_partition(node.children.begin(), node.children.end(), [&](Index child) { return nodes[child].folder; });
    for (Index row = 0; row < node.children.size(); ++row) {
        nodes[node.children[row]].row = row;
    }
}

}  // namespace

std::uint64_t TouchCounts::total() const {
    return std::accumulate(by_action.begin(), by_action.end(), std::uint64_t{0});
}

TouchCounts& TouchCounts::operator+=(const TouchCounts& other) {
    for (std::size_t action = 0; action < by_action.size(); ++action) {
        by_action[action] += other.by_action[action];
    }
    for (std::size_t evidence = 0; evidence < by_evidence.size(); ++evidence) {
        by_evidence[evidence] += other.by_evidence[evidence];
    }
    not_done += other.not_done;
    last = std::max(last, other.last);
    outside_project = outside_project || other.outside_project;
    sensitive = sensitive || other.sensitive;
    return *this;
}

FileTreeBuilder::Entry& FileTreeBuilder::Entry::operator+=(const Entry& other) {
    counts += other.counts;
    folder = folder || other.folder;
    return *this;
}

void FileTreeBuilder::add(const AnalyzedSession& analyzed, bool single_session) {
    unknown_commands_ += unknown_commands_in(analyzed, scope_);
    const RepeatedChanges repeated(analyzed);
    for (const Touch& touch : analyzed.touches) {
        if (!scope_.includes(touch.time) || repeated.contains(touch) ||
            belongs_elsewhere(analyzed, touch.call, touch.activity, single_session)) {
            continue;
        }
        if (noise_ == Noise::Fold && is_noise(analyzed, touch)) {
            ++folded_;
            continue;
        }
        for (const std::string_view path : touch.effect.ends()) {
            if (!path.empty()) {
                const bool outside = touch.outside_project && !is_within(path, analyzed.session.cwd);
                Entries& entries = outside ? outside_ : inside_;
                entries[path.starts_with('/') ? std::string(path) : fmt::format("/{}", path)] +=
                    {counts_of(analyzed, touch, outside), touch.effect.recursive && touch.effect.renamed_to.empty()};
            }
        }
    }
}

FileTree FileTreeBuilder::build(Part part) const {
    const Entries& entries = part == Part::Inside ? inside_ : outside_;
    const std::map<std::string_view, Entry, TreeOrder> ordered(entries.begin(), entries.end());
    std::vector<FileNode> nodes{{.name = "/", .path = "/", .folder = true}};
    std::vector<Index> open{0};  // from the root down to the latest node
    const auto open_node = [&](std::string_view path) {
        nodes[open.back()].children.push_back(static_cast<Index>(nodes.size()));
        open.push_back(static_cast<Index>(nodes.size()));
        nodes.push_back({.path = std::string(path)});
    };
    for (const auto& [path, entry] : ordered) {
        const std::string shared(common_folder(nodes[open.back()].path, path));
        while (nodes[open.back()].path.size() > shared.size()) {
            open.pop_back();
        }
        if (nodes[open.back()].path != shared) {
            // The two part ways in a folder that has no node yet.
            const Index sibling = nodes[open.back()].children.back();
            nodes[open.back()].children.pop_back();
            open_node(shared);
            nodes.back().children.push_back(sibling);
        }
        if (path != shared) {
            open_node(path);
        }
        nodes[open.back()].counts = entry.counts;
        nodes[open.back()].folder = entry.folder || path == "/";
    }
    complete(nodes, 0);
    return {std::move(nodes), unknown_commands_, folded_};
}

}  // namespace aftertrace::analysis
