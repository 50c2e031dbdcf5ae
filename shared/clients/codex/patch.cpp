#include "clients/codex/patch.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "clients/codex/client.h"
#include "shell/syntax.h"

namespace aftertrace::clients::codex {
namespace {

using call::Action;

constexpr std::string_view kBeginPatch = "*** Begin Patch";
constexpr std::string_view kMoveHeading = "*** Move to: ";

struct FileHeading {
    std::string_view text;
    Action action;
    std::string_view change_type;  ///< what a rollout calls it
};

constexpr FileHeading kFileHeadings[] = {
    {"*** Add File: ", Action::Created, "add"},
    {"*** Delete File: ", Action::Deleted, "delete"},
    {"*** Update File: ", Action::Modified, "update"},
};

void read_patch(std::string_view patch, std::string_view folder, std::vector<PatchedFile>& files) {
    const auto placed = [folder](std::string_view path) {
        return folder.empty() ? std::string(path) : resolve_path(folder, path);
    };
    const std::size_t first = files.size();
    for (const std::string_view line : split(patch, '\n')) {
        // Codex takes a heading with spaces around it.
        const std::string_view bare = trim(line);
        const auto* heading = std::ranges::find_if(
            kFileHeadings, [bare](const FileHeading& each) { return bare.starts_with(each.text); });
        if (heading != std::end(kFileHeadings)) {
            files.push_back({{placed(bare.substr(heading->text.size())), heading->action}});
        } else if (files.size() == first) {
            continue;
        } else if (bare.starts_with(kMoveHeading)) {
            files.back().file.action = Action::Renamed;
            files.back().file.renamed_to = placed(bare.substr(kMoveHeading.size()));
        } else if (bare == "*** End Patch") {
            return;
        } else if (!line.starts_with("*** ")) {
            files.back().lines.append(line).append("\n");
        }
    }
}

void read_patches_of_command(std::string_view command, std::vector<PatchedFile>& files) {
    const shell::Script script = shell::parse(command);
    std::string folder;
    for (const shell::Step& step : script.steps) {
        const std::string_view program = step.words.empty() ? std::string_view() : step.words[0].text;
        const std::string_view argument = step.words.size() < 2 ? std::string_view() : step.words[1].text;
        if (program == "cd") {
            folder = resolve_path(folder, argument);
        } else if (is_one_of(program, {kPatchTool, "applypatch"})) {
            read_patch(argument, folder, files);
            for (const shell::Redirection& redirection : step.redirections) {
                if (redirection.kind == shell::Redirection::Kind::Document) {
                    read_patch(script.documents[redirection.document].body.text, folder, files);
                }
            }
        }
    }
}

}  // namespace

std::vector<PatchedFile> patched_files(std::string_view tool, const json::Value& input) {
    const std::string_view text = input["command"].string();
    std::vector<PatchedFile> files;
    if (tool == kPatchTool) {
        read_patch(text, "", files);
    } else if (tool == kShellTool && contains(text, kBeginPatch)) {
        read_patches_of_command(text, files);
    }
    return files;
}

std::string patch_from_changes(const json::Value& changes) {
    std::string patch = std::string(kBeginPatch) + "\n";
    for (const json::Member& change : changes.members()) {
        const auto* heading =
            std::ranges::find(kFileHeadings, change.value["type"].string(), &FileHeading::change_type);
        if (heading == std::end(kFileHeadings)) {
            continue;
        }
        patch.append(heading->text).append(change.key).append("\n");
        if (const std::string_view target = change.value["move_path"].string(); !target.empty()) {
            patch.append(kMoveHeading).append(target).append("\n");
        }
        patch.append(change.value["unified_diff"].string());
        if (std::string_view content = change.value["content"].string();
            heading->action == Action::Created && !content.empty()) {
            content.remove_suffix(content.ends_with('\n') ? 1 : 0);
            patch.append("+").append(replace_all(content, "\n", "\n+"));
        }
        patch.append(patch.ends_with('\n') ? "" : "\n");
    }
    return patch + "*** End Patch\n";
}

}  // namespace aftertrace::clients::codex
