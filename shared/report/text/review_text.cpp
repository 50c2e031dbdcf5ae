#include "report/text/review_text.h"

#include <algorithm>
#include <span>
#include <utility>

#include "base/fit.h"
#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"
#include "report/text/answer_text.h"
#include "report/text/units.h"
#include "report/text/wrap.h"

namespace aftertrace::report {
namespace {

constexpr std::size_t kReviewMargin = 10;
constexpr std::size_t kMaxPromptsShown = 4;
constexpr std::size_t kMaxRowsShown = 12;
constexpr std::size_t kPromptColumns = 300;

/// Rows under a label, which only the first of them shows.
class ReviewWriter {
public:
    ReviewWriter(const queries::Review& review, const TextStyle& style)
        : review_(review), style_(style), terminal_(style.terminal) {}

    std::string write() && {
        heading();
        prompts();
        files();
        commits();
        tests();
        findings();
        secrets();
        if (!review_.final_reply.empty()) {
            label_ = "Reply";
            const std::string reply = terminal_safe(trim(review_.final_reply));
            for (const std::string_view line : split(reply, '\n')) {
                reply_line(line);
            }
        }
        return std::move(text_);
    }

private:
    std::size_t room() const {
        return terminal_.columns == 0 ? kWidestLine : std::max(terminal_.columns, 4 * kReviewMargin) - kReviewMargin;
    }

    void line(std::string_view text, Tone tone = Tone::Plain) {
        const std::size_t margin = text.empty() ? 0 : kReviewMargin;
        text_ += terminal_.paint(fmt::format("{:{}}", std::exchange(label_, ""), margin), Tone::Dim);
        text_ += terminal_.paint(text, tone) + "\n";
    }

    void row(std::string_view text, Tone tone = Tone::Plain) {
        for (const std::string& part : wrapped_to_fit(one_line(text, kWidestLine), room())) {
            line(part, tone);
        }
    }

    /// Keeps the indent of a list or of code.
    void reply_line(std::string_view text) {
        const std::size_t indent = std::min({text.find_first_not_of(' '), text.size(), room() / 2});
        for (const std::string& part : wrapped(text, terminal_.columns == 0 ? 0 : room() - indent)) {
            line(std::string(indent, ' ') + part);
        }
    }

    /// How many of `count` rows to show, leaving room to say that there are more.
    std::size_t shown_of(std::size_t count) const {
        return style_.full || count <= kMaxRowsShown ? count : kMaxRowsShown - 1;
    }

    void note_rest(std::size_t count, std::string_view command) {
        if (shown_of(count) < count) {
            row(fmt::format("and {} more: aftertrace {} {}", count - shown_of(count), command,
                            short_id(review_.summary.id)),
                Tone::Dim);
        }
    }

    void heading() {
        const analysis::Summary& summary = review_.summary;
        const std::string title = fmt::format("{}  {}", short_id(summary.id), summary.title);
        text_ += terminal_.paint(one_line(title, room() + kReviewMargin), Tone::Strong) + "\n";
        const ReviewVerdict verdict = review_verdict(review_);
        label_ = "Verdict";
        row(verdict.text, verdict.tone);
        label_ = "Session";
        const std::string& branch = review_.changes.branch;
        row(fmt::format(
            "{}{}; {} for {}; {}, {} failed; cost {}", summary.cwd, branch.empty() ? "" : " on " + branch,
            date_and_time(summary.started), duration(std::max<Millis>(summary.last_activity - summary.started, 0)),
            counted(summary.tally.calls, "call"), summary.tally.failed, cost_text(summary.cost, style_.billing)));
    }

    void prompts() {
        label_ = "Asked";
        const std::vector<std::string>& all = review_.prompts;
        const std::size_t left_out = style_.full ? 0 : all.size() - std::min(all.size(), kMaxPromptsShown);
        for (std::size_t index = 0; index < all.size(); ++index) {
            if (index == 0 || index > left_out) {
                row("> " + one_line(all[index], style_.full ? kWidestLine : kPromptColumns));
            } else if (index == 1) {
                row(fmt::format("({} between these)", counted(left_out, "prompt")), Tone::Dim);
            }
        }
    }

    void files() {
        label_ = "Changed";
        const queries::SessionChanges& changes = review_.changes;
        for (const queries::ChangedFile& file : std::span(changes.files).first(shown_of(changes.files.size()))) {
            row(fmt::format("{} {}  {}", name_of(file.action), relative_to(file.path, changes.root),
                            changed_file_text(file)));
        }
        note_rest(changes.files.size(), "diff");
        if (changes.files.empty()) {
            row("no change to a file is known", Tone::Dim);
        }
        for (const std::string& note : changes.notes) {
            row(note, Tone::Dim);
        }
    }

    void commits() {
        label_ = "Commits";
        for (const queries::MadeCommit& commit : review_.changes.commits) {
            row(commit_text(commit));
        }
    }

    void tests() {
        label_ = "Tests";
        if (!review_.last_test) {
            row("none were run", Tone::Dim);
            return;
        }
        const queries::LastTest& test = *review_.last_test;
        Tone tone = Tone::Warning;
        if (test.passed == false) {
            tone = Tone::Bad;
        } else if (test.passed == true && !test.stale) {
            tone = Tone::Good;
        }
        row(last_test_text(test) + (test.evidence.empty() ? "" : ": " + test.evidence), tone);
        const std::string id = fmt::format("{} ", short_call_id(test.origin.call_id));
        line(id + fit_command(test.origin.summary, room() - std::min(id.size(), room() / 2)), Tone::Dim);
    }

    void findings() {
        label_ = "Findings";
        const std::vector<analysis::FindingGroup> groups = analysis::group_findings(review_.findings);
        for (const analysis::FindingGroup& group : std::span(groups).first(shown_of(groups.size()))) {
            const rules::Finding& finding = group.latest().finding;
            row(fmt::format("{} [{}]: {}", group_headline(group), group.id(),
                            finding.detail.empty() ? finding.title : finding_detail(finding)),
                tone_of(finding.severity));
        }
        note_rest(groups.size(), "risks");
    }

    void secrets() {
        label_ = "Secrets";
        std::uint64_t unlikely = 0;
        for (const analysis::SecretFlow& flow : review_.secrets) {
            if (flow.needs_rotating()) {
                row(secret_title(flow) + (flow.hosts.empty() ? "" : ", sent to " + join(flow.hosts, ", ")),
                    flow.was_used() ? Tone::Bad : Tone::Warning);
            } else {
                ++unlikely;
            }
        }
        if (unlikely > 0) {
            row(counted(unlikely, "value") + " unlikely to be real", Tone::Dim);
        }
    }

    const queries::Review& review_;
    const TextStyle& style_;
    const Terminal& terminal_;
    std::string_view label_;
    std::string text_;
};

}  // namespace

ReviewVerdict review_verdict(const queries::Review& review) {
    std::vector<std::string> parts;
    Tone tone = Tone::Good;
    const auto add = [&](std::string part, Tone part_tone) {
        parts.push_back(std::move(part));
        tone = std::max(tone, part_tone);
    };
    const std::vector<analysis::FindingGroup> groups = analysis::group_findings(review.findings);
    if (!groups.empty()) {
        const rules::Finding& worst = groups.front().latest().finding;
        const std::string others = groups.size() == 1 ? "" : fmt::format(", and {} more", groups.size() - 1);
        add(fmt::format("an open {} finding ({}){}", name_of(worst.severity), worst.title, others),
            std::max(tone_of(worst.severity), Tone::Warning));
    }
    if (const auto count = std::ranges::count_if(review.secrets, &analysis::SecretFlow::needs_rotating); count > 0) {
        add(counted(static_cast<std::uint64_t>(count), "secret") + " to rotate", Tone::Bad);
    }
    if (review.last_test && review.last_test->passed == false) {
        add("the last test run failed", Tone::Bad);
    }
    if (review.summary.gaps > 0 || !review.summary.problem.empty()) {
        add("the record is not whole", Tone::Warning);
    }
    if (!parts.empty()) {
        return {"Needs a look: " + join(parts, "; ") + ".", tone};
    }
    if (!review.last_test) {
        return {"Nothing is open, and no tests were run.", Tone::Plain};
    }
    const queries::LastTest& test = *review.last_test;
    return {fmt::format("Nothing is open; {}.", last_test_text(test)),
            test.passed == true && !test.stale ? Tone::Good : Tone::Plain};
}

std::string last_test_text(const queries::LastTest& test) {
    std::string text = "the last test run's output does not say whether it passed";
    if (test.passed) {
        text = *test.passed ? "the last test run passed" : "the last test run failed";
    }
    return test.stale ? text + ", and files changed after it" : text;
}

std::string changed_file_text(const queries::ChangedFile& file) {
    const bool uncounted = file.added + file.removed == 0 && !file.note.empty();
    const std::string lines = uncounted ? "(no line counts)" : fmt::format("+{} -{}", file.added, file.removed);
    return file.committed == false ? lines + ", not committed" : lines;
}

std::string commit_text(const queries::MadeCommit& commit) {
    constexpr std::size_t kShortHash = 7;
    std::string text = fmt::format("{} {}", commit.hash.substr(0, kShortHash), commit.subject);
    if (!commit.pushed) {
        return text;
    }
    return text + (*commit.pushed ? " (pushed)" : " (not pushed)");
}

std::string review_text(const queries::Review& review, const TextStyle& style) {
    return ReviewWriter(review, style).write();
}

}  // namespace aftertrace::report
