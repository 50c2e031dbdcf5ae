#include "library/resolutions_view.h"

#include <algorithm>
#include <utility>

namespace aftertrace::library {

bool ResolutionsView::update(const LoadContext* context) {
    const FileStamp stamp = context == nullptr ? FileStamp() : store::Resolutions::stamp(context->store.root());
    if (std::exchange(stamp_, stamp) == stamp) {
        return false;
    }
    all_ = std::make_shared<const store::Resolutions>(
        context == nullptr ? store::Resolutions() : store::Resolutions::read(context->store.root(), context->config));
    reviewed_.clear();
    for (const store::Resolution& each : all_->all()) {
        if (each.status == store::ResolutionStatus::Reviewed && all_->latest(each.subject, each.id) == &each) {
            reviewed_[each.session].push_back(each.id);
        }
    }
    for (auto& [session, ids] : reviewed_) {
        std::sort(ids.begin(), ids.end());
    }
    return true;
}

std::vector<std::string> ResolutionsView::reviewed_in(const std::string& session) const {
    const auto found = reviewed_.find(session);
    return found == reviewed_.end() ? std::vector<std::string>() : found->second;
}

}  // namespace aftertrace::library
