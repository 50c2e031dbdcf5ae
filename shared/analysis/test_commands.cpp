#include <algorithm>
#include <array>

#include "analysis/test_runs.h"
#include "base/text.h"
#include "base/word_list.h"
#include "shell/walk.h"

namespace aftertrace::analysis {
namespace {

using ShellWords = std::span<const shell::Word>;

constexpr std::string_view kTestRunners =
    "pytest py.test unittest nose2 nosetests tox nox jest vitest mocha ava jasmine gotestsum ginkgo rspec cucumber "
    "ctest phpunit pest bats";
/// These run tests when given a task or subcommand that is named for them.
constexpr std::string_view kTaskRunners =
    "make gmake ninja meson cmake bazel bazelisk just task mise npm pnpm yarn bun deno turbo nx go cargo mvn mvnw "
    "gradle gradlew sbt rake rails dotnet hatch pdm poe invoke mix swift composer playwright manage.py setup.py";
/// Task runners with fixed subcommands, none of which runs tests on the side.
constexpr std::string_view kToolchains = "go cargo dotnet swift playwright manage.py setup.py";
/// The program that matters follows these.
constexpr std::string_view kLaunchers = "uv uvx poetry pipenv bundle npx bunx pnpx coverage run exec x python python3";
constexpr std::string_view kInterpreters = "sh bash zsh node ruby";
/// With these a runner only lists or builds its tests.
constexpr std::string_view kDryOptions =
    "--help --version --collect-only --co --no-run -list --list --listTests --list-tests --show-only --dry-run "
    "-DskipTests";

std::string_view base_name(std::string_view word) {
    word.remove_prefix(word.rfind('/') + 1);
    return word.starts_with("python3.") ? "python3" : word;
}

/// test, test:ci, unit-tests, :app:test, integrationTest; not testdata or latest.
bool names_tests(std::string_view task) {
    std::string piece;
    for (const char letter : std::string(task) + " ") {
        if (letter < 'a' || letter > 'z') {
            if (is_one_of(piece, {"test", "tests", "nextest", "spec", "unittest", "pytest"})) {
                return true;
            }
            piece.clear();
        }
        piece += is_alpha(letter) ? std::string(1, to_lower(letter)) : "";
    }
    return false;
}

TestCommand kind_of_task(std::string_view program, ShellWords arguments) {
    for (const shell::Word& word : arguments) {
        const std::string& task = word.text;
        if (task.starts_with('-') || contains(task, "=")) {
            continue;
        }
        if (is_one_of(task, {"install", "add", "remove", "i", "uninstall"}) && !program.starts_with("mvn")) {
            return TestCommand::No;
        }
        if (has_word(kTestRunners, task) || (names_tests(task) && !contains(task, "/") && !contains(task, "."))) {
            return TestCommand::Yes;
        }
        if (has_word(kToolchains, program) && !task.starts_with('+')) {
            return TestCommand::No;
        }
    }
    return TestCommand::Perhaps;
}

TestCommand kind_of_command(const shell::Command& command) {
    std::string_view program = base_name(command.program);
    ShellWords arguments = command.arguments;
    const auto is_dry = [](const shell::Word& word) { return has_word(kDryOptions, word.text); };
    const auto only_compiles = [](const shell::Word& word) { return word.text == "-c"; };
    if (std::ranges::any_of(arguments, is_dry) || (program == "go" && std::ranges::any_of(arguments, only_compiles))) {
        return TestCommand::No;
    }
    while ((has_word(kLaunchers, program) || program.starts_with('-')) && !arguments.empty()) {
        program = base_name(arguments.front().text);
        arguments = arguments.subspan(1);
    }
    if (has_word(kTestRunners, program)) {
        return TestCommand::Yes;
    }
    if (has_word(kTaskRunners, program)) {
        return kind_of_task(program, arguments);
    }
    if (program == "node" && !arguments.empty() && arguments.front().text == "--test") {
        return TestCommand::Yes;
    }
    const bool is_script = program.ends_with(".sh") || (has_word(kInterpreters, program) && !arguments.empty());
    return is_script || (names_tests(program) && program != "test") ? TestCommand::Perhaps : TestCommand::No;
}

/// What a script does that bears on how far its output can be trusted.
struct ScriptFacts {
    TestCommand tests = TestCommand::No;
    bool switches_code = false;           ///< as when the tests are also run on a stash or another branch, to compare
    std::int64_t lines_kept = INT64_MAX;  ///< by a pipe into `head`
};

/// Zero when it is not a plain number of lines.
std::int64_t lines_kept_by_head(ShellWords arguments) {
    constexpr std::int64_t kDefaultLines = 10;
    std::string spelt;
    for (const shell::Word& word : arguments) {
        spelt += word.text;
    }
    if (spelt.empty()) {
        return kDefaultLines;
    }
    return parse_integer(std::string_view(spelt).substr(spelt.starts_with("-n") ? 2 : 1)).value_or(0);
}

ScriptFacts facts_of_script(const call::Request& request) {
    ScriptFacts facts;
    if (!request.script) {
        return facts;
    }
    shell::walk(request.script->text, {}, [&facts](const shell::Command& command) {
        // What a wrapper runs is visited too, but `mise run test -- -v` only looks like one.
        if (const TestCommand kind = kind_of_command(command); !command.wraps || kind == TestCommand::Yes) {
            facts.tests = std::max(facts.tests, kind);
        }
        if (command.program == "git" && !command.arguments.empty()) {
            facts.switches_code = facts.switches_code || is_one_of(command.arguments.front().text,
                                                                   {"stash", "checkout", "switch", "worktree"});
        }
        if (command.program == "head" && !command.piped.empty()) {
            facts.lines_kept = std::min(facts.lines_kept, lines_kept_by_head(command.arguments));
        }
        return shell::Inside();
    });
    return facts;
}

/// Spares nearly every other command a second parse.
bool may_run_tests(std::string_view script) {
    constexpr auto kHints = names("est", "spec", "make", "npm", "yarn", "bun", "mise", "just", "task", "mvn", "gradle",
                                  "rake", "tox", "nox", "mocha", "ava", "jasmine", "ginkgo", "cucumber", "nose",
                                  "phpunit", "bats", "ninja", "turbo", ".sh");
    return std::ranges::any_of(kHints, [script](std::string_view hint) { return contains(script, hint); });
}

/// Go and Cargo report each package by itself, so one that passed says nothing of those after it.
bool is_partial_report(std::string_view evidence) {
    return evidence.starts_with("ok ") || evidence.starts_with("test result:") || evidence == "PASS";
}

}  // namespace

TestCommand test_command_of(const call::Request& request) {
    return request.script && may_run_tests(request.script->text) ? facts_of_script(request).tests : TestCommand::No;
}

TestVerdict judge_test_run(const call::Request& request, std::string_view output, bool call_failed) {
    const ScriptFacts facts = facts_of_script(request);
    TestVerdict verdict = read_test_output(output);
    if (verdict.evidence.empty() && facts.tests == TestCommand::Yes) {
        verdict = read_build_output(output);
    }
    const bool may_be_cut = std::ranges::count(output, '\n') + 1 >= facts.lines_kept;
    const bool may_hide_failure = is_partial_report(verdict.evidence) && (may_be_cut || call_failed);
    if ((verdict.result == TestResult::Passed && may_hide_failure) ||
        (verdict.result == TestResult::Failed && facts.switches_code)) {
        verdict.result = TestResult::Unsure;
    }
    return verdict;
}

}  // namespace aftertrace::analysis
