#include "report/json/history_json.h"

#include "report/json/json_values.h"
#include "report/text/patch.h"

namespace aftertrace::report {

json::Value changes_json(const queries::SessionChanges& changes, const session::Session& session) {
    return json::array_of(changes.files, [&](const queries::ChangedFile& file) {
        const auto id_of = [&session](session::Index call) { return session.calls[call].id; };
        return json::Object{{"path", file.path},
                            {"action", name_of(file.action)},
                            {"renamed_from", text_or_null(file.renamed_from)},
                            {"added", file.added},
                            {"removed", file.removed},
                            {"diff", patch_text(changes.root, file)},
                            {"recoverable", file.recoverable},
                            {"observed", file.observed},
                            {"committed", file.committed},
                            {"calls", json::array_of(file.calls, id_of)},
                            {"note", text_or_null(file.note)}};
    });
}

json::Value blame_line_json(const queries::Blame& blame, std::size_t number, bool why) {
    const queries::BlameLine& line = blame.lines[number - 1];
    const queries::BlameAuthor nobody;
    const queries::BlameAuthor& author = line.author == session::kNone ? nobody : blame.authors[line.author];
    json::Value value = json::Object{{"line", number},
                                     {"text", line.text},
                                     {"session", text_or_null(author.origin.session)},
                                     {"call", text_or_null(author.origin.call_id)},
                                     {"time", time_or_null(author.origin.time)}};
    if (why) {
        value.set("prompt", text_or_null(author.prompt));
        value.set("said", text_or_null(author.said));
    }
    return value;
}

json::Value undo_json(const history::UndoPlan& plan, bool carried_out) {
    json::Array rows;
    for (const history::UndoStep& step : plan.steps) {
        if (!step.is_folder) {
            rows.emplace_back(json::Object{{"path", step.path},
                                           {"result", name_of(step.result)},
                                           {"reason", step.reason},
                                           {"written", carried_out && step.writes}});
        }
    }
    return rows;
}

}  // namespace aftertrace::report
