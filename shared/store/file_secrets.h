#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/directory.h"

namespace aftertrace::store {

/// The fingerprints of secrets that an agent has read from a file, in any session: one empty file each.
class FileSecrets {
public:
    explicit FileSecrets(const Directory& store) : store_(&store) {}

    bool contains(const std::string& fingerprint) const;
    void add(const std::string& fingerprint);
    Status save();

private:
    const Directory* store_;
    std::set<std::string> added_;
    std::vector<std::string> unsaved_;
};

}  // namespace aftertrace::store
