#include "history/keeper.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>

#include "base/path.h"
#include "base/text.h"

namespace aftertrace::history {
namespace {

/// ELF, Mach-O and its universal form or a Java class, a static library, WebAssembly, and a Windows program.
bool starts_like_a_program(std::string_view bytes) {
    using namespace std::string_view_literals;
    constexpr std::array kStarts{"\177ELF"sv, "\xcf\xfa\xed\xfe"sv, "\xca\xfe\xba\xbe"sv, "!<arch>\n"sv, "\0asm"sv,
                                 "MZ\x90"sv};
    return std::ranges::any_of(kStarts, [bytes](std::string_view start) { return bytes.starts_with(start); });
}

Keeping keeping_of(BlobText::Form form) {
    return form == BlobText::Form::Marked ? Keeping::Redacted : Keeping::Blob;
}

}  // namespace

bool holds_private_key(const redact::RedactedText& text) {
    return std::ranges::any_of(text.sightings(),
                               [](const redact::Sighting& sighting) { return sighting.kind == "private-key"; });
}

Version Keeper::without_reading(const std::string& path, const FileStatus& status, AskGit ask) {
    Version version{.mode = status.mode};
    if (!version.has_content()) {
        return version;
    }
    version.size = status.size;
    version.kept = status.size > settings_.max_file_bytes ? Keeping::TooLarge : Keeping::NotRead;
    if (ask == AskGit::Always || version.kept == Keeping::TooLarge) {
        GitIndex* index = indexes_.around(parent_of(path));
        if (const auto tracked = index == nullptr ? GitIndex::Tracked{} : index->find(path, status);
            tracked.unchanged) {
            version.git = tracked.id;
            version.kept = Keeping::Git;
        }
    }
    // These stay the same when the file is moved.
    if (version.kept != Keeping::Git || status.size > settings_.max_file_bytes) {
        version.id = blobs_.id_of(fmt::format("unread {} {} {}", status.inode, status.size, status.modified_ns));
    }
    return version;
}

Keeping Keeper::store(const std::string& path, std::string_view bytes, const ContentId& id, const ContentId& similar) {
    if (const auto known = blobs_.use(id)) {
        return keeping_of(known->form);
    }
    Keeping refusal = starts_like_a_program(bytes) ? Keeping::Built : Keeping::Binary;
    if (!is_binary(bytes)) {
        const redact::RedactedText redacted = redactor_.redact_file(path, bytes);
        if (!holds_private_key(redacted)) {
            const BlobText text(redacted);
            return blobs_.add(id, text, similar) ? keeping_of(text.form()) : Keeping::NotWritten;
        }
        refusal = Keeping::PrivateKey;
    }
    if (const auto included = BlobText::if_included(bytes, settings_, path, root_)) {
        return blobs_.add(id, *included) ? Keeping::Blob : Keeping::NotWritten;
    }
    return refusal;
}

bool Keeper::is_in_index(const std::string& path, const GitId& id) {
    GitIndex* index = indexes_.around(parent_of(path));
    return index != nullptr && id.size != 0 && index->find(path, {}).id == id;
}

void Keeper::compare_with_git(const std::string& path, std::string_view bytes, const Version& earlier,
                              Version& version) {
    if (GitIndex* index = indexes_.around(parent_of(path))) {
        version.git = earlier.id == version.id && earlier.git.size != 0 ? earlier.git : index->id_for(bytes);
        if (is_in_index(path, version.git) || (earlier.kept == Keeping::Git && earlier.git == version.git)) {
            version.kept = Keeping::Git;
        }
    }
}

Version Keeper::keep(const std::string& path, const FileStatus& status, const Version& earlier, AskGit ask) {
    Version version = without_reading(path, status, ask);
    if (!version.has_content() || status.size > settings_.max_file_bytes) {
        return version;
    }
    const auto bytes = content_at(AT_FDCWD, path, status.mode, settings_.max_file_bytes);
    if (!bytes) {
        if (version.kept != Keeping::Git) {
            version.kept = bytes.error().code == EFBIG ? Keeping::TooLarge : Keeping::Unreadable;
        }
        return version;
    }
    version.size = bytes->size();
    version.id = blobs_.id_of(*bytes);
    if (ask == AskGit::Always && version.kept != Keeping::Git) {
        compare_with_git(path, *bytes, earlier, version);
    }
    if (version.kept != Keeping::Git) {
        version.kept = store(path, *bytes, version.id, earlier.id);
    }
    if (ask == AskGit::AsLastResort && version.kept != Keeping::Blob) {
        compare_with_git(path, *bytes, earlier, version);
    }
    // A tracked file that was moved or copied is in git under its old name.
    if (version.kept != Keeping::Git && version.kept != Keeping::Blob && version.kept != Keeping::Built) {
        GitIndex* index = indexes_.around(parent_of(path));
        version.kept = index != nullptr && index->has(version.git) ? Keeping::Git : version.kept;
    }
    return version;
}

}  // namespace aftertrace::history
