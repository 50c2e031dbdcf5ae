#include "report/json/held_call_json.h"

#include "approvals/held.h"

namespace aftertrace::report {

json::Value held_call_json(const approvals::HeldCall& held) {
    json::Value fields = approvals::held_json(held);
    fields.take("digest");
    fields.set("rule", held.rule);
    fields.set("user", evidence::user_name(held.user));
    fields.set("held_at", to_rfc3339(held.held_at));
    fields.set("expires_at", to_rfc3339(held.expires_at));
    return fields;
}

}  // namespace aftertrace::report
