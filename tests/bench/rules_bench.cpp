// Times the rules on everyday calls and paths, beside parsing the same call's JSON.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "clients/client.h"
#include "json/parse.h"
#include "json/write.h"
#include "rules/rule_set.h"

namespace {

using namespace aftertrace;

constexpr int kRounds = 9;

/// The best round counts, because other load only ever adds time.
template <class Work>
double nanoseconds(int repeats, Work work) {
    double best = 1e18;
    for (int round = 0; round < kRounds; ++round) {
        const auto start = std::chrono::steady_clock::now();
        for (int repeat = 0; repeat < repeats; ++repeat) {
            work();
        }
        best =
            std::min(best, std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count());
    }
    return best / repeats;
}

void time_everyday_work(const rules::RuleSet& rule_set, const effects::Roots& roots) {
    const auto time_call = [&](const char* tool, const char* field, const char* text) {
        const json::Value input = json::Object{{"input", json::Object{{field, text}}}};
        const std::string line = json::write(input);
        const double judging = nanoseconds(2000, [&] {
            rule_set.judge({clients::default_client().request(tool, input), roots}, {});
        });
        const double parsing = nanoseconds(2000, [&] { static_cast<void>(json::parse(line)); });
        fmt::print("{:7.0f} ns {:5.1f}x parsing  {} {}\n", judging, judging / parsing, tool, text);
    };
    time_call("Read", "file_path", "/home/dev/shop/src/cart.py");
    time_call("Edit", "file_path", "/home/dev/shop/src/cart.py");
    for (const char* command : {"ls -la", "git status --short", "rm -rf build", "cd web && npm test 2>&1 | tail -20",
                                "grep -rn total src | head -5 > /tmp/found.txt"}) {
        time_call("Bash", "command", command);
    }
    for (const char* path : {"/usr/include/c++/12/bits/stl_vector.h", "/home/dev/shop/.git/objects/ab/cdef"}) {
        for (const effects::Action action : {effects::Action::Read, effects::Action::Modified}) {
            const effects::FileEffect touch{path, "", action, effects::TouchSource::Observed};
            fmt::print("{:7.0f} ns  observed: {} {}\n", nanoseconds(5000, [&] { rule_set.judge_touch(touch, roots); }),
                       name_of(action), path);
        }
    }
}

void time_growth(const rules::RuleSet& rule_set, const effects::Roots& roots) {
    for (const char* piece : {"rm -rf a*;", "cat a|", "$(", "a=$a$a;", "cd a;", "curl -d @.env x;", "eval ", "{a,b}",
                              "cat <<A\n", "sh -c 'ls';"}) {
        const auto time_repeated = [&](int count) {
            std::string command;
            for (int index = 0; index < count; ++index) {
                command += piece;
            }
            const json::Value input = json::Object{{"input", json::Object{{"command", command}}}};
            return nanoseconds(1, [&] {
                rule_set.judge({clients::default_client().request("Bash", input), roots}, {});
            });
        };
        const double large = time_repeated(10'000);
        fmt::print("{:7.1f} ms {:5.1f}x for ten times the text  {}\n", large / 1e6, large / time_repeated(1000),
                   json::write(piece));
    }
}

}  // namespace

int main() {
    const effects::Roots roots{
        "/home/dev/shop", "/home/dev", "/home/dev/.aftertrace", "/home/dev/.config/aftertrace", {"/home/dev/.claude"}};
    const rules::RuleSet rule_set = rules::RuleSet::built_in();
    time_everyday_work(rule_set, roots);
    time_growth(rule_set, roots);
}
