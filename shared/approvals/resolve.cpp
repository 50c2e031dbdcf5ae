#include "approvals/resolve.h"

#include <unistd.h>

#include "approvals/agent_process.h"
#include "config/main_file.h"
#include "config/toml.h"
#include "evidence/resolution_file.h"
#include "store/sweep.h"
#include "store/writer.h"

namespace aftertrace::approvals {
namespace {

constexpr std::size_t kMaxNoteBytes = 2000;

Status store_resolutions(const Directory& root, const config::Node& config, json::Array items) {
    ASSIGN_OR_RETURN(const auto settings, evidence::signer_settings(config));
    if (!settings) {
        ASSIGN_OR_RETURN(const auto own, evidence::StatementSigner::open(root, evidence::Mode::Dev, IfMissing::Create));
        return evidence::append_resolutions(root, own, items, geteuid());
    }
    const evidence::SignerClient signer(*settings, geteuid());
    RETURN_IF_ERROR(signer.ask(evidence::Operation::Resolve, {{"items", std::move(items)}}));
    RETURN_IF_ERROR(evidence::fetch_resolutions(root, signer));
    return {};
}

}  // namespace

Status add_resolutions(const Locations& locations, std::span<const store::Resolution> resolutions) {
    if (started_by_agent()) {
        return fail("refused: resolving is a person's act, and this comes from inside an agent; use another terminal");
    }
    if (resolutions.empty()) {
        return {};
    }
    const config::Node config = config::salvage_toml(config::main_file_path(locations)).root;
    ASSIGN_OR_RETURN(store::Writer writer, store::Writer::open_read_only(locations, config));
    RETURN_IF_ERROR(writer.store().require_ownership());
    const std::set<std::string> exempt = store::not_secrets(writer.store().root(), config);
    bool changes_what_is_secret = false;
    json::Array items;
    for (store::Resolution resolution : resolutions) {
        if (resolution.note.size() > kMaxNoteBytes) {
            return fail("the note is longer than {} bytes", kMaxNoteBytes);
        }
        resolution.note = writer.redactor().redact_text(resolution.note);
        changes_what_is_secret |=
            (resolution.status == store::ResolutionStatus::NotSecret) != exempt.contains(resolution.id);
        items.push_back(store::resolution_item(resolution));
    }
    RETURN_IF_ERROR(store_resolutions(writer.store().root(), config, std::move(items)));
    // A value was recorded as it is while it was exempt, or was hidden from readers while it was not.
    return changes_what_is_secret ? store::Sweep::start_again(writer.store().root()) : Status();
}

}  // namespace aftertrace::approvals
