#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "doctor/checks.h"

namespace aftertrace::doctor {
namespace {

constexpr Millis kRecent = 7 * kDay;

struct Transcript {
    std::string path;
    Millis modified = 0;
};

/// Those of sessions that the store neither holds nor has pruned, newest first.
std::vector<Transcript> unrecorded_transcripts(const Context& context, const clients::Client& client) {
    const store::Store* store = context.library->store();
    std::vector<Transcript> transcripts;
    for (const clients::TranscriptFiles& files :
         client.find_transcripts(clients::transcripts_folder(client, context.locations))) {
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

CheckResults missed_sessions(const Context& context, const ClientAudit& each) {
    const Millis since = std::max(now() - kRecent, first_live_capture(*context.library));
    std::vector<std::string> missed;
    for (const Transcript& transcript : unrecorded_transcripts(context, *each.client)) {
        if (transcript.modified >= since) {
            missed.push_back(transcript.path);
        }
    }
    for (const analysis::Summary& summary : context.library->summaries_in({.since = since})) {
        if (clients::find_client(summary.client) == each.client && !summary.is_run && summary.tally.live == 0 &&
            (summary.imported || summary.tally.calls > 0)) {
            missed.push_back(summary.id);
        }
    }
    if (missed.empty()) {
        return {};
    }
    return {about(Grade::Warn, each.audit->hooks_file(), "hooks",
                  fmt::format("gave no live capture of {} of the last week's sessions, such as {}", missed.size(),
                              missed.front()),
                  "If they began before `aftertrace setup --write`, this ends with the first recorded call; otherwise "
                  "run `aftertrace doctor` in "
                  "their project. `aftertrace import` copies what their transcripts hold")};
}

}  // namespace

CheckResults check_live_capture(const Context& context) {
    return context.ask_clients([&context](const ClientAudit& each) { return missed_sessions(context, each); });
}

CheckResults check_retention(const Context& context) {
    return context.ask_clients([&context](const ClientAudit& each) {
        return each.audit->check_retention(unrecorded_transcripts(context, *each.client).size());
    });
}

CheckResults check_logs(const Context& context) {
    if (!context.library) {
        return {{.verdict = Grade::Fail,
                 .message = "No session can be read: " + context.library.error().message,
                 .fix = "Correct that, then run `aftertrace doctor` again"}};
    }
    CheckResults results;
    for (const analysis::Summary& summary : context.library->summaries()) {
        if (!summary.problem.empty()) {
            results.push_back(about(Grade::Warn,
                                    fmt::format("{}/{}/{}/{}", context.locations.store, store::kSessionsFolder,
                                                summary.id, store::kLogFile),
                                    "", summary.problem, fmt::format("Run `aftertrace verify {}`", summary.id)));
        }
    }
    return results;
}

CheckResults check_unpriced_models(const Context& context) {
    std::set<std::string> models;
    for (const analysis::Summary& summary : context.library->summaries()) {
        models.insert(summary.cost.unpriced_models.begin(), summary.cost.unpriced_models.end());
    }
    const std::string file = context.locations.config + "/prices.toml";
    CheckResults results;
    for (const std::string& model : models) {
        results.push_back(about(Grade::Warn, file, model, "is unpriced, so the costs of its sessions are too low",
                                fmt::format("Add its prices to {}", file)));
    }
    return results;
}

}  // namespace aftertrace::doctor
