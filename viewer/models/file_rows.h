#pragma once

#include "live/snapshots.h"
#include "models/rows.h"
#include "queries/file_trees.h"

namespace aftertrace::viewer {

using queries::FileTrees;

struct FileItem {
    const analysis::FileNode* node = nullptr;
    int depth = 0;
    Fold fold = Fold::Leaf;
};

class FileRows : public RowsOf<FileItem> {
public:
    static Columns columns();

    /// The trees are kept apart, so that opening a folder does not count every touch again.
    FileRows(std::shared_ptr<const FileTrees> trees, const Folds& folds, bool changed_only);

    int find(const Focus& target) const override;
    const std::shared_ptr<const FileTrees>& trees() const { return trees_; }

private:
    void add_tree(const analysis::FileTree& tree, const Folds& folds, bool changed_only);
    std::string fold_key(const analysis::FileNode& node) const;
    bool is_outside_branch(const analysis::FileNode& node) const { return &node == &trees_->outside.nodes.front(); }
    Row describe(const FileItem& item) const override;

    std::shared_ptr<const FileTrees> trees_;
};

}  // namespace aftertrace::viewer
