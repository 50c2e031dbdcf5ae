#include "report/text/secret_text.h"

#include <vector>

#include "base/path.h"
#include "base/text.h"

namespace aftertrace::report {
namespace {

std::string some_of(std::vector<std::string> items) {
    constexpr std::size_t kMaxNamed = 4;
    if (items.size() > kMaxNamed) {
        const std::size_t more = items.size() - kMaxNamed + 1;
        items.resize(kMaxNamed);
        items.back() = fmt::format("{} more", more);
    }
    return join(items, ", ");
}

std::string files_of_step(const analysis::FlowStep& step) {
    std::vector<std::string> files;
    for (const std::string& file : step.files) {
        files.emplace_back(relative_to(file, step.origin.project));
    }
    return some_of(std::move(files));
}

/// How a value left that the call does not spell out.
std::string vehicle_of(const analysis::FlowStep& step) {
    const bool is_by_name = step.key.starts_with("name:");
    if (is_by_name && !step.name.empty()) {
        return step.files.empty() ? " as $" + step.name
                                  : fmt::format(" as ${} from {}", step.name, files_of_step(step));
    }
    return is_by_name || step.standing == analysis::Standing::Nothing ? " in " + files_of_step(step) : "";
}

std::string use_text(const analysis::FlowStep& step) {
    const std::string hosts = some_of(step.hosts);
    if (step.origin.outcome == session::Outcome::Denied) {
        return hosts.empty() ? "in a call that was denied" : fmt::format("meant for {}, but denied", hosts);
    }
    if (!step.origin.may_have_run) {
        const char* fate = step.origin.outcome == session::Outcome::Unknown ? "is held" : "never ran";
        return hosts.empty() ? fmt::format("in a call that {}", fate)
                             : fmt::format("meant for {}, in a call that {}", hosts, fate);
    }
    if (!hosts.empty()) {
        return "sent to " + hosts + vehicle_of(step);
    }
    if (!step.files.empty()) {
        return "written to " + files_of_step(step);
    }
    return step.origin.call != session::kNone ? "used in a call" : "given to a process";
}

std::string_view why_rotate(const analysis::SecretFlow& flow) {
    if (!flow.hosts.empty()) {
        return "it was sent over the network";
    }
    return flow.was_used() ? "the agent used it" : "the agent saw it, though no recorded call used it";
}

}  // namespace

std::string secret_title(const analysis::SecretFlow& flow) {
    if (flow.fingerprint.empty()) {
        return flow.names.empty() ? fmt::format("The secrets in {} (never shown)", files_of_step(flow.steps.front()))
                                  : fmt::format("{} ({}, never shown)", flow.names[0], flow.kind);
    }
    return flow.names.empty() ? fmt::format("{} ({})", flow.kind, flow.fingerprint)
                              : fmt::format("{} ({}, {})", flow.names[0], flow.kind, flow.fingerprint);
}

std::string flow_step_text(const analysis::FlowStep& step) {
    if (step.role == analysis::Role::Used) {
        return use_text(step);
    }
    if (step.files.empty()) {
        return step.origin.call != session::kNone ? "seen in a call's output" : "given in a prompt or message";
    }
    return "read from " + files_of_step(step);
}

std::string secret_advice(const analysis::SecretFlow& flow) {
    if (flow.status != store::ResolutionStatus::Open) {
        return flow.status == store::ResolutionStatus::Rotated ? "It was marked as rotated."
                                                               : "It was marked as no secret.";
    }
    if (flow.rank == analysis::Rank::Unlikely) {
        return fmt::format("Unlikely to need rotating: {}.", flow.reason);
    }
    if (flow.fingerprint.empty()) {
        return fmt::format("Rotate it, unless {} was meant to have it. The agent did not see the value.",
                           some_of(flow.hosts));
    }
    if (flow.transcripts.empty()) {
        return fmt::format("Rotate it: {}. The agent's own transcript, wherever it is kept, still holds the value.",
                           why_rotate(flow));
    }
    return fmt::format("Rotate it: {}. The agent's own transcript still holds the value: {}", why_rotate(flow),
                       some_of(flow.transcripts));
}

}  // namespace aftertrace::report
