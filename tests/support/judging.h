#pragma once

#include <QString>
#include <QStringList>
#include <string>
#include <string_view>
#include <vector>

#include "clients/client.h"
#include "rules/rule_set.h"

// Judging a command as a session in /home/dev/shop would have it judged.
namespace aftertrace::test {

inline effects::Roots places_under(const std::string& home) {
    return {home + "/shop", home, home + "/.aftertrace", home + "/.config/aftertrace", {home + "/.claude"}};
}

inline effects::Roots usual_places() {
    return places_under("/home/dev");
}

inline QString text(std::string_view bytes) {
    return QString::fromUtf8(bytes.data(), static_cast<qsizetype>(bytes.size()));
}

inline call::Request request_of(std::string_view tool, const json::Value& input) {
    return clients::default_client().request(tool, json::Object{{"input", input}});
}

inline rules::Judgement judge_command(const std::string& command,
                                      const rules::RuleSet& rules = rules::RuleSet::built_in(),
                                      const effects::Roots& roots = usual_places()) {
    return rules.judge({request_of("Bash", json::Object{{"command", command}}), roots}, {});
}

inline QString ids(const std::vector<rules::Finding>& findings) {
    QStringList found;
    for (const rules::Finding& finding : findings) {
        found << text(finding.rule);
    }
    return found.join(' ');
}

}  // namespace aftertrace::test
