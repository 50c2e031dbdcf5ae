#include "store/mistaken_secrets.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/lines.h"
#include "base/text.h"
#include "json/parse.h"
#include "record/chain.h"
#include "redact/known_file.h"
#include "redact/marker.h"
#include "redact/mistakes.h"

namespace aftertrace::store {
namespace {

/// For each fingerprint, the stand-ins that are look-alikes wherever the value was recognised.
using StandIns = std::map<std::string, std::vector<std::string_view>, std::less<>>;

void judge_sightings(const json::Value& body, StandIns& verdicts) {
    for (const json::Value& sighting : body["secrets"].items()) {
        const std::string_view kind = sighting["kind"].string();
        const std::string_view fingerprint = sighting["fingerprint"].string();
        const auto earlier = verdicts.find(fingerprint);
        if (kind == "known" || (earlier != verdicts.end() && earlier->second.empty())) {
            continue;
        }
        const auto here = redact::look_alikes_at(body, redact::make_marker(kind, fingerprint));
        std::erase_if(verdicts.emplace(fingerprint, here).first->second,
                      [&here](std::string_view stand_in) { return std::ranges::count(here, stand_in) == 0; });
    }
}

std::vector<std::string> find_mistake_marks(const Store& store) {
    StandIns verdicts;
    const auto judge_line = [&verdicts](std::string_view line, std::uint64_t) {
        // The sightings end a body, so most lines need not be searched. A turn's end may be waiting for this.
        const auto parts = record::split_line(line);
        if (parts && parts->body.ends_with("}]}") && contains(parts->body, R"("secrets":[)")) {
            judge_sightings(json::parse(parts->body).value_or(json::Value()), verdicts);
        }
        return true;
    };
    for (const std::string& session : store.session_ids().value_or(std::vector<std::string>())) {
        if (const auto log = store.open_log(session)) {
            (void)for_each_line(log->get(), 0, judge_line);
        }
    }
    std::vector<std::string> marks{std::string(redact::kReviewedMark)};
    for (const auto& [fingerprint, stand_ins] : verdicts) {
        for (const std::string_view stand_in : stand_ins) {
            marks.push_back(redact::mistake_mark(fingerprint, stand_in));
        }
    }
    return marks;
}

}  // namespace

bool mark_mistaken_secrets(const Store& store, redact::Redactor& redactor) {
    if (redactor.has_mark(redact::kReviewedMark) || redact::generation(store.root()) == 0) {
        return false;
    }
    // A reader has a redactor for each session, and saves nothing.
    static std::mutex mutex;
    static std::map<std::string, std::vector<std::string>> marks_of_store;
    const std::lock_guard lock(mutex);
    std::vector<std::string>& marks = marks_of_store[store.root().path()];
    if (marks.empty()) {
        marks = find_mistake_marks(store);
    }
    for (const std::string& mark : marks) {
        redactor.add_mark(mark);
    }
    return true;
}

}  // namespace aftertrace::store
