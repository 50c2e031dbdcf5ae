#include "models/answer_rows.h"

#include "models/call_rows.h"
#include "models/session_rows.h"
#include "report/text/answer_text.h"
#include "report/text/units.h"

namespace aftertrace::viewer {
namespace {

Cell origin_cell(const analysis::Origin& origin, const OpenSessions& opened) {
    Cell cell = code(summary_text(origin.summary, origin.project), Tone::Muted);
    cell.badge = opened.number_of(origin.session);
    return cell;
}

class FindingRows : public RowsOf<analysis::FindingRow> {
public:
    FindingRows(OpenedPtr opened, const TimeRange& range) : opened_(std::move(opened)) {
        for (const analysis::AnalyzedPtr& analyzed : opened_->loaded) {
            auto found = analysis::findings_of(*analyzed, {range.since, range.until}, opened_->loaded.size() == 1);
            std::move(found.begin(), found.end(), std::back_inserter(items_));
        }
        if (opened_->loaded.size() > 1) {
            analysis::sort_gravest_first(items_);
        }
    }

    int find(const Focus& target) const override {
        return first_where([&](const analysis::FindingRow& each) {
            return target.kind == Focus::Kind::Call && each.origin.call_id == target.key &&
                   each.origin.session == target.session;
        });
    }

private:
    Row describe(const analysis::FindingRow& flagged) const override {
        const analysis::Origin& origin = flagged.origin;
        Focus target = focus_of(origin);
        if (origin.call == kNone && flagged.activity != kNone) {
            target.kind = Focus::Kind::Process;
            target.index = opened_->find(origin.session)->session.processes.activities[flagged.activity].process;
        }
        Cell call = origin_cell(origin, *opened_);
        if (const std::string_view remark = report::outcome_remark(origin); !remark.empty()) {
            call.text.prepend('(' + text_of(remark) + ") ");
        }
        return {
            .cells = {severity_cell(flagged.finding.severity),
                      {capitalised(flagged.finding.title)},
                      call,
                      muted(when_text(origin.time))},
            .target = target,
            .tooltip = line_of(report::finding_text(flagged.finding)) + '\n' + line_of(report::origin_text(origin))};
    }

    OpenedPtr opened_;
};

struct SecretItem {
    const analysis::SecretFlow* flow = nullptr;
    const analysis::FlowStep* step = nullptr;  ///< null for the secret's own row
    Fold fold = Fold::Leaf;
};

class SecretRows : public RowsOf<SecretItem> {
public:
    SecretRows(OpenedPtr opened, const TimeRange& range, const Folds& folds) : opened_(std::move(opened)) {
        for (const analysis::AnalyzedPtr& analyzed : opened_->loaded) {
            auto found = analysis::secret_flows(*analyzed);
            std::move(found.begin(), found.end(), std::back_inserter(flows_));
        }
        flows_ = analysis::merge_flows(std::move(flows_));
        for (const analysis::SecretFlow& flow : flows_) {
            // A range picks the secrets, and each is still shown with where it came from.
            if (std::none_of(flow.steps.begin(), flow.steps.end(),
                             [&](const analysis::FlowStep& step) { return range.includes(step.origin.time); })) {
                continue;
            }
            const Fold fold = folds.state(flow.fingerprint, flow.steps.size() <= kMaxStepsShownAtFirst);
            items_.push_back({&flow, nullptr, fold});
            for (std::size_t at = 0; fold == Fold::Open && at < flow.steps.size(); ++at) {
                items_.push_back({&flow, &flow.steps[at]});
            }
        }
    }

    int find(const Focus& target) const override {
        return first_where([&](const SecretItem& each) {
            return target.key == (each.step != nullptr ? each.step->origin.call_id : each.flow->fingerprint) &&
                   !target.key.empty();
        });
    }

private:
    static constexpr std::size_t kMaxStepsShownAtFirst = 20;

    static Cell fate_cell(const analysis::SecretFlow& flow) {
        if (!flow.hosts.empty()) {
            return {"sent", Tone::Danger, Glyph::Send};
        }
        return flow.was_used() ? Cell{"used", Tone::Warning, Glyph::Send} : Cell{"only seen", Tone::Muted};
    }

    Row describe(const SecretItem& item) const override {
        if (item.step != nullptr) {
            const analysis::Origin& origin = item.step->origin;
            return {.cells = {flow_step_cell(*item.step), origin_cell(origin, *opened_),
                              muted(text_of(report::time_of_day(origin.time)))},
                    .target = focus_of(origin),
                    .depth = 1};
        }
        const analysis::SecretFlow& flow = *item.flow;
        const Cell name{.text = line_of(flow.names.empty() ? flow.kind : flow.names.front()),
                        .glyph = Glyph::Key,
                        .glyph_tone = fate_cell(flow).tone,
                        .strong = true};
        return {.cells = {name, muted(line_of(flow.kind + " · " + flow.fingerprint)), fate_cell(flow)},
                .target = Focus::secret(flow.fingerprint),
                .fold = item.fold,
                .fold_key = flow.fingerprint,
                .tooltip = line_of(report::secret_title(flow))};
    }

    OpenedPtr opened_;
    std::vector<analysis::SecretFlow> flows_;
};

Focus focus_of(const queries::SearchHit& hit) {
    const auto own = [&](Focus::Kind kind) { return Focus{kind, hit.origin.session, {}, hit.index}; };
    switch (hit.place) {
        case queries::SearchField::Prompt:
            return own(Focus::Kind::Prompt);
        case queries::SearchField::Message:
            return own(Focus::Kind::Message);
        case queries::SearchField::Process:
            return own(Focus::Kind::Process);
        default:
            return viewer::focus_of(hit.origin);
    }
}

Cell snippet_cell(const queries::SearchHit& hit) {
    const queries::Snippet& snippet = hit.snippet;
    Cell cell = code(summary_text(snippet.text, hit.origin.project));
    cell.match = line_of(std::string_view(snippet.text).substr(snippet.match.start, snippet.match.length));
    return cell;
}

}  // namespace

Focus focus_of(const analysis::Origin& origin) {
    return origin.call == kNone ? Focus{Focus::Kind::Session, origin.session}
                                : Focus::call(origin.session, origin.call_id);
}

Columns finding_columns() {
    return {{"Severity", "medium 00"}, {"Finding", nullptr}, {"Call", nullptr}, {"When", "Mar 00 00:00", true, true}};
}

RowsPtr finding_rows(const OpenedPtr& opened, const TimeRange& range) {
    return std::make_shared<FindingRows>(opened, range);
}

Columns secret_columns() {
    return {{"Secret and its path", nullptr}, {"Call", nullptr}, {"", "only seen0", true}};
}

RowsPtr secret_rows(const OpenedPtr& opened, const TimeRange& range, const Folds& folds) {
    return std::make_shared<SecretRows>(opened, range, folds);
}

Cell flow_step_cell(const analysis::FlowStep& step) {
    const QString text = line_of(report::flow_step_text(step));
    if (step.role == analysis::Role::Seen) {
        return {text, Tone::Normal, Glyph::Eye, Tone::Muted};
    }
    return {text, step.hosts.empty() ? Tone::Warning : Tone::Danger, Glyph::Send};
}

Columns search_columns() {
    return {{"Tool", "tickets:lookup000"},
            {"Match", nullptr},
            {"In", "message"},
            {"Session", "A session's title, more or less", false, true},
            {"When", "Mar 00 00:00", true}};
}

RowsPtr search_rows(const queries::SearchHits& found, const Catalog& catalog) {
    auto rows = std::make_shared<ListedRows>();
    for (const queries::SearchHit& hit : found.hits) {
        const Focus target = focus_of(hit);
        const analysis::Summary* summary = catalog.find(hit.origin.session);
        const Cell tool = target.kind == Focus::Kind::Call
                              ? tool_cell(hit.origin.client, hit.origin.tool)
                              : Cell{capitalised(name_of(hit.place)), Tone::Muted, Glyph::Prompt};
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
