#include "library/cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "base/text.h"
#include "library/archive.h"
#include "redact/known_file.h"

namespace aftertrace::library {
namespace {

/// Root may read another user's store, but must not leave files in it that its owner cannot replace.
bool is_ours(const Directory& folder) {
    struct stat status {};
    return fstat(folder.descriptor(), &status) == 0 && status.st_uid == geteuid() && (status.st_mode & S_IWUSR) != 0;
}

/// A scrub looks for secrets in the catalog's bytes, while it only ever deletes a session's cache.
Packing packing_of(const std::string& name) {
    return name == store::kCatalogFile ? Packing::Plain : Packing::Compressed;
}

}  // namespace

template <class T>
std::optional<T> Cache::read(const std::string& name) const {
    const auto file =
        store_->root().child(store::kCacheFolder, IfMissing::Fail).and_then([&name](const Directory& folder) {
            return folder.open_file(name, O_RDONLY);
        });
    if (!file) {
        return std::nullopt;
    }
    ArchiveReader reader(file->get(), packing_of(name));
    std::string key;
    reader.get(key);
    if (key != key_) {
        return std::nullopt;
    }
    std::optional<T> value(std::in_place);
    reader.get(*value);
    return reader.is_sound() ? std::move(value) : std::nullopt;
}

template <class T>
void Cache::write(const std::string& name, const T& value, std::uint64_t generation) const {
    if (!is_ours(store_->root())) {
        return;
    }
    const std::string temporary = "." + to_hex(crypto::random_bytes<8>());
    const auto folder = store_->root().child(store::kCacheFolder, IfMissing::Create);
    const auto file = folder.and_then(
        [&](const Directory& opened) { return opened.open_file(temporary, O_WRONLY | O_CREAT | O_EXCL); });
    if (!file) {
        return;
    }
    ArchiveWriter writer(file->get(), packing_of(name));
    writer.put(key_);
    writer.put(value);
    if (!writer.finish() ||
        renameat(folder->descriptor(), temporary.c_str(), folder->descriptor(), name.c_str()) != 0) {
        (void)folder->remove(temporary);
    } else if (redact::generation(store_->root()) != generation) {
        // It may quote a secret that was learnt meanwhile, and the scrub may have passed already.
        (void)folder->remove(name);
    }
}

std::optional<FoldedLog> Cache::read_log(const std::string& session) const {
    return read<FoldedLog>(session);
}

void Cache::write_log(const std::string& session, const FoldedLog& folded) const {
    write(session, folded, folded.generation);
}

void Cache::forget_log(const std::string& session) const {
    if (const auto folder = store_->root().child(store::kCacheFolder, IfMissing::Fail)) {
        (void)folder->remove(session);
    }
}

std::vector<CatalogEntry> Cache::read_catalog() const {
    return read<std::vector<CatalogEntry>>(store::kCatalogFile).value_or(std::vector<CatalogEntry>());
}

void Cache::write_catalog(const std::vector<CatalogEntry>& entries, std::uint64_t generation) const {
    write(store::kCatalogFile, entries, generation);
}

}  // namespace aftertrace::library
