#include "history/saved_undo.h"

#include "json/parse.h"
#include "json/write.h"

namespace aftertrace::history {
namespace {

Result<Directory> undo_folder(const Blobs& blobs, IfMissing if_missing) {
    return blobs.history_folder().child("undo", if_missing);
}

}  // namespace

Status save_undo(const Blobs& blobs, const SavedUndo& undo) {
    ASSIGN_OR_RETURN(const Directory folder, undo_folder(blobs, IfMissing::Create));
    const auto file_json = [&undo](const Change& change) { return change_json(change, undo.root); };
    const json::Value value = json::Object{
        {"session", undo.session}, {"root", path_json(undo.root)}, {"files", json::array_of(undo.changes, file_json)}};
    return folder.replace(undo.name, json::write(value), Durability::Synced);
}

std::vector<SavedUndo> saved_undos(const Blobs& blobs) {
    std::vector<SavedUndo> undos;
    const auto folder = undo_folder(blobs, IfMissing::Fail);
    const auto listed = folder.and_then([](const Directory& opened) { return opened.list(); });
    for (const std::string& name : listed.value_or(std::vector<std::string>{})) {
        if (!name.starts_with('.')) {
            const json::Value value = json::parse(folder->read(name).value_or("")).value_or(json::Value());
            Observation read = observation_from(value);
            undos.push_back({name, std::string(value["session"].string()), read.root, std::move(read.changes)});
        }
    }
    return undos;
}

Status forget_undo(const Blobs& blobs, const std::string& name) {
    ASSIGN_OR_RETURN(const Directory folder, undo_folder(blobs, IfMissing::Fail));
    return folder.remove(name);
}

}  // namespace aftertrace::history
