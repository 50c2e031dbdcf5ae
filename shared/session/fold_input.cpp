#include <algorithm>

#include "redact/marker.h"
#include "session/fold_parts.h"

namespace aftertrace::session {
namespace {

InputSource source_of_input(const FoldContext& step, bool is_repeat) {
    if (is_repeat) {
        return InputSource::Repeat;
    }
    if (!step.is_live()) {
        return step.body.has("corrects") ? InputSource::Correction : InputSource::Transcript;
    }
    return step.head.kind == record::Kind::Call ? InputSource::Hook : InputSource::HookResult;
}

std::uint32_t secrets_in_input(const json::Value& body) {
    const auto is_in_input = [](const json::Value& secret) { return secret["field"].string() == "input"; };
    return static_cast<std::uint32_t>(std::ranges::count_if(body["secrets"].items(), is_in_input));
}

/// A secret that is learnt while a call runs is blacked out in its result's copy of the input alone.
bool differs_by_redaction(std::string_view before, std::string_view after) {
    const auto parting = static_cast<std::size_t>(std::ranges::mismatch(before, after).in2 - after.begin());
    return parting == after.size() || after.substr(parting).starts_with(redact::kMarkerStart);
}

/// Whether the two hooks of one call were given inputs that do different things.
bool is_rewrite(const FoldContext& step, const Call& call, const CallMemory& known, const call::Request& request) {
    // The subject of any other tool is all of its input, which the client itself changes.
    const bool is_comparable = request.kind != call::ToolKind::Other;
    if (!is_comparable || subject_digest(request) == known.subject_digest) {
        return false;
    }
    if (secrets_in_input(step.body) == known.input_secrets) {
        return true;
    }
    const std::string summary = call::summary_of(request, step.session.cwd);
    return step.head.kind == record::Kind::Call ? !differs_by_redaction(summary, call.summary)
                                                : !differs_by_redaction(call.summary, summary);
}

void adopt_input(const FoldContext& step, call::Request request, FoldResult& added) {
    Call& call = step.session.calls.edit(added.call);
    CallMemory& known = step.memory.calls.edit(added.call);
    added.replaces_input = call.input.exists();
    call.input = step.where;
    call.input_digest = digest_of(step.body["input"]);
    call.summary = SharedText::pooled(call::summary_of(request, step.session.cwd));
    known.subject_digest = subject_digest(request);
    known.input_secrets = secrets_in_input(step.body);
    added.request = std::move(request);
}

}  // namespace

std::uint64_t subject_digest(const call::Request& request) {
    // Past this, two records of one input may have been cut at different places.
    constexpr std::size_t kComparedBytes = 4096;
    return hash_id(std::string_view(request.subject).substr(0, kComparedBytes));
}

void take_input(const FoldContext& step, bool is_repeat, FoldResult& added) {
    if (!step.body.has("input")) {
        return;
    }
    Call& call = step.session.calls.edit(added.call);
    CallMemory& known = step.memory.calls.edit(added.call);
    const InputSource source = source_of_input(step, is_repeat);
    const InputSource earlier = known.input_source;
    const bool is_other_hook = std::min(source, earlier) == InputSource::HookResult && source != earlier;
    if ((source <= earlier && !is_other_hook) || call.extras->requested_input.exists()) {
        return;
    }
    known.input_source = std::max(source, earlier);
    call::Request request = step.client().request(call.tool, step.body);
    const bool rewritten = is_other_hook && is_rewrite(step, call, known, request);
    if (rewritten && source == InputSource::Hook) {
        call.extras.edit().requested_input = step.where;
    } else if (rewritten) {
        call.extras.edit().requested_input = call.input;
        adopt_input(step, std::move(request), added);
    } else if (source > earlier) {
        adopt_input(step, std::move(request), added);
    }
}

}  // namespace aftertrace::session
