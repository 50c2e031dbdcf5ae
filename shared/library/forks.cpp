#include "library/forks.h"

#include <algorithm>
#include <cstring>
#include <unordered_map>
#include <unordered_set>

namespace aftertrace::library {
namespace {

struct Packed {
    std::uint64_t id_hash = 0;
    Millis time = 0;
};

std::size_t count_of(const Lineage& lineage) {
    return lineage.responses.size() / sizeof(Packed);
}

/// Past the end there is nothing, at time 0.
Packed response_at(const Lineage& lineage, std::size_t index) {
    Packed response;
    if (index < count_of(lineage)) {
        std::memcpy(static_cast<void*>(&response), lineage.responses.data() + index * sizeof response, sizeof response);
    }
    return response;
}

bool is_earlier(const CatalogEntry& a, const CatalogEntry& b) {
    if (a.lineage.named_parent.empty() != b.lineage.named_parent.empty()) {
        return a.lineage.named_parent.empty();
    }
    if (a.lineage.began != b.lineage.began) {
        return a.lineage.began < b.lineage.began;
    }
    // Both begin with the same copied line, so go by which one went its own way first.
    std::size_t shared = 0;
    while (shared < count_of(a.lineage) &&
           response_at(a.lineage, shared).id_hash == response_at(b.lineage, shared).id_hash) {
        ++shared;
    }
    return std::pair(response_at(a.lineage, shared).time, a.summary.id) <
           std::pair(response_at(b.lineage, shared).time, b.summary.id);
}

}  // namespace

Lineage lineage_of(const session::Session& session) {
    std::vector<Packed> responses;
    for (const session::Response& response : session.usage.responses) {
        // A fork copies the main conversation only.
        if (response.agent == session::kNone && response.id_hash != session::hash_id("")) {
            responses.push_back({response.id_hash, response.time});
        }
    }
    std::stable_sort(responses.begin(), responses.end(),
                     [](const Packed& a, const Packed& b) { return a.time < b.time; });
    const auto* bytes = reinterpret_cast<const char*>(responses.data());
    return {session.forked_from,
            std::max(session.opened, session.forked_at),
            {bytes, bytes + responses.size() * sizeof(Packed)}};
}

std::vector<std::vector<std::string>> find_ancestors(const std::vector<CatalogEntry>& entries) {
    std::unordered_multimap<std::uint64_t, std::size_t> by_first_response;
    for (std::size_t index = 0; index < entries.size(); ++index) {
        if (count_of(entries[index].lineage) > 0) {
            by_first_response.emplace(response_at(entries[index].lineage, 0).id_hash, index);
        }
    }
    std::vector<std::vector<const CatalogEntry*>> found(entries.size());
    for (const CatalogEntry& holder : entries) {
        for (std::size_t index = 0; index < count_of(holder.lineage); ++index) {
            const auto [first, last] = by_first_response.equal_range(response_at(holder.lineage, index).id_hash);
            for (auto match = first; match != last; ++match) {
                const CatalogEntry& fork = entries[match->second];
                const std::string& named = fork.lineage.named_parent;
                if (&fork != &holder && (named.empty() ? is_earlier(holder, fork) : named == holder.summary.id)) {
                    auto& ancestors = found[match->second];
                    ancestors.insert(std::find_if(ancestors.begin(), ancestors.end(),
                                                  [&](const auto* other) { return is_earlier(holder, *other); }),
                                     &holder);
                }
            }
        }
    }
    std::vector<std::vector<std::string>> ids(entries.size());
    for (std::size_t index = 0; index < entries.size(); ++index) {
        for (const CatalogEntry* ancestor : found[index]) {
            ids[index].push_back(ancestor->summary.id);
        }
    }
    return ids;
}

void inherit(session::Session& fork, const session::Session& ancestor) {
    std::unordered_set<std::uint64_t> theirs;
    for (const session::Response& response : ancestor.usage.responses) {
        theirs.insert(response.id_hash);
    }
    theirs.erase(session::hash_id(""));
    Millis parted = fork.forked_at != 0 ? fork.forked_at : INT64_MAX;
    for (std::size_t index = 0; index < fork.usage.responses.size(); ++index) {
        const session::Response& response = fork.usage.responses[index];
        if (!response.inherited && theirs.contains(response.id_hash)) {
            fork.inherited_until = std::max(fork.inherited_until, response.time);
            fork.forked_from = ancestor.id;
            fork.usage.responses.edit(index).inherited = true;
        } else if (!response.inherited) {
            parted = std::min(parted, response.time);
        }
    }
    for (const session::RunningTotal& total : ancestor.usage.totals) {
        if (fork.forked_from == ancestor.id && total.time <= parted) {
            fork.usage.inherited_total = total;
        }
    }
}

}  // namespace aftertrace::library
