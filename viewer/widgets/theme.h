#pragma once

#include <QColor>
#include <QFont>
#include <array>

#include "models/look.h"

namespace aftertrace::viewer {

/// Every tone has a contrast of at least 4.5:1 on every background.
struct Theme {
    QColor window;
    QColor surface;
    QColor sunken;
    QColor selection;
    QColor added;
    QColor removed;
    QColor alert;
    QColor border;
    std::array<QColor, kToneCount> tones;

    const QColor& operator[](Tone tone) const { return tones[static_cast<std::size_t>(tone)]; }
};

enum class Scheme : std::uint8_t { System, Light, Dark };
constexpr auto enum_names(Scheme) {
    return names("system", "light", "dark");
}

/// The one in force.
const Theme& theme();
void apply_scheme(Scheme scheme);
/// Against the desktop's own font.
void apply_text_size(int percent);

QColor translucent(QColor colour, float alpha);

QFont mono_font();
/// The application's font, scaled.
QFont text_font(double scale = 1, bool strong = false);
/// The height of a line of text. Sizes are given in it, so that they follow the font.
int line_height();

}  // namespace aftertrace::viewer
