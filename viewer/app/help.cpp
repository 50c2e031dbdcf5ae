#include "app/help.h"

#include <QBoxLayout>
#include <QDialog>
#include <QHeaderView>

#include "widgets/controls.h"
#include "widgets/row_view.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

struct HelpLine {
    const char* what;
    const char* meaning = "";  ///< empty for a heading
    Glyph glyph = Glyph::None;
    Tone tone = Tone::Normal;
};

constexpr HelpLine kHelpLines[] = {
    {"Story"},
    {"J, K", "The next or previous row"},
    {"N, P", "The next or previous prompt"},
    {"E", "The next failure, denial or finding"},
    {"Enter", "Open or fold a run of calls"},
    {"Changes"},
    {"V", "Tick a file off as viewed"},
    {"Triage"},
    {"Delete", "Dismiss a finding, or mark as not a secret"},
    {"R, O", "Mark a secret as rotated; reopen"},
    {"A", "Copy the rule that allows a finding for good"},
    {"Timeline"},
    {"Wheel, W, S", "Zoom"},
    {"Shift+wheel, A, D", "Pan"},
    {"Drag, [, ]", "Select a time range"},
    {"Arrows, Enter", "Another call or lane; show it in the story"},
    {"Bars"},
    {"Blue", "A read or a search", Glyph::Square, Tone::Read},
    {"Green", "An edit", Glyph::Square, Tone::Edit},
    {"Violet", "A command", Glyph::Square, Tone::Shell},
    {"Orange", "A subagent", Glyph::Square, Tone::Agent},
    {"Pink", "The web, or an MCP tool", Glyph::Square, Tone::Remote},
    {"Hatching", "Idle time, folded; in amber, time that a call was held"},
    {"Marks"},
    {"Bubble", "A prompt", Glyph::Prompt, Tone::Accent},
    {"Cross", "A failure", Glyph::Cross, Tone::Danger},
    {"Barred ring", "A denial", Glyph::Ban, Tone::Warning},
    {"Triangle", "An open finding", Glyph::Warning, Tone::Danger},
    {"Zigzag", "A gap in the record", Glyph::Gap, Tone::Warning},
    {"Diamond", "A compaction, interrupt, rewind or API error", Glyph::Diamond, Tone::Muted},
};

}  // namespace

void open_help(QWidget* window) {
    auto rows = std::make_shared<ListedRows>();
    for (const HelpLine& line : kHelpLines) {
        const bool is_heading = *line.meaning == '\0';
        rows->add({.cells = {{.text = line.what, .glyph = line.glyph, .glyph_tone = line.tone, .strong = is_heading},
                             muted(line.meaning)}});
    }
    auto* table = new RowView("Keys and marks", {{"What", "Shift+wheel, A, D00"}, {"Meaning", nullptr}});
    table->horizontalHeader()->hide();
    table->set_rows(rows);
    auto* dialog = new QDialog(window);
    dialog->setWindowTitle("Keys and marks");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->resize(line_height() * 38, std::min(window->height(), line_height() * 46));
    column_in(dialog)->addWidget(table);
    dialog->open();
}

}  // namespace aftertrace::viewer
