#include "library/earlier_files.h"

#include <set>
#include <utility>

#include "base/text.h"
#include "call/replace.h"
#include "history/reported_files.h"
#include "ingest/earlier_file.h"
#include "redact/marker.h"

namespace aftertrace::library {
namespace {

std::optional<std::string> text_in_history(const std::string& store_path, const json::Value& result) {
    const auto id = history::reported_blob(result);
    const auto store = id ? store::Store::open(store_path, IfMissing::Fail) : Failure(Error{});
    const auto blobs = store ? history::Blobs::open(*store, IfMissing::Fail) : Failure(Error{});
    auto text = blobs ? blobs->read(*id) : Failure(Error{});
    return text ? std::optional(*std::move(text)) : std::nullopt;
}

/// A scrub changes the size.
std::optional<std::string> if_of_size(std::optional<std::string> text, std::int64_t size) {
    const bool fits = text && (std::cmp_equal(text->size(), size) || contains(*text, redact::kMarkerStart));
    return fits ? std::move(text) : std::nullopt;
}

std::optional<std::string> text_left_by(const CallBody& body, std::optional<std::string> before) {
    if (body.request.kind == call::ToolKind::Read) {
        return body.client->output_text(body.request.tool, body.output);
    }
    std::vector<call::FileDiff> diffs = body.diffs();
    if (diffs.size() != 1) {
        return std::nullopt;
    }
    if (before) {
        diffs.front().before = std::move(before);
    }
    return call::text_after(std::move(diffs.front()));
}

}  // namespace

std::optional<std::string> EarlierFiles::text_before(json::Value result) {
    // Back to a file that is at hand, and then forwards through the calls on the way.
    std::vector<std::pair<session::Index, std::int64_t>> calls_and_sizes;
    std::set<session::Index> seen;
    std::optional<std::string> text;
    while (true) {
        const json::Value& where = result[ingest::kEarlierFileKey];
        const session::Index source = where.has("call") ? find_call(session_, where["call"].string()) : session::kNone;
        if (source == session::kNone || !seen.insert(source).second) {
            text = text_in_history(bodies_.store_path(), result);
            break;
        }
        if (auto known = left_by_.extract(source)) {
            text = if_of_size(std::move(known.mapped()), where["size"].integer());
            break;
        }
        calls_and_sizes.emplace_back(source, where["size"].integer());
        result = bodies_.body(session_.calls[source].result);
    }
    for (; !calls_and_sizes.empty(); calls_and_sizes.pop_back()) {
        const auto [source, size] = calls_and_sizes.back();
        text = if_of_size(text_left_by(bodies_.detail(session_.calls[source]), std::move(text)), size);
    }
    return text;
}

std::vector<call::FileDiff> EarlierFiles::diffs_of(session::Index call) {
    const session::Call& made = session_.calls[call];
    std::vector<call::FileDiff> diffs = bodies_.detail(made).diffs();
    if (diffs.size() == 1 && !diffs.front().before) {
        diffs.front().before = text_before(bodies_.body(made.result));
        left_by_[call] = call::text_after(diffs.front());
    }
    return diffs;
}

}  // namespace aftertrace::library
