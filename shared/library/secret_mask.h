#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/environment.h"
#include "library/catalog_entry.h"
#include "store/sweep.h"
#include "store/writer.h"

namespace aftertrace::library {

/// Hides from readers the known secrets that a log holds until it is scrubbed. For one thread at a time.
class SecretMask {
public:
    /// It costs nothing for a log that `is_clean`. The other arguments must outlive it.
    SecretMask(const Locations& locations, const config::Node& config, bool is_clean)
        : locations_(&locations), config_(&config), is_needed_(!is_clean) {}

    /// Nothing if the line can be shown as it is. Its record, if that is at hand, spares parsing it again.
    std::optional<std::string> apply(std::string_view line, const record::Record* parsed = nullptr);

    /// Whether every line can, so that what was made of them before a secret was learnt still holds.
    bool leaves_alone(int log);

private:
    const Locations* locations_;
    const config::Node* config_;
    bool is_needed_;
    std::optional<Result<store::Writer>> reader_;
};

struct LoadContext;

/// Brings the entries that no newly learnt secret touches up to the sweep's generation; the others must be made again.
/// Unless the sweep has finished, that takes a look at each log. Returns whether any entry was behind.
bool carry_over_clean(std::span<CatalogEntry> entries, const LoadContext& context, const store::Sweep& sweep);

}  // namespace aftertrace::library
