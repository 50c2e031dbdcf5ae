#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "library/session_loader.h"
#include "store/resolutions.h"

namespace aftertrace::library {

/// The store's resolutions as last read.
class ResolutionsView {
public:
    /// Reads them again if they have changed, and returns whether they had. `context` is null while there is no store.
    bool update(const LoadContext* context);

    const std::shared_ptr<const store::Resolutions>& all() const { return all_; }

    /// The ids of the session's reviewed findings, sorted.
    std::vector<std::string> reviewed_in(const std::string& session) const;

private:
    FileStamp stamp_;
    std::shared_ptr<const store::Resolutions> all_ = std::make_shared<store::Resolutions>();
    std::map<std::string, std::vector<std::string>> reviewed_;
};

}  // namespace aftertrace::library
