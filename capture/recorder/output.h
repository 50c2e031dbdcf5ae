#pragma once

#include <set>
#include <span>
#include <string>

#include "base/file.h"
#include "recorder/options.h"
#include "report/text/live_view.h"

namespace aftertrace::recorder {

/// Shows redacted events as they happen, without getting in the command's way.
class Output {
public:
    static Result<Output> open(const Options& options);

    void show(std::span<const session::ProcessEvent> events);

    /// Writes whatever is due. `last` means that the command has exited, so the terminal is free.
    void flush(bool last);

    /// On stderr.
    void say(std::string_view text) const;

    /// Lets go of stdout and stderr, whose readers would otherwise wait for us as long as a daemon lives.
    void leave_terminal();

private:
    Output(Fd file, int descriptor, const Options& options);

    Fd file_;
    int descriptor_;
    report::LiveView view_;
    /// The terminal is the command's too, so it may turn out to want it for itself.
    bool shared_terminal_ = false;
    bool silent_ = false;
    Millis next_frame_ = 0;
    std::set<pid_t> running_;
};

}  // namespace aftertrace::recorder
