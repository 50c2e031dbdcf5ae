#include "history/reported_files.h"

#include <utility>

#include "base/path.h"
#include "base/text.h"
#include "ingest/earlier_file.h"

namespace aftertrace::history {
namespace {

void refer_to_blob(record::Draft& draft, const ContentId& id) {
    ingest::leave_out_earlier_file(draft, json::Object{{"id", to_hex(id)}});
}

}  // namespace

void refer_to_kept_file(record::Draft& draft, const store::Store& store) {
    const auto edit = ingest::edit_with_earlier_file(draft);
    if (const auto blobs = edit ? Blobs::open(store, IfMissing::Fail) : Failure(Error{})) {
        if (const auto kept = blobs->use(blobs->id_of(*edit->before)); kept && kept->form == BlobText::Form::Clean) {
            refer_to_blob(draft, kept->id);
        }
    }
}

ContentId ReportedFiles::follow(const std::string& path, const ContentId& id) {
    // Without the start of its path, so that a worktree's files are stored as differences too.
    const std::string name = fmt::format("{}/{}", file_name_of(parent_of(path)), file_name_of(path));
    const std::lock_guard lock(mutex_);
    return std::exchange(latest_[name], id);
}

void ReportedFiles::move_to_history(record::Draft& draft, store::Writer& writer) {
    const auto edit = settings_.enabled ? ingest::edit_with_earlier_file(draft) : std::nullopt;
    if (!edit || edit->before->size() > settings_.max_file_bytes) {
        return;
    }
    const redact::RedactedText text = writer.redactor().redact_file(edit->path, *edit->before);
    const auto blobs = text.sightings().empty() ? Blobs::open(writer.store(), IfMissing::Create) : Failure(Error{});
    if (!blobs) {
        return;
    }
    const ContentId id = blobs->id_of(text.text());
    const ContentId similar = follow(edit->path, id);
    if (blobs->use(id) || blobs->add(id, BlobText(text), similar)) {
        refer_to_blob(draft, id);
    }
}

std::optional<ContentId> reported_blob(const json::Value& body) {
    ContentId id{};
    return from_hex(body[ingest::kEarlierFileKey]["id"].string(), id) ? std::optional(id) : std::nullopt;
}

}  // namespace aftertrace::history
