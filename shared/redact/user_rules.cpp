#include "redact/user_rules.h"

#include "redact/alphabet.h"
#include "redact/check_config.h"
#include "redact/marker.h"

namespace aftertrace::redact {
namespace {

using config::Node;

/// Text that every match must contain, so that the pattern need not be compiled without it. It may be empty.
std::string_view required_text(std::string_view pattern) {
    if (contains(pattern, "|")) {
        return {};
    }
    const std::size_t begin = pattern.starts_with("\\b") ? 2 : 0;
    const std::size_t end = kBase64Url.skip(pattern, begin);
    const bool last_is_optional = end > begin && starts_with_listed(slice(pattern, end), "?|*|{");
    return slice(pattern, begin, last_is_optional ? end - 1 : end);
}

bool matches_anything(const Expression& expression) {
    return expression.matches_whole("q7Zk2Vx9Lm4Tb8Rw") &&
           expression.matches_whole("Hn3_Yc6_Jd1_Fs5_Gp0_Ku7_Ea2_Wi9_Xo4");
}

}  // namespace

UserRules::UserRules(const Node& root) {
    const Node* table = root.find("redaction");
    if (table == nullptr) {
        return;
    }
    note(table->allow_keys({"patterns", "exemptions", "exempt_names"}));
    for (const Node& entry : table->children) {
        if (entry.key == "patterns" && entry.type == Node::Type::Table) {
            for (const Node& named : entry.children) {
                const bool is_valid = is_valid_kind(named.key);
                if (!is_valid) {
                    note(named.error("a kind is up to 32 lower-case letters, digits, - and _"));
                }
                add(Role::Pattern, is_valid ? named.key : "custom", named);
            }
        } else if (entry.key == "patterns") {
            add(Role::Pattern, "custom", entry);
        } else if (entry.key == "exemptions" || entry.key == "exempt_names") {
            add(entry.key == "exemptions" ? Role::ExemptValue : Role::ExemptName, "", entry);
        }
    }
}

void UserRules::note(const Status& status) {
    if (status_) {
        status_ = status;
    }
}

void UserRules::add(Role role, const std::string& kind, const Node& node) {
    if (node.type == Node::Type::Text) {
        rules_.push_back({role, kind, node, std::nullopt});
        // Between double quotes, TOML makes a backspace of \b. Nobody means that.
        rules_.back().source.scalar = replace_all(node.scalar, "\b", "\\b");
    } else if (node.type == Node::Type::Array) {
        for (Node item : node.children) {
            item.key = node.key;
            add(role, kind, item);
        }
    } else {
        note(node.error("expected a pattern in quotes, or a list of them"));
    }
}

const Result<Expression>& UserRules::expression_of(Rule& rule) {
    if (!rule.compiled) {
        Result<Expression> expression = Expression::compile(rule.source.scalar);
        if (!expression) {
            expression = rule.source.error("not an RE2 pattern: " + expression.error().message);
        } else if (rule.role == Role::Pattern && expression->matches_whole("")) {
            expression = rule.source.error("this pattern matches empty text");
        } else if (rule.role != Role::Pattern && matches_anything(*expression)) {
            expression = rule.source.error("this exemption matches nearly anything, which would turn redaction off");
        }
        rule.compiled = std::move(expression);
    }
    return *rule.compiled;
}

void UserRules::find_secrets(Scan& scan) {
    const std::string_view text = scan.text();
    for (Rule& rule : rules_) {
        if (rule.role != Role::Pattern || !contains(text, required_text(rule.source.scalar)) || !expression_of(rule)) {
            continue;
        }
        for (const Extent found : expression_of(rule)->find_all(text, {0, text.size()})) {
            scan.matches.push_back({found.begin, found.end, rule.kind});
        }
    }
}

bool UserRules::exempts(std::string_view value, std::string_view name) {
    return std::any_of(rules_.begin(), rules_.end(), [&](Rule& rule) {
        const std::string_view subject = rule.role == Role::ExemptName ? name : value;
        return rule.role != Role::Pattern && !subject.empty() && expression_of(rule) &&
               expression_of(rule)->matches_whole(subject);
    });
}

Status UserRules::check() {
    RETURN_IF_ERROR(status_);
    for (Rule& rule : rules_) {
        RETURN_IF_ERROR(expression_of(rule));
    }
    return {};
}

Status check_config(const Node& root) {
    return UserRules(root).check();
}

}  // namespace aftertrace::redact
