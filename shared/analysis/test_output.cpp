#include <re2/re2.h>

#include <array>

#include "analysis/test_runs.h"
#include "base/text.h"
#include "base/unicode.h"

namespace aftertrace::analysis {
namespace {

constexpr std::size_t kEvidenceColumns = 200;

/// Each pattern matches from the start of a line, less its indent. SOME is a count other than zero.
struct RunnerLines {
    std::string_view runner;
    std::string_view failed;
    std::string_view passed;
};

constexpr auto kRunnerLines = std::to_array<RunnerLines>({
    {"pytest", R"(=* ?(\d+ \w+, )*SOME (failed|errors?)(, \d+ \w+)* in [\d.]+ ?s|(FAILED|ERROR) \S+\.py(::| - |$))",
     R"(=* ?(\d+ \w+, )*SOME passed(, \d+ \w+( \w+)?)* in [\d.]+ ?s)"},
    {"unittest", R"(FAILED \((failures|errors|unexpected successes)=)", R"(Ran SOME tests? in [\d.]+s\s+OK\b)"},
    {"tox", R"(evaluation failed :\()", R"(congratulations :\))"},
    {"Jest, Vitest", R"((Tests|Test Suites|Test Files):? +.*\bSOME failed)", R"(Tests:? +(\d+ \w+, )*SOME passed)"},
    {"Mocha", R"(SOME failing$)", R"(SOME passing \()"},
    {"node:test", R"((#|ℹ) fail SOME$)", R"((#|ℹ) pass SOME$)"},
    {"Bun", R"(SOME fail$)", R"(SOME pass$)"},
    {"Playwright", R"(SOME failed$)", R"(SOME passed \([\d.]+m?s?\)$)"},
    {"Deno", R"(FAILED \| \d+ passed)", R"(ok \| SOME passed)"},
    {"Go", R"(FAIL([ \t]|$)|--- FAIL: )", R"(ok[ \t]+\S+[ \t]+([\d.]+s|\(cached\))([ \t]+coverage.*)?$|PASS$)"},
    {"gotestsum", R"(DONE .*\bSOME (failures?|errors?))", R"(DONE SOME tests)"},
    {"Cargo", R"(test result: FAILED|error: test (run )?failed)", R"(test result: ok\. SOME passed)"},
    {"nextest", R"(Summary \[.*\bSOME failed)", R"(Summary \[.*\bSOME passed)"},
    {"Maven, JUnit", R"((\[\w+\] )?Tests run: \d+, +Failures: (SOME|0, Errors: SOME))",
     R"((\[\w+\] )?Tests run: SOME, Failures: 0, Errors: 0, Skipped: \d+$|OK \(SOME tests?)"},
    {"Gradle", R"(\d+ tests? completed, SOME failed|> Task \S*[tT]est FAILED)", R"(SOME tests? completed$)"},
    {"RSpec, ExUnit", R"(\d+ (examples?|tests?), (SOME failures?|.*SOME errors? occurred))",
     R"(SOME (examples?|tests?), 0 failures)"},
    {"Minitest", R"(\d+ (runs|tests), \d+ assertions, (SOME failures|0 failures, SOME errors))",
     R"(SOME (runs|tests), \d+ assertions, 0 failures, 0 errors)"},
    {".NET", R"(Failed! +- Failed:|Test Run Failed|Test summary: total: \d+[,;] failed: SOME)",
     R"(Passed! +- Failed:|Test Run Successful|Test summary: total: SOME[,;] failed: 0)"},
    {"CTest", R"(\d+% tests passed, SOME tests? failed|The following tests FAILED)", R"(100% tests passed)"},
    {"GoogleTest", R"(\[  FAILED  \]|SOME FAILED TESTS?$)", R"(\[  PASSED  \] SOME tests?)"},
    {"Catch2", R"(test cases:.*\bSOME failed)", R"(All tests passed \(\d+ assertions?)"},
    {"doctest", R"(\[doctest\] Status: FAILURE)", R"(\[doctest\] Status: SUCCESS)"},
    {"Boost.Test", R"(\*\*\* SOME failures? (is|are) detected)", R"(\*\*\* No errors detected)"},
    {"Qt Test", R"(Totals: \d+ passed, SOME failed)", R"(Totals: SOME passed, 0 failed)"},
    {"Meson, Automake", R"((Fail|# FAIL): +SOME)", R"((Ok|# PASS): +SOME *$)"},
    {"PHPUnit", R"((FAILURES|ERRORS)!$)", R"(OK, but )"},
});

constexpr auto kBuildLines = std::to_array<RunnerLines>({
    {"Maven, Gradle", R"((\[\w+\] )?BUILD FAIL(URE|ED))", R"((\[\w+\] )?BUILD SUCCESS)"},
    {"Cargo, Bazel", R"(error: could not compile|Executed \d+ out of \d+ tests?:.* fails? )",
     R"(Executed \d+ out of \d+ tests?: SOME tests? pass(es)?\.$)"},
});

/// A table's patterns, compiled.
class OutputReader {
public:
    explicit OutputReader(std::span<const RunnerLines> table)
        : failed_(any_of(table, &RunnerLines::failed), RE2::Latin1),
          passed_(any_of(table, &RunnerLines::passed), RE2::Latin1) {}

    /// One failure outweighs any number of passes.
    TestVerdict read(std::string_view output) const {
        // Also as terminal_safe() spells them.
        static const RE2 kColour("(\x1b|\\\\x1b)\\[[0-9;]*[A-Za-z]|\r|\\\\x0d", RE2::Latin1);
        std::string plain(output);
        RE2::GlobalReplace(&plain, kColour, "");
        if (std::string line = last_match(plain, failed_); !line.empty()) {
            return {TestResult::Failed, std::move(line)};
        }
        std::string line = last_match(plain, passed_);
        return {line.empty() ? TestResult::Unsure : TestResult::Passed, std::move(line)};
    }

private:
    /// A task runner may put the task's name before each line: `[test] `, `web:test: `, `app-1 | `.
    static std::string any_of(std::span<const RunnerLines> table, std::string_view RunnerLines::*column) {
        std::vector<std::string> patterns;
        for (const RunnerLines& lines : table) {
            patterns.push_back(replace_all(lines.*column, "SOME", "[1-9][0-9]*"));
        }
        return R"((?m)^(\[[a-z][\w:-]*\] |[\w@/-]+:test\S*: |[\w-]+ +\| )?[ \t]*()" + join(patterns, "|") + ").*$";
    }

    /// A bare FAIL tells less than the line before it.
    static std::string last_match(const std::string& text, const RE2& pattern) {
        std::string_view last;
        re2::StringPiece match;
        for (std::size_t from = 0; pattern.Match(text, from, text.size(), RE2::UNANCHORED, &match, 1);) {
            const std::string_view line(match.data(), match.size());
            last = last.empty() || trim(line) != "FAIL" ? line : last;
            from = static_cast<std::size_t>(match.data() - text.data()) + match.size();
        }
        return one_line(last, kEvidenceColumns);
    }

    RE2 failed_;
    RE2 passed_;
};

}  // namespace

TestVerdict read_test_output(std::string_view output) {
    static const OutputReader kReader(kRunnerLines);
    return kReader.read(output);
}

TestVerdict read_build_output(std::string_view output) {
    static const OutputReader kReader(kBuildLines);
    return kReader.read(output);
}

}  // namespace aftertrace::analysis
