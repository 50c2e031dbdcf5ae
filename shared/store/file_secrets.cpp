#include "store/file_secrets.h"

#include <fcntl.h>

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"
#include "redact/limits.h"

namespace aftertrace::store {
namespace {

constexpr const char* kFolder = "read-from-files";
constexpr const char* kReadMark = "read ";
constexpr const char* kMadeUpMark = "made up ";

/// Even if the agent was the first to spell it out.
bool is_surely_real(const redact::Sighting& sighting) {
    return sighting.is_expected && sighting.look == redact::Look::Random;
}

}  // namespace

bool FileSecrets::contains(const std::string& fingerprint) const {
    return notes_.contains(fingerprint) || store_->stamp(kFolder + ("/" + fingerprint)).exists() ||
           redactor_->has_mark(kReadMark + fingerprint);
}

void FileSecrets::add(const redact::Sighting& sighting, std::string_view file) {
    if (contains(sighting.fingerprint)) {
        return;
    }
    // A file each for a dump of thousands would keep the agent waiting.
    if (unsaved_.size() >= redact::kMaxSightings) {
        redactor_->add_mark(kReadMark + sighting.fingerprint);
        return;
    }
    notes_[sighting.fingerprint] = sighting.name + "\n" + redactor_->redact_text(file);
    unsaved_.push_back(sighting.fingerprint);
}

void FileSecrets::add_shown(const std::vector<redact::Sighting>& sightings, const ShownFiles& shown) {
    for (const redact::Sighting& sighting : sightings) {
        const bool is_shown = sighting.is_expected || shown.in_every_field || sighting.field == "output";
        if (!is_shown || sighting.look == redact::Look::StandIn ||
            (!is_surely_real(sighting) && redactor_->has_mark(kMadeUpMark + sighting.fingerprint))) {
            continue;
        }
        const std::vector<std::string> own{resolve_path(shown.cwd, sighting.file)};
        const std::vector<std::string>& paths = sighting.file.empty() ? shown.paths : own;
        const auto real = std::find_if(paths.begin(), paths.end(), [&](const std::string& path) {
            return redact::is_likely_in(sighting.look, path, shown.cwd);
        });
        if (real != paths.end() || (paths.empty() && sighting.is_expected)) {
            add(sighting, paths.size() == 1 ? paths.front() : "");
        }
    }
}

void FileSecrets::add_file(const std::string& path, const redact::RedactedText& content) {
    add_shown(content.sightings(), {.paths = {path}, .in_every_field = true});
}

void FileSecrets::note_made_up(const std::vector<redact::Sighting>& sightings) {
    for (const redact::Sighting& sighting : sightings) {
        if (sighting.is_new && !is_surely_real(sighting) && sighting.field == "input") {
            redactor_->add_mark(kMadeUpMark + sighting.fingerprint);
        }
    }
}

void FileSecrets::describe(redact::Sighting& sighting) const {
    if (!sighting.name.empty()) {
        return;
    }
    std::string note;
    if (const auto added = notes_.find(sighting.fingerprint); added != notes_.end()) {
        note = added->second;
    } else if (const auto folder = store_->child(kFolder, IfMissing::Fail)) {
        note = repair_utf8(folder->read(sighting.fingerprint).value_or(""));
    }
    if (const std::vector<std::string_view> lines = split(note, '\n'); lines.size() == 2) {
        sighting.name = lines[0];
        sighting.file = sighting.file.empty() ? lines[1] : sighting.file;
    }
}

Status FileSecrets::save() {
    if (unsaved_.empty()) {
        return {};
    }
    ASSIGN_OR_RETURN(const Directory folder, store_->child(kFolder, IfMissing::Create));
    for (; !unsaved_.empty(); unsaved_.pop_back()) {
        ASSIGN_OR_RETURN(const Fd file, folder.open_file(unsaved_.back(), O_WRONLY | O_CREAT | O_TRUNC));
        RETURN_IF_ERROR(write_all(file.get(), notes_[unsaved_.back()]));
    }
    return {};
}

}  // namespace aftertrace::store
