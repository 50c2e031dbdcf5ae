#include "history/upkeep.h"

#include <algorithm>
#include <cerrno>
#include <set>

#include "base/lines.h"
#include "base/text.h"
#include "history/project.h"
#include "history/reported_files.h"
#include "history/saved_undo.h"
#include "history/skipped.h"
#include "ingest/earlier_file.h"
#include "record/chain.h"
#include "record/record.h"

namespace aftertrace::history {
namespace {

using ContentIds = std::set<ContentId>;

void add_ids(std::span<const Change> changes, ContentIds& ids) {
    for (const Change& change : changes) {
        ids.insert({change.before.id, change.after.id});
    }
}

Status add_ids_in_log(const store::Store& store, const std::string& session, ContentIds& ids) {
    const auto log = store.open_log(session);
    if (!log) {
        return log.error().code == ENOENT ? Status() : Failure(log.error());
    }
    RETURN_IF_ERROR(for_each_line(log->get(), 0, [&ids](std::string_view line, std::uint64_t /*offset*/) {
        const auto body = [line] { return record::parse_record(line).value_or(record::Record()).body; };
        const std::string_view kind = record::peek_head(line, "kind");
        if (kind == name_of(record::Kind::Changes)) {
            add_ids(observation_from(body()).changes, ids);
        } else if (kind == name_of(record::Kind::Result) && contains(line, ingest::kEarlierFileKey)) {
            ids.insert(reported_blob(body()).value_or(ContentId{}));
        }
        return true;
    }));
    return {};
}

/// Adds what calls that are running may yet record, and returns their projects. It closes those of deleted sessions.
std::set<std::string> add_ids_of_open_calls(const store::Store& store, const Blobs& blobs, ContentIds& ids) {
    std::set<std::string> roots;
    const auto calls = OpenCalls::open(blobs.history_folder(), IfMissing::Fail);
    for (const OpenCall& call : calls ? calls->list() : std::vector<OpenCall>()) {
        if (!store.log_stamp(call.session).exists()) {
            calls->close(call);
            continue;
        }
        roots.insert(call.root);
        for (const SeenFile& file : call.before) {
            ids.insert(file.version.id);
        }
        for (const FoundChange& found : calls->news_of(call).found) {
            add_ids({&found.change, 1}, ids);
        }
    }
    return roots;
}

/// A snapshot in use keeps its blobs. Any other goes, and the next look there starts afresh.
Status prune_snapshots(const Blobs& blobs, const std::set<std::string>& in_use, ContentIds& ids) {
    const auto folder = blobs.history_folder().child(kProjectsFolder, IfMissing::Fail);
    if (!folder) {
        return {};
    }
    ASSIGN_OR_RETURN(const std::vector<std::string> listed, folder->list());
    for (const std::string& name : listed) {
        const Snapshot snapshot = Snapshot::load(*folder, name, blobs.key());
        if (!in_use.contains(snapshot.root) && !contains(name, ".")) {
            RETURN_IF_ERROR(folder->remove(name));
            continue;
        }
        for (const auto& [path, seen] : snapshot.folders()) {
            for (PackedEntries entries(seen.entries); !entries.at_end(); entries.next()) {
                ids.insert(entries.entry().version.id);
            }
        }
    }
    return {};
}

/// Stores it whole. Returns whether it held a secret.
Result<bool> redact_again(const Blobs& blobs, redact::Redactor& redactor, const BlobInfo& info, bool even_if_clean) {
    const auto text = blobs.read(info.id);
    if (!text) {
        return false;
    }
    const redact::RedactedText redacted = redactor.redact_file("", *text);
    const bool held_secret = redacted.text() != *text;
    if (held_secret || even_if_clean) {
        RETURN_IF_ERROR(blobs.replace(info.id, BlobText(redacted)));
    }
    return held_secret;
}

}  // namespace

Result<std::vector<std::string>> blob_names(const store::Store& store) {
    std::vector<std::string> listed;
    if (const auto blobs = Blobs::open(store, IfMissing::Fail)) {
        ASSIGN_OR_RETURN(const std::vector<BlobFile> files, blobs->list());
        for (const BlobFile& file : files) {
            listed.push_back(to_hex(file.id));
        }
    }
    return listed;
}

std::vector<std::string> blobs_of(const json::Value& body) {
    std::vector<std::string> listed;
    for (const Change& change : observation_from(body).changes) {
        for (const Version* version : {&change.before, &change.after}) {
            if (version->has_blob()) {
                listed.push_back(to_hex(version->id));
            }
        }
    }
    return listed;
}

Result<bool> scrub_blob(const store::Store& store, redact::Redactor& redactor, const std::string& name) {
    ASSIGN_OR_RETURN(const Blobs blobs, Blobs::open(store, IfMissing::Fail));
    ContentId id{};
    const auto info = from_hex(name, id) ? blobs.info(id) : std::nullopt;
    if (!info || info->form == BlobText::Form::Included) {
        return false;
    }
    if (info->base != ContentId{}) {
        // The secret's bytes may lie in the base.
        ASSIGN_OR_RETURN(const bool in_base, scrub_blob(store, redactor, to_hex(info->base)));
        ASSIGN_OR_RETURN(const bool in_own, redact_again(blobs, redactor, *info, false));
        return in_base || in_own;
    }
    if (const auto text = blobs.read(id); !text || redactor.redact_file("", *text).text() == *text) {
        return false;
    }
    ASSIGN_OR_RETURN(const FileLock lock, blobs.lock_bases(kSecond));
    ASSIGN_OR_RETURN(const std::vector<BlobFile> files, blobs.list());
    for (const BlobFile& file : files) {
        if (const auto other = blobs.info(file.id); other && other->base == id) {
            RETURN_IF_ERROR(redact_again(blobs, redactor, *other, true));
        }
    }
    return redact_again(blobs, redactor, *info, false);
}

Status prune_blobs(const store::Store& store) {
    const auto blobs = Blobs::open(store, IfMissing::Fail);
    if (!blobs) {
        return {};
    }
    // Listed first, so that what a hook adds meanwhile stays. So does what it uses again, which is checked below.
    ASSIGN_OR_RETURN(const std::vector<BlobFile> files, blobs->list());
    ContentIds wanted;
    RETURN_IF_ERROR(prune_snapshots(*blobs, add_ids_of_open_calls(store, *blobs, wanted), wanted));
    ASSIGN_OR_RETURN(const std::vector<std::string> sessions, store.session_ids());
    for (const std::string& session : sessions) {
        RETURN_IF_ERROR(add_ids_in_log(store, session, wanted));
    }
    for (const SavedUndo& undo : saved_undos(*blobs)) {
        if (store.log_stamp(undo.session).exists()) {
            add_ids(undo.changes, wanted);
        } else {
            RETURN_IF_ERROR(forget_undo(*blobs, undo.name));
        }
    }
    for (const ContentId& id : ContentIds(wanted)) {
        wanted.insert(blobs->info(id).value_or(BlobInfo{}).base);
    }
    ASSIGN_OR_RETURN(const std::vector<BlobFile> later, blobs->list());
    std::uint64_t left = 0;
    for (const BlobFile& file : later) {
        const auto was = std::ranges::lower_bound(files, file.id, {}, &BlobFile::id);
        if (wanted.contains(file.id) || was == files.end() || was->id != file.id || was->used_ns != file.used_ns) {
            left += file.bytes;
        } else {
            RETURN_IF_ERROR(blobs->remove(file.id));
        }
    }
    return blobs->note_removal(left);
}

Status keep_under_cap(const Blobs& blobs, const Settings& settings) {
    if (blobs.rough_size() <= settings.max_store_bytes) {
        return {};
    }
    ASSIGN_OR_RETURN(std::vector<BlobFile> files, blobs.list());
    std::sort(files.begin(), files.end(),
              [](const BlobFile& left, const BlobFile& right) { return left.used_ns > right.used_ns; });
    // Well under the cap, so that this is rare.
    const std::uint64_t room = settings.max_store_bytes / 10 * 8;
    std::uint64_t left = 0;
    bool is_full = false;
    for (const BlobFile& file : files) {
        is_full = is_full || left + file.bytes > room;
        if (is_full) {
            RETURN_IF_ERROR(blobs.remove(file.id));
        } else {
            left += file.bytes;
        }
    }
    return blobs.note_removal(left);
}

Usage usage_of(const store::Store& store) {
    Usage usage;
    const auto files = Blobs::open(store, IfMissing::Fail).and_then([](const Blobs& blobs) { return blobs.list(); });
    for (const BlobFile& file : files.value_or(std::vector<BlobFile>{})) {
        ++usage.blobs;
        usage.bytes += file.bytes;
    }
    return usage;
}

LeftOut left_out_of(const store::Store& store, const std::string& root) {
    LeftOut left_out;
    const auto blobs = Blobs::open(store, IfMissing::Fail);
    const auto folder = blobs ? blobs->history_folder().child(kProjectsFolder, IfMissing::Fail) : Failure(Error{});
    if (!folder) {
        return left_out;
    }
    const Snapshot snapshot = Snapshot::load(*folder, snapshot_name(*blobs, root), blobs->key());
    for (const auto& [path, seen] : snapshot.folders()) {
        for (PackedEntries entries(seen.entries); !entries.at_end(); entries.next()) {
            const Version& version = entries.entry().version;
            if (entries.entry().skipped != 0) {
                left_out.folders.push_back(join_path(path, entries.name()));
            } else if (!version.is_kept() && version.kept != Keeping::Built && !is_by_product(entries.name())) {
                left_out.files[version.kept].push_back(join_path(path, entries.name()));
            }
        }
    }
    std::sort(left_out.folders.begin(), left_out.folders.end());
    for (auto& [kept, paths] : left_out.files) {
        std::sort(paths.begin(), paths.end());
    }
    return left_out;
}

}  // namespace aftertrace::history
