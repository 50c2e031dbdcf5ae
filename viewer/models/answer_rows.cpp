#include "models/answer_rows.h"

#include <algorithm>
#include <set>

#include "models/call_rows.h"
#include "models/session_rows.h"
#include "report/text/answer_text.h"
#include "report/text/secret_text.h"
#include "report/text/units.h"

namespace aftertrace::viewer {
namespace {

struct SecretItem {
    const analysis::SecretFlow* flow = nullptr;
    const analysis::FlowStep* step = nullptr;  ///< null for the secret's own row
    Fold fold = Fold::Leaf;
};

class SecretRows : public RowsOf<SecretItem> {
public:
    SecretRows(OpenSessionsPtr sessions, SecretsPtr flows, const TimeRange& range, const Folds& folds)
        : sessions_(std::move(sessions)), flows_(std::move(flows)) {
        for (const analysis::SecretFlow& flow : *flows_) {
            if (!turns_up_in(flow, range)) {
                continue;
            }
            const Fold fold =
                folds.state(flow.key(), flow.needs_rotating() && flow.steps.size() <= kMaxStepsShownAtFirst);
            items_.push_back({&flow, nullptr, fold});
            for (std::size_t at = 0; fold == Fold::Open && at < flow.steps.size(); ++at) {
                items_.push_back({&flow, &flow.steps[at]});
            }
        }
    }

    int find(const Focus& target) const override {
        return first_where([&](const SecretItem& each) {
            return target.key == (each.step != nullptr ? each.step->origin.call_id : each.flow->key()) &&
                   !target.key.empty();
        });
    }

private:
    static constexpr std::size_t kMaxStepsShownAtFirst = 20;

    static Cell fate_cell(const analysis::SecretFlow& flow) {
        if (!flow.needs_rotating()) {
            return muted(flow.status == store::ResolutionStatus::Open ? "unlikely" : text_of(name_of(flow.status)));
        }
        if (!flow.hosts.empty()) {
            return {"sent", Tone::Danger, Glyph::Send};
        }
        if (std::ranges::any_of(flow.steps, [](const analysis::FlowStep& step) {
                return !step.origin.may_have_run && step.origin.outcome == record::Outcome::Unknown;
            })) {
            return {"held", Tone::Warning, Glyph::Pause};
        }
        return flow.was_used() ? Cell{"used", Tone::Warning, Glyph::Send} : Cell{"only seen", Tone::Muted};
    }

    Row describe(const SecretItem& item) const override {
        if (item.step != nullptr) {
            const analysis::Origin& origin = item.step->origin;
            return {.cells = {flow_step_cell(*item.step), origin_cell(origin, *sessions_),
                              muted(text_of(report::time_of_day(origin.time)))},
                    .target = focus_of(origin),
                    .depth = 1};
        }
        const analysis::SecretFlow& flow = *item.flow;
        const Cell name{
            .text = secret_name(flow), .glyph = Glyph::Key, .glyph_tone = fate_cell(flow).tone, .strong = true};
        return {
            .cells = {name, muted(line_of(flow.fingerprint.empty() ? flow.kind : flow.kind + " · " + flow.fingerprint)),
                      fate_cell(flow)},
            .target = Focus::secret(flow.key()),
            .fold = item.fold,
            .fold_key = flow.key(),
            .tooltip = line_of(report::secret_title(flow))};
    }

    OpenSessionsPtr sessions_;
    SecretsPtr flows_;
};

Focus focus_of_hit(const queries::SearchHit& hit) {
    const auto own = [&](Focus::Kind kind) { return Focus{kind, hit.origin.session, {}, hit.index}; };
    switch (hit.place) {
        case queries::SearchField::Prompt:
            return own(Focus::Kind::Prompt);
        case queries::SearchField::Message:
            return own(hit.is_thought ? Focus::Kind::Thought : Focus::Kind::Message);
        case queries::SearchField::Process:
            return own(Focus::Kind::Process);
        default:
            return focus_of(hit.origin);
    }
}

Cell snippet_cell(const queries::SearchHit& hit) {
    const queries::Snippet& snippet = hit.snippet;
    Cell cell = code(summary_text(snippet.text, hit.origin.project));
    cell.match = line_of(std::string_view(snippet.text).substr(snippet.match.start, snippet.match.length));
    return cell;
}

/// Each file that a path stands for, which leads to its history.
void add_file_rows(ListedRows& rows, const queries::SearchHits& found) {
    constexpr std::size_t kMaxFiles = 5;
    std::set<std::string> listed;
    for (const queries::SearchHit& hit : found.hits) {
        if (!hit.path.empty() && hit.path.find('*') == std::string::npos && listed.size() < kMaxFiles &&
            listed.insert(hit.path).second) {
            rows.add({.cells = {{"File", Tone::Normal, Glyph::File, Tone::Muted},
                                {.text = summary_text(hit.path, hit.origin.project), .strong = true, .is_path = true},
                                muted("history"),
                                muted(project_name(hit.origin.project)),
                                muted(when_text(hit.origin.time))},
                      .target = Focus::file(hit.path),
                      .tooltip = line_of(hit.path)});
        }
    }
}

}  // namespace

Focus focus_of(const analysis::Origin& origin) {
    return origin.call == kNone ? Focus{Focus::Kind::Session, origin.session}
                                : Focus::call(origin.session, origin.call_id);
}

Cell origin_cell(const analysis::Origin& origin, const OpenSessions& sessions) {
    Cell cell = code(summary_text(origin.summary, origin.project), Tone::Muted);
    cell.badge = sessions.number_of(origin.session);
    return cell;
}

QString secret_name(const analysis::SecretFlow& flow) {
    return line_of(flow.names.empty() ? flow.kind : flow.names.front());
}

bool turns_up_in(const analysis::SecretFlow& flow, const TimeRange& range) {
    return std::ranges::any_of(flow.steps,
                               [&](const analysis::FlowStep& step) { return range.includes(step.origin.time); });
}

Columns secret_columns() {
    return {{"Secret", nullptr}, {"Call", nullptr}, {"", "not-secret0", true}};
}

RowsPtr secret_rows(const OpenSessionsPtr& sessions, const SecretsPtr& flows, const TimeRange& range,
                    const Folds& folds) {
    return std::make_shared<SecretRows>(sessions, flows, range, folds);
}

Cell flow_step_cell(const analysis::FlowStep& step) {
    const QString text = line_of(report::flow_step_text(step));
    if (step.role == analysis::Role::Seen) {
        return {text, Tone::Normal, Glyph::Eye, Tone::Muted};
    }
    return {text, step.hosts.empty() || !step.origin.may_have_run ? Tone::Warning : Tone::Danger, Glyph::Send};
}

Columns search_columns() {
    return {{"Tool", "WebSearch00"},
            {"Match", nullptr},
            {"In", "message"},
            {"Session", "A session's title, more or less", false, true},
            {"When", "Mar 00 00:00", true}};
}

RowsPtr search_rows(const queries::SearchHits& found, const Catalog& catalog) {
    auto rows = std::make_shared<ListedRows>();
    add_file_rows(*rows, found);
    std::set<std::pair<std::string, Index>> calls_listed;
    for (const queries::SearchHit& hit : found.hits) {
        const Focus target = focus_of_hit(hit);
        if (target.kind == Focus::Kind::Call && !calls_listed.emplace(hit.origin.session, hit.origin.call).second) {
            continue;
        }
        const analysis::Summary* summary = catalog.find(hit.origin.session);
        const bool is_reply = hit.place == queries::SearchField::Message;
        const Cell tool = target.kind == Focus::Kind::Call
                              ? tool_cell(hit.origin.client, hit.origin.tool)
                              : Cell{is_reply ? "Reply" : capitalised(name_of(hit.place)), Tone::Muted, Glyph::Prompt};
        rows->add({.cells = {tool, snippet_cell(hit),
                             muted(hit.place == queries::SearchField::Touch ? "files" : text_of(name_of(hit.place))),
                             muted(summary != nullptr ? title_of(*summary) : line_of(hit.origin.session)),
                             muted(when_text(hit.origin.time))},
                   .target = target,
                   .tooltip = line_of(report::origin_text(hit.origin)) + '\n' + line_of(hit.origin.project)});
    }
    return rows;
}

}  // namespace aftertrace::viewer
