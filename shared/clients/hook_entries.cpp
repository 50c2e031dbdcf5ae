#include "clients/hook_entries.h"

#include <algorithm>

#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"
#include "base/program.h"
#include "base/text.h"
#include "clients/client.h"
#include "platform/system.h"
#include "shell/syntax.h"

namespace aftertrace::clients {
namespace {

using CommandWords = std::vector<std::string>;

constexpr Millis kRecordingTimeout = 30 * kSecond;
/// A client may run a call whose hook times out, so the guard's own deadline must come well before.
constexpr Millis kSpareTime = 35 * kSecond;

/// The words of a command that is one program and its arguments; none for anything more, which is not ours to remove.
CommandWords plain_words(std::string_view command) {
    const shell::Script script = shell::parse(command);
    if (!script.problem.empty() || script.steps.size() != 1 || script.steps[0].forked ||
        script.steps[0].kind != shell::Step::Kind::Command || !script.steps[0].redirections.empty()) {
        return {};
    }
    CommandWords words;
    for (const shell::Word& word : script.steps[0].words) {
        words.push_back(word.text);
    }
    return words;
}

CommandWords words_of(const json::Value& entry) {
    if (!entry["args"].is_array()) {
        std::string_view command = trim(entry["command"].string());
        for (const std::string_view ending : {kIgnoreFailure, kBlockOnFailure}) {
            command.remove_suffix(command.ends_with(ending) ? ending.size() : 0);
        }
        return plain_words(command);
    }
    CommandWords words{std::string(entry["command"].string())};
    for (const json::Value& argument : entry["args"].items()) {
        words.emplace_back(argument.string());
    }
    return words;
}

bool is_ours(const json::Value& entry) {
    const CommandWords words = words_of(entry);
    return words.size() >= 2 && words[1] == "hook" &&
           (file_name_of(words[0]) == "aftertrace" || words[0] == platform::executable_path());
}

InstalledHook describe_entry(std::string_view event, std::string_view matcher, const json::Value& entry, Millis unit) {
    constexpr double kMaxTimeout = 1e9;
    const CommandWords words = words_of(entry);
    const auto value_of = [&](std::string_view flag) {
        const auto value = std::find(words.begin(), words.end() - 1, flag) + 1;
        return value == words.end() ? "" : *value;
    };
    return {.event = std::string(event),
            .matcher = std::string(is_one_of(matcher, {"*", ".*"}) ? "" : matcher),
            .program = words[0],
            .exec_form = entry["args"].is_array(),
            .guard = std::find(words.begin(), words.end(), "--guard") != words.end(),
            .folders = {.home = value_of("--home"), .store = value_of("--store"), .config = value_of("--config")},
            .timeout = static_cast<Millis>(std::clamp(entry["timeout"].number(), 0.0, kMaxTimeout) *
                                           static_cast<double>(unit)),
            .blocks_on_failure =
                entry["onFailure"].string() == "block" || entry["command"].string().ends_with(kBlockOnFailure),
            .asynchronous = entry["async"].is_true()};
}

/// Returns where the first group that held only our entries was, or else the end.
std::size_t remove_ours(json::Array& groups) {
    std::optional<std::size_t> place;
    json::Array kept;
    for (json::Value& group : groups) {
        json::Value* entries = group.find("hooks");
        if (entries != nullptr && entries->is_array() && std::erase_if(entries->edit_items(), is_ours) > 0 &&
            entries->items().empty()) {
            place = place.value_or(kept.size());
        } else {
            kept.push_back(std::move(group));
        }
    }
    groups = std::move(kept);
    return place.value_or(groups.size());
}

/// Takes our entries out of every event but the spared ones.
void remove_ours_except(json::Object& events, const std::vector<std::string_view>& spared) {
    json::Object kept;
    for (json::Member& event : events) {
        if (!event.value.items().empty() && std::find(spared.begin(), spared.end(), event.key) == spared.end()) {
            remove_ours(event.value.edit_items());
            if (event.value.items().empty()) {
                continue;
            }
        }
        kept.push_back(std::move(event));
    }
    events = std::move(kept);
}

json::Value& member_or(json::Value& object, std::string_view key, json::Value empty) {
    json::Value* member = object.find(key);
    return member != nullptr ? *member : object.set(key, std::move(empty));
}

}  // namespace

std::string hook_program() {
    std::string running = platform::executable_path();
    std::string on_path = find_program("aftertrace");
    return !on_path.empty() && stamp_of(on_path) == stamp_of(running) ? on_path : running;
}

std::string HookCommand::for_shell() const {
    std::string text = shell_quote(program);
    for (const std::string& argument : arguments) {
        text.append(" ").append(shell_quote(argument));
    }
    return text;
}

HookCommand hook_command(const Client& client, const HookPlan& plan, std::string_view event) {
    HookCommand command{plan.program, {"hook"}, kRecordingTimeout};
    CommandWords& arguments = command.arguments;
    if (const std::string id = stored_id(client); !id.empty()) {
        // One word, since a release that does not know the option takes any bare word for the event.
        arguments.push_back("--client=" + id);
    }
    if (plan.guard && client.role_of(event).before_call) {
        const Locations& folders = plan.guard->folders;
        arguments.insert(arguments.end(), {"--guard", "--config", folders.config, "--home", folders.home});
        command.timeout = plan.guard->longest_wait + kSpareTime;
        command.guards = true;
    }
    if (plan.guard) {
        arguments.insert(arguments.end(), {"--store", plan.guard->folders.store});
    }
    arguments.emplace_back(event);
    return command;
}

std::vector<InstalledHook> installed_hooks(const Client& client, const json::Value& settings) {
    std::vector<InstalledHook> hooks;
    for (const json::Member& event : settings["hooks"].members()) {
        const json::Array& groups = event.value.items();
        for (std::size_t group = 0; group < groups.size(); ++group) {
            const json::Array& entries = groups[group]["hooks"].items();
            for (std::size_t index = 0; index < entries.size(); ++index) {
                if (is_ours(entries[index])) {
                    InstalledHook& hook = hooks.emplace_back(describe_entry(
                        event.key, groups[group]["matcher"].string(), entries[index], client.profile().hook_time_unit));
                    hook.group = group;
                    hook.index = index;
                }
            }
        }
    }
    return hooks;
}

Result<json::Value> with_hooks(json::Value settings, const std::vector<std::string_view>& events,
                               const std::function<json::Value(std::string_view event)>& entry_for) {
    json::Value& hooks = member_or(settings, "hooks", json::Object{});
    if (!hooks.is_object()) {
        return fail("hooks must be an object");
    }
    remove_ours_except(hooks.edit_members(), events);
    for (const std::string_view event : events) {
        json::Value& groups = member_or(hooks, event, json::Array{});
        if (!groups.is_array()) {
            return fail("hooks.{} must be an array", event);
        }
        json::Array& items = groups.edit_items();
        const auto place = static_cast<std::ptrdiff_t>(remove_ours(items));
        items.insert(items.begin() + place, json::Object{{"hooks", json::Array{entry_for(event)}}});
    }
    return settings;
}

json::Value without_hooks(json::Value settings) {
    json::Value* hooks = settings.find("hooks");
    if (hooks != nullptr && !hooks->members().empty()) {
        remove_ours_except(hooks->edit_members(), {});
        if (hooks->members().empty()) {
            settings.take("hooks");
        }
    }
    return settings;
}

}  // namespace aftertrace::clients
