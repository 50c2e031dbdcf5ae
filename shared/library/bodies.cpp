#include "library/bodies.h"

#include <cerrno>

#include "base/unicode.h"
#include "ingest/repeated_reads.h"
#include "library/record_line.h"

namespace aftertrace::library {
namespace {

std::string finished_text(std::string_view text) {
    return terminal_safe(text.substr(0, text.find_last_not_of('\n') + 1));
}

}  // namespace

std::string CallBody::input_text() const {
    return finished_text(client->input_text(request.tool, input));
}

std::string CallBody::output_text() const {
    return finished_text(client->output_text(request.tool, output));
}

std::vector<call::FileDiff> CallBody::diffs() const {
    return client->diffs(request.tool, input, output, request.cwd);
}

Result<Bodies> Bodies::open(const store::Store& store, const session::Session& session) {
    auto log = store.open_log(session.id);
    if (!log && log.error().code != ENOENT) {
        return Failure(log.error());
    }
    return Bodies(store.root().path(), log ? *std::move(log) : Fd(), session);
}

Result<std::string> Bodies::line(const session::RecordRef& record) const {
    if (!record.exists()) {
        return fail("there is no such record");
    }
    return record.pending ? session_->pending_lines[record.offset] : read_record_line(log_.get(), record);
}

json::Value Bodies::body(const session::RecordRef& record) const {
    auto parsed = line(record).and_then(record::parse_record);
    if (!parsed) {
        return {};
    }
    if (const json::Value* same = parsed->body.find(ingest::kSameTextKey)) {
        const session::Index call = find_call(*session_, (*same)["call"].string());
        const session::RecordRef earlier = call == session::kNone ? session::RecordRef() : session_->calls[call].result;
        ingest::restore_same_text(parsed->body,
                                  line(earlier).and_then(record::parse_record).value_or(record::Record()).body);
    }
    auto meant = clients::client_named(session_->client).reclassified(*parsed);
    return std::move(meant ? meant->body : parsed->body);
}

CallBody Bodies::detail(const session::Call& call) const {
    json::Value asked = body(call.input);
    const clients::Client& client = clients::client_named(session_->client);
    return {.client = &client,
            .request = client.request(call.tool, asked),
            .response = client.response(call.tool, body(call.transcript_result)),
            .input = asked.take("input"),
            .output = body(call.result).take("output")};
}

std::string Bodies::text(const session::Message& words) const {
    const json::Value said = body(words.record);
    return said.has("text") ? std::string(said["text"].string()) : words.summary;
}

}  // namespace aftertrace::library
