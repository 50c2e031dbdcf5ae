#include "pages/page.h"

#include <algorithm>

#include "base/unicode.h"
#include "redact/marker.h"
#include "report/text/call_text.h"
#include "report/text/units.h"

namespace aftertrace::viewer {
namespace {

constexpr std::size_t kLineBytes = 1500;
constexpr std::size_t kHeadLines = 120;
constexpr std::size_t kHeadBytes = 8000;
constexpr std::size_t kTailLines = 30;
constexpr std::size_t kTailBytes = 2000;

std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    return line.ends_with('\r') ? line.substr(0, line.size() - 1) : line;
}

/// The first lines, with their last newline.
std::string_view head_of(std::string_view text, std::size_t max_lines = kHeadLines) {
    std::string_view rest = text;
    std::size_t shown = 0;
    for (std::size_t line = 0; line < max_lines && shown < kHeadBytes && !rest.empty(); ++line) {
        shown += std::min(take_line(rest).size(), kLineBytes);
    }
    return text.substr(0, text.size() - rest.size());
}

/// The last lines, where a command says how it ended.
std::string_view tail_of(std::string_view text) {
    std::string_view tail = utf8_tail(text, kTailBytes);
    if (tail.size() < text.size()) {
        take_line(tail);
    }
    while (static_cast<std::size_t>(std::count(tail.begin(), tail.end(), '\n')) > kTailLines) {
        take_line(tail);
    }
    return tail;
}

Span safe_span(std::string_view text) {
    return {text_of(terminal_safe(text))};
}

}  // namespace

void Page::note_rest(std::size_t total, std::size_t shown, std::string_view noun) {
    if (total > shown) {
        note("And " + text_of(report::counted(total - shown, fmt::format("more {}", noun))) + '.');
    }
}

void Page::field(const QString& label, const Span& value) {
    if (!value.text.isEmpty()) {
        add(Block::Style::Field, {{label, Tone::Muted}, value});
    }
}

Span Page::link(const QString& text, const Focus& target) {
    links_.push_back({target, {}});
    return {.text = text, .tone = Tone::Accent, .link = static_cast<int>(links_.size() - 1)};
}

Span Page::copy_link(const QString& text, std::string payload) {
    Span span = link(text, {});
    links_.back().copy = std::move(payload);
    return span;
}

std::vector<Span> Page::marked_up(std::string_view line) {
    std::vector<Span> spans;
    std::size_t plain_from = 0;
    for (std::size_t start = line.find(redact::kMarkerStart); start != std::string_view::npos;
         start = line.find(redact::kMarkerStart, start + 1)) {
        const std::string_view marker = line.substr(start, redact::marker_length(line.substr(start)));
        if (marker.empty()) {
            continue;
        }
        const std::string fingerprint(marker.substr(marker.rfind(':') + 1, redact::kFingerprintDigits));
        spans.push_back(safe_span(line.substr(plain_from, start - plain_from)));
        spans.push_back(link(text_of(marker), Focus::secret(fingerprint)));
        spans.back().tone = Tone::Warning;
        plain_from = start + marker.size();
    }
    spans.push_back(safe_span(line.substr(plain_from)));
    return spans;
}

std::size_t Page::add_lines(Block::Style style, std::string_view text) {
    std::size_t left_out = 0;
    while (!text.empty()) {
        const std::string_view line = take_line(text);
        const std::string_view shown = utf8_head(line, kLineBytes);
        add(style, marked_up(shown));
        if (shown.size() < line.size()) {
            blocks_.back().spans.push_back({" …", Tone::Muted});
            left_out += line.size() - shown.size();
        }
    }
    return left_out;
}

void Page::note_elision(std::size_t bytes, std::string_view whole) {
    if (bytes > 0) {
        add(Block::Style::Text, {{text_of(report::counted(bytes, "byte")) + " not shown. ", Tone::Muted},
                                 copy_link("Copy all", std::string(whole))});
    }
}

void Page::recorded(Block::Style style, std::string_view text) {
    const std::string_view head = head_of(text);
    const std::string_view tail = tail_of(text.substr(head.size()));
    const std::size_t middle = text.size() - head.size() - tail.size();
    std::size_t left_out = middle + add_lines(style, head);
    if (middle > 0) {
        add(style, {{"⋯", Tone::Muted}});
    }
    left_out += add_lines(style, tail);
    note_elision(left_out, text);
}

void Page::excerpt(std::string_view text, std::size_t max_lines) {
    const std::string_view head = head_of(text, max_lines);
    note_elision(text.size() - head.size() + add_lines(Block::Style::Text, head), text);
}

void Page::diff(const call::FileDiff& change, std::size_t max_lines) {
    const std::string text = report::hunks_text(change.hunks);
    std::string_view rest = text;
    std::size_t left_out = 0;
    std::size_t shown = 0;
    for (std::size_t count = 0; count < max_lines && shown < 2 * kHeadBytes && !rest.empty(); ++count) {
        const std::string_view line = take_line(rest);
        shown += std::min(line.size(), kLineBytes);
        if (line.starts_with("@@")) {
            add(Block::Style::Code, {{line_of(line), Tone::Muted}});
        } else if (line.starts_with('+')) {
            left_out += add_lines(Block::Style::Added, line);
        } else {
            left_out += add_lines(line.starts_with('-') ? Block::Style::Removed : Block::Style::Code, line);
        }
    }
    note_elision(left_out + rest.size(), text);
}

}  // namespace aftertrace::viewer
