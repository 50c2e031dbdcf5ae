#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "call/request.h"

// A test run is judged by its output, because `pytest | tail` exits 0 whatever the tests did.
namespace aftertrace::analysis {

enum class TestCommand : std::uint8_t {
    No,
    Perhaps,  ///< a task or a script, which is a test run only if its output shows one
    Yes,
};

TestCommand test_command_of(const call::Request& request);

enum class TestResult : std::uint8_t { Unsure, Passed, Failed };

struct TestVerdict {
    TestResult result = TestResult::Unsure;
    std::string evidence;  ///< the line that tells; empty if no runner's line is in the output
};

/// Goes by the summary lines of the common runners, and knows nothing of the command.
TestVerdict read_test_output(std::string_view output);

/// Goes by the last word of a build tool, which speaks of tests only if that is what it was asked to run.
TestVerdict read_build_output(std::string_view output);

/// Both, but Unsure where the script may have hidden a failure, or ran the tests on other code too.
TestVerdict judge_test_run(const call::Request& request, std::string_view output, bool call_failed);

/// The sentence in which a reply says that the tests pass; empty if it does not, or if it also admits a failure.
std::string claim_of_passing_tests(std::string_view reply);

}  // namespace aftertrace::analysis
