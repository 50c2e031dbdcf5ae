#pragma once

#include <memory>
#include <string>

#include "evidence/log_reader.h"
#include "evidence/settings.h"

namespace aftertrace::evidence {

/// Whoever signs a store's heads: this user in dev mode, the signer in system mode.
class HeadSigner {
public:
    virtual ~HeadSigner() = default;

    virtual Status sign_head(const std::string& session, const LogReader& log, Durability durability) const = 0;
    virtual Result<std::string> prune_note(const std::string& session) const = 0;
};

/// The store must outlive these.
Result<std::shared_ptr<const HeadSigner>> dev_head_signer(const store::Store& store);
std::shared_ptr<const HeadSigner> system_head_signer(const store::Store& store, SignerSettings signer);

}  // namespace aftertrace::evidence
