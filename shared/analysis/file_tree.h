#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/touches.h"

namespace aftertrace::analysis {

struct TouchCounts {
    std::array<std::uint64_t, kEnumNames<effects::Action>.size()> by_action{};
    std::array<std::uint64_t, kEnumNames<effects::TouchSource>.size()> by_evidence{};
    std::uint64_t not_done = 0;  ///< of those, by calls that failed, were refused or were cancelled
    Millis last = 0;
    bool outside_project = false;
    bool sensitive = false;

    std::uint64_t of(effects::Action action) const { return by_action[static_cast<std::size_t>(action)]; }
    std::uint64_t total() const;
    std::uint64_t changes() const { return total() - of(effects::Action::Read); }
    TouchCounts& operator+=(const TouchCounts& other);
};

struct FileNode {
    std::string name;  ///< several components where folders have one child each and no touch of their own
    std::string path;  ///< absolute; PathPattern(path) finds its touches
    Index parent = kNone;
    Index row = 0;                ///< its place among its parent's children
    std::vector<Index> children;  ///< folders first, then by name
    TouchCounts counts;           ///< its own and those of everything under it
    bool folder = false;
};

struct FileTree {
    std::vector<FileNode> nodes;  ///< the first is the root, "/", which is always there
    std::uint64_t unknown_commands = 0;
    std::uint64_t folded = 0;  ///< touches left out as noise
};

/// Touches by where they lie from their own session's project.
enum class Part : std::uint8_t { Inside, Outside };

/// Takes sessions one at a time, so that none has to stay in memory. A rename counts at both ends.
class FileTreeBuilder {
public:
    explicit FileTreeBuilder(Scope scope = {}, Noise noise = Noise::Fold) : scope_(std::move(scope)), noise_(noise) {}

    /// With `single_session`, what a run shares with an agent's session counts too.
    void add(const AnalyzedSession& analyzed, bool single_session = false);
    FileTree build(Part part) const;

private:
    struct Entry {
        TouchCounts counts;
        bool folder = false;

        Entry& operator+=(const Entry& other);
    };
    using Entries = std::unordered_map<std::string, Entry>;

    Scope scope_;
    Noise noise_;
    Entries inside_;
    Entries outside_;
    std::uint64_t unknown_commands_ = 0;
    std::uint64_t folded_ = 0;
};

}  // namespace aftertrace::analysis
