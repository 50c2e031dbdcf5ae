#include "report/text/table.h"

#include <algorithm>
#include <climits>
#include <numeric>

#include "base/fit.h"
#include "base/text.h"
#include "base/unicode.h"
#include "report/text/wrap.h"

namespace aftertrace::report {
namespace {

constexpr std::size_t kGutter = 2;
constexpr std::size_t kNarrowestLastColumn = 20;

/// The columns that fit in `room`, in order. The last is cut to fit, so it counts as narrow.
std::vector<std::size_t> columns_that_fit(const std::vector<Table::Column>& columns, std::vector<std::size_t> widths,
                                          std::size_t room) {
    widths.back() = std::min(widths.back(), kNarrowestLastColumn);
    std::vector<std::size_t> most_wanted_first(columns.size());
    std::iota(most_wanted_first.begin(), most_wanted_first.end(), 0);
    const auto worth = [&](std::size_t column) {
        return columns[column].drop_order == 0 ? INT_MAX : columns[column].drop_order;
    };
    std::stable_sort(most_wanted_first.begin(), most_wanted_first.end(),
                     [&](std::size_t a, std::size_t b) { return worth(a) > worth(b); });
    std::vector<std::size_t> shown;
    std::size_t used = 0;
    for (const std::size_t column : most_wanted_first) {
        if (columns[column].drop_order == 0 || used + widths[column] <= room) {
            shown.push_back(column);
            used += widths[column] + kGutter;
        }
    }
    std::sort(shown.begin(), shown.end());
    return shown;
}

/// The last cell of a row, which starts at `margin`.
std::string fitted_cell(const std::string& text, Table::Overflow overflow, std::size_t margin, std::size_t columns) {
    const std::size_t room = std::max(columns, margin + kNarrowestLastColumn) - margin;
    if (overflow == Table::Overflow::Wrap) {
        return join(wrapped_to_fit(text, room), "\n" + std::string(margin, ' '));
    }
    return overflow == Table::Overflow::FitCommand ? fit_command(text, room) : one_line(text, room);
}

}  // namespace

void Table::add(std::vector<Cell> row) {
    row.resize(columns_.size(), Cell(""));
    for (Cell& cell : row) {
        cell.text = one_line(cell.text, kWidestLine);
    }
    rows_.push_back(std::move(row));
}

std::string Table::render(const Terminal& terminal, std::string_view indent) const {
    std::vector<Cell> heading;
    std::vector<std::size_t> widths;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        heading.emplace_back(columns_[column].title, Tone::Dim);
        widths.push_back(display_width(columns_[column].title));
        for (const auto& row : rows_) {
            widths.back() = std::max(widths.back(), display_width(row[column].text));
        }
    }
    const auto shown = columns_that_fit(columns_, widths,
                                        terminal.columns > indent.size() ? terminal.columns - indent.size() : SIZE_MAX);
    std::string text;
    const auto add_line = [&](const std::vector<Cell>& row) {
        text += indent;
        std::size_t used = indent.size();
        for (const std::size_t column : shown) {
            const bool cut = column + 1 == row.size() && terminal.columns > 0;
            const std::string& whole = row[column].text;
            const std::string cell =
                cut ? fitted_cell(whole, columns_[column].overflow, used, terminal.columns) : whole;
            const std::size_t padding = widths[column] - std::min(widths[column], display_width(cell));
            const std::size_t before = columns_[column].right_aligned ? padding : 0;
            text.append(before, ' ').append(terminal.paint(cell, row[column].tone));
            text.append(padding - before + kGutter, ' ');
            used += widths[column] + kGutter;
        }
        text.erase(text.find_last_not_of(' ') + 1).append("\n");
    };
    if (std::any_of(heading.begin(), heading.end(), [](const Cell& cell) { return !cell.text.empty(); })) {
        add_line(heading);
    }
    std::for_each(rows_.begin(), rows_.end(), add_line);
    return text;
}

}  // namespace aftertrace::report
