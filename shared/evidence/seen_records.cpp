#include "evidence/seen_records.h"

namespace aftertrace::evidence {

SeenRecords::Tag SeenRecords::tag_of(const crypto::Digest& hash) const {
    return static_cast<Tag>(crypto::short_hash(key_, crypto::as_text(hash)));
}

void SeenRecords::add(std::uint64_t seq, const crypto::Digest& hash) {
    const auto below = stretches_.lower_bound(seq);
    const bool continues = below != stretches_.end() && below->first + below->second.size() == seq;
    (continues ? below->second : stretches_[seq]).push_back(tag_of(hash));
}

std::optional<SeenRecords::Tag> SeenRecords::tag_at(std::uint64_t seq) const {
    const auto below = stretches_.lower_bound(seq);
    if (below == stretches_.end() || seq - below->first >= below->second.size()) {
        return std::nullopt;
    }
    return below->second[seq - below->first];
}

std::optional<std::uint64_t> SeenRecords::next_after(std::uint64_t missing) const {
    const auto below = stretches_.lower_bound(missing);
    return below == stretches_.begin() ? std::nullopt : std::optional(std::prev(below)->first);
}

}  // namespace aftertrace::evidence
