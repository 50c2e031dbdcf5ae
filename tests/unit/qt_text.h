#pragma once

#include <QString>
#include <string_view>

/// A failed QCOMPARE prints a QString, but not a std::string.
inline QString qt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}
