#include "library/forks.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <set>
#include <string_view>
#include <unordered_map>

namespace aftertrace::library {
namespace {

struct Packed {
    std::uint64_t id_hash = 0;
    std::uint64_t request_hash = 0;
    Millis time = 0;
};

/// Finds who had a response first. A relay may give one id to every response, so the request counts too where both
/// records name it.
class Owners {
public:
    static constexpr std::size_t kNobody = SIZE_MAX;

    std::size_t find(std::uint64_t id_hash, std::uint64_t request_hash) const {
        if (const auto exact = by_request_.find(id_hash ^ request_hash); exact != by_request_.end()) {
            return exact->second;
        }
        const auto& loose = request_hash == 0 ? by_id_ : by_request_;
        const auto found = loose.find(id_hash);
        return found == loose.end() ? kNobody : found->second;
    }

    void add(std::uint64_t id_hash, std::uint64_t request_hash, std::size_t owner) {
        by_id_.try_emplace(id_hash, owner);
        by_request_.try_emplace(id_hash ^ request_hash, owner);
    }

private:
    std::unordered_map<std::uint64_t, std::size_t> by_id_;
    std::unordered_map<std::uint64_t, std::size_t> by_request_;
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

/// Those that share no response with another session need no place in the order.
std::vector<std::size_t> related_earliest_first(const std::vector<CatalogEntry>& entries) {
    std::unordered_map<std::uint64_t, std::size_t> holders;
    for (const CatalogEntry& entry : entries) {
        if (count_of(entry.lineage) > 0) {
            holders[response_at(entry.lineage, 0).id_hash] = 0;
        }
    }
    const auto for_each_first_response = [&holders](const Lineage& lineage, const auto& visit) {
        for (std::size_t index = 0; index < count_of(lineage); ++index) {
            if (const auto found = holders.find(response_at(lineage, index).id_hash); found != holders.end()) {
                visit(found->second);
            }
        }
    };
    for (const CatalogEntry& entry : entries) {
        for_each_first_response(entry.lineage, [](std::size_t& count) { ++count; });
    }
    std::vector<std::size_t> order;
    for (std::size_t index = 0; index < entries.size(); ++index) {
        bool shares = false;
        for_each_first_response(entries[index].lineage, [&shares](std::size_t count) { shares = shares || count > 1; });
        if (shares) {
            order.push_back(index);
        }
    }
    std::ranges::stable_sort(order,
                             [&entries](std::size_t a, std::size_t b) { return is_earlier(entries[a], entries[b]); });
    return order;
}

/// The marks say who made a response. With that session gone, this copy is all that is left of its work.
void take_over_copies(session::Session& fork) {
    const auto unmark = [](auto& rows) {
        for (std::size_t index = 0; index < rows.size(); ++index) {
            if (rows[index].inherited) {
                rows.edit(index).inherited = false;
            }
        }
    };
    unmark(fork.usage.responses);
    unmark(fork.calls);
    unmark(fork.prompts);
    unmark(fork.messages);
    unmark(fork.thoughts);
    fork.inherited_until = 0;
}

void inherit_from(session::Session& fork, const session::Session& ancestor, bool parent_is_named) {
    Owners theirs;
    for (const session::Response& response : ancestor.usage.responses) {
        if (response.id_hash != session::hash_id("")) {
            theirs.add(response.id_hash, response.request_hash, 0);
        }
    }
    Millis parted = fork.forked_at != 0 ? fork.forked_at : INT64_MAX;
    for (std::size_t index = 0; index < fork.usage.responses.size(); ++index) {
        const session::Response& response = fork.usage.responses[index];
        if (!response.inherited && theirs.find(response.id_hash, response.request_hash) != Owners::kNobody) {
            fork.inherited_until = std::max(fork.inherited_until, response.time);
            fork.forked_from = parent_is_named ? fork.forked_from : ancestor.id;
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

}  // namespace

Lineage lineage_of(const session::Session& session) {
    std::vector<Packed> responses;
    for (const session::Response& response : session.usage.responses) {
        // A fork copies the main conversation only.
        if (response.agent == session::kNone && response.id_hash != session::hash_id("")) {
            responses.push_back({response.id_hash, response.request_hash, response.time});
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
    std::vector<std::vector<std::string>> ids(entries.size());
    const std::vector<std::size_t> order = related_earliest_first(entries);
    std::set<std::string_view> present;
    for (const std::size_t index : order) {
        present.insert(entries[index].summary.id);
    }
    Owners owners;
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
        const Lineage& lineage = entries[order[rank]].lineage;
        std::set<std::size_t> ancestors;
        for (std::size_t index = 0; index < count_of(lineage); ++index) {
            const Packed response = response_at(lineage, index);
            const std::size_t owner = owners.find(response.id_hash, response.request_hash);
            if (owner == Owners::kNobody) {
                owners.add(response.id_hash, response.request_hash, rank);
            } else if (owner != rank && (index == 0 || !ancestors.empty())) {
                ancestors.insert(owner);
            }
        }
        if (present.contains(lineage.named_parent)) {
            ids[order[rank]].push_back(lineage.named_parent);
            continue;
        }
        for (const std::size_t ancestor : ancestors) {
            ids[order[rank]].push_back(entries[order[ancestor]].summary.id);
        }
    }
    return ids;
}

void inherit(session::Session& fork, const std::vector<analysis::AnalyzedPtr>& ancestors) {
    const bool parent_is_named = !fork.forked_from.empty();
    const auto is_parent = [&fork](const auto& ancestor) { return ancestor->session.id == fork.forked_from; };
    if (parent_is_named && std::ranges::none_of(ancestors, is_parent)) {
        take_over_copies(fork);
    }
    for (const analysis::AnalyzedPtr& ancestor : ancestors) {
        inherit_from(fork, ancestor->session, parent_is_named);
    }
}

}  // namespace aftertrace::library
