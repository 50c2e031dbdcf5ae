#pragma once

#include <sys/wait.h>

namespace aftertrace::recorder {

/// Waits for the next stop or exit. Calls come in bursts, and waking an idle core takes longer than the gap between two
/// of them, so it looks for a moment before it sleeps.
class ChildWaiter {
public:
    /// As waitid() for any child.
    int wait(siginfo_t& change, int options);

private:
    /// Looking is in vain when the tracee needs this very core, or makes few calls. It is then tried only now and
    /// again.
    int credit_ = 0;
    unsigned waits_ = 0;
};

}  // namespace aftertrace::recorder
