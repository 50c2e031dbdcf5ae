#include "library/secret_mask.h"

#include <vector>

#include "base/lines.h"
#include "base/parallel.h"
#include "library/session_loader.h"
#include "record/scrub.h"
#include "store/mistaken_secrets.h"

namespace aftertrace::library {

std::optional<std::string> SecretMask::apply(std::string_view line, const record::Record* parsed) {
    if (!is_needed_) {
        return std::nullopt;
    }
    if (!reader_) {
        reader_.emplace(store::Writer::open_read_only(*locations_, *config_));
        if (*reader_) {
            store::mark_mistaken_secrets((*reader_)->store(), (*reader_)->redactor());
        }
    }
    if (!*reader_ || (parsed != nullptr && !record::may_hold_secret(*parsed, (*reader_)->redactor()))) {
        return std::nullopt;
    }
    return record::mask_line(line, (*reader_)->redactor());
}

bool SecretMask::leaves_alone(int log) {
    bool is_clean = true;
    const auto check = [&](std::string_view line, std::uint64_t) {
        is_clean = !apply(line);
        return is_clean;
    };
    is_needed_ = is_needed_ && !(for_each_line(log, 0, check) && is_clean);
    return !is_needed_;
}

bool carry_over_clean(std::span<CatalogEntry> entries, const LoadContext& context, const store::Sweep& sweep) {
    std::vector<CatalogEntry*> older;
    for (CatalogEntry& entry : entries) {
        if (entry.hints.generation != sweep.generation && !entry.hints.has_pending_records) {
            older.push_back(&entry);
        }
    }
    parallel_for(older.size(), [&](std::size_t index, std::size_t /*worker*/) {
        const std::string& id = older[index]->summary.id;
        SecretMask mask(context.locations, context.config, sweep.has_cleaned(id));
        const auto log = context.store.open_log(id);
        // A log that has changed is read again anyway.
        if (log && stamp_of(log->get()) == older[index]->hints.sources.log && mask.leaves_alone(log->get())) {
            older[index]->hints.generation = sweep.generation;
        }
    });
    return !older.empty();
}

}  // namespace aftertrace::library
