#include <algorithm>

#include "base/text.h"
#include "base/word_list.h"
#include "effects/footprint.h"

namespace aftertrace::effects {
namespace {

struct Verb {
    std::string_view names;
    Action action;
};

// An MCP tool's name is the only hint of what it does to a path.
constexpr Verb kVerbs[] = {
    {"delete remove unlink", Action::Deleted},
    {"write edit append update replace patch save", Action::Modified},
    {"create", Action::Created},
    {"read get view open cat grep search upload", Action::Read},
};

void add_urls(const json::Value& value, Footprint& footprint) {
    footprint.add_urls_in(value.string());
    for (const json::Value& item : value.items()) {
        add_urls(item, footprint);
    }
    for (const json::Member& member : value.members()) {
        add_urls(member.value, footprint);
    }
}

const Verb* verb_of(std::string_view tool) {
    const std::string name = replace_all(to_lower(tool), "-", "_");
    for (const std::string_view word : split(name, '_')) {
        if (const Verb* verb = NameIndex<kVerbs>::find(word)) {
            return verb;
        }
    }
    return nullptr;
}

}  // namespace

void infer_mcp(const call::McpCall& mcp, Footprint& footprint) {
    add_urls(mcp.arguments, footprint);
    // With these, a path is one in a remote repository or bucket.
    if (mcp.arguments.has("repo") || mcp.arguments.has("bucket")) {
        return;
    }
    const std::string_view source = mcp.arguments["source"].string();
    const std::string_view destination = mcp.arguments["destination"].string();
    if (contains(mcp.tool, "move") && !source.empty() && !destination.empty()) {
        footprint.add_rename(shell::Argument(source), shell::Argument(destination));
    }
    const Verb* verb = verb_of(mcp.tool);
    const auto add = [&](const json::Value& path) {
        if (verb == nullptr) {
            footprint.add_text(path.string(), Action::Read, false, Basis::Mentioned);
        } else if (!contains(path.string(), "://")) {
            footprint.add_text(path.string(), verb->action, mcp.arguments["recursive"].is_true());
        }
    };
    for (const json::Member& member : mcp.arguments.members()) {
        if (has_word("path paths file files file_path filePath filepath filename", member.key)) {
            add(member.value);
            std::for_each(member.value.items().begin(), member.value.items().end(), add);
        }
    }
}

}  // namespace aftertrace::effects
