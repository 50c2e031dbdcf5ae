#include "recorder/hook_veil.h"

#include "base/path.h"
#include "base/text.h"

namespace aftertrace::recorder {
namespace {

constexpr std::size_t kMostHeld = 200;

bool may_lead_to_hook(const Observation& event) {
    if (event.op == Op::Exec && !event.failed()) {
        return may_wrap_hook(event);
    }
    return event.op == Op::Fork || is_noise(event);
}

}  // namespace

void HookVeil::pass(Observation event, Observations& out) {
    if (event.op == Op::Fork && !join_.has_cause(event.parent)) {
        veiled_[event.process].parent = event.parent;
    }
    const auto found = veiled_.find(event.process);
    if (found == veiled_.end()) {
        if (event.op == Op::Fork) {
            reveal(event.parent, out);
        }
        join_.label(std::move(event), out);
        return;
    }
    Veiled& process = found->second;
    if (event.op == Op::Exit && process.ran_hook) {
        join_.forget(event.process);
        veiled_.erase(found);
    } else if (event.own_program && !join_.has_cause(event.process)) {
        mark_hook(process);
        process.held.push_back(std::move(event));
    } else if (process.is_hook && is_hooks_work(event)) {
        return;
    } else if (may_lead_to_hook(event) && process.held.size() < kMostHeld && !join_.has_cause(event.process)) {
        process.held.push_back(std::move(event));
    } else {
        reveal(event.process, out);
        join_.label(std::move(event), out);
    }
}

bool HookVeil::is_hooks_work(const Observation& event) const {
    if (event.op == Op::Exec || event.op == Op::Exit) {
        return false;
    }
    if (event.op == Op::Connect) {
        return !event.path.empty() && event.path == places_.signer_socket;
    }
    const bool in_store =
        is_within(event.path, places_.store) && (event.to.empty() || is_within(event.to, places_.store));
    const bool plain_read = event.op == Op::Read && event.sensitive.empty();
    return !event.blocked && (in_store || plain_read || is_noise(event));
}

void HookVeil::mark_hook(Veiled& process) {
    process.is_hook = true;
    process.ran_hook = true;
    for (auto shell = veiled_.find(process.parent); shell != veiled_.end();
         shell = veiled_.find(shell->second.parent)) {
        shell->second.ran_hook = true;
    }
}

// Its ancestors come first, since a process needs its parent in the record.
void HookVeil::reveal(std::uint64_t process, Observations& out) {
    std::vector<Observations> lineage;
    for (auto entry = veiled_.extract(process); entry; entry = veiled_.extract(entry.mapped().parent)) {
        lineage.push_back(std::move(entry.mapped().held));
    }
    for (; !lineage.empty(); lineage.pop_back()) {
        for (Observation& event : lineage.back()) {
            join_.label(std::move(event), out);
        }
    }
}

void HookVeil::expire(Millis moment, Observations& out) {
    std::vector<std::uint64_t> stale;
    for (const auto& [process, veiled] : veiled_) {
        if (!veiled.ran_hook && veiled.held.front().time < moment) {
            stale.push_back(process);
        }
    }
    for (const std::uint64_t process : stale) {
        reveal(process, out);
    }
}

}  // namespace aftertrace::recorder
