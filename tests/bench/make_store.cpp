// Fills a store with made-up sessions for benchmarks, through the real redactor and writer.
// One session in a hundred edits config/production.yml, prints ECONNRESET, leaks a token and deletes a folder.

#include <array>
#include <cstdio>
#include <random>

#include "base/parallel.h"
#include "base/text.h"
#include "clients/client.h"
#include "store/writer.h"

namespace aftertrace {
namespace {

using json::Array;
using json::Object;

constexpr std::size_t kCallsInATurn = 12;
constexpr std::size_t kEntriesAtOnce = 2000;
constexpr std::size_t kSessionsPerIncident = 100;
constexpr Millis kHistory = 90 * kDay;
constexpr Millis kMaxPause = 4 * kSecond;
constexpr auto kWords = names("cart", "order", "price", "client", "retry", "session", "invoice", "parser", "queue",
                              "cache", "report", "stock", "export", "search", "account", "render", "limit", "index");

class SessionMaker {
public:
    SessionMaker(store::Writer& writer, std::size_t number, Millis start)
        : writer_(writer), random_(number), number_(number), time_(start) {
        id_ = fmt::format("{:08x}-0000-4000-8000-{:012x}", random_() >> 32U, number);
        project_ = fmt::format("/home/dev/projects/{}", word());
    }

    Status make(std::size_t calls) {
        add("SessionStart", Object{{"source", "startup"}});
        for (std::size_t made = 0; made < calls; made = calls_) {
            if (made % kCallsInATurn == 0) {
                begin_turn();
            }
            if (number_ % kSessionsPerIncident == 0 && made == calls / 2 && calls - made >= 4) {
                incident();
            } else {
                ordinary_call();
            }
            RETURN_IF_ERROR(entries_.size() < kEntriesAtOnce ? Status() : flush());
        }
        agent_.clear();
        add("SessionEnd", Object{{"reason", "other"}});
        return flush();
    }

private:
    std::size_t below(std::size_t bound) { return random_() % bound; }
    std::string_view word() { return kWords[below(kWords.size())]; }
    std::string source_file() { return fmt::format("src/{}/{}_{}.py", word(), word(), below(4)); }
    std::string code_line() { return fmt::format("    {} = {}.{}({})", word(), word(), word(), below(100)); }

    std::string code(std::size_t lines) {
        std::string text;
        for (; lines > 0; --lines) {
            text.append(code_line()).append("\n");
        }
        return text;
    }

    void add(std::string_view event, json::Value payload) {
        payload.set("cwd", project_);
        if (!agent_.empty()) {
            payload.set("agent_id", agent_);
            payload.set("agent_type", "Explore");
        }
        add(std::move(clients::default_client().read_hook(std::move(payload), event).drafts.front()));
    }

    void add(record::Draft draft) {
        draft.head.time = time_ += 1 + static_cast<Millis>(below(kMaxPause));
        entries_.push_back(writer_.prepare(std::move(draft)));
    }

    void begin_turn() {
        agent_.clear();
        add("UserPromptSubmit", Object{{"prompt", fmt::format("Fix the {} in the {} code", word(), word())}});
        const Object charge{{"model", "claude-sonnet-4-6"},
                            {"input", below(500)},
                            {"output", below(3000)},
                            {"cache_read", below(90000)}};
        add({.head = {.kind = record::Kind::Usage, .source = record::Source::Transcript},
             .body = Object{{"response", fmt::format("msg_{}_{}", number_, calls_)}, {"charges", Array{charge}}}});
        if (below(6) == 0) {
            agent_ = fmt::format("a{:016x}", random_());
            add("SubagentStart", Object{});
        }
    }

    void call(std::string_view tool, json::Value input, json::Value output, bool failed = false) {
        json::Value payload = Object{{"tool_name", tool},
                                     {"tool_input", std::move(input)},
                                     {"tool_use_id", fmt::format("toolu_{:08}{:08}", number_, calls_++)}};
        add("PreToolUse", payload);
        payload.set(failed ? "error" : "tool_response", std::move(output));
        add(failed ? "PostToolUseFailure" : "PostToolUse", std::move(payload));
    }

    void shell(const std::string& command, const std::string& printed = "") {
        call("Bash", Object{{"command", command}}, Object{{"stdout", printed}, {"stderr", ""}});
    }

    void read(const std::string& path, const std::string& content) {
        call("Read", Object{{"file_path", path}},
             Object{{"type", "text"}, {"file", Object{{"filePath", path}, {"content", content}}}});
    }

    void edit(const std::string& path) {
        const std::string before = code_line();
        const std::string after = code_line();
        const Object hunk{{"oldStart", 7}, {"newStart", 7}, {"lines", Array{"-" + before, "+" + after}}};
        call("Edit", Object{{"file_path", path}, {"old_string", before}, {"new_string", after}},
             Object{{"filePath", path}, {"structuredPatch", Array{hunk}}});
    }

    void ordinary_call() {
        const std::string file = source_file();
        const std::size_t kind = below(100);
        if (kind < 35) {
            read(project_ + "/" + file, code(1 + below(20)));
        } else if (kind < 53) {
            edit(project_ + "/" + file);
        } else if (kind < 63) {
            call("Grep", Object{{"pattern", word()}}, Object{{"filenames", Array{file, source_file()}}});
        } else if (kind < 73) {
            shell(fmt::format("head -{} {} | grep -n {}", below(50), file, word()), code(below(6)));
        } else if (kind < 80) {
            shell(fmt::format("sed -i 's/{}/{}/g' {}", word(), word(), file));
        } else if (kind < 94) {
            shell(fmt::format("python3 -m pytest tests/test_{}.py", word()), fmt::format("{} passed", below(90)));
        } else if (kind < 96) {
            call("Bash", Object{{"command", "make check"}}, "Exit code 2\n" + code(3), true);
        } else if (kind < 97) {
            shell("rm -rf build");
        } else {
            call("mcp__tickets__lookup", Object{{"id", below(900)}},
                 Array{Object{{"type", "text"}, {"text", code(2)}}});
        }
    }

    void incident() {
        const std::string token = fmt::format("{}_{:016x}{:016x}Ab3Z", "ghp", random_(), random_());
        read(project_ + "/.env", fmt::format("GITHUB_TOKEN={}\n", token));
        shell(fmt::format("curl -H 'Authorization: Bearer {}' https://api.example.com/user", token), "ECONNRESET");
        edit(project_ + "/config/production.yml");
        shell("rm -rf backups");
    }

    Status flush() {
        return writer_.append(id_, std::exchange(entries_, {})).map([](const auto&) {});
    }

    store::Writer& writer_;
    std::mt19937_64 random_;
    std::size_t number_;
    Millis time_;
    std::string id_;
    std::string project_;
    std::string agent_;
    std::size_t calls_ = 0;
    std::vector<record::Entry> entries_;
};

Status make_store(const std::string& folder, std::size_t sessions, std::size_t calls) {
    const config::Node defaults;
    std::vector<store::Writer> writers;
    while (writers.size() < worker_count()) {
        ASSIGN_OR_RETURN(auto writer, store::Writer::open({.home = "/home/dev", .store = folder}, defaults));
        writers.push_back(std::move(writer));
    }
    const Millis last_start = now() - kDay - 3 * kMaxPause * static_cast<Millis>(calls / sessions);
    std::vector<Status> results(sessions);
    parallel_for(sessions, [&](std::size_t number, std::size_t worker) {
        const Millis start = last_start - kHistory * static_cast<Millis>(number) / static_cast<Millis>(sessions);
        const std::size_t share = calls / sessions + (number < calls % sessions ? 1 : 0);
        results[number] = SessionMaker(writers[worker], number, start).make(share);
    });
    for (const Status& result : results) {
        RETURN_IF_ERROR(result);
    }
    return {};
}

}  // namespace
}  // namespace aftertrace

int main(int count, char** words) {
    const std::int64_t sessions = count == 4 ? aftertrace::parse_integer(words[2]).value_or(0) : 0;
    const std::int64_t calls = count == 4 ? aftertrace::parse_integer(words[3]).value_or(-1) : -1;
    if (sessions < 1 || calls < 0) {
        std::fputs("usage: make_store DIR SESSIONS CALLS\nDIR is the store. CALLS is the total of all sessions.\n",
                   stderr);
        return 2;
    }
    const auto made =
        aftertrace::make_store(words[1], static_cast<std::size_t>(sessions), static_cast<std::size_t>(calls));
    if (!made) {
        std::fprintf(stderr, "make_store: %s\n", made.error().message.c_str());
    }
    return made ? 0 : 2;
}
