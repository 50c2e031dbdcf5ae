#include "history/open_calls.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <span>

#include "base/lines.h"
#include "base/path.h"
#include "base/text.h"
#include "json/parse.h"
#include "json/write.h"

namespace aftertrace::history {
namespace {

std::uint64_t word_hash(const crypto::Key& key, std::string_view word) {
    // Too few bits to confirm a guess at a password among the words.
    return crypto::short_hash(key, word) & 0xfffffU;
}

json::Value open_call_json(const OpenCall& call) {
    const auto named = [](const NamedPath& path) {
        return json::Object{{"path", path_json(path.path)},
                            {"recursive", path.recursive},
                            {"glob", path.glob},
                            {"in_tree", path.in_tree},
                            {"replaced", path.replaced}};
    };
    const auto seen = [](const SeenFile& file) {
        return json::Object{{"path", path_json(file.path)}, {"version", version_json(file.version)}};
    };
    return json::Object{{"session", call.session},
                        {"id", call.id},
                        {"tool", call.tool},
                        {"agent", call.agent},
                        {"call_time", call.call_time},
                        {"opened_ns", call.opened_ns},
                        {"root", path_json(call.root)},
                        {"seen_as", path_json(call.seen_as)},
                        {"watches_tree", call.watches_tree},
                        {"is_edit", call.is_edit},
                        {"may_write_anything", call.may_write_anything},
                        {"in_background", call.in_background},
                        {"words", json::array_of(call.words)},
                        {"named", json::array_of(call.named, named)},
                        {"before", json::array_of(call.before, seen)},
                        {"before_is_complete", call.before_is_complete}};
}

OpenCall open_call_from(const std::string& file, const json::Value& value) {
    const auto text = [&value](std::string_view key) { return std::string(value[key].string()); };
    OpenCall call{.file = file,
                  .session = text("session"),
                  .id = text("id"),
                  .tool = text("tool"),
                  .agent = text("agent"),
                  .call_time = value["call_time"].integer(),
                  .opened_ns = value["opened_ns"].integer(),
                  .root = path_from(value["root"]),
                  .seen_as = path_from(value["seen_as"]),
                  .watches_tree = value["watches_tree"].is_true(),
                  .is_edit = value["is_edit"].is_true(),
                  .may_write_anything = value["may_write_anything"].is_true(),
                  .in_background = value["in_background"].is_true(),
                  .before_is_complete = value["before_is_complete"].is_true()};
    for (const json::Value& word : value["words"].items()) {
        call.words.push_back(static_cast<std::uint64_t>(word.integer()));
    }
    for (const json::Value& path : value["named"].items()) {
        call.named.push_back({path_from(path["path"]), path["recursive"].is_true(), path["glob"].is_true(),
                              path["in_tree"].is_true(), path["replaced"].is_true()});
    }
    for (const json::Value& seen : value["before"].items()) {
        call.before.push_back({path_from(seen["path"]), version_from(seen["version"])});
    }
    return call;
}

void add_news_line(std::string& lines, std::string_view kind, json::Value value) {
    json::append(lines, json::Object{{std::string(kind), std::move(value)}});
    lines += '\n';
}

void take_news_line(const json::Value& line, const std::string& root, CallNews& news) {
    if (const json::Value* found = line.find("found")) {
        news.found.push_back({change_from(*found, root), (*found)["changed_ns"].integer()});
    } else if (const json::Value* edit = line.find("edit")) {
        news.edits.push_back(change_from(*edit, root));
    } else if (const json::Value* commit = line.find("commit")) {
        news.commits.push_back(commit_from(*commit));
    } else if (const json::Value* move = line.find("move")) {
        news.moves.push_back(move_from(*move));
    } else if (!line.has("session")) {
        news.has_blind_spot = true;
    }
}

}  // namespace

bool OpenCall::has_word(const crypto::Key& key, std::string_view word) const {
    return std::ranges::binary_search(words, word_hash(key, word));
}

bool OpenCall::is_said_to_write(const std::string& path) const {
    const std::string spelt = Observation{.root = root, .seen_as = seen_as}.as_seen(path);
    return std::ranges::any_of(named, [&](const NamedPath& one) {
        return !is_whole_project(one) && (one.reaches(spelt) || one.reaches(path));
    });
}

bool OpenCall::is_said_to_replace(const std::string& path) const {
    return std::ranges::any_of(
        named, [&path](const NamedPath& one) { return one.replaced && with_real_folders(one.path) == path; });
}

bool OpenCall::names(const crypto::Key& key, const std::string& path) const {
    return is_said_to_write(path) || has_word(key, file_name_of(path));
}

std::vector<std::uint64_t> hashed_words(const crypto::Key& key, std::string_view script) {
    constexpr std::string_view kBreaks = " \t\r\n/\\'\"`;&|<>(){}[]=,:$";
    constexpr std::size_t kMaxWords = 2000;
    std::vector<std::uint64_t> words;
    for (std::size_t begin = script.find_first_not_of(kBreaks); begin != kNowhere && words.size() < kMaxWords;) {
        const std::size_t end = script.find_first_of(kBreaks, begin);
        words.push_back(word_hash(key, script.substr(begin, end - begin)));
        begin = script.find_first_not_of(kBreaks, end);
    }
    std::sort(words.begin(), words.end());
    words.erase(std::unique(words.begin(), words.end()), words.end());
    return words;
}

Result<OpenCalls> OpenCalls::open(const Directory& history, IfMissing if_missing) {
    ASSIGN_OR_RETURN(Directory folder, history.child("calls", if_missing));
    return OpenCalls(std::move(folder));
}

std::string OpenCalls::prefix_for(std::string_view session) {
    return to_hex(crypto::hash({session})).substr(0, 16) + "-";
}

Status OpenCalls::add(const OpenCall& call) const {
    return folder_.replace(call.file, json::write(open_call_json(call)) + "\n", Durability::Buffered);
}

std::optional<OpenCall> OpenCalls::find(const std::string& file) const {
    const auto opened = folder_.open_file(file, O_RDONLY);
    if (!opened) {
        return std::nullopt;
    }
    const std::string text = read_all(opened->get()).value_or("");
    const auto head = json::parse(std::string_view(text).substr(0, text.find('\n')));
    return head && head->has("session") ? std::optional(open_call_from(file, *head)) : std::nullopt;
}

std::vector<OpenCall> OpenCalls::list(std::string_view prefix) const {
    std::vector<OpenCall> calls;
    for (const std::string& file : folder_.list().value_or(std::vector<std::string>{})) {
        if (!file.starts_with(prefix)) {
            continue;
        }
        auto call = file.starts_with('.') ? std::nullopt : find(file);
        if (clock_ns() - (call ? call->opened_ns : folder_.stamp(file).changed_ns) > kDay * kNanosPerMilli) {
            (void)folder_.remove(file);
        } else if (call) {
            calls.push_back(*std::move(call));
        }
    }
    std::sort(calls.begin(), calls.end(),
              [](const OpenCall& left, const OpenCall& right) { return left.opened_ns < right.opened_ns; });
    return calls;
}

void OpenCalls::tell(const OpenCall& call, const CallNews& news) const {
    std::string lines;
    for (const FoundChange& found : news.found) {
        json::Value value = change_json(found.change, call.root);
        value.set("changed_ns", found.changed_ns);
        add_news_line(lines, "found", std::move(value));
    }
    for (const Change& edit : news.edits) {
        add_news_line(lines, "edit", change_json(edit, call.root));
    }
    for (const Commit& commit : news.commits) {
        add_news_line(lines, "commit", commit_json(commit));
    }
    for (const Move& move : news.moves) {
        add_news_line(lines, "move", move_json(move));
    }
    if (news.has_blind_spot) {
        add_news_line(lines, "blind_spot", true);
    }
    if (lines.empty()) {
        return;
    }
    // With no room for its news, a call must not go on to say that nothing changed.
    if (const auto file = folder_.open_file(call.file, O_WRONLY | O_APPEND); file && !write_all(file->get(), lines)) {
        close(call);
    }
}

CallNews OpenCalls::news_of(const OpenCall& call) const {
    CallNews news;
    if (const auto file = folder_.open_file(call.file, O_RDONLY)) {
        (void)for_each_line(file->get(), 0, [&](std::string_view line, std::uint64_t /*offset*/) {
            take_news_line(json::parse(line).value_or(json::Value()), call.root, news);
            return true;
        });
    }
    return news;
}

bool OpenCalls::close(const OpenCall& call) const {
    return unlinkat(folder_.descriptor(), call.file.c_str(), 0) == 0;
}

}  // namespace aftertrace::history
