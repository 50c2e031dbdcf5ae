#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "recorder/observation.h"
#include "recorder/tracee.h"

namespace aftertrace::recorder {

enum class Shape : std::uint8_t {
    Open,
    OpenHow,  ///< the flags are in a struct open_how
    Change,   ///< of one path or descriptor
    MakeFolder,
    RemoveFolder,
    Rename,
    Link,
    Symlink,
    Mount,
    Exec,
    Connect,
    Bind,
    SendTo,
    SendMessage,
    SendMessages,
    SocketError,
};

/// The position of an argument that a call does not have.
inline constexpr int kAbsent = -1;

/// Which arguments name a file. With no `name`, `folder` is the file's own descriptor.
struct PathArguments {
    int folder = kAbsent;
    int name = kAbsent;
};

struct SystemCall {
    long number = 0;
    Shape shape = Shape::Open;
    Op op = Op::Read;
    PathArguments path;
    PathArguments to;
    int flags = kAbsent;
    int mode = kAbsent;
};

/// The calls that stop a tracee on this architecture.
std::span<const SystemCall> traced_calls();
const SystemCall* find_call(std::uint64_t number);

/// A call between its entry and its exit.
struct OpenCall {
    const SystemCall* kind = nullptr;
    std::array<std::uint64_t, 6> arguments{};
    std::uint64_t flags = 0;
    bool existed = true;
    bool unreadable = false;  ///< a path or an address could not be read
    Observations events;

    std::uint64_t argument(int position) const {
        return position == kAbsent ? 0 : arguments[static_cast<std::size_t>(position)];
    }
    int descriptor(int position) const { return static_cast<int>(argument(position)); }
};

/// Notes what must be seen before the call changes it. False if there is nothing to record.
bool enter_file_call(const Tracee& tracee, OpenCall& call);

/// Completes call.events. `result` is a negated errno on failure.
void leave_file_call(const Tracee& tracee, OpenCall& call, std::int64_t result);

}  // namespace aftertrace::recorder
