#include "store/file_secrets.h"

#include <fcntl.h>

namespace aftertrace::store {
namespace {

constexpr const char* kFolder = "read-from-files";

}  // namespace

bool FileSecrets::contains(const std::string& fingerprint) const {
    return added_.contains(fingerprint) || store_->stamp(kFolder + ("/" + fingerprint)).exists();
}

void FileSecrets::add(const std::string& fingerprint) {
    if (!contains(fingerprint)) {
        unsaved_.push_back(fingerprint);
    }
    added_.insert(fingerprint);
}

Status FileSecrets::save() {
    if (unsaved_.empty()) {
        return {};
    }
    ASSIGN_OR_RETURN(const Directory folder, store_->child(kFolder, IfMissing::Create));
    for (; !unsaved_.empty(); unsaved_.pop_back()) {
        RETURN_IF_ERROR(folder.open_file(unsaved_.back(), O_WRONLY | O_CREAT));
    }
    return {};
}

}  // namespace aftertrace::store
