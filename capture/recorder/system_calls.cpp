#include "recorder/system_calls.h"

#include <sys/syscall.h>

namespace aftertrace::recorder {
namespace {

// Newer than the headers that we build with, and the same on every architecture.
constexpr long kFchmodat2 = 452;

constexpr auto kCalls = std::to_array<SystemCall>({
    {SYS_openat, Shape::Open, EventOp::Read, {0, 1}, {}, 2, 3},
    {SYS_execve, Shape::Exec, EventOp::Exec, {kAbsent, 0}},
    {SYS_execveat, Shape::Exec, EventOp::Exec, {0, 1}, {}, 4},
    {SYS_openat2, Shape::OpenHow, EventOp::Read, {0, 1}, {}, 2},
    {SYS_open_by_handle_at, Shape::Open, EventOp::Read, {0, kAbsent}, {}, 2},
    {SYS_mkdirat, Shape::MakeFolder, EventOp::Create, {0, 1}},
    {SYS_mknodat, Shape::Change, EventOp::Create, {0, 1}},
    {SYS_unlinkat, Shape::Change, EventOp::Delete, {0, 1}, {}, 2},
    {SYS_truncate, Shape::Change, EventOp::Truncate, {kAbsent, 0}},
    {SYS_ftruncate, Shape::Change, EventOp::Truncate, {0, kAbsent}},
    {SYS_fchmod, Shape::Change, EventOp::Chmod, {0, kAbsent}, {}, kAbsent, 1},
    {SYS_fchmodat, Shape::Change, EventOp::Chmod, {0, 1}, {}, kAbsent, 2},
    {kFchmodat2, Shape::Change, EventOp::Chmod, {0, 1}, {}, 3, 2},
    {SYS_renameat2, Shape::Rename, EventOp::Rename, {0, 1}, {2, 3}, 4},
    {SYS_linkat, Shape::Link, EventOp::Link, {0, 1}, {2, 3}, 4},
    {SYS_symlinkat, Shape::Symlink, EventOp::Link, {kAbsent, 0}, {1, 2}},
    {SYS_mount, Shape::Mount, EventOp::Mount, {kAbsent, 0}, {kAbsent, 1}, 3},
    {SYS_connect, Shape::Connect, EventOp::Connect},
    {SYS_bind, Shape::Bind, EventOp::Create},
    {SYS_sendto, Shape::SendTo, EventOp::Send},
    {SYS_sendmsg, Shape::SendMessage, EventOp::Send},
    {SYS_sendmmsg, Shape::SendMessages, EventOp::Send},
    {SYS_getsockopt, Shape::SocketError, EventOp::Connect},
#ifdef SYS_renameat
    {SYS_renameat, Shape::Rename, EventOp::Rename, {0, 1}, {2, 3}},
#endif
// Newer architectures have only the calls that take a folder.
#ifdef SYS_open
    {SYS_open, Shape::Open, EventOp::Read, {kAbsent, 0}, {}, 1, 2},
    {SYS_creat, Shape::Open, EventOp::Write, {kAbsent, 0}, {}, kAbsent, 1},
    {SYS_mkdir, Shape::MakeFolder, EventOp::Create, {kAbsent, 0}},
    {SYS_mknod, Shape::Change, EventOp::Create, {kAbsent, 0}},
    {SYS_unlink, Shape::Change, EventOp::Delete, {kAbsent, 0}},
    {SYS_rmdir, Shape::RemoveFolder, EventOp::Delete, {kAbsent, 0}},
    {SYS_chmod, Shape::Change, EventOp::Chmod, {kAbsent, 0}, {}, kAbsent, 1},
    {SYS_rename, Shape::Rename, EventOp::Rename, {kAbsent, 0}, {kAbsent, 1}},
    {SYS_link, Shape::Link, EventOp::Link, {kAbsent, 0}, {kAbsent, 1}},
    {SYS_symlink, Shape::Symlink, EventOp::Link, {kAbsent, 0}, {kAbsent, 1}},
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
