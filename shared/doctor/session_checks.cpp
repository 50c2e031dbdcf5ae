#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "claude/transcript_files.h"
#include "doctor/checks.h"

namespace aftertrace::doctor {
namespace {

constexpr Millis kRecent = 7 * kDay;

struct Transcript {
    std::string path;
    Millis modified = 0;
};

/// Those of sessions that the store neither holds nor has pruned, newest first.
std::vector<Transcript> unrecorded_transcripts(const Context& context) {
    const store::Store* store = context.library->store();
    std::vector<Transcript> transcripts;
    for (const claude::TranscriptFiles& files : claude::find_transcripts(context.locations.claude + "/projects")) {
        const std::string& id = files.session;
        const bool known = store != nullptr && (store->log_stamp(id).exists() || store->was_pruned(id));
        struct stat status {};
        if (!known && stat(files.main.c_str(), &status) == 0 && status.st_size > 0) {
            transcripts.push_back({files.main, status.st_mtime * kSecond});
        }
    }
    std::sort(transcripts.begin(), transcripts.end(),
              [](const Transcript& a, const Transcript& b) { return a.modified > b.modified; });
    return transcripts;
}

/// What ended before it was from before the hooks. 0 if they have yet to record anything.
Millis first_live_capture(const library::Library& library) {
    Millis first = 0;
    for (const analysis::Summary& summary : library.summaries()) {
        if (summary.tally.live > 0 && (first == 0 || summary.started < first)) {
            first = summary.started;
        }
    }
    return first;
}

}  // namespace

Findings check_live_capture(const Context& context) {
    const Millis since = std::max(now() - kRecent, first_live_capture(*context.library));
    std::vector<std::string> missed;
    for (const Transcript& transcript : unrecorded_transcripts(context)) {
        if (transcript.modified >= since) {
            missed.push_back(transcript.path);
        }
    }
    for (const analysis::Summary& summary : context.library->summaries_in({.since = since})) {
        if (!summary.is_run && summary.tally.live == 0 && (summary.imported || summary.tally.calls > 0)) {
            missed.push_back(summary.id);
        }
    }
    if (missed.empty()) {
        return {};
    }
    return {about(Grade::Warn,
                  context.hooks.empty() ? claude::user_settings_path(context.locations) : context.hooks.front().file,
                  "hooks",
                  fmt::format("gave no live capture of {} of the last week's sessions, such as {}", missed.size(),
                              missed.front()),
                  "If they began before `aftertrace setup --write`, this ends with the first recorded call; otherwise "
                  "run `aftertrace doctor` in "
                  "their project. `aftertrace import` copies what their transcripts hold")};
}

Findings check_retention(const Context& context) {
    constexpr std::string_view kKey = "cleanupPeriodDays";
    constexpr std::int64_t kUsualDays = 30;
    constexpr std::int64_t kFewDays = 7;
    constexpr std::int64_t kManyDays = 90;
    const std::int64_t days = context.settings[kKey].is_number() ? context.settings[kKey].integer() : kUsualDays;
    const auto warning = [&](std::string_view problem, const char* fix) {
        return about(Grade::Warn, context.file_for(kKey), kKey, fmt::format("is {}, {}", days, problem), fix);
    };
    Findings findings;
    if (const std::size_t count = unrecorded_transcripts(context).size(); count > 0) {
        findings.push_back(
            warning(fmt::format("after which Claude Code deletes transcripts; {} of them {} not in the store", count,
                                count == 1 ? "is" : "are"),
                    "Run `aftertrace import`"));
    }
    if (days < kFewDays) {
        findings.push_back(warning("so the transcript of a session that the hooks miss is soon gone",
                                   "Raise cleanupPeriodDays, or run `aftertrace import` often"));
    } else if (days > kManyDays) {
        findings.push_back(
            warning("so unredacted transcripts, with any secrets in them, stay on disk that long",
                    "Run `aftertrace import`, then lower cleanupPeriodDays: the store keeps a redacted copy"));
    }
    return findings;
}

Findings check_logs(const Context& context) {
    if (!context.library) {
        return {{.verdict = Grade::Fail,
                 .message = "No session can be read: " + context.library.error().message,
                 .fix = "Correct that, then run `aftertrace doctor` again"}};
    }
    Findings findings;
    for (const analysis::Summary& summary : context.library->summaries()) {
        if (!summary.problem.empty()) {
            findings.push_back(about(Grade::Warn,
                                     fmt::format("{}/{}/{}/{}", context.locations.store, store::kSessionsFolder,
                                                 summary.id, store::kLogFile),
                                     "", summary.problem, fmt::format("Run `aftertrace verify {}`", summary.id)));
        }
    }
    return findings;
}

Findings check_unpriced_models(const Context& context) {
    std::set<std::string> models;
    for (const analysis::Summary& summary : context.library->summaries()) {
        models.insert(summary.cost.unpriced_models.begin(), summary.cost.unpriced_models.end());
    }
    const std::string file = context.locations.config + "/prices.toml";
    Findings findings;
    for (const std::string& model : models) {
        findings.push_back(about(Grade::Warn, file, model, "is unpriced, so the costs of its sessions are too low",
                                 fmt::format("Add its prices to {}", file)));
    }
    return findings;
}

}  // namespace aftertrace::doctor
