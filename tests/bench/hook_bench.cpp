// hook_bench [RUNS [EARLIER]]: the hook's time from spawn to exit, as medians of runs interleaved with /bin/true.
// EARLIER is the path of another release's aftertrace, to compare with.

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "base/path.h"
#include "base/program.h"
#include "base/text.h"
#include "crypto/hash.h"
#include "json/write.h"
#include "platform/system.h"
#include "store/writer.h"
#include "support/scratch.h"

namespace {

using namespace aftertrace;

struct Case {
    std::string name;
    std::vector<std::string> command;
    std::string payload_file;
    std::size_t every = 1;  ///< slow cases take part in fewer rounds
    std::vector<double> milliseconds;

    double median() {
        std::sort(milliseconds.begin(), milliseconds.end());
        return milliseconds[milliseconds.size() / 2];
    }
};

void time_once(Case& timed) {
    const std::vector<char*> words = argv_of(timed.command);
    const Fd input(open(timed.payload_file.c_str(), O_RDONLY | O_CLOEXEC));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input.get(), STDIN_FILENO);
    pid_t child = 0;
    int status = 0;
    const auto start = std::chrono::steady_clock::now();
    if (posix_spawn(&child, words[0], &actions, nullptr, words.data(), environ) != 0 ||
        waitpid(child, &status, 0) != child || status != 0) {
        std::fprintf(stderr, "cannot run %s\n", words[0]);
        std::exit(2);
    }
    timed.milliseconds.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    posix_spawn_file_actions_destroy(&actions);
}

/// The first case is /bin/true.
void print_ratios(std::vector<Case>& cases) {
    for (Case& timed : cases) {
        fmt::print("{:36}{:9.3f} ms {:8.2f}x /bin/true\n", timed.name, timed.median(),
                   timed.median() / cases[0].median());
    }
}

/// Real code: the C++ library's headers, from the start, as many as it takes.
std::string source_text(std::size_t size) {
    const std::string folder = fmt::format("/usr/include/c++/{}/bits", entries_of("/usr/include/c++").at(0).name);
    std::string text;
    while (text.size() < size) {
        for (const DirectoryEntry& entry : entries_of(folder)) {
            text += text.size() < size ? read_file(resolve_path(folder, entry.name)).value_or("\n") : "";
        }
    }
    return text.substr(0, size);
}

json::Value payload(std::string_view session, std::string_view output) {
    json::Value made = json::Object{
        {"session_id", session},
        {"transcript_path", "/home/dev/.claude/projects/-home-dev-shop/369b1dbb-1259-431b-8fe5-2062914267df.jsonl"},
        {"cwd", "/home/dev/shop"},
        {"prompt_id", "26422e04-3b30-43b0-9aac-4bb7903139e0"},
        {"permission_mode", "default"},
        {"hook_event_name", output.empty() ? "PreToolUse" : "PostToolUse"},
        {"tool_name", "Bash"},
        {"tool_input", json::Object{{"command", "cd src && grep -n total cart.py | head -20"}}},
        {"tool_use_id", "toolu_0191b7584a2265b1f5000001"}};
    if (!output.empty()) {
        made.set("tool_response", json::Object{{"stdout", output}, {"stderr", ""}});
    }
    return made;
}

Status fill_store(Locations locations, const std::string& store) {
    locations.store = store;
    ASSIGN_OR_RETURN(store::Writer writer, store::Writer::open(locations, {}));
    const record::Draft draft{{.kind = record::Kind::Call}, payload("", source_text(500))};
    for (int session = 1; session < 5000; ++session) {
        RETURN_IF_ERROR(writer.append(fmt::format("session-{}", session), draft));
    }
    const std::vector<record::Entry> thousand(1000, writer.prepare(draft));
    for (int batch = 0; batch < 100; ++batch) {
        RETURN_IF_ERROR(writer.append("small", thousand));
    }
    writer.store().sync_everything();
    return {};
}

/// A turn's end in a store whose secrets have all been scrubbed, against one with none to look for.
void measure_turn_end(std::size_t runs, const test::ScratchHome& home, const std::string& hook,
                      const std::string& earlier) {
    const auto file = [&home](const char* name, const json::Value& event) {
        return home.write(name, json::write(event));
    };
    const std::string call = file("turn-call.json", payload("turn", source_text(560)));
    const std::string secret =
        file("turn-secret.json", payload("turn", "GITHUB_TOKEN=ghp_" + crypto::random_token(36)));
    const std::string stop = file("turn-stop.json", json::Object{{"session_id", "turn"}, {"hook_event_name", "Stop"}});
    const auto into = [&home](const std::string& program, const char* store) {
        return std::vector<std::string>{program, "hook", "--store", home.path(store)};
    };
    std::vector<Case> cases{{"turn end, nothing new", into(hook, "turn-known"), stop},
                            {"turn end, no secret known", into(hook, "turn-none"), stop}};
    if (!earlier.empty()) {
        cases.push_back({"turn end, earlier release", into(earlier, "turn-earlier"), stop});
    }
    for (std::size_t round = 0; round < runs; ++round) {
        for (std::size_t turn = 0; turn < cases.size(); ++turn) {
            const std::size_t index = (turn + round) % cases.size();
            Case work{"", cases[index].command, round == 0 && index != 1 ? secret : call};
            time_once(work);
            time_once(cases[index]);
        }
    }
    for (Case& timed : cases) {
        fmt::print("{:36}{:9.3f} ms; nothing new / this {:.2f}x\n", timed.name, timed.median(),
                   cases[0].median() / timed.median());
    }
}

json::Value codex_payload(const std::string& rollout, std::string_view output) {
    json::Value made = payload("codex", "");
    made.set("transcript_path", rollout);
    made.set("turn_id", made.take("prompt_id"));
    made.set("tool_use_id", "exec-df6d7a34-7624-4d11-a64d-7a5bdc3e394a");
    if (!output.empty()) {
        made.set("hook_event_name", "PostToolUse");
        made.set("tool_response", output);
    }
    return made;
}

json::Value gemini_payload(std::string_view output) {
    json::Value made =
        json::Object{{"session_id", "gemini"},
                     {"transcript_path", "/home/dev/.gemini/tmp/shop/chats/session-2026-03-01T14-32-369b1dbb.jsonl"},
                     {"cwd", "/home/dev/shop"},
                     {"hook_event_name", output.empty() ? "BeforeTool" : "AfterTool"},
                     {"timestamp", "2026-03-01T14:32:05.120Z"},
                     {"tool_name", "run_shell_command"},
                     {"tool_input", payload("", "")["tool_input"]}};
    if (!output.empty()) {
        made.set("tool_response", json::Object{{"llmContent", output}, {"returnDisplay", output}});
    }
    return made;
}

/// A call and its result from each other client. They keep their order, since a result may look for its call.
void measure_clients(std::size_t runs, const test::ScratchHome& home, const std::string& hook) {
    const std::string output = source_text(560);
    const std::string rollout =
        home.write("rollout-bench.jsonl", R"({"type":"session_meta","payload":{"cwd":"/home/dev/shop"}})");
    std::vector<Case> cases{{"/bin/true", {"/bin/true"}, rollout}};
    const auto add = [&](const std::string& client, const json::Value& call, const json::Value& result) {
        std::vector<std::string> command{hook, "hook", "--client=" + client, "--store", home.path(client)};
        const Case ending{client + ", 1 KB, clean", command, home.write(client + "-result.json", json::write(result))};
        command.emplace_back("--guard");
        cases.push_back({client + ", a guarded call", command, home.write(client + "-call.json", json::write(call))});
        cases.push_back(ending);
    };
    add("codex", codex_payload(rollout, ""), codex_payload(rollout, output));
    add("gemini-cli", gemini_payload(""), gemini_payload(output));
    for (std::size_t round = 0; round < runs; ++round) {
        std::ranges::for_each(cases, time_once);
    }
    print_ratios(cases);
}

int measure(std::size_t runs, const std::string& earlier) {
    const test::ScratchHome home;
    const std::string hook = resolve_path(parent_of(platform::executable_path()), "../bin/aftertrace");
    if (const Status filled = fill_store(home.locations(), home.path("full")); !filled) {
        std::fprintf(stderr, "%s\n", filled.error().message.c_str());
        return 2;
    }
    const auto file = [&home](const std::string& session, const std::string& output) {
        return home.write(session + ".json", json::write(payload(session, output)));
    };
    const std::string small = file("small", source_text(560));
    const std::string secret =
        file("secret", source_text(3500) + "\nGITHUB_TOKEN=ghp_" + crypto::random_token(36) + "\n");
    const std::string megabyte = source_text(1'000'000);
    std::string ten_megabytes;
    for (int copy = 0; copy < 10; ++copy) {
        ten_megabytes += megabyte;
    }
    const auto into = [&](const char* store) {
        return std::vector<std::string>{hook, "hook", "--store", home.path(store)};
    };
    std::vector<std::string> guarded = into("guarded");
    guarded.emplace_back("--guard");
    std::vector<Case> cases{{"/bin/true", {"/bin/true"}, small},
                            {"1 KB, clean", into("empty"), small},
                            {"1 KB, into the full store", into("full"), small},
                            {"4 KB with a secret", into("secrets"), secret},
                            {"an allowed call, guarded", guarded, file("call", "")},
                            {"1 MB of source", into("secrets"), file("large", megabyte), 10},
                            {"10 MB of source", into("secrets"), file("huge", ten_megabytes), 50}};
    if (!earlier.empty()) {
        for (const std::size_t index : {1U, 3U, 4U, 5U}) {
            Case same = cases[index];
            same.name = "  earlier: " + same.name;
            same.command[0] = earlier;
            same.command[3] += "-earlier";
            cases.push_back(std::move(same));
        }
    }
    for (std::size_t round = 0; round < runs; ++round) {
        // Whoever runs after a large case finds cold caches, so the order turns. The number of cases must be prime.
        for (std::size_t turn = 0; turn < cases.size(); ++turn) {
            if (Case& next = cases[(turn * (round % (cases.size() - 1) + 1)) % cases.size()]; round % next.every == 0) {
                time_once(next);
            }
        }
    }
    print_ratios(cases);
    fmt::print("full store / empty store {:.2f}x; 10 MB / 1 MB {:.2f}x\n", cases[2].median() / cases[1].median(),
               cases[6].median() / cases[5].median());
    measure_turn_end(runs, home, hook, earlier);
    measure_clients(runs, home, hook);
    return 0;
}

}  // namespace

int main(int argc, char** argv) try {
    return measure(
        static_cast<std::size_t>(std::max<std::int64_t>(parse_integer(argc > 1 ? argv[1] : "").value_or(1000), 1)),
        argc > 2 ? argv[2] : "");
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
