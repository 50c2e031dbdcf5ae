#include "report/text/live_view.h"

#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"
#include "json/write.h"
#include "report/text/units.h"

namespace aftertrace::report {
namespace {

using session::Op;
using session::ProcessEvent;

constexpr std::size_t kFoldersInFrame = 12;
constexpr std::size_t kNamesInRow = 6;
constexpr std::size_t kLargeText = 256 << 10;
constexpr std::size_t kLiveCommandColumns = 1000;
constexpr std::size_t kDefaultColumns = 100;

std::string json_line(const ProcessEvent& event) {
    json::Value line = session::event_json(event);
    line.set("ts", to_rfc3339(event.time));
    line.set("ok", !event.failed());
    line.set("sensitive", !event.sensitive.empty());
    line.set("blocked", event.blocked);
    return json::write(line);
}

bool is_alarming(const ProcessEvent& event) {
    return event.blocked || !event.sensitive.empty() || event.op == Op::Gap;
}

std::string_view alarm_prefix(const ProcessEvent& event) {
    if (event.blocked) {
        return "BLOCKED ";
    }
    return event.sensitive.empty() ? "" : "SENSITIVE ";
}

std::string text_line(const ProcessEvent& event) {
    std::string line =
        fmt::format("{}{:<8} {:<7} {}", alarm_prefix(event), name_of(event.op), event.pid, subject_of(event));
    for (const std::string& note :
         {event.sensitive, event.error, std::string(event.pending ? "outcome not known yet" : ""),
          event.mcp_server.empty() ? "" : "MCP server " + event.mcp_server}) {
        if (!note.empty()) {
            line += " (" + note + ")";
        }
    }
    // A file's name may hold a newline, which must not start a line of its own.
    return replace_all(line, "\n", "\\n");
}

}  // namespace

std::string subject_of(const ProcessEvent& event) {
    switch (event.op) {
        case Op::Fork:
            return fmt::format("from {}", event.ppid);
        case Op::Exit:
            return fmt::format("status {}", event.status);
        case Op::Gap:
            return event.text;
        case Op::Chmod:
            return event.path + " " + event.mode;
        default:
            break;
    }
    if (!event.argv.empty()) {
        return one_line(session::command_line(event.argv), kLiveCommandColumns);
    }
    return event.target() + (event.to.empty() ? "" : " -> " + event.to) + (event.via.empty() ? "" : " as " + event.via);
}

void LiveView::add(const ProcessEvent& event) {
    if (json_) {
        lines_ += json_line(event) + "\n";
    } else if (!terminal_.interactive || (is_alarming(event) && !event.created)) {
        lines_ += terminal_.paint(text_line(event), is_alarming(event) ? Tone::Bad : Tone::Plain) + "\n";
    } else if (!is_noise(event) && !event.created && event.op != Op::Fork && event.op != Op::Exit) {
        add_to_frame(event);
    }
}

void LiveView::add_to_frame(const ProcessEvent& event) {
    const std::string label = std::string(name_of(event.op)) + (event.failed() ? " failed" : "");
    const bool is_file = event.op != Op::Exec && event.address.empty();
    const std::string folder(parent_of(event.path));
    // Changes earn a place that reads do not.
    const std::size_t room = event.op == Op::Read ? kFoldersInFrame : 2 * kFoldersInFrame;
    if (is_file && folders_.size() >= room && !folders_.contains(folder)) {
        ++elsewhere_;
        return;
    }
    Names& names = is_file ? folders_[folder][label] : others_[label];
    std::string name(event.address.empty() ? file_name_of(event.path) : event.address);
    if (!event.to.empty()) {
        name += " -> " + std::string(relative_to(event.to, folder));
    }
    if (names.first.size() < kNamesInRow) {
        names.first.insert(std::move(name));
    } else if (!names.first.contains(name)) {
        ++names.more;
    }
}

std::string LiveView::frame_row(std::string_view label, const Names& names, Tone tone) const {
    const std::vector<std::string> listed(names.first.begin(), names.first.end());
    const std::string more = names.more == 0 ? "" : fmt::format(" and {} more", grouped(names.more));
    const std::string start = fmt::format("  {:<8} ", label);
    const std::size_t columns = terminal_.columns == 0 ? kDefaultColumns : terminal_.columns;
    const std::size_t room = std::max(columns, start.size() + more.size() + 10) - start.size() - more.size();
    return terminal_.paint(start, tone) + terminal_.paint(one_line(join(listed, ", "), room), Tone::Plain) +
           terminal_.paint(more, Tone::Dim) + "\n";
}

std::string LiveView::take() {
    std::string text = std::exchange(lines_, "");
    for (const auto& [folder, rows] : folders_) {
        text += terminal_.paint(replace_all(folder, "\n", "\\n") + (folder == "/" ? "" : "/"), Tone::Strong) + "\n";
        for (const auto& [label, names] : rows) {
            text += frame_row(label, names, label.starts_with("read") ? Tone::Dim : Tone::Warning);
        }
    }
    if (elsewhere_ != 0) {
        text += terminal_.paint(counted(elsewhere_, "event") + " in other folders", Tone::Dim) + "\n";
    }
    if (!others_.empty()) {
        text += terminal_.paint("Programs and network", Tone::Strong) + "\n";
    }
    for (const auto& [label, names] : others_) {
        text += frame_row(label, names, label.starts_with("exec") ? Tone::Dim : Tone::Warning);
    }
    folders_.clear();
    others_.clear();
    elsewhere_ = 0;
    return text;
}

bool LiveView::is_large() const {
    return lines_.size() > kLargeText;
}

}  // namespace aftertrace::report
