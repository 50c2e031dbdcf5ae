#include "evidence/turn_end.h"

#include <cerrno>

#include "evidence/scrub.h"
#include "store/losses.h"

namespace aftertrace::evidence {

void finish_turn(store::Writer& writer, const Locations& locations, const config::Node& config,
                 const std::string& session) {
    const auto checkpointer = Checkpointer::open(writer.store(), config);
    if (!checkpointer) {
        return;
    }
    const Status signed_head = checkpointer->sign(session, Durability::Synced);
    // A signer that hangs has kept the agent waiting once already.
    if (!signed_head && signed_head.error().code == ETIMEDOUT) {
        return;
    }
    for (const std::string& lost : store::record_losses(writer)) {
        (void)checkpointer->sign(lost, Durability::Synced);
    }
    (void)scrub_after_turn(*checkpointer, locations, config, session);
}

}  // namespace aftertrace::evidence
