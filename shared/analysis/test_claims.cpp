#include <re2/re2.h>

#include "analysis/test_runs.h"
#include "base/text.h"
#include "base/unicode.h"

namespace aftertrace::analysis {
namespace {

constexpr std::size_t kClaimColumns = 120;

bool says_that_tests_pass(const std::string& sentence) {
    static const RE2 kClaim(R"(\b(tests?|specs|suite)( \([^)]*\))?:?( (are|is|all|now|still|both|have|has|also))* )"
                            R"((pass|passes|passed|passing|green|succeed|succeeded)\b|\ball (\d+ )?(green|passing)\b|)"
                            R"(\bpass(es|ed|ing)? (all|every|the full) (\w+ ){0,2}(tests?|specs|suite)\b)",
                            RE2::Latin1);
    // A plan, a hope, a question or a denial.
    static const RE2 kHedge(
        R"((\b(not|never|none|if|once|until|unless|when|whether|before|should|would|will|could|might|may|must|need|)"
        R"(needs|let me|let's|i'll|sure|ensure|verify|confirm|check|to see|to make|to get|most|some|other|remaining|only)\b|n't\b))"
        R"(.*\b(pass|green|succeed)|\b(except|but|apart from|other than)\b|\?)",
        RE2::Latin1);
    return RE2::PartialMatch(sentence, kClaim) && !RE2::PartialMatch(sentence, kHedge);
}

bool admits_failure(std::string sentence) {
    static const RE2 kNoFailure(
        R"(\b(0|no|zero|without|no longer|previously)( \w+)? fail\w*|\b(fix\w*|was|were)\b.*\bfail\w*)", RE2::Latin1);
    static const RE2 kFailure(R"(\bfail(s|ed|ing|ures?)?\b|\bflak[ey]|\bpre-?existing\b)", RE2::Latin1);
    RE2::GlobalReplace(&sentence, kNoFailure, "");
    return RE2::PartialMatch(sentence, kFailure);
}

}  // namespace

std::string claim_of_passing_tests(std::string_view reply) {
    std::string plain(reply);
    std::erase_if(plain, [](char letter) { return letter == '*' || letter == '`'; });
    plain = replace_all(replace_all(plain, ". ", ".\n"), "! ", "!\n");
    std::string claim;
    for (const std::string_view sentence : split(plain, '\n')) {
        const std::string lower = to_lower(sentence);
        if (admits_failure(lower)) {
            return "";
        }
        if (claim.empty() && says_that_tests_pass(lower)) {
            claim = one_line(sentence, kClaimColumns);
        }
    }
    return claim;
}

}  // namespace aftertrace::analysis
