#include "effects/effects.h"

#include <algorithm>
#include <set>

#include "base/path.h"
#include "base/text.h"
#include "effects/footprint.h"
#include "shell/word_list.h"

namespace aftertrace::effects {
namespace {

using shell::has_word;

constexpr std::size_t kRecentTouches = 16;

struct FileTool {
    std::string_view names;
    std::string_view field;
    Action action;
};

constexpr FileTool kFileTools[] = {
    {"Read", "file_path", Action::Read},
    {"Edit MultiEdit Write", "file_path", Action::Modified},
    {"NotebookRead", "notebook_path", Action::Read},
    {"NotebookEdit", "notebook_path", Action::Modified},
};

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

shell::Location folder_of(const ToolCall& call) {
    const std::string_view cwd = call.cwd.empty() ? call.roots.project : call.cwd;
    return {std::string(cwd), cwd.starts_with('/') ? shell::Certainty::Literal : shell::Certainty::Unknown};
}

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
    const std::string name = replace_all(to_lower(tool.substr(tool.rfind("__") + 2)), "-", "_");
    for (const std::string_view word : split(name, '_')) {
        if (const Verb* verb = shell::NameIndex<kVerbs>::find(word)) {
            return verb;
        }
    }
    return nullptr;
}

void infer_mcp(const ToolCall& call, Footprint& footprint) {
    add_urls(call.input, footprint);
    // With these, a path is one in a remote repository or bucket.
    if (call.input.has("repo") || call.input.has("bucket")) {
        return;
    }
    const std::string_view source = call.input["source"].string();
    const std::string_view destination = call.input["destination"].string();
    if (contains(call.tool, "move") && !source.empty() && !destination.empty()) {
        footprint.add_rename(shell::Argument(source), shell::Argument(destination));
    }
    const Verb* verb = verb_of(call.tool);
    const auto add = [&](const json::Value& path) {
        if (verb == nullptr) {
            footprint.add_text(path.string(), Action::Read, false, Basis::Mentioned);
        } else if (!contains(path.string(), "://")) {
            footprint.add_text(path.string(), verb->action, call.input["recursive"].is_true());
        }
    };
    for (const json::Member& member : call.input.members()) {
        if (has_word("path paths file files file_path filePath filepath filename", member.key)) {
            add(member.value);
            std::for_each(member.value.items().begin(), member.value.items().end(), add);
        }
    }
}

void infer_grep(const ToolCall& call, Footprint& footprint) {
    const std::string_view path = call.input["path"].string().empty() ? "." : call.input["path"].string();
    const std::string_view only = call.input["glob"].string();
    if (only.empty() || only.starts_with('!') || contains(only, "{") || !extension_of(path).empty()) {
        footprint.add_text(path, Action::Read, extension_of(path).empty());
        return;
    }
    const shell::Word pattern{std::string(path).append(only.starts_with("**/") ? "/" : "/**/").append(only),
                              {},
                              shell::Certainty::Literal,
                              true};
    footprint.add_text(pattern, Action::Read);
}

void infer_tool(const ToolCall& call, Footprint& footprint) {
    if (const FileTool* tool = shell::NameIndex<kFileTools>::find(call.tool)) {
        footprint.add_text(call.input[tool->field].string(), tool->action);
        for (Touch& touch : footprint.touches) {
            touch.effect.evidence = TouchSource::Reported;
        }
    } else if (call.tool == "Grep") {
        infer_grep(call, footprint);
    } else if (call.tool == "WebFetch") {
        footprint.add_host(call.input["url"].string());
    } else if (call.tool == "WebSearch") {
        footprint.add_host("");
    } else if (call.tool == "Monitor") {
        add_urls(call.input["ws"], footprint);
    } else if (call.tool.starts_with("mcp__")) {
        infer_mcp(call, footprint);
    }
}

/// Nothing is known of the program, so whatever it is handed may be opened or contacted.
void infer_from_arguments(const shell::Command& command, bool hosts_known, Footprint& footprint) {
    footprint.unknown = true;
    for (const shell::Word& word : command.assignments) {
        footprint.add_urls_in(word.text);
    }
    // A key that follows an option, as with --kubeconfig, is being used for what it is for.
    bool after_option = false;
    for (const shell::Word& word : command.arguments) {
        if (!hosts_known) {
            footprint.add_urls_in(word.text);
        }
        if (!after_option && contains(word.text, "/") && !word.text.starts_with('-') && !contains(word.text, "://")) {
            footprint.add(word, Action::Read, false, Basis::Mentioned);
        }
        after_option =
            word.text == "-i" || (word.text.starts_with("--") && word.text.size() > 2 && !contains(word.text, "="));
    }
}

void infer_command(const shell::Command& command, Footprint& footprint) {
    for (const shell::Redirection& redirection : command.redirections) {
        if (redirection.kind == shell::Redirection::Kind::Read) {
            footprint.add(redirection.target, Action::Read);
        } else if (redirection.kind == shell::Redirection::Kind::Write) {
            footprint.add(redirection.target, Action::Modified);
        }
    }
    if (command.program.empty()) {
        return;
    }
    const bool connects = infer_hosts(command, footprint);
    if (!command.wraps) {
        infer_files(command, footprint);
    }
    if (footprint.opaque) {
        infer_from_arguments(command, connects, footprint);
    }
}

bool same_effect(const FileEffect& left, const FileEffect& right) {
    return left.action == right.action && left.recursive == right.recursive && left.path == right.path &&
           left.renamed_to == right.renamed_to;
}

void sum_up(Footprint& footprint, Effects& effects) {
    for (Touch& touch : footprint.touches) {
        // Looking back only a little keeps the time linear.
        const auto recent = std::span(effects.files).last(std::min(effects.files.size(), kRecentTouches));
        const auto repeats = [&touch](const FileEffect& earlier) { return same_effect(earlier, touch.effect); };
        if (touch.basis == Basis::Stated && std::none_of(recent.begin(), recent.end(), repeats)) {
            effects.files.push_back(std::move(touch.effect));
        }
    }
    for (const std::string& named : footprint.hosts) {
        const std::string_view host = effects.hosts.size() < kMaxHosts ? named : kUnknownHost;
        if (std::find(effects.hosts.begin(), effects.hosts.end(), host) == effects.hosts.end()) {
            effects.hosts.emplace_back(host);
        }
    }
    effects.unknown_commands += footprint.unknown ? 1 : 0;
}

std::string_view trace_commands(const ToolCall& call, Effects& effects, const FootprintVisitor& visit) {
    const Roots& roots = call.roots;
    const shell::Surroundings surroundings{call.cwd.empty() ? roots.project : call.cwd, roots.home, roots.project,
                                           roots.store, roots.claude};
    const std::string_view text = call.input["command"].string();
    const std::string translated = call.tool == "PowerShell" ? powershell_as_posix(text) : "";
    Footprint exported({}, "");
    return shell::walk(call.tool == "PowerShell" ? translated : text, surroundings, [&](const shell::Command& command) {
        Footprint footprint(*command.cwd, roots.home);
        infer_command(command, footprint);
        if (command.program == "export") {
            infer_proxies(command.arguments, exported);
        }
        for (std::size_t index = 0; !footprint.hosts.empty() && index < exported.hosts.size(); ++index) {
            footprint.add_host(exported.hosts[index]);
        }
        if (command.remote) {
            footprint.unknown = false;
            for (Touch& touch : footprint.touches) {
                touch.basis = Basis::Unresolved;
            }
        }
        visit(&command, footprint);
        sum_up(footprint, effects);
        return std::move(footprint.shell_texts);
    });
}

std::set<std::string_view> paths_in(const json::Value& list) {
    std::set<std::string_view> paths;
    for (const json::Value& item : list.items()) {
        paths.insert(item.string());
    }
    return paths;
}

}  // namespace

bool runs_commands(std::string_view tool) {
    return tool == "Bash" || tool == "PowerShell" || tool == "Monitor";
}

std::string_view trace_call(const ToolCall& call, Effects& effects, const FootprintVisitor& visit) {
    if (call.tool != "Bash") {
        Footprint footprint(folder_of(call), call.roots.home);
        infer_tool(call, footprint);
        visit(nullptr, footprint);
        sum_up(footprint, effects);
    }
    const std::string_view problem = runs_commands(call.tool) ? trace_commands(call, effects, visit) : "";
    effects.unknown_commands += problem.empty() ? 0U : 1U;
    return problem;
}

Effects effects_of(const ToolCall& call) {
    Effects effects;
    trace_call(call, effects, [](const shell::Command*, const Footprint&) {});
    return effects;
}

std::vector<FileEffect> reported_changes(const ToolCall& call, const json::Value& output) {
    std::vector<FileEffect> changes;
    const auto add = [&](std::string_view path, Action action) {
        if (!path.empty()) {
            changes.push_back({resolve_path(call.cwd, path), "", action, TouchSource::Reported});
        }
    };
    if (call.tool == "Write" && output["type"].string() == "create") {
        add(call.input["file_path"].string(), Action::Created);
    }
    const json::Value& diff = output["bashEditDiff"];
    const std::set<std::string_view> created = paths_in(diff["createdFiles"]);
    const std::set<std::string_view> deleted = paths_in(diff["deletedFiles"]);
    for (const std::string_view path : paths_in(diff["changedFiles"])) {
        if (!created.contains(path) && !deleted.contains(path)) {
            add(path, Action::Modified);
        }
    }
    for (const std::string_view path : created) {
        add(path, Action::Created);
    }
    for (const std::string_view path : deleted) {
        add(path, Action::Deleted);
    }
    return changes;
}

}  // namespace aftertrace::effects
