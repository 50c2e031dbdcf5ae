#include "effects/effects.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "clients/client.h"
#include "effects/footprint.h"

namespace aftertrace::effects {
namespace {

constexpr std::size_t kRecentTouches = 16;

shell::Location folder_of(const ToolCall& call) {
    const std::string_view cwd = call.cwd();
    return {std::string(cwd), cwd.starts_with('/') ? shell::Certainty::Literal : shell::Certainty::Unknown};
}

void add_named_file(const call::NamedFile& file, call::ToolKind kind, Footprint& footprint) {
    const std::size_t first = footprint.touches.size();
    const shell::Word path{file.path, {}, shell::Certainty::Literal, file.glob};
    if (file.action == Action::Renamed) {
        footprint.add_rename(path, shell::Argument(file.renamed_to));
    } else {
        footprint.add_text(path, file.action, file.recursive);
    }
    for (Touch& touch : std::span(footprint.touches).subspan(first)) {
        touch.effect.evidence = file.exact ? TouchSource::Reported : TouchSource::Inferred;
        touch.effect.replaces = kind == call::ToolKind::Write && file.action == Action::Modified;
    }
}

void infer_tool(const call::Request& request, Footprint& footprint) {
    for (const call::NamedFile& file : request.files) {
        add_named_file(file, request.kind, footprint);
    }
    for (const std::string& address : request.addresses) {
        footprint.add_host(address);
    }
    for (const std::string& text : request.texts_with_urls) {
        footprint.add_urls_in(text);
    }
    if (request.mcp) {
        infer_mcp(*request.mcp, footprint);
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
            footprint.add_write(redirection.target, redirection.empties);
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

/// Takes into account where and whether the command runs.
void qualify(const shell::Command& command, Footprint& footprint) {
    if (command.remote || command.guessed) {
        std::erase_if(footprint.touches, [](const Touch& touch) { return touch.basis == Basis::Managed; });
        footprint.doubt_from(0);
        // A remote command changes nothing here, and a launcher has been counted already.
        footprint.unknown = false;
    }
    // `mkdir old 2>/dev/null` is written for a folder that may be there already.
    if (command.conditional || (command.program == "mkdir" && !command.redirections.empty())) {
        footprint.new_folders.clear();
    }
    for (Touch& touch : footprint.touches) {
        touch.basis = command.remote ? Basis::Unresolved : touch.basis;
        touch.effect.conditional = command.conditional;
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
        if (touch.basis != Basis::Stated && touch.basis != Basis::Managed) {
            continue;
        }
        if (const auto earlier = std::ranges::find_if(recent, repeats); earlier != recent.end()) {
            earlier->replaces = (earlier->replaces && !earlier->conditional) || touch.effect.replaces;
            earlier->conditional = earlier->conditional && touch.effect.conditional;
        } else {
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

shell::Surroundings surroundings_of(const ToolCall& call) {
    const Roots& roots = call.roots;
    shell::Surroundings surroundings{
        call.cwd(), roots.home, roots.project, {{"TMPDIR", "/tmp"}, {"AFTERTRACE_DIR", roots.store}}};
    const auto clients = clients::all_clients();
    for (std::size_t index = 0; index < clients.size(); ++index) {
        const clients::Profile& profile = clients[index]->profile();
        surroundings.likely.emplace_back(profile.processes.project_variable, roots.project);
        surroundings.likely.emplace_back(profile.files.folder_variable, roots.client_folder(index));
    }
    return surroundings;
}

std::string_view trace_commands(const ToolCall& call, Effects& effects, const FootprintVisitor& visit) {
    const Roots& roots = call.roots;
    const call::Script& script = *call.request.script;
    const bool is_posix = script.dialect == call::Dialect::Posix;
    const std::string translated = is_posix ? "" : powershell_as_posix(script.text);
    Footprint exported({}, "");
    return shell::walk(is_posix ? script.text : translated, surroundings_of(call), [&](const shell::Command& command) {
        Footprint footprint(*command.cwd, roots.home);
        footprint.project = roots.project;
        infer_command(command, footprint);
        if (command.program == "export") {
            infer_proxies(command.arguments, exported);
        }
        for (std::size_t index = 0; !footprint.hosts.empty() && index < exported.hosts.size(); ++index) {
            footprint.add_host(exported.hosts[index]);
        }
        qualify(command, footprint);
        visit(&command, footprint);
        sum_up(footprint, effects);
        return shell::Inside{std::move(footprint.shell_texts), footprint.opaque};
    });
}

}  // namespace

bool is_loopback(std::string_view host) {
    const bool is_numeric = host.find_first_not_of("0123456789.") == std::string_view::npos;
    return has_word("localhost ::1 0.0.0.0", host) || host.ends_with(".localhost") ||
           (is_numeric && host.starts_with("127."));
}

Roots roots_of(const Locations& locations, std::string project) {
    return {std::move(project), locations.home, locations.store, locations.config, clients::client_folders(locations)};
}

std::string_view trace_call(const ToolCall& call, Effects& effects, const FootprintVisitor& visit) {
    const call::Request& request = call.request;
    if (!request.script || !request.files.empty() || !request.texts_with_urls.empty()) {
        Footprint footprint(folder_of(call), call.roots.home);
        infer_tool(request, footprint);
        visit(nullptr, footprint);
        sum_up(footprint, effects);
    }
    const std::string_view problem = request.script ? trace_commands(call, effects, visit) : "";
    effects.unknown_commands += problem.empty() ? 0U : 1U;
    return problem;
}

Effects effects_of(const ToolCall& call) {
    Effects effects;
    trace_call(call, effects, [](const shell::Command*, const Footprint&) {});
    return effects;
}

std::vector<FileEffect> reported_changes(const call::Response& response, std::string_view cwd) {
    std::vector<FileEffect> changes;
    changes.reserve(response.changes.size());
    for (const call::NamedFile& file : response.changes) {
        changes.push_back({resolve_path(cwd, file.path),
                           file.renamed_to.empty() ? "" : resolve_path(cwd, file.renamed_to), file.action,
                           TouchSource::Reported, file.recursive});
    }
    return changes;
}

}  // namespace aftertrace::effects
