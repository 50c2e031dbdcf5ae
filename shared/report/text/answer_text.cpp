#include "report/text/answer_text.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "report/text/units.h"

namespace aftertrace::report {

std::string touch_path(const analysis::FileTouch& touch) {
    const effects::FileEffect& effect = touch.effect;
    std::string text(relative_to(effect.path, touch.origin.project));
    if (!effect.renamed_to.empty()) {
        text.append(" -> ").append(relative_to(effect.renamed_to, touch.origin.project));
    }
    return text;
}

std::string touch_marks(const analysis::FileTouch& touch) {
    constexpr auto kByAttempt = names("", "no result", "call failed", "call denied", "call cancelled", "blocked");
    static_assert(kByAttempt.size() == kEnumNames<analysis::Attempt>.size());
    const bool observed_failure = touch.attempt == analysis::Attempt::Failed && touch.activity != session::kNone;
    const std::array marks{observed_failure ? "failed" : kByAttempt[static_cast<std::size_t>(touch.attempt)],
                           std::string_view(touch.outside_project ? "outside the project" : ""),
                           std::string_view(touch.sensitive ? "sensitive" : ""),
                           std::string_view(touch.effect.glob ? "unexpanded glob" : ""),
                           std::string_view(touch.match == analysis::PathMatch::Folder ? "whole folder" : "")};
    std::vector<std::string> present(marks.begin(), marks.end());
    std::erase(present, "");
    return join(present, ", ");
}

std::string origin_text(const analysis::Origin& origin) {
    return origin.tool.empty() || origin.summary.empty() ? origin.tool + origin.summary
                                                         : origin.tool + ": " + origin.summary;
}

std::string unknown_commands_text(std::uint64_t commands) {
    if (commands == 0) {
        return "";
    }
    return fmt::format("{} had effects on files that are unknown, since a command's text does not always tell.",
                       counted(commands, "command"));
}

std::string folded_text(std::uint64_t touches) {
    return touches == 0 ? "" : fmt::format("Left out: {} of libraries, locales and the like.", counted(touches, "use"));
}

std::string_view outcome_remark(const analysis::Origin& origin) {
    if (origin.call == session::kNone || origin.outcome == session::Outcome::Ok) {
        return "";
    }
    return origin.outcome == session::Outcome::Unknown ? "no result" : name_of(origin.outcome);
}

}  // namespace aftertrace::report
