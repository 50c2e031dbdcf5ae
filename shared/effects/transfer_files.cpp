// Programs that copy, move, pack or fetch files.
#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "base/word_list.h"
#include "clients/client.h"
#include "effects/program.h"

namespace aftertrace::effects {
namespace {

using shell::Argument;
using shell::Options;

constexpr std::size_t kMaxTarLetters = 32;

bool is_remote(const Use& use, const Argument& path) {
    return has_word("scp rsync docker podman kubectl", use.command.program) &&
           path.text.find(':') < path.text.find('/');
}

std::string_view last_name(std::string_view path) {
    path.remove_suffix(path.ends_with('/') ? 1 : 0);
    return file_name_of(path.substr(path.find(':') < path.find('/') ? path.find(':') + 1 : 0));
}

bool is_surely_folder(std::string_view destination) {
    const std::string_view name = file_name_of(destination);
    return name.empty() || has_word(". .. .github .vscode .config .ssh .aws", name) || destination == "/tmp" ||
           clients::is_client_folder_name(name);
}

/// The disk would tell whether the destination is a folder. The text only hints at it.
bool lands_inside(std::string_view source, std::string_view destination) {
    const std::string_view name = file_name_of(destination);
    if (is_surely_folder(destination)) {
        return true;
    }
    const bool hidden_file = name.starts_with('.');
    const bool names_file = hidden_file || !extension_of(name).empty() || name.ends_with("file") ||
                            name.ends_with("rc") || has_word("LICENSE README VERSION hosts", name) ||
                            destination.starts_with("/dev/") ||
                            (last_name(source).starts_with(name) && contains(destination, "bin/"));
    return !extension_of(source).empty() && !names_file;
}

/// These options spare a file that is in the way, or may.
bool replaces_target(const Use& use) {
    return has_word("cp mv install", use.command.program) &&
           !use.options.has("b backup i interactive n no-clobber u update");
}

/// Empty when the URL has no path, or ends in a slash.
std::string_view name_in_url(std::string_view url) {
    url = url.substr(0, url.find_first_of("?#"));
    const std::size_t scheme = url.find("://");
    return contains(url.substr(scheme == kNowhere ? 0 : scheme + 3), "/") ? file_name_of(url) : "";
}

/// Calls `each(source, target)` for the operands of cp, mv and their kin.
template <class Each>
void for_each_transfer(const Use& use, Each each) {
    std::span<const Argument> sources = use.options.operands();
    const std::vector<Argument> folders = use.options.values("t target-directory");
    if (folders.empty() && sources.size() < 2) {
        use.footprint.unknown |= !sources.empty();
        return;
    }
    const Argument destination = folders.empty() ? sources.back() : folders.back();
    sources = sources.first(sources.size() - (folders.empty() ? 1 : 0));
    for (const Argument& source : sources) {
        const bool contents = use.command.program == "rsync" && source.text.ends_with('/');
        const std::string inside = std::string(destination.text.substr(0, kMaxPathLength))
                                       .append("/")
                                       .append(contents ? "" : last_name(source.text));
        Argument target = destination.with(inside);
        target.glob = source.glob;
        target.certainty = std::max(source.certainty, destination.certainty);
        const bool into_folder = !folders.empty() || sources.size() > 1 || (source.glob && !destination.glob) ||
                                 is_surely_folder(destination.text);
        if (use.options.has("T no-target-directory") && use.command.program != "rsync") {
            each(source, destination);
            continue;
        }
        // `cp a.txt b` makes either `b` or `b/a.txt`, and `--parents` keeps the source's folders.
        if (!into_folder || use.options.has("parents relative")) {
            target.certainty = std::max(target.certainty, shell::Certainty::Guessed);
        }
        if (into_folder || lands_inside(source.text, destination.text)) {
            each(source, target);
            continue;
        }
        each(source, destination);
        if (extension_of(destination.text).empty() && !is_remote(use, destination)) {
            // The touch of the destination covers this one, which is for the rules alone.
            const bool was_unknown = use.footprint.unknown;
            use.footprint.add(target, Action::Modified, false, Basis::Guessed);
            use.footprint.unknown = was_unknown;
        }
    }
}

}  // namespace

void copies(const Use& use) {
    const bool recursive = is_recursive(use) || use.options.has("a archive");
    if (use.command.program == "rsync" && use.options.has("n dry-run")) {
        return;
    }
    if (use.command.program == "install" && use.options.has("d directory")) {
        use.footprint.add_all(use.options.operands(), Action::Created);
        return;
    }
    use.footprint.unknown |= use.options.has("remove-source-files");
    for_each_transfer(use, [&](const Argument& source, const Argument& target) {
        if (!is_remote(use, source)) {
            use.footprint.add(source, Action::Read, recursive);
        }
        if (!is_remote(use, target)) {
            use.footprint.add_write(target, replaces_target(use), recursive);
        }
        if (!use.options.has("delete del delete-before delete-during delete-delay delete-after delete-excluded")) {
            return;
        }
        if (is_remote(use, target)) {
            use.footprint.add_remote_deletion(replace_all(target.text, "//", "/"));
        } else {
            use.footprint.add(target, Action::Deleted, true, Basis::Guessed);
        }
    });
}

/// `aws s3 cp`, `gsutil cp`, `rclone copy` and the like.
void copies_to_service(const Use& use) {
    std::span<const Argument> files = use.options.operands();
    const auto verb = std::find_if(files.begin(), files.end(), [](const Argument& word) {
        return has_word("cp mv sync rsync copy copyto upload", word.text);
    });
    if (verb == files.end()) {
        use.footprint.opaque = true;
        return;
    }
    files = {verb + (verb->text == "upload" && verb + 1 != files.end() ? 2 : 1), files.end()};
    for (const Argument& file : files) {
        const bool arrives = &file == &files.back() && verb->text != "upload";
        if (!contains(file.text, ":")) {
            use.footprint.add(file, arrives ? Action::Modified : Action::Read, extension_of(file.text).empty(),
                              arrives && lands_inside("", file.text) ? Basis::Guessed : Basis::Stated);
        }
    }
}

/// `docker cp`, `docker compose cp` and `kubectl cp`, in either direction.
void copies_from_container(const Use& use) {
    const std::span<const Argument> operands = use.options.operands();
    const std::size_t verb = use.options.operand(0) == "compose" ? 1 : 0;
    if (use.options.operand(verb) != "cp" || operands.size() != verb + 3) {
        use.footprint.opaque = true;
        return;
    }
    const Argument& source = operands[verb + 1];
    const Argument& destination = operands[verb + 2];
    if (is_remote(use, destination)) {
        use.footprint.add(source, Action::Read, extension_of(source.text).empty());
    } else if (lands_inside(source.text, destination.text)) {
        const std::string inside = std::string(destination.text).append("/").append(last_name(source.text));
        use.footprint.add(destination.with(inside), Action::Modified);
        if (!is_surely_folder(destination.text)) {
            use.footprint.doubt_from(0);
        }
    } else {
        use.footprint.add(destination, Action::Modified);
    }
}

void moves(const Use& use) {
    for_each_transfer(use, [&](const Argument& source, const Argument& target) {
        use.footprint.add_rename(source, target, replaces_target(use));
    });
}

void links(const Use& use) {
    for_each_transfer(use, [&](const Argument& source, const Argument& target) {
        use.footprint.add(source, Action::Read, true, Basis::Mentioned);
        use.footprint.add(target, Action::Created);
    });
}

void dd(const Use& use) {
    for (const Argument& operand : use.options.operands()) {
        if (operand.text.starts_with("if=") || operand.text.starts_with("of=")) {
            use.footprint.add(operand.with(operand.text.substr(3)),
                              operand.text[0] == 'i' ? Action::Read : Action::Modified);
        }
    }
}

void tar(const Use& use) {
    // In the old style, the first word is options without a dash, and their values follow it in order.
    std::span<const shell::Word> rest = use.command.arguments;
    std::vector<shell::Word> words;
    if (!rest.empty() && !rest[0].text.starts_with('-')) {
        const std::string_view letters = std::string_view(rest[0].text).substr(0, kMaxTarLetters);
        rest = rest.subspan(1);
        for (const char letter : letters) {
            words.push_back({std::string{'-', letter}});
            if (has_word(use.program.valued, {&letter, 1}) && !rest.empty()) {
                words.push_back(rest[0]);
                rest = rest.subspan(1);
            }
        }
    }
    words.insert(words.end(), rest.begin(), rest.end());
    const Options options(words, use.program.valued);
    const bool packs = options.has("c r u create append update");
    use.footprint.add_all(options.values("f file"), packs ? Action::Modified : Action::Read);
    const std::vector<Argument> folders = options.values("C directory");
    if (!folders.empty()) {
        use.footprint.move_to(folders.back());
    }
    if (packs) {
        use.footprint.add_all(options.operands(), Action::Read, true);
    } else if (options.has("x extract") && !options.has("O to-stdout")) {
        use.footprint.add(Argument("."), Action::Modified, false, Basis::Guessed);
        use.footprint.unknown = true;
    }
}

void zip(const Use& use) {
    if (use.options.operands().empty()) {
        return;
    }
    const Argument& archive = use.options.operands()[0];
    const bool is_whole = archive.text == "-" || !extension_of(archive.text).empty();
    use.footprint.add(archive.with(std::string(archive.text).append(is_whole ? "" : ".zip")), Action::Modified);
    const std::size_t members = use.footprint.touches.size();
    use.footprint.add_all(operands_from(use, 1), Action::Read, is_recursive(use));
    // These take a list of patterns, or make the names those of members.
    if (use.options.has("d i m x")) {
        use.footprint.doubt_from(members);
    }
}

void unzip(const Use& use) {
    use.footprint.add_all(use.options.operands().first(use.options.operands().empty() ? 0 : 1), Action::Read);
    use.footprint.unknown |= !use.options.has("l p t");
}

void compresses(const Use& use) {
    const std::string_view program = use.command.program;
    const bool expands = contains(program, "un") || use.options.has("d decompress");
    const std::string_view suffix = program == "bzip2" ? "bz2" : program.substr(0, 2);
    for (const Argument& file : use.options.operands()) {
        const std::string name = expands ? std::string(file.text.substr(0, file.text.rfind('.')))
                                         : std::string(file.text).append(".").append(suffix);
        const bool plain_name = !use.options.has("r recursive S suffix N name") &&
                                (!expands || has_word("gz xz bz2", extension_of(file.text)));
        if (use.options.has("c stdout l list t test")) {
            use.footprint.add(file, Action::Read);
        } else if (!plain_name) {
            use.footprint.add(file, Action::Modified, is_recursive(use));
            use.footprint.unknown = true;
        } else {
            use.footprint.add(file, use.options.has("k keep") ? Action::Read : Action::Deleted);
            use.footprint.add(file.with(name), Action::Created);
        }
    }
}

/// curl and its kin send a file that is named after `@` or `<`.
void uploads(const Use& use) {
    std::vector<Argument> fields =
        use.options.values("d data data-binary data-ascii data-urlencode json F form H header");
    if (use.command.program != "curl") {
        fields.assign(use.options.operands().begin(), use.options.operands().end());
    }
    for (const Argument& field : fields) {
        const std::size_t mark = field.text.find_first_of("@<");
        if (mark == 0 || (mark != std::string_view::npos && mark == field.text.find('=') + 1)) {
            const std::string_view path = field.text.substr(mark + 1);
            use.footprint.add_text(field.with(path.substr(0, path.find(';'))), Action::Read);
        }
    }
}

void downloads(const Use& use) {
    const bool wget = use.command.program == "wget";
    if (!wget) {
        uploads(use);
    }
    const bool named_by_url = wget ? !use.options.has("O output-document spider") : use.options.has("O remote-name");
    const std::vector<Argument> folders = use.options.values(wget ? "P directory-prefix" : "output-dir");
    if (!folders.empty()) {
        use.footprint.move_to(folders.back());
    }
    for (const Argument& url : use.options.operands()) {
        if (url.text.starts_with("file://")) {
            use.footprint.add(url.with(url.text.substr(std::string_view("file://").size())), Action::Read);
        } else if (named_by_url) {
            const std::string_view name = name_in_url(url.text);
            const bool named_otherwise =
                use.options.has(wget ? "r m p x recursive mirror content-disposition" : "J remote-header-name") ||
                (wget && contains(url.text, "?"));
            Argument file = url.with(name);
            file.glob = false;
            use.footprint.add(file, Action::Created, false, named_otherwise ? Basis::Guessed : Basis::Stated);
            use.footprint.unknown |= name.empty() || named_otherwise;
        }
    }
}

}  // namespace aftertrace::effects
