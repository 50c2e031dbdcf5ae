#include "report/text/held_call.h"

#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"
#include "evidence/statement.h"
#include "json/write.h"
#include "report/text/units.h"

namespace aftertrace::report {

std::string held_input_text(const approvals::HeldCall& held) {
    std::vector<std::string> lines;
    for (const json::Member& argument : held.input.members()) {
        const json::Value& value = argument.value;
        const std::string text = value.is_string() ? std::string(value.string()) : json::write(value);
        // Marking continued lines keeps a value from posing as another argument, or as another held call.
        lines.push_back(replace_all(terminal_safe(fmt::format("{}: {}", argument.key, text)), "\n", "\n  | "));
    }
    return held.input.is_object() ? join(lines, "\n") : json::write(held.input);
}

std::string held_call_text(const approvals::HeldCall& held, const Terminal& terminal) {
    constexpr std::size_t kColumns = 600;
    const auto flat = [](std::string_view text) { return one_line(text, kColumns); };
    const Millis left = std::max<Millis>(held.expires_at - now(), 0) / kSecond * kSecond;
    std::string text = fmt::format("{}  {}  session {} of {}  denied in {} unless approved\n",
                                   terminal.paint(held.id, Tone::Strong), terminal.paint(flat(held.tool), Tone::Strong),
                                   short_id(held.session), evidence::user_name(held.user), duration(left));
    for (const approvals::HeldReason& reason : held.reasons) {
        text +=
            fmt::format("  {} ({}): {}{}{}\n", terminal.paint(flat(reason.rule), Tone::Warning), flat(reason.severity),
                        flat(reason.title), reason.detail.empty() ? "" : ": ", flat(reason.detail));
    }
    text += fmt::format("  in {}\n    {}\n", flat(held.cwd), replace_all(held_input_text(held), "\n", "\n    "));
    for (const approvals::SecretAndHost& pair : held.pairs) {
        text += fmt::format("  --always allows secret {} for {}\n", flat(pair.fingerprint), flat(pair.host));
    }
    return text;
}

}  // namespace aftertrace::report
