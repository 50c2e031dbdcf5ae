#include "hook/shown_files.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iterator>

#include "base/file.h"
#include "base/path.h"
#include "base/unicode.h"
#include "effects/effects.h"
#include "ingest/transcript_copy.h"

namespace aftertrace::hook {
namespace {

/// A client shows no more of a file than this.
constexpr std::uint64_t kMaxShownBytes = 256 * 1024;
constexpr std::uint64_t kMaxShownBytesInAll = 1024 * 1024;

effects::Effects effects_of_draft(const Event& event, const record::Draft& draft) {
    const call::Request request = event.client.request(draft.head.tool, draft.body);
    return effects::effects_of({request, effects::roots_of(event.locations, event.project)});
}

/// With the start of each that is text.
void for_each_text(const std::vector<std::string>& paths,
                   const std::function<void(const std::string& path, const std::string& text)>& visit) {
    std::uint64_t bytes = 0;
    for (const std::string& path : paths) {
        if (const auto file = open_regular_file(path); file && bytes < kMaxShownBytesInAll) {
            const std::string text = read_at(file->get(), 0, kMaxShownBytes).value_or("");
            bytes += text.size();
            if (text.find('\0') == std::string::npos) {
                visit(path, repair_utf8(text));
            }
        }
    }
}

}  // namespace

void learn_shown_files(Event& event, const clients::HookEvent& sent) {
    std::vector<std::string> paths = sent.shown_files;
    for (const record::Draft& draft : sent.drafts) {
        // No event brings such a command's output.
        if (draft.head.kind != record::Kind::Call || !draft.body.has("initiator")) {
            continue;
        }
        for (const effects::FileEffect& effect : effects_of_draft(event, draft).files) {
            if (effect.action == effects::Action::Read) {
                paths.emplace_back(effect.path);
            }
        }
    }
    for (std::string& path : paths) {
        path = resolve_path(sent.cwd, expand_home(path, event.locations.home));
    }
    for_each_text(paths,
                  [&event](const std::string& path, const std::string& text) { event.writer->learn_file(path, text); });
}

std::vector<std::string> secrets_in_files(Event& event, const std::vector<std::string>& paths) {
    std::vector<std::string> fingerprints;
    for_each_text(paths, [&](const std::string& /*path*/, const std::string& text) {
        std::ranges::move(event.writer->file_secrets_in(text), std::back_inserter(fingerprints));
    });
    return fingerprints;
}

void catch_up_before_sending(Event& event, const record::Draft& call) {
    constexpr Millis kCatchUpTime = 2 * kSecond;
    if (event.transcript.starts_with('/') && !effects_of_draft(event, call).hosts.empty()) {
        const clients::TranscriptFiles files{&event.client, event.session, event.transcript};
        (void)ingest::TranscriptCopy(event.writer->store(), event.session, files, record::Source::Transcript)
            .write(*event.writer, kCatchUpTime);
    }
}

}  // namespace aftertrace::hook
