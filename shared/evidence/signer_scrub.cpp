#include "evidence/signer_scrub.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "record/scrub.h"

namespace aftertrace::evidence {
namespace {

/// Keeps a request well under the signer's limit, and its other users' wait short.
constexpr std::size_t kReplacementsEachRequest = 20'000;

template <class Visit>
Status for_each_copied_record(const SignerClient& signer, const std::string& session, Visit visit) {
    return signer.read_copy(session, [&visit](std::string_view lines) {
        for (const std::string_view line : split(lines, '\n')) {
            if (const auto parts = record::split_line(line)) {
                visit(line, *parts);
            }
        }
        return Status();
    });
}

}  // namespace

Result<ScrubbedCopy> scrub_copy(const SignerClient& signer, const std::string& session, redact::Redactor& redactor) {
    ScrubbedCopy copy;
    const auto keep = [&copy](std::string_view line, const record::LineParts& parts) {
        copy.last_seq = parts.seq;
        if (!record::split_note(parts).note.empty()) {
            copy.lines[parts.seq] = line;
        }
    };
    std::vector<json::Array> requests;
    std::size_t in_last_request = kReplacementsEachRequest;
    const auto plan = [&](std::string_view line, const record::LineParts& parts) {
        keep(line, parts);
        const auto found = record::find_replacements(parts, redactor, record::Secrets::Scrubbable);
        if (!found || found->list.empty()) {
            return;
        }
        if (in_last_request >= kReplacementsEachRequest) {
            requests.emplace_back();
            in_last_request = 0;
        }
        requests.back().emplace_back(
            json::Object{{"seq", parts.seq}, {"replacements", json::array_of(found->list, record::replacement_json)}});
        in_last_request += found->list.size();
        ++copy.changed;
    };
    RETURN_IF_ERROR(for_each_copied_record(signer, session, plan));
    for (json::Array& records : requests) {
        RETURN_IF_ERROR(signer.ask(Operation::Scrub, {{"session", session}, {"records", std::move(records)}}, kMinute));
    }
    if (!requests.empty()) {
        RETURN_IF_ERROR(for_each_copied_record(signer, session, keep));
    }
    return copy;
}

}  // namespace aftertrace::evidence
