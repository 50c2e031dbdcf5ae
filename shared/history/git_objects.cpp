#include "history/git_objects.h"

#include <algorithm>
#include <charconv>

#include "base/path.h"
#include "base/program.h"
#include "base/text.h"
#include "history/file_status.h"

namespace aftertrace::history {
namespace {

/// What goes to git must fit in a pipe.
constexpr std::size_t kMaxGitInput = 12 * 1024;

Result<std::string> empty_repository(const Directory& history, std::uint8_t id_size) {
    ASSIGN_OR_RETURN(const Directory all, history.child("git", IfMissing::Create));
    ASSIGN_OR_RETURN(const Directory folder, all.child(id_size == 32 ? "sha256" : "sha1", IfMissing::Create));
    if (!folder.stamp("HEAD").exists()) {
        const char* format = id_size == 32 ? "repositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n" : "";
        RETURN_IF_ERROR(folder.child("refs", IfMissing::Create));
        RETURN_IF_ERROR(folder.create("config", fmt::format("[core]\nbare = true\n{}", format), Durability::Buffered));
        RETURN_IF_ERROR(folder.create("HEAD", "ref: refs/heads/none\n", Durability::Buffered));
    }
    return folder.path();
}

/// Takes one answer of `cat-file --batch` from the front of `output`.
std::optional<std::string> take_object(std::string_view& output) {
    const std::size_t end = std::min(output.find('\n'), output.size());
    const std::vector<std::string_view> words = split(output.substr(0, end), ' ');
    output.remove_prefix(std::min(end + 1, output.size()));
    const std::int64_t size = words.size() == 3 ? parse_integer(words[2]).value_or(-1) : -1;
    if (size < 0 || static_cast<std::size_t>(size) >= output.size()) {
        return std::nullopt;
    }
    const std::string_view content = output.substr(0, static_cast<std::size_t>(size));
    output.remove_prefix(content.size() + 1);
    return words[1] == "blob" ? std::optional(std::string(content)) : std::nullopt;
}

Version version_in_tree(std::string_view mode, std::string_view id) {
    Version version{.git = GitId::from_text(id), .kept = Keeping::Git};
    std::from_chars(mode.data(), mode.data() + mode.size(), version.mode, 8);
    return S_ISREG(version.mode) || S_ISLNK(version.mode) ? version : Version{};
}

}  // namespace

Result<GitObjects> GitObjects::open(const Directory& history, const GitRepository& repository, Millis timeout) {
    GitObjects objects;
    objects.program_ = find_program("git");
    if (objects.program_.empty() || is_within(objects.program_, repository.tree)) {
        return fail("git is not installed");
    }
    ASSIGN_OR_RETURN(const std::string ours, empty_repository(history, repository.id_size()));
    objects.top_ = repository.tree;
    objects.timeout_ = timeout;
    objects.environment_ = {"GIT_DIR=" + ours,
                            "GIT_OBJECT_DIRECTORY=" + repository.common + "/objects",
                            "GIT_SHALLOW_FILE=" + repository.common + "/shallow",
                            "GIT_CONFIG_NOSYSTEM=1",
                            "GIT_CONFIG_GLOBAL=/dev/null",
                            "GIT_ATTR_NOSYSTEM=1"};
    return objects;
}

Result<std::string> GitObjects::run(std::vector<std::string> words, std::string_view input) const {
    words.insert(words.begin(), program_);
    return output_of(std::move(words), environment_, input, timeout_);
}

Result<std::vector<std::optional<std::string>>> GitObjects::read(std::span<const std::string> names) const {
    std::vector<std::optional<std::string>> contents;
    while (contents.size() < names.size()) {
        std::string input;
        std::size_t end = contents.size();
        for (; end < names.size() && input.size() < kMaxGitInput; ++end) {
            input += (contains(names[end], "\n") ? "none" : names[end]) + "\n";
        }
        ASSIGN_OR_RETURN(const std::string output, run({"cat-file", "--batch"}, input));
        for (std::string_view rest = output; contents.size() < end;) {
            contents.push_back(take_object(rest));
        }
    }
    return contents;
}

Result<std::vector<TreeChange>> GitObjects::changes_between(const GitId& from, const GitId& to) const {
    ASSIGN_OR_RETURN(const std::string output, run({"diff-tree", "-r", "-z", from.text(), to.text()}, ""));
    std::vector<TreeChange> changes;
    const std::vector<std::string_view> fields = split(output, '\0');
    for (std::size_t index = 0; index + 1 < fields.size(); index += 2) {
        // :OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS
        if (const auto words = split(fields[index], ' '); words.size() == 5 && words[0].starts_with(':')) {
            changes.push_back({join_path(top_, fields[index + 1]), version_in_tree(words[0].substr(1), words[2]),
                               version_in_tree(words[1], words[3])});
        }
    }
    return changes;
}

Result<bool> GitObjects::is_reachable(const GitId& commit, std::span<const GitId> tips) const {
    RETURN_IF_ERROR(run({"cat-file", "-e", commit.text()}, ""));
    while (!tips.empty()) {
        std::string input = commit.text() + "\n";
        for (; !tips.empty() && input.size() < kMaxGitInput; tips = tips.subspan(1)) {
            input += "^" + tips.front().text() + "\n";
        }
        ASSIGN_OR_RETURN(const std::string beyond, run({"rev-list", "-1", "--ignore-missing", "--stdin"}, input));
        if (beyond.empty()) {
            return true;
        }
    }
    return false;
}

}  // namespace aftertrace::history
