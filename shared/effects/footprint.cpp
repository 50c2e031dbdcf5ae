#include "effects/footprint.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "base/word_list.h"

namespace aftertrace::effects {
namespace {

bool is_stream(std::string_view path) {
    return path.starts_with("/dev/") && (has_word("null stdin stdout stderr tty zero random urandom", path.substr(5)) ||
                                         path.starts_with("/dev/fd/"));
}

/// Empty when the address does not spell one out.
std::string host_of(std::string_view address) {
    if (const std::size_t scheme = address.find("://"); scheme != kNowhere && address.find('/') > scheme) {
        address.remove_prefix(scheme + 3);
    }
    address = address.substr(0, address.find_first_of("/?#\\"));
    address.remove_prefix(address.rfind('@') + 1);
    if (address.starts_with('[')) {
        address = address.substr(1, address.find(']') - 1);
        return address.find_first_not_of("0123456789abcdefABCDEF:.") == kNowhere ? to_lower(address) : "";
    }
    if (!address.starts_with("::")) {
        address = address.substr(0, address.find(':'));
    }
    const bool plain = std::all_of(address.begin(), address.end(), [](char letter) {
        return is_alnum(letter) || letter == '.' || letter == '-' || letter == '_' || letter == ':';
    });
    // A host may be, or hold, a secret. Redaction recognises one only whole and in its own case.
    const bool could_be_fragment = !contains(address, ".") && to_lower(address) != address;
    return plain && !could_be_fragment ? std::string(address) : "";
}

}  // namespace

void Footprint::add(const shell::Argument& path, Action action, bool recursive, Basis basis) {
    if (path.text.empty() || path.text == "-" || is_stream(path.text)) {
        return;
    }
    if (path.text.starts_with("/dev/tcp/") || path.text.starts_with("/dev/udp/")) {
        add_host(path.text.substr(std::string_view("/dev/tcp/").size()));
        return;
    }
    const bool on_windows_drive = is_alpha(path.text[0]) && path.text.substr(1).starts_with(":/");
    shell::Location place =
        on_windows_drive ? shell::Location{std::string(path.text), shell::Certainty::Unknown} : cwd.follow(path);
    if (place.certainty != shell::Certainty::Literal && basis != Basis::Mentioned) {
        unknown = true;
        if (basis == Basis::Managed) {
            return;
        }
        basis = place.certainty == shell::Certainty::Guessed ? Basis::Guessed : Basis::Unresolved;
    }
    touches.push_back({{place.path, "", action, TouchSource::Inferred, recursive, path.glob}, basis});
}

void Footprint::add_new_folder(const shell::Argument& path, bool filled) {
    add(path, Action::Created, filled);
    if (shell::Location place = cwd.follow(path); place.certainty == shell::Certainty::Literal && !path.glob) {
        new_folders.push_back(std::move(place.path));
    }
}

void Footprint::add_remote_deletion(std::string_view path) {
    touches.push_back({{std::string(path), "", Action::Deleted, TouchSource::Inferred, true}, Basis::Unresolved});
}

void Footprint::doubt_from(std::size_t first) {
    unknown = true;
    new_folders.clear();
    for (Touch& touch : std::span(touches).subspan(first)) {
        touch.basis = touch.basis == Basis::Stated ? Basis::Guessed : touch.basis;
    }
}

shell::Argument Footprint::working_tree() const {
    // Worktrees are often kept inside the project, and each is a tree of its own.
    const bool in_project = is_within(cwd.path, project) && !contains(relative_to(cwd.path, project), "worktree");
    shell::Argument tree(in_project && project != home_ ? project : ".");
    tree.certainty = cwd.certainty;
    return tree;
}

void Footprint::add_all(std::span<const shell::Argument> paths, Action action, bool recursive) {
    for (const shell::Argument& path : paths) {
        add(path, action, recursive);
    }
}

void Footprint::add_write(const shell::Argument& path, bool replaces, bool recursive) {
    const std::size_t before = touches.size();
    add(path, Action::Modified, recursive);
    if (touches.size() > before) {
        touches.back().effect.replaces = replaces && !path.glob;
    }
}

void Footprint::add_rename(const shell::Argument& from, const shell::Argument& to, bool replaces) {
    const std::size_t before = touches.size();
    add(from, Action::Renamed, extension_of(from.text).empty());
    if (touches.size() == before) {
        return;
    }
    const shell::Location target = cwd.follow(to);
    if (target.certainty == shell::Certainty::Literal && touches.back().basis == Basis::Stated) {
        touches.back().effect.renamed_to = target.path;
        touches.back().effect.replaces = replaces && !to.glob;
    } else {
        add(to, Action::Modified);
    }
}

void Footprint::add_text(const shell::Argument& path, Action action, bool recursive, Basis basis) {
    add(path.with(expand_home(path.text, home_)), action, recursive, basis);
}

void Footprint::move_to(const shell::Argument& folder) {
    cwd = cwd.follow(folder);
    if (cwd.path.size() > kMaxPathLength) {
        cwd = {"", shell::Certainty::Unknown};
    }
}

void Footprint::add_host(std::string_view address) {
    std::string host = hosts.size() < kMaxHosts ? host_of(address) : "";
    if (host.empty()) {
        host = kUnknownHost;
    }
    if (std::find(hosts.begin(), hosts.end(), host) == hosts.end()) {
        hosts.push_back(std::move(host));
    }
}

void Footprint::add_urls_in(std::string_view text) {
    for (std::size_t mark = text.find("://"); mark != kNowhere; mark = text.find("://")) {
        const bool local = text.substr(0, mark).ends_with("file") || text.substr(mark).starts_with(":///");
        text.remove_prefix(mark + 3);
        if (!local && mark > 0) {
            add_host(text.substr(0, text.find_first_of("/ \t\r\n\"'`<>),;")));
        }
    }
}

}  // namespace aftertrace::effects
