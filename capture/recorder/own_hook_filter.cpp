#include "recorder/own_hook_filter.h"

#include "base/path.h"
#include "base/text.h"

namespace aftertrace::recorder {
namespace {

constexpr std::size_t kMaxHeld = 200;

bool may_lead_to_hook(const Observation& event) {
    if (event.op == Op::Exec && !event.failed()) {
        return may_wrap_hook(event);
    }
    return event.op == Op::Fork || is_noise(event);
}

}  // namespace

void OwnHookFilter::pass(Observation event, Observations& out) {
    if (event.op == Op::Fork && !join_.has_cause(event.parent)) {
        hidden_[event.process].parent = event.parent;
    }
    const auto found = hidden_.find(event.process);
    if (found == hidden_.end()) {
        if (event.op == Op::Fork) {
            reveal(event.parent, out);
        }
        join_.label(std::move(event), out);
        return;
    }
    Hidden& process = found->second;
    if (event.op == Op::Exit && process.ran_hook) {
        join_.forget(event.process);
        hidden_.erase(found);
    } else if (event.own_program && !join_.has_cause(event.process)) {
        mark_hook(process);
        process.held.push_back(std::move(event));
    } else if (process.is_hook && is_hooks_work(event)) {
        return;
    } else if (may_lead_to_hook(event) && process.held.size() < kMaxHeld && !join_.has_cause(event.process)) {
        process.held.push_back(std::move(event));
    } else {
        reveal(event.process, out);
        join_.label(std::move(event), out);
    }
}

bool OwnHookFilter::is_hooks_work(const Observation& event) const {
    if (event.op == Op::Exec || event.op == Op::Exit) {
        return false;
    }
    if (event.op == Op::Connect) {
        return !event.path.empty() && event.path == folders_.signer_socket;
    }
    const bool in_store =
        is_within(event.path, folders_.store) && (event.to.empty() || is_within(event.to, folders_.store));
    // It reads env files to learn their secrets, and file history reads any file of the project.
    return !event.blocked && (in_store || event.op == Op::Read || is_noise(event));
}

void OwnHookFilter::mark_hook(Hidden& process) {
    process.is_hook = true;
    process.ran_hook = true;
    for (auto shell = hidden_.find(process.parent); shell != hidden_.end();
         shell = hidden_.find(shell->second.parent)) {
        shell->second.ran_hook = true;
    }
}

// Its ancestors come first, since a process needs its parent in the record.
void OwnHookFilter::reveal(std::uint64_t process, Observations& out) {
    std::vector<Observations> lineage;
    for (auto entry = hidden_.extract(process); entry; entry = hidden_.extract(entry.mapped().parent)) {
        lineage.push_back(std::move(entry.mapped().held));
    }
    for (; !lineage.empty(); lineage.pop_back()) {
        for (Observation& event : lineage.back()) {
            join_.label(std::move(event), out);
        }
    }
}

void OwnHookFilter::expire(Millis moment, Observations& out) {
    std::vector<std::uint64_t> stale;
    for (const auto& [process, hidden] : hidden_) {
        if (!hidden.ran_hook && hidden.held.front().time < moment) {
            stale.push_back(process);
        }
    }
    for (const std::uint64_t process : stale) {
        reveal(process, out);
    }
}

}  // namespace aftertrace::recorder
