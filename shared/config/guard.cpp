#include "config/guard.h"

namespace aftertrace::config {

Result<Millis> hold_time(const Node& root) {
    constexpr Millis kDefaultHold = 300 * kSecond;
    const Node* table = root.find("guard");
    if (table == nullptr) {
        return kDefaultHold;
    }
    RETURN_IF_ERROR(table->allow_keys({"hold_seconds"}));
    const Node* node = table->find("hold_seconds");
    if (node == nullptr) {
        return kDefaultHold;
    }
    ASSIGN_OR_RETURN(const double seconds, node->amount("s"));
    if (seconds * kSecond > kMaxHold) {
        return node->error(fmt::format("expected at most {}", kMaxHold / kSecond));
    }
    return static_cast<Millis>(seconds * kSecond);
}

}  // namespace aftertrace::config
