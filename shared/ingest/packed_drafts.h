#pragma once

#include <string>
#include <vector>

#include "record/record.h"

namespace aftertrace::ingest {

/// Drafts that wait, in a fraction of their memory. They are not redacted, so this must never reach a disk.
class PackedDrafts {
public:
    void add(const record::Draft& draft);
    /// After the last add(). Returns how many bytes they take.
    std::size_t close();
    std::vector<record::Draft> unpack() const;

private:
    std::string bytes_;
    std::size_t count_ = 0;
};

}  // namespace aftertrace::ingest
