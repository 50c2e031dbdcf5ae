#include "recorder/child_waiter.h"

#include <algorithm>
#include <chrono>

namespace aftertrace::recorder {
namespace {

constexpr std::chrono::microseconds kLookTime{250};
constexpr int kMaxCredit = 16;
constexpr int kCostOfMiss = 2;
constexpr unsigned kWaitsBetweenTries = 128;

bool has_change(siginfo_t& change, int options) {
    change = {};
    return waitid(P_ALL, 0, &change, options | WNOHANG) == 0 && change.si_pid != 0;
}

bool look_for_change(siginfo_t& change, int options) {
    const auto deadline = std::chrono::steady_clock::now() + kLookTime;
    while (std::chrono::steady_clock::now() < deadline) {
        if (has_change(change, options)) {
            return true;
        }
    }
    return false;
}

}  // namespace

int ChildWaiter::wait(siginfo_t& change, int options) {
    if (credit_ > 0 || ++waits_ % kWaitsBetweenTries == 0) {
        // What is there already says nothing of whether looking pays.
        if (has_change(change, options)) {
            return 0;
        }
        const bool found = look_for_change(change, options);
        credit_ = std::clamp(credit_ + (found ? 1 : -kCostOfMiss), 0, kMaxCredit);
        if (found) {
            return 0;
        }
    }
    return waitid(P_ALL, 0, &change, options);
}

}  // namespace aftertrace::recorder
