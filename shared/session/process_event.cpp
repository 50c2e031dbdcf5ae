#include "session/process_event.h"

#include <algorithm>
#include <array>

#include "base/path.h"
#include "base/text.h"

namespace aftertrace::session {
namespace {

template <class T>
struct Field {
    std::string_view name;
    T ProcessEvent::*member;
};

constexpr auto kTexts = std::to_array<Field<std::string>>({
    {"path", &ProcessEvent::path},
    {"to", &ProcessEvent::to},
    {"via", &ProcessEvent::via},
    {"interpreter", &ProcessEvent::interpreter},
    {"address", &ProcessEvent::address},
    {"mode", &ProcessEvent::mode},
    {"error", &ProcessEvent::error},
    {"text", &ProcessEvent::text},
    {"holds", &ProcessEvent::sensitive},
    {"call", &ProcessEvent::call},
    {"mcp_server", &ProcessEvent::mcp_server},
});

constexpr auto kFlags = std::to_array<Field<bool>>({
    {"blocked", &ProcessEvent::blocked},
    {"directory", &ProcessEvent::directory},
    {"symbolic", &ProcessEvent::symbolic},
    {"created", &ProcessEvent::created},
    {"truncated", &ProcessEvent::truncated},
    {"replaced", &ProcessEvent::replaced},
    {"pending", &ProcessEvent::pending},
    {"settles", &ProcessEvent::settles},
    {"scaffolding", &ProcessEvent::scaffolding},
    {"proxied", &ProcessEvent::proxied},
    {"joined", &ProcessEvent::joined},
});

constexpr auto kSystemFolders =
    names("/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec", "/usr/local/lib", "/usr/share", "/lib", "/lib32",
          "/lib64", "/nix/store", "/proc", "/sys", "/dev", "/etc/ssl/certs", "/etc/fonts", "/etc/ld.so.cache",
          "/etc/localtime", "/etc/locale.alias", "/etc/nsswitch.conf", "/etc/passwd", "/etc/group", "/etc/hosts",
          "/etc/host.conf", "/etc/resolv.conf", "/etc/gai.conf", "/etc/ssl/openssl.cnf");

// Writing to these changes no file.
constexpr auto kSinks = names("/dev/null", "/dev/zero", "/dev/tty", "/dev/ptmx", "/dev/pts", "/proc");

bool is_within_any(std::string_view path, std::span<const std::string_view> folders) {
    return std::any_of(folders.begin(), folders.end(),
                       [path](std::string_view folder) { return is_within(path, folder); });
}

void read_member(ProcessEvent& event, const json::Member& member) {
    if (member.value.is_string()) {
        for (const auto& field : kTexts) {
            if (field.name == member.key) {
                event.*field.member = member.value.string();
            }
        }
    } else if (member.value.is_true()) {
        for (const auto& field : kFlags) {
            if (field.name == member.key) {
                event.*field.member = true;
            }
        }
    }
}

}  // namespace

json::Value event_json(const ProcessEvent& event) {
    json::Object members;
    members.reserve(8);
    members.push_back({"op", name_of(event.op)});
    members.push_back({"pid", event.pid});
    members.push_back({"process", event.process});
    if (event.op == Op::Fork) {
        members.push_back({"ppid", event.ppid});
        members.push_back({"parent", event.parent});
    } else if (event.op == Op::Exit) {
        members.push_back({"status", event.status});
    }
    for (const auto& field : kTexts) {
        if (!(event.*field.member).empty()) {
            members.push_back({std::string(field.name), event.*field.member});
        }
    }
    if (!event.argv.empty()) {
        members.push_back({"argv", json::array_of(event.argv)});
    }
    for (const auto& field : kFlags) {
        if (event.*field.member) {
            members.push_back({std::string(field.name), true});
        }
    }
    return members;
}

json::Value batch_json(std::string_view run, Millis start, std::span<const ProcessEvent> events) {
    json::Value body = json::Object{{"run", run}};
    body.set("events", json::array_of(events, [start](const ProcessEvent& event) {
                 json::Value item = event_json(event);
                 item.edit_members().push_back({"ms", event.time - start});
                 return item;
             }));
    return body;
}

std::vector<ProcessEvent> events_of(const record::Head& head, const json::Value& body) {
    if (head.kind == record::Kind::Gap) {
        return {{.op = Op::Gap,
                 .time = head.time,
                 .pid = static_cast<std::int32_t>(body["pid"].integer()),
                 .error = std::string(body["reason"].string()),
                 .text = std::string(body["text"].string())}};
    }
    std::vector<ProcessEvent> events;
    events.reserve(body["events"].items().size());
    for (const json::Value& item : body["events"].items()) {
        const auto op = from_name<Op>(item["op"].string());
        if (!op) {
            continue;
        }
        ProcessEvent& event = events.emplace_back();
        event.op = *op;
        event.time = head.time + std::clamp(item["ms"].integer(), -kDay, kDay);
        event.pid = static_cast<std::int32_t>(item["pid"].integer());
        event.ppid = static_cast<std::int32_t>(item["ppid"].integer());
        event.process = static_cast<std::uint64_t>(item["process"].integer());
        event.parent = static_cast<std::uint64_t>(item["parent"].integer());
        event.status = static_cast<std::int32_t>(item["status"].integer());
        for (const json::Value& word : item["argv"].items()) {
            event.argv.emplace_back(word.string());
        }
        for (const json::Member& member : item.members()) {
            read_member(event, member);
        }
    }
    return events;
}

bool is_noise(const ProcessEvent& event) {
    if (event.blocked || !event.sensitive.empty()) {
        return false;
    }
    if (event.scaffolding) {
        return true;
    }
    const bool absent = event.error == "ENOENT" || event.error == "ENOTDIR";
    switch (event.op) {
        case Op::Read:
            return absent || !event.path.starts_with('/') || is_within_any(event.path, kSystemFolders);
        case Op::Write:
        case Op::Truncate:
            return !event.path.starts_with('/') || is_within_any(event.path, kSinks);
        case Op::Create:
            return event.error == "EEXIST";
        case Op::Delete:
        case Op::Exec:
            return absent;
        case Op::Connect:
            return absent && event.address.ends_with("/nscd/socket");
        default:
            return false;
    }
}

std::string command_line(std::span<const std::string> argv) {
    std::string line;
    for (const std::string& word : argv) {
        line += line.empty() ? "" : " ";
        line += shell_quote(word);
    }
    return line;
}

}  // namespace aftertrace::session
