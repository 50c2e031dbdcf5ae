#include "widgets/theme.h"

#include <QApplication>
#include <QFontDatabase>
#include <QFontMetrics>
#include <QPalette>

namespace aftertrace::viewer {
namespace {

// The tones are in the order of Tone.
const Theme kLight{.window = 0xF3F4F7,
                   .surface = 0xFFFFFF,
                   .sunken = 0xF4F6F9,
                   .selection = 0xE3ECFC,
                   .added = 0xE1F6E6,
                   .removed = 0xFDEAEA,
                   .alert = 0xFFF1CC,
                   .border = 0xDBDFE6,
                   .tones = {0x1B212B, 0x566070, 0x1D5BC4, 0x17703A, 0x8F5400, 0xBE1E2D, 0x2265CC, 0x0A735E, 0x7047CF,
                             0xA34E12, 0xB02C80}};

const Theme kDark{.window = 0x14171D,
                  .surface = 0x1B1F27,
                  .sunken = 0x232833,
                  .selection = 0x243450,
                  .added = 0x193526,
                  .removed = 0x3F2127,
                  .alert = 0x3B2F12,
                  .border = 0x2E3541,
                  .tones = {0xE4E8EE, 0x9FA9B8, 0x82B1FF, 0x63D08A, 0xF0B84F, 0xFF8A84, 0x6AA5FF, 0x4FC9A4, 0xB39BFF,
                            0xF0A068, 0xEE8FCB}};

constexpr const char* kStyleSheet = R"(
QMenuBar { background: @window; padding: 2px 4px; }
QMenuBar::item { padding: 4px 8px; border-radius: 4px; background: transparent; }
QMenuBar::item:selected, QMenu::item:selected { background: @selection; color: @text; }
QMenu { background: @surface; border: 1px solid @border; padding: 4px; }
QStatusBar { border-top: 1px solid @border; color: @muted; }
QStatusBar::item { border: 0; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QSplitter::handle { background: @border; }
QToolTip { background: @surface; color: @text; border: 1px solid @border; padding: 4px; }
QLineEdit, QPushButton { background: @surface; border: 1px solid @border; border-radius: 6px; padding: 4px 6px; }
QPushButton { padding: 6px 14px; }
QPushButton:hover, QToolButton:hover { background: @selection; }
QPushButton[primary="true"] { background: @accent; border-color: @accent; color: @surface; }
QToolButton { border: 1px solid transparent; border-radius: 6px; padding: 3px 5px; }
QToolButton:checked { background: @selection; }
QPushButton:disabled { background: @window; border-color: @border; color: @muted; }
QCheckBox::indicator { width: 9px; height: 9px; border: 2px solid @muted; border-radius: 3px; }
QCheckBox::indicator:checked { background: @accent; border-color: @accent; }
QToolButton::menu-indicator { image: none; }
QLineEdit:focus, QPushButton:focus, QToolButton:focus { border-color: @accent; }
QPushButton[primary="true"]:focus { border-color: @text; }
#hold_banner QPushButton { border-width: 2px; }
#search_button { color: @muted; text-align: left; padding: 4px 10px; }
#verdict_bar { background: @surface; }
#top_bar, #import_bar, #verdict_bar { border-bottom: 1px solid @border; }
#clear_the_time_range, #clear_the_dates { background: @selection; }
#sheet, QTabBar, QTabWidget { background: @surface; }
#hold_banner { background: @alert; border-bottom: 2px solid @warning; }
QLabel[tone="muted"] { color: @muted; }
QLabel[tone="danger"] { color: @danger; }
QTabWidget::pane { border: 0; }
QTabBar { border-bottom: 1px solid @border; }
QTabBar::tab { color: @muted; padding: 7px 10px; border-bottom: 2px solid transparent; }
QTabBar::tab:hover, QTabBar::tab:selected { color: @text; }
QTabBar::tab:selected { border-bottom-color: @accent; }
QHeaderView::section { background: @surface; color: @muted; border: 0; border-bottom: 1px solid @border;
                       padding: 4px 8px; }
QProgressBar { background: @border; border: 0; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: @accent; border-radius: 3px; }
QScrollBar { background: @surface; border: 0; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: @border; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 28px; }
QScrollBar::handle:horizontal { min-width: 28px; }
QScrollBar::handle:hover { background: @muted; }
QScrollBar::handle:disabled { background: transparent; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
#sessions QScrollBar { background: @window; }
)";

bool is_dark(const QPalette& palette) {
    return palette.color(QPalette::Window).lightness() < 128;
}

QFont scaled(QFont font, double scale) {
    if (font.pointSizeF() > 0) {
        font.setPointSizeF(font.pointSizeF() * scale);
    } else {
        font.setPixelSize(qRound(font.pixelSize() * scale));
    }
    return font;
}

QPalette palette_of(const Theme& colours) {
    const QColor& text = colours[Tone::Normal];
    QPalette palette(text, colours.surface, colours.surface, colours.border, colours.border, text, text,
                     colours.surface, colours.window);
    palette.setColor(QPalette::AlternateBase, colours.sunken);
    palette.setColor(QPalette::Highlight, colours[Tone::Accent]);
    palette.setColor(QPalette::HighlightedText, colours.surface);
    palette.setColor(QPalette::PlaceholderText, colours[Tone::Muted]);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(QPalette::Disabled, role, translucent(colours[Tone::Muted], 0.6F));
    }
    return palette;
}

QString style_sheet_of(const Theme& colours) {
    const std::pair<const char*, QColor> values[] = {
        {"@window", colours.window},       {"@surface", colours.surface},      {"@selection", colours.selection},
        {"@alert", colours.alert},         {"@border", colours.border},        {"@text", colours[Tone::Normal]},
        {"@muted", colours[Tone::Muted]},  {"@accent", colours[Tone::Accent]}, {"@warning", colours[Tone::Warning]},
        {"@danger", colours[Tone::Danger]}};
    QString sheet = kStyleSheet;
    for (const auto& [name, colour] : values) {
        sheet.replace(name, colour.name());
    }
    return sheet;
}

}  // namespace

const Theme& theme() {
    return is_dark(QGuiApplication::palette()) ? kDark : kLight;
}

void apply_scheme(Scheme scheme) {
    // The desktop's own palette can be read only before ours replaces it.
    static const bool system_is_dark = [] {
        const bool dark = is_dark(QGuiApplication::palette());
        QApplication::setStyle("Fusion");
        return dark;
    }();
    const Theme& colours = scheme == Scheme::Dark || (scheme == Scheme::System && system_is_dark) ? kDark : kLight;
    QApplication::setPalette(palette_of(colours));
    if (const QString sheet = style_sheet_of(colours); sheet != qApp->styleSheet()) {
        qApp->setStyleSheet(sheet);
    }
}

void apply_text_size(int percent) {
    static const QFont desktop_font = QGuiApplication::font();
    QApplication::setFont(scaled(desktop_font, percent / 100.0));
    // Widgets that a style sheet has polished keep their fonts until it is set again.
    qApp->setStyleSheet(qApp->styleSheet());
}

QColor translucent(QColor colour, float alpha) {
    colour.setAlphaF(alpha);
    return colour;
}

QFont mono_font() {
    static const QString family = QFontDatabase::systemFont(QFontDatabase::FixedFont).family();
    QFont font = text_font(0.96);
    font.setFamily(family);
    font.setStyleHint(QFont::Monospace);
    return font;
}

QFont text_font(double scale, bool strong) {
    QFont font = scaled(QGuiApplication::font(), scale);
    font.setWeight(strong ? QFont::DemiBold : QFont::Normal);
    return font;
}

int line_height() {
    return QFontMetrics(QGuiApplication::font()).height();
}

}  // namespace aftertrace::viewer
