#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/node.h"
#include "redact/expression.h"
#include "redact/scan.h"

namespace aftertrace::redact {

/// The [redaction] table of config.toml. A faulty entry is skipped; the others still apply.
class UserRules {
public:
    explicit UserRules(const config::Node& root);

    /// Adds what the user's patterns match.
    void find_secrets(Scan& scan);

    bool exempts(std::string_view value, std::string_view name);

    /// Compiles every entry, and gives the first fault.
    Status check();

private:
    enum class Role : std::uint8_t { Pattern, ExemptValue, ExemptName };

    struct Rule {
        Role role;
        std::string kind;
        config::Node source;
        std::optional<Result<Expression>> compiled;  ///< once it was needed
    };

    void add(Role role, const std::string& kind, const config::Node& node);
    void note(const Status& status);
    static const Result<Expression>& expression_of(Rule& rule);

    std::vector<Rule> rules_;
    Status status_;
};

}  // namespace aftertrace::redact
