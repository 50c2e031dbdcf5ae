#include "queries/file_trees.h"

namespace aftertrace::queries {

FileTrees file_trees(std::span<const analysis::AnalyzedPtr> sessions, const analysis::Scope& scope,
                     analysis::Noise noise) {
    analysis::FileTreeBuilder builder(scope, noise);
    for (const analysis::AnalyzedPtr& analyzed : sessions) {
        builder.add(*analyzed, sessions.size() == 1);
    }
    return {builder.build(analysis::Part::Inside), builder.build(analysis::Part::Outside),
            sessions.empty() ? "" : sessions.back()->roots.home};
}

}  // namespace aftertrace::queries
