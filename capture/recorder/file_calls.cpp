#include <fcntl.h>
#include <sys/stat.h>

#include <cstdio>

#include "base/path.h"
#include "recorder/scaffolding.h"
#include "recorder/system_calls.h"

namespace aftertrace::recorder {
namespace {

int folder_of(const OpenCall& call, PathArguments where) {
    return where.folder == kAbsent ? AT_FDCWD : call.descriptor(where.folder);
}

ResolvedPath resolve(const Tracee& tracee, OpenCall& call, PathArguments where, Follow last) {
    const auto name = where.name == kAbsent ? std::string() : tracee.read_text(call.argument(where.name));
    ResolvedPath resolved = name ? tracee.resolve(folder_of(call, where), *name, last) : ResolvedPath{};
    if (resolved.path.empty()) {
        call.unreadable = true;
    }
    return resolved;
}

Observation& add_event(OpenCall& call, Op op, const ResolvedPath& where) {
    Observation& event = call.events.emplace_back();
    event.op = op;
    event.path = where.path;
    if (where.asked != where.path) {
        event.via = where.asked;
    }
    return event;
}

std::string mode_of(const OpenCall& call) {
    return call.kind->mode == kAbsent ? "" : fmt::format("{:04o}", call.argument(call.kind->mode) & ALLPERMS);
}

Follow follow_of_open(const OpenCall& call) {
    return (call.flags & (O_NOFOLLOW | O_EXCL)) != 0 ? Follow::No : Follow::Yes;
}

Follow follow_of_change(const OpenCall& call) {
    const bool acts_on_name = call.kind->op == Op::Create || call.kind->op == Op::Delete;
    return acts_on_name || (call.flags & AT_SYMLINK_NOFOLLOW) != 0 ? Follow::No : Follow::Yes;
}

bool enter_open(const Tracee& tracee, OpenCall& call) {
    if (call.kind->shape == Shape::OpenHow) {
        call.flags = tracee.read<std::uint64_t>(call.flags).value_or(0);
    } else if (call.kind->flags == kAbsent) {
        call.flags = O_CREAT | O_WRONLY | O_TRUNC;
    }
    if ((call.flags & O_CREAT) != 0) {
        call.existed =
            (call.flags & O_EXCL) == 0 && resolve(tracee, call, call.kind->path, follow_of_open(call)).exists;
    }
    // Such a descriptor only names a file. Whatever is then done through it is recorded.
    return (call.flags & O_PATH) == 0;
}

// The descriptor says what was really opened, whatever became of the name meanwhile.
ResolvedPath opened_path(const Tracee& tracee, OpenCall& call, std::int64_t result) {
    const PathArguments where = call.kind->path;
    ResolvedPath opened{result >= 0 ? tracee.path_of(static_cast<int>(result)) : ""};
    if (opened.path.empty()) {
        return resolve(tracee, call, where, follow_of_open(call));
    }
    opened.asked = opened.path;
    const bool lone_name_cannot_be_link =
        (call.flags & O_NOFOLLOW) != 0 && where.folder != kAbsent && call.descriptor(where.folder) != AT_FDCWD;
    if (where.name == kAbsent || lone_name_cannot_be_link) {
        return opened;
    }
    const std::string name = tracee.read_text(call.argument(where.name)).value_or(opened.path);
    if (name.starts_with('/')) {
        opened.asked = resolve_path("/", name);
    } else if (!opened.path.ends_with("/" + name)) {
        opened.asked = resolve_path(tracee.path_of(folder_of(call, where)), name);
    }
    return opened;
}

void leave_open(const Tracee& tracee, OpenCall& call, std::int64_t result) {
    const ResolvedPath opened = opened_path(tracee, call, result);
    const std::uint64_t access = call.flags & O_ACCMODE;
    const bool unnamed = (call.flags & O_TMPFILE) == O_TMPFILE;
    const bool truncates = (call.flags & O_TRUNC) != 0;
    const bool creates = !call.existed || unnamed;
    if (creates) {
        add_event(call, Op::Create, opened).mode = mode_of(call);
        if (result < 0) {
            return;
        }
    } else if (access != O_WRONLY) {
        add_event(call, Op::Read, opened).directory = (call.flags & O_DIRECTORY) != 0;
    }
    if (access != O_RDONLY || truncates) {
        Observation& write = add_event(call, Op::Write, opened);
        write.created = creates;
        write.truncated = truncates && !creates && result >= 0;
    }
}

void enter_change(const Tracee& tracee, OpenCall& call) {
    const SystemCall& kind = *call.kind;
    Observation& event = add_event(call, kind.op, resolve(tracee, call, kind.path, follow_of_change(call)));
    event.directory = kind.shape == Shape::MakeFolder || kind.shape == Shape::RemoveFolder ||
                      (kind.op == Op::Delete && (call.flags & AT_REMOVEDIR) != 0);
    event.mode = mode_of(call);
}

void enter_rename(const Tracee& tracee, OpenCall& call) {
    const ResolvedPath from = resolve(tracee, call, call.kind->path, Follow::No);
    const ResolvedPath to = resolve(tracee, call, call.kind->to, Follow::No);
    Observation& event = add_event(call, Op::Rename, from);
    event.to = to.path;
    event.replaced = to.exists;
    struct stat status {};
    event.directory = lstat(tracee.entry("root" + from.path).c_str(), &status) == 0 && S_ISDIR(status.st_mode);
    if ((call.flags & RENAME_EXCHANGE) != 0) {
        Observation& back = add_event(call, Op::Rename, to);
        back.to = from.path;
        back.replaced = true;
    }
}

void enter_link(const Tracee& tracee, OpenCall& call) {
    const Follow last = (call.flags & AT_SYMLINK_FOLLOW) != 0 ? Follow::Yes : Follow::No;
    const ResolvedPath to = resolve(tracee, call, call.kind->to, Follow::No);
    add_event(call, Op::Link, resolve(tracee, call, call.kind->path, last)).to = to.path;
}

void enter_symlink(const Tracee& tracee, OpenCall& call) {
    const ResolvedPath link = resolve(tracee, call, call.kind->to, Follow::No);
    const std::string target = resolve_path(parent_of(link.path), tracee.read_text(call.argument(0)).value_or(""));
    Observation& event = add_event(call, Op::Link, {target, target});
    event.to = link.path;
    event.symbolic = true;
}

// A bind mount gives a file a second name, under which later events would not show what it is.
bool enter_mount(const Tracee& tracee, OpenCall& call) {
    const std::string from = without_staging(resolve(tracee, call, call.kind->path, Follow::Yes).path);
    const std::string to = without_staging(resolve(tracee, call, call.kind->to, Follow::Yes).path);
    if (from == to || is_within(from, "/dev")) {
        return false;
    }
    add_event(call, Op::Mount, {from, from}).to = to;
    return true;
}

}  // namespace

bool enter_file_call(const Tracee& tracee, OpenCall& call) {
    call.flags = call.argument(call.kind->flags);
    switch (call.kind->shape) {
        case Shape::Open:
        case Shape::OpenHow:
            return enter_open(tracee, call);
        case Shape::Mount:
            return enter_mount(tracee, call);
        case Shape::Rename:
            enter_rename(tracee, call);
            break;
        case Shape::Link:
            enter_link(tracee, call);
            break;
        case Shape::Symlink:
            enter_symlink(tracee, call);
            break;
        default:
            enter_change(tracee, call);
    }
    return true;
}

void leave_file_call(const Tracee& tracee, OpenCall& call, std::int64_t result) {
    if (call.kind->shape == Shape::Open || call.kind->shape == Shape::OpenHow) {
        leave_open(tracee, call, result);
    }
    if (result < 0) {
        for (Observation& event : call.events) {
            event.error = error_name(static_cast<int>(-result));
            event.replaced = false;
        }
    }
}

}  // namespace aftertrace::recorder
