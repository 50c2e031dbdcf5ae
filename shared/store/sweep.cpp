#include "store/sweep.h"

#include <algorithm>

#include "json/parse.h"
#include "json/write.h"
#include "redact/known_file.h"

namespace aftertrace::store {
namespace {

constexpr const char* kSweepFile = "sweep.json";

}  // namespace

Sweep Sweep::read(const Directory& root) {
    Sweep sweep{.generation = redact::generation(root)};
    if (sweep.generation == 0) {
        return sweep;
    }
    const json::Value saved = root.read(kSweepFile).and_then(json::parse).value_or(json::Value());
    sweep.next = saved["next"].string();
    if (static_cast<std::uint64_t>(saved["generation"].integer()) != sweep.generation) {
        sweep.done = false;
        sweep.wraps = !sweep.next.empty();
        sweep.stop = sweep.next;
        return sweep;
    }
    sweep.done = saved["done"].is_true();
    sweep.offset = static_cast<std::uint64_t>(saved["offset"].integer());
    sweep.wraps = saved["wraps"].is_true();
    sweep.stop = saved["stop"].string();
    for (const json::Value& name : saved["left"].items()) {
        sweep.left.emplace_back(name.string());
    }
    for (const json::Value& name : saved["hidden"].items()) {
        sweep.hidden.emplace(name.string());
    }
    sweep.retry_at = saved["retry_at"].integer();
    return sweep;
}

Status Sweep::write(const Directory& root) const {
    const json::Value saved = json::Object{{"generation", generation},
                                           {"done", done},
                                           {"next", next},
                                           {"offset", offset},
                                           {"wraps", wraps},
                                           {"stop", stop},
                                           {"left", json::array_of(left)},
                                           {"hidden", json::array_of(hidden)},
                                           {"retry_at", retry_at}};
    return root.replace(kSweepFile, json::write(saved) + "\n", Durability::Buffered);
}

Status Sweep::start_again(const Directory& root) {
    return redact::generation(root) == 0 ? Status() : redact::advance_generation(root);
}

bool Sweep::has_cleaned(const std::string& session) const {
    return done && !hidden.contains(session) && std::find(left.begin(), left.end(), session) == left.end();
}

}  // namespace aftertrace::store
