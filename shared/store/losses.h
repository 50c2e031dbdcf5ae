#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/clock.h"

// When an event cannot be written, a note of the loss is left where one can be: in the session's folder, or else in
// the temporary folder. A note is an empty sparse file whose length is the count, so it needs no free disk block.
namespace aftertrace::store {

class Writer;

struct Losses {
    std::uint64_t events = 0;
    Millis last = 0;

    bool operator==(const Losses&) const = default;
};

void note_loss(const std::string& store_path, const std::string& session);
Losses noted_losses(const std::string& store_path, const std::string& session);
void clear_losses(const std::string& store_path, const std::string& session);

/// The sessions with a note in the temporary folder. The store may have nothing else of them.
std::vector<std::string> sessions_with_losses(const std::string& store_path);

/// Turns those notes into gap records, since the temporary folder may not outlive a restart. Returns the sessions.
std::vector<std::string> record_losses(Writer& writer);

}  // namespace aftertrace::store
