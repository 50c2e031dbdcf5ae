#include "models/file_rows.h"

#include <QStringList>

#include "report/text/units.h"

namespace aftertrace::viewer {
namespace {

using effects::Action;

/// A tree of more nodes than this opens with its folders closed.
constexpr std::size_t kSmallTree = 300;
constexpr std::uint64_t kFirstRoundedCount = 100'000;

Cell count_cell(std::uint64_t count, Tone tone) {
    if (count >= kFirstRoundedCount) {
        return {compact_number(static_cast<std::int64_t>(count)), tone};
    }
    return {count == 0 ? "" : text_of(report::grouped(count)), tone};
}

QString evidence_text(const analysis::TouchCounts& counts, bool with_counts) {
    QStringList kinds;
    for (std::size_t kind = 0; kind < counts.by_evidence.size(); ++kind) {
        if (counts.by_evidence[kind] > 0) {
            const QString count = with_counts ? text_of(report::grouped(counts.by_evidence[kind])) + ' ' : QString();
            kinds << count + text_of(kEnumNames<effects::TouchSource>[kind]);
        }
    }
    return kinds.join(", ");
}

}  // namespace

Columns FileRows::columns() {
    return {{"File", nullptr},
            {"Read", "00,000", true},
            {"Changed", "00,000", true},
            {"Deleted", "00,000", true},
            {"Evidence", "reported, observed"}};
}

FileRows::FileRows(std::shared_ptr<const FileTrees> trees, const Folds& folds, bool changed_only)
    : trees_(std::move(trees)) {
    add_tree(trees_->inside, folds, changed_only);
    add_tree(trees_->outside, folds, changed_only);
}

std::string FileRows::fold_key(const analysis::FileNode& node) const {
    return (node.counts.outside_project ? "outside:" : "inside:") + node.path;
}

void FileRows::add_tree(const analysis::FileTree& tree, const Folds& folds, bool changed_only) {
    const analysis::FileNode& root = tree.nodes.front();
    // The project's own folders stand at the top, with no row for "/" above them.
    std::vector<FileItem> waiting{{&root, is_outside_branch(root) ? 0 : -1}};
    while (!waiting.empty()) {
        FileItem next = waiting.back();
        waiting.pop_back();
        const analysis::FileNode& node = *next.node;
        if ((changed_only ? node.counts.changes() : node.counts.total()) == 0) {
            continue;
        }
        if (!node.children.empty()) {
            next.fold = folds.state(fold_key(node), next.depth <= 0 || tree.nodes.size() <= kSmallTree);
        }
        if (next.depth >= 0) {
            items_.push_back(next);
        }
        if (next.fold == Fold::Open) {
            std::transform(node.children.rbegin(), node.children.rend(), std::back_inserter(waiting), [&](Index child) {
                return FileItem{&tree.nodes[child], next.depth + 1};
            });
        }
    }
}

int FileRows::find(const Focus& target) const {
    if (target.kind != Focus::Kind::File) {
        return -1;
    }
    return first_where([&](const FileItem& each) { return each.node->path == target.key; });
}

Row FileRows::describe(const FileItem& item) const {
    const analysis::FileNode& node = *item.node;
    const analysis::TouchCounts& counts = node.counts;
    const bool branch = is_outside_branch(node);
    Cell name{.text = node.parent == 0 ? path_text(node.path, {.home = trees_->home}) : line_of(node.name),
              .glyph = node.folder ? Glyph::Folder : Glyph::File,
              .glyph_tone = Tone::Muted,
              .strong = item.depth == 0,
              .is_path = true};
    QString tooltip = line_of(node.path) + '\n' + evidence_text(counts, true);
    if (branch) {
        name.text = "Outside the project";
    }
    if (counts.sensitive && item.fold != Fold::Open) {
        name.tone = name.glyph_tone = Tone::Danger;
        name.glyph = Glyph::Key;
        tooltip += item.fold == Fold::Leaf ? "\nA sensitive path" : "\nHolds a sensitive path";
    }
    if (counts.not_done > 0) {
        tooltip += '\n' + text_of(report::grouped(counts.not_done)) + " only attempted";
    }
    const std::uint64_t deleted = counts.of(Action::Deleted);
    const Cell evidence = counts.not_done == counts.total() ? Cell{"attempted", Tone::Muted, Glyph::Cross}
                                                            : muted(evidence_text(counts, false));
    return {.cells = {name, count_cell(counts.of(Action::Read), Tone::Muted),
                      count_cell(counts.changes() - deleted, Tone::Edit), count_cell(deleted, Tone::Danger),
                      item.fold == Fold::Open ? Cell() : evidence},
            .target = branch ? Focus() : Focus::file(node.path),
            .depth = item.depth,
            .fold = item.fold,
            .fold_key = fold_key(node),
            .tooltip = tooltip};
}

}  // namespace aftertrace::viewer
