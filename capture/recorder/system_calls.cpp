#include "recorder/system_calls.h"

#include <sys/syscall.h>

namespace aftertrace::recorder {
namespace {

// Newer than the headers that we build with, and the same on every architecture.
constexpr long kFchmodat2 = 452;

constexpr auto kCalls = std::to_array<SystemCall>({
    {SYS_openat, Shape::Open, Op::Read, {0, 1}, {}, 2, 3},
    {SYS_execve, Shape::Exec, Op::Exec, {kAbsent, 0}},
    {SYS_execveat, Shape::Exec, Op::Exec, {0, 1}, {}, 4},
    {SYS_openat2, Shape::OpenHow, Op::Read, {0, 1}, {}, 2},
    {SYS_open_by_handle_at, Shape::Open, Op::Read, {0, kAbsent}, {}, 2},
    {SYS_mkdirat, Shape::MakeFolder, Op::Create, {0, 1}},
    {SYS_mknodat, Shape::Change, Op::Create, {0, 1}},
    {SYS_unlinkat, Shape::Change, Op::Delete, {0, 1}, {}, 2},
    {SYS_truncate, Shape::Change, Op::Truncate, {kAbsent, 0}},
    {SYS_ftruncate, Shape::Change, Op::Truncate, {0, kAbsent}},
    {SYS_fchmod, Shape::Change, Op::Chmod, {0, kAbsent}, {}, kAbsent, 1},
    {SYS_fchmodat, Shape::Change, Op::Chmod, {0, 1}, {}, kAbsent, 2},
    {kFchmodat2, Shape::Change, Op::Chmod, {0, 1}, {}, 3, 2},
    {SYS_renameat2, Shape::Rename, Op::Rename, {0, 1}, {2, 3}, 4},
    {SYS_linkat, Shape::Link, Op::Link, {0, 1}, {2, 3}, 4},
    {SYS_symlinkat, Shape::Symlink, Op::Link, {kAbsent, 0}, {1, 2}},
    {SYS_mount, Shape::Mount, Op::Mount, {kAbsent, 0}, {kAbsent, 1}, 3},
    {SYS_connect, Shape::Connect, Op::Connect},
    {SYS_bind, Shape::Bind, Op::Create},
    {SYS_sendto, Shape::SendTo, Op::Send},
    {SYS_sendmsg, Shape::SendMessage, Op::Send},
    {SYS_sendmmsg, Shape::SendMessages, Op::Send},
    {SYS_getsockopt, Shape::SocketError, Op::Connect},
#ifdef SYS_renameat
    {SYS_renameat, Shape::Rename, Op::Rename, {0, 1}, {2, 3}},
#endif
// Newer architectures have only the calls that take a folder.
#ifdef SYS_open
    {SYS_open, Shape::Open, Op::Read, {kAbsent, 0}, {}, 1, 2},
    {SYS_creat, Shape::Open, Op::Write, {kAbsent, 0}, {}, kAbsent, 1},
    {SYS_mkdir, Shape::MakeFolder, Op::Create, {kAbsent, 0}},
    {SYS_mknod, Shape::Change, Op::Create, {kAbsent, 0}},
    {SYS_unlink, Shape::Change, Op::Delete, {kAbsent, 0}},
    {SYS_rmdir, Shape::RemoveFolder, Op::Delete, {kAbsent, 0}},
    {SYS_chmod, Shape::Change, Op::Chmod, {kAbsent, 0}, {}, kAbsent, 1},
    {SYS_rename, Shape::Rename, Op::Rename, {kAbsent, 0}, {kAbsent, 1}},
    {SYS_link, Shape::Link, Op::Link, {kAbsent, 0}, {kAbsent, 1}},
    {SYS_symlink, Shape::Symlink, Op::Link, {kAbsent, 0}, {kAbsent, 1}},
#endif
});

}  // namespace

std::span<const SystemCall> traced_calls() {
    return kCalls;
}

const SystemCall* find_call(std::uint64_t number) {
    for (const SystemCall& call : kCalls) {
        if (static_cast<std::uint64_t>(call.number) == number) {
            return &call;
        }
    }
    return nullptr;
}

}  // namespace aftertrace::recorder
