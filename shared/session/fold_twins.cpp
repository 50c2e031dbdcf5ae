#include <algorithm>

#include "session/fold_parts.h"

namespace aftertrace::session {
namespace {

/// A transcript dates a call when the model asks for it. Its hook runs after that, and before it ends. In between,
/// an earlier call of the same reply can wait overnight for a person.
bool fits_in_time(const FoldContext& step, const Call& other) {
    const Millis asked = step.is_live() ? other.started : step.head.time;
    const Millis hooked = step.is_live() ? step.head.time : other.started;
    const Millis latest = step.is_live() && other.ended != 0 ? other.ended : asked + kDay;
    return asked - kEchoWindow <= hooked && hooked <= latest + kEchoWindow;
}

}  // namespace

Index take_twin_of_call(const FoldContext& step) {
    const std::string_view digest = step.body["input_digest"].string();
    if (digest.empty()) {
        return kNone;
    }
    const SharedVector<Call>& calls = step.session.calls;
    std::vector<UnpairedCall>& unpaired = step.memory.unpaired_calls;
    // A hook's call may be joined by its id after all.
    std::erase_if(unpaired, [&calls](const UnpairedCall& each) {
        return calls[each.call].live && calls[each.call].transcript_result.exists();
    });
    const auto twin = std::ranges::find_if(unpaired, [&, wanted = hash_id(digest)](const UnpairedCall& each) {
        return each.input_digest == wanted && calls[each.call].live != step.is_live() &&
               fits_in_time(step, calls[each.call]);
    });
    if (twin == unpaired.end()) {
        return kNone;
    }
    const Index index = twin->call;
    unpaired.erase(twin);
    return index;
}

void await_twin_of_call(const FoldContext& step, Index call) {
    // More than any one turn makes, and a transcript is copied after each.
    constexpr std::size_t kMaxUnpaired = 2048;
    const std::string_view digest = step.body["input_digest"].string();
    std::vector<UnpairedCall>& unpaired = step.memory.unpaired_calls;
    if (digest.empty()) {
        return;
    }
    if (unpaired.size() == kMaxUnpaired) {
        unpaired.erase(unpaired.begin());
    }
    unpaired.push_back({hash_id(digest), call});
}

}  // namespace aftertrace::session
