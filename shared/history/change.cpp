#include "history/change.h"

#include <span>

#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"
#include "crypto/hash.h"

namespace aftertrace::history {
namespace {

void set_unless_empty(json::Value& object, std::string_view key, json::Value value) {
    if (!value.string().empty() || !value.items().empty() || value.is_object() || value.is_true()) {
        object.set(key, std::move(value));
    }
}

}  // namespace

std::string Observation::as_seen(const std::string& path) const {
    return seen_as.empty() || !is_within(path, root) ? path : resolve_path(seen_as, relative_to(path, root));
}

json::Value path_json(std::string_view path) {
    if (is_valid_utf8(path)) {
        return path;
    }
    return json::Object{{"hex", to_hex({crypto::bytes_of(path), path.size()})}};
}

std::string path_from(const json::Value& value) {
    if (!value.is_object()) {
        return std::string(value.string());
    }
    std::vector<std::uint8_t> bytes(value["hex"].string().size() / 2);
    return from_hex(value["hex"].string(), bytes) ? std::string(crypto::as_text(bytes)) : "";
}

json::Value change_json(const Change& change, std::string_view root) {
    json::Value value = json::Object{{"path", path_json(relative_to(change.path, root))},
                                     {"before", version_json(change.before)},
                                     {"after", version_json(change.after)},
                                     {"time", change.time}};
    set_unless_empty(value, "doubt", change.doubt);
    if (!change.moved_from.empty()) {
        value.set("moved_from", path_json(relative_to(change.moved_from, root)));
    }
    set_unless_empty(value, "lost", change.lost);
    return value;
}

Change change_from(const json::Value& value, std::string_view root) {
    return {.path = resolve_path(root, path_from(value["path"])),
            .before = version_from(value["before"]),
            .after = version_from(value["after"]),
            .time = value["time"].integer(),
            .doubt = std::string(value["doubt"].string()),
            .moved_from = value.has("moved_from") ? resolve_path(root, path_from(value["moved_from"])) : "",
            .lost = value["lost"].is_true()};
}

json::Value commit_json(const Commit& commit) {
    return json::Object{{"hash", commit.hash}, {"subject", repair_utf8(commit.subject)}};
}

json::Value move_json(const Move& move) {
    return json::Object{{"from", move.from}, {"to", move.to}, {"what", repair_utf8(move.what)}, {"files", move.files}};
}

Commit commit_from(const json::Value& value) {
    return {std::string(value["hash"].string()), std::string(value["subject"].string())};
}

Move move_from(const json::Value& value) {
    return {std::string(value["from"].string()), std::string(value["to"].string()), std::string(value["what"].string()),
            static_cast<std::uint64_t>(value["files"].integer())};
}

std::vector<json::Value> record_bodies(const Observation& observation) {
    constexpr std::size_t kBytesOfChange = 400;  // without its paths
    constexpr std::size_t kMaxBodyBytes = 256 * 1024;
    json::Value start = json::Object{{"root", path_json(observation.root)}, {"call_time", observation.call_time}};
    set_unless_empty(start, "seen_as", path_json(observation.seen_as));
    std::vector<json::Value> bodies{start};
    json::Array files;
    std::size_t bytes = 0;
    for (Change change : observation.changes) {
        // Git's hash has no key, so with a diff it would let anyone test guesses at a password.
        for (Version* version : {&change.before, &change.after}) {
            version->git = version->kept == Keeping::Redacted ? GitId{} : version->git;
        }
        if (bytes > kMaxBodyBytes) {
            bodies.back().set("files", std::exchange(files, {}));
            bodies.push_back(start);
            bytes = 0;
        }
        files.push_back(change_json(change, observation.root));
        bytes += kBytesOfChange + change.path.size() + change.moved_from.size();
    }
    json::Value& last = bodies.back();
    last.set("files", std::move(files));
    set_unless_empty(last, "whole", observation.whole);
    set_unless_empty(last, "branch", repair_utf8(observation.branch));
    set_unless_empty(last, "unchanged", json::array_of(observation.unchanged, path_json));
    set_unless_empty(last, "commits", json::array_of(observation.commits, commit_json));
    set_unless_empty(last, "moves", json::array_of(observation.moves, move_json));
    return bodies;
}

Observation observation_from(const json::Value& body) {
    Observation observation{.root = path_from(body["root"]),
                            .seen_as = path_from(body["seen_as"]),
                            .branch = std::string(body["branch"].string()),
                            .call_time = body["call_time"].integer(),
                            .whole = body["whole"].is_true()};
    for (const json::Value& file : body["files"].items()) {
        observation.changes.push_back(change_from(file, observation.root));
    }
    for (const json::Value& path : body["unchanged"].items()) {
        observation.unchanged.push_back(path_from(path));
    }
    for (const json::Value& commit : body["commits"].items()) {
        observation.commits.push_back(commit_from(commit));
    }
    for (const json::Value& move : body["moves"].items()) {
        observation.moves.push_back(move_from(move));
    }
    return observation;
}

}  // namespace aftertrace::history
