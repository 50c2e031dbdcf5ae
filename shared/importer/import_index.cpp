#include "importer/import_index.h"

#include "base/resources.h"
#include "base/text.h"
#include "crypto/hash.h"

namespace aftertrace::importer {
namespace {

constexpr const char* kIndexFile = "@imported";

std::string stamp_text(const FileStamp& stamp) {
    return fmt::format("{} {} {}\n", stamp.inode, stamp.size, stamp.changed_ns);
}

}  // namespace

ImportIndex::ImportIndex(const store::Store& store) : store_(&store) {
    const auto read = [](const Directory& cache) { return cache.read(kIndexFile); };
    const std::string text = store.root().child(store::kCacheFolder, IfMissing::Fail).and_then(read).value_or("");
    for (const std::string_view line : split(text, '\n')) {
        if (const std::size_t space = line.find(' '); space != kNowhere) {
            keys_.emplace(line.substr(0, space), line.substr(space + 1));
        }
    }
}

std::string ImportIndex::state_of(std::span<const clients::TranscriptFiles> transcripts) {
    std::string state;
    for (const clients::TranscriptFiles& files : transcripts) {
        std::vector<std::string> paths = files.client->agent_files(files.main);
        paths.insert(paths.end(), files.agents_beside.begin(), files.agents_beside.end());
        paths.push_back(files.main);
        for (const std::string& path : paths) {
            state += path + " " + stamp_text(stamp_of(path));
        }
    }
    return state;
}

std::string ImportIndex::key_of(const std::string& session, const std::string& state) const {
    const crypto::Digest digest = crypto::hash({source_digest(), stamp_text(store_->log_stamp(session)), state});
    return to_hex(std::span(digest).first(16));
}

bool ImportIndex::is_up_to_date(const std::string& session, const std::string& state) const {
    const auto found = keys_.find(session);
    return found != keys_.end() && found->second == key_of(session, state);
}

void ImportIndex::note_imported(const std::string& session, const std::string& state) {
    keys_[session] = key_of(session, state);
    changed_ = true;
}

void ImportIndex::save() const {
    if (!changed_) {
        return;
    }
    std::string text;
    for (const auto& [session, key] : keys_) {
        text += fmt::format("{} {}\n", session, key);
    }
    if (const auto cache = store_->root().child(store::kCacheFolder, IfMissing::Create)) {
        (void)cache->replace(kIndexFile, text, Durability::Buffered);
    }
}

}  // namespace aftertrace::importer
