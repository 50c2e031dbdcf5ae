#include "redact/place_scanner.h"

#include <algorithm>
#include <string>

#include "redact/alphabet.h"
#include "redact/look_alikes.h"
#include "redact/requests.h"
#include "redact/shown_lines.h"
#include "redact/unnamed.h"

namespace aftertrace::redact {
namespace {

constexpr std::size_t kShortestEdited = 6;

/// The other members of such a record say where the text came from.
bool is_file_text(const Provenance& provenance, std::string_view field) {
    return provenance.everything_shows_files && !is_listed(field, "line|via|path|inherited_from|workspace");
}

}  // namespace

bool PlaceScanner::is_suspect() {
    if (!is_suspect_) {
        is_suspect_ = provenance_.has_random_word || provenance_.is_prompt || !provenance_.files.empty() ||
                      !provenance_.tool.empty() || may_ask_for_secret(provenance_.script);
    }
    return *is_suspect_;
}

const Expectation& PlaceScanner::expectation_for(std::string_view field) {
    if (!reading_) {
        reading_ = provenance_.script.empty() ? ScriptReading{} : read_script(provenance_);
        for (const std::string& path : provenance_.files) {
            const Expectation file = expect_of_file(path, provenance_);
            of_files_ = of_files_ ? together(*of_files_, file) : file;
        }
        if (provenance_.script.empty() && !provenance_.tool.empty()) {
            reading_->output = answer_to_tool(provenance_.tool);
        }
    }
    const bool shows_files =
        is_file_text(provenance_, field) || field == "output" || (field == "input" && provenance_.input_shows_files);
    if (of_files_ && shows_files && (field == "input" || reading_->output.reach == Reach::None)) {
        return *of_files_;
    }
    if (field == "output") {
        return reading_->output;
    }
    if (field == "input" && !provenance_.tool.empty() && tool_stores_secret(provenance_.tool)) {
        return of_stored_;
    }
    return provenance_.is_prompt && field == "text" ? of_prompt_ : nothing_;
}

void PlaceScanner::scan_lines(Scan& scan, const Expectation& expectation) {
    ShownLines lines(scan.text());
    std::string_view file;
    std::string_view above;
    const Expectation* current = &expectation;
    while (const auto line = lines.next()) {
        if (line->file != file) {
            file = line->file;
            current = file.empty() || expectation.is_prompt
                          ? &expectation
                          : &of_shown_files_.emplace_back(expect_of_file(file, provenance_));
        }
        if (current->file >= FileKind::Config) {
            scan_setting(scan, line->content, current->file);
        }
        if (current->reach != Reach::None || current->file == FileKind::Secrets) {
            scan_unnamed(scan, line->content, above, *current);
        }
        const std::string_view content = trim(slice(scan.text(), line->content.begin, line->content.end));
        above = content.empty() ? above : content;
    }
}

/// The script's own words were unquoted to be read, so their secrets are looked for again in the script as written.
void PlaceScanner::scan_given(Scan& scan) {
    constexpr std::size_t kMaxLookedFor = 64;
    std::size_t count = 0;
    for (const GivenText& given : reading_->given) {
        Scan inner(given.text);
        scan_lines(inner, given.expectation);
        for (Match match : inner.matches) {
            const std::string_view value = slice(inner.text(), match.begin, match.end);
            const std::size_t at = ++count <= kMaxLookedFor ? scan.text().find(value) : kNowhere;
            if (at == kNowhere) {
                continue;
            }
            // A label that the inner scan decoded ends with it.
            const std::size_t name = scan.text().find(match.name);
            match.name = name == kNowhere ? std::string_view() : scan.text().substr(name, match.name.size());
            match.begin = at;
            match.end = at + value.size();
            match.by_place = true;
            scan.matches.push_back(match);
        }
    }
}

/// An edit can hold a value alone. The line that it goes into says whether it is a secret.
void PlaceScanner::scan_edited(Scan& scan) {
    if (!edited_) {
        find_secrets(edited_.emplace(provenance_.edited));
        scan_lines(*edited_, expectation_for("input"));
        locate(*edited_, "input");
        std::erase_if(edited_->matches, [this](const Match& match) { return is_look_alike(match, edited_->text()); });
    }
    const std::string_view text = trim(scan.text());
    const std::size_t at = text.size() < kShortestEdited ? kNowhere : edited_->text().find(text);
    if (at == kNowhere || kLineEnds.occurs_in(text)) {
        return;
    }
    std::erase_if(scan.matches, [](const Match& match) { return match.by_place; });
    const auto start = static_cast<std::size_t>(text.data() - scan.text().data());
    for (Match match : edited_->matches) {
        if (match.begin < at + text.size() && match.end > at) {
            match.begin = start + std::max(match.begin, at) - at;
            match.end = start + std::min(match.end - at, text.size());
            match.key_body = 0;
            scan.matches.push_back(match);
        }
    }
}

void PlaceScanner::keep_commands(Scan& scan) const {
    std::erase_if(scan.matches, [&](const Match& match) {
        return match.clue == Clue::Memory &&
               is_part_of_command(provenance_.script, slice(scan.text(), match.begin, match.end));
    });
}

void PlaceScanner::locate(Scan& scan, std::string_view field) {
    const Expectation& expectation = expectation_for(field);
    std::stable_sort(scan.matches.begin(), scan.matches.end(),
                     [](const Match& left, const Match& right) { return left.begin < right.begin; });
    ShownLines lines(scan.text());
    std::optional<ShownLine> line = lines.next();
    for (Match& match : scan.matches) {
        while (line && line->content.end <= match.begin) {
            line = lines.next();
        }
        match.file = line && line->content.begin <= match.begin && !expectation.is_prompt ? line->file : "";
        match.file_kind = match.file.empty() ? expectation.file : kind_of_file(match.file);
        match.is_expected = !expectation.is_prompt && (match.by_place || match.file_kind >= FileKind::Secrets ||
                                                       (match.file.empty() && expectation.reach >= Reach::OwnLine));
    }
}

void PlaceScanner::scan(Scan& scan, std::string_view field, std::string_view key) {
    const bool is_content = is_file_text(provenance_, field) || is_listed(field, "input|output|text");
    if (scan.matches.empty() && (!is_content || !is_suspect())) {
        return;
    }
    const Expectation& expectation = expectation_for(field);
    // A list stops at each first letter of its words, which for a common letter is slow in a long output.
    const bool may_show_secrets =
        expectation.reach != Reach::None || expectation.file >= FileKind::Config ||
        (field == "output" && (contains_listed(scan.text(), ".env|.key:|.key\n") || contains(scan.text(), "secrets/")));
    // A tool's own members, such as ids and paths, are no part of what it shows.
    if (may_show_secrets && !names_no_secret(key)) {
        scan_lines(scan, expectation);
    }
    if (field == "input") {
        scan_given(scan);
    }
    if (!provenance_.edited.empty() && is_content && !names_no_secret(key)) {
        scan_edited(scan);
    }
    if (!scan.matches.empty()) {
        locate(scan, field);
        std::erase_if(scan.matches, [&scan](const Match& match) { return is_look_alike(match, scan.text()); });
    }
}

Trust PlaceScanner::trust_in(const Match& match) const {
    if (match.is_expected) {
        return Trust::All;
    }
    const bool in_fixture = match.file.empty() ? provenance_.files.size() == 1 && is_fixture(provenance_.files[0], "")
                                               : is_fixture(match.file, "");
    return match.kind == "password" && match.file_kind >= FileKind::Other && !in_fixture ? Trust::Phrases : Trust::None;
}

}  // namespace aftertrace::redact
