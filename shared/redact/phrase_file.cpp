#include "redact/phrase_file.h"

#include <fcntl.h>

#include <algorithm>
#include <cstring>
#include <string>

namespace aftertrace::redact {
namespace {

constexpr const char* kPhraseFileName = "known-phrases";
/// Each costs a little at every word of every record, so only the latest count.
constexpr std::size_t kMaxPhrases = 1024;

}  // namespace

void PhraseFile::list(const KnownPhrase& phrase) {
    if (phrase.probe < probes_.size() && phrase.length > 0) {
        phrases_.push_back(phrase);
        probes_.set(phrase.probe);
    }
}

std::span<const KnownPhrase> PhraseFile::all() {
    if (is_current_ || store_ == nullptr) {
        return phrases_;
    }
    is_current_ = true;
    const FileStamp stamp = store_->stamp(kPhraseFileName);
    if (stamp == stamp_) {
        return phrases_;
    }
    stamp_ = stamp;
    phrases_.clear();
    probes_.reset();
    const std::string bytes = store_->read(kPhraseFileName).value_or("");
    const std::size_t count = bytes.size() / sizeof(KnownPhrase);
    for (std::size_t index = count - std::min(count, kMaxPhrases); index < count; ++index) {
        KnownPhrase phrase;
        std::memcpy(&phrase, bytes.data() + index * sizeof phrase, sizeof phrase);
        list(phrase);
    }
    for (const KnownPhrase& phrase : unsaved_) {
        list(phrase);
    }
    return phrases_;
}

bool PhraseFile::add(const KnownPhrase& phrase) {
    const std::span<const KnownPhrase> known = all();
    if (unsaved_.size() >= kMaxPhrases || std::find(known.begin(), known.end(), phrase) != known.end()) {
        return false;
    }
    unsaved_.push_back(phrase);
    list(phrase);
    return true;
}

Status PhraseFile::save() {
    if (unsaved_.empty() || store_ == nullptr) {
        return {};
    }
    ASSIGN_OR_RETURN(const Fd file, store_->open_file(kPhraseFileName, O_WRONLY | O_APPEND | O_CREAT));
    // Filling up a torn slot keeps the later ones in their places.
    const std::size_t torn = stamp_of(file.get()).size % sizeof(KnownPhrase);
    std::string bytes(torn == 0 ? 0 : sizeof(KnownPhrase) - torn, '\0');
    bytes.append(reinterpret_cast<const char*>(unsaved_.data()), unsaved_.size() * sizeof(KnownPhrase));
    RETURN_IF_ERROR(write_all(file.get(), bytes));
    unsaved_.clear();
    return {};
}

}  // namespace aftertrace::redact
