#pragma once

#include <memory>
#include <string>

#include "config/node.h"
#include "store/store.h"

namespace aftertrace::evidence {

class Witness;

/// Gets the heads of a store's sessions signed. Safe to share between threads; the store must outlive it.
class Checkpointer {
public:
    /// `config` is the root of config.toml. Makes the dev key on first use.
    static Result<Checkpointer> open(const store::Store& store, const config::Node& config);

    /// Signs the session's last record, unless the log no longer extends the head that was signed before.
    /// It reads only the records since then. A failure leaves an unsigned stretch, which `verify` reports.
    Status sign(const std::string& session, Durability durability) const;

    /// Leaves the signed note that explains a session's absence. Call it just before Store::prune, and do not prune
    /// if it fails.
    Status note_prune(const std::string& session) const;

private:
    explicit Checkpointer(std::shared_ptr<const Witness> witness) : witness_(std::move(witness)) {}

    std::shared_ptr<const Witness> witness_;
};

/// For a single session.
Status checkpoint(const store::Store& store, const config::Node& config, const std::string& session,
                  Durability durability);

}  // namespace aftertrace::evidence
