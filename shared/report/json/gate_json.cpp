#include "report/json/gate_json.h"

namespace aftertrace::report {
namespace {

json::Value breach_json(const std::string& session, const analysis::GateCheck& check) {
    const auto figure = [&check](double number) {
        return check.key == analysis::GateKey::MaxSeverity ? json::Value(name_of(static_cast<rules::Severity>(number)))
                                                           : number;
    };
    return json::Object{{"session", session},
                        {"gate", name_of(check.key)},
                        {"value", figure(check.value)},
                        {"limit", figure(check.limit)}};
}

}  // namespace

json::Value gate_json(const queries::GateResult& result) {
    json::Array breaches;
    json::Array unjudged;
    for (const queries::SessionVerdict& judged : result.sessions) {
        for (const analysis::GateCheck& check : judged.checks) {
            if (check.breached) {
                breaches.push_back(breach_json(judged.summary.id, check));
            }
        }
        if (judged.verdict == queries::Verdict::Unjudged) {
            unjudged.emplace_back(json::Object{{"session", judged.summary.id}, {"reason", judged.reason}});
        }
    }
    if (result.session_missing) {
        breaches.emplace_back(
            json::Object{{"session", json::Value()}, {"gate", "require_session"}, {"value", 0}, {"limit", 1}});
    }
    return json::Object{{"ok", result.verdict == queries::Verdict::Passed},
                        {"checked", result.sessions.size()},
                        {"breaches", breaches},
                        {"unjudged", unjudged}};
}

}  // namespace aftertrace::report
