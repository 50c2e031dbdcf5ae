#include "store/log_follower.h"

#include <utility>

#include "base/lines.h"
#include "record/chain.h"

namespace aftertrace::store {

Status LogFollower::read_new(const Store& store, const std::string& session,
                             const std::function<bool(std::string_view)>& visit) {
    ASSIGN_OR_RETURN(const Fd log, store.open_log(session));
    if (const std::uint64_t inode = stamp_of(log.get()).inode; std::exchange(inode_, inode) != inode) {
        offset_ = 0;
    }
    const auto visit_new = [&](std::string_view line, std::uint64_t) {
        const auto parts = record::split_line(line);
        if (!parts || parts->seq <= last_seq_) {
            return true;
        }
        const bool taken = visit(line);
        last_seq_ = taken ? parts->seq : last_seq_;
        return taken;
    };
    ASSIGN_OR_RETURN(offset_, for_each_line(log.get(), offset_, visit_new));
    return {};
}

}  // namespace aftertrace::store
