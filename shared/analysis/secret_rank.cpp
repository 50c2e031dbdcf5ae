#include "analysis/secret_rank.h"

#include <algorithm>

#include "effects/effects.h"
#include "redact/file_kind.h"

namespace aftertrace::analysis {

Standing standing_in(std::span<const std::string> files, redact::Look look, std::string_view project) {
    Standing best = Standing::Words;
    for (const std::string& file : files) {
        if (redact::is_likely_in(look, file, project)) {
            const bool is_kept = redact::kind_of_file(file) >= redact::FileKind::Secrets;
            best = std::min(best, is_kept ? Standing::Kept : Standing::Given);
        } else if (redact::is_fixture(file, project)) {
            best = std::min(best, Standing::Fixture);
        }
    }
    return best;
}

void Ranker::add(Standing standing, redact::Look look, std::span<const std::string> hosts) {
    if (standing == Standing::Nothing) {
        return;
    }
    if (!first_) {
        first_ = standing;
        is_random_ = look == redact::Look::Random;
    }
    is_stand_in_ |= standing == Standing::StandIn;
    was_kept_ |= standing == Standing::Kept;
    was_given_ |= standing == Standing::Given;
    left_machine_ |= !std::ranges::all_of(hosts, effects::is_loopback);
}

std::string_view Ranker::reason() const {
    if (is_stand_in_) {
        return "a placeholder or a default";
    }
    if (first_ == Standing::MadeUp) {
        // An agent does not invent a random key for another machine, so it had this one from somewhere unrecorded.
        return is_random_ && (was_kept_ || left_machine_) ? "" : "the agent made it up";
    }
    if (was_kept_ || was_given_ || first_ == Standing::Printed) {
        return {};
    }
    return first_ == Standing::Fixture ? "from a test or an example" : "plain words in code or text";
}

}  // namespace aftertrace::analysis
