#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "report/text/terminal.h"

namespace aftertrace::report {

/// Aligned columns. Cells are made terminal-safe and put on one line; the last column is made to fit the terminal.
class Table {
public:
    /// What becomes of the last column where it does not fit.
    enum class Overflow : std::uint8_t { Cut, FitCommand, Wrap };

    struct Column {
        std::string title;
        bool right_aligned = false;
        int drop_order = 0;  ///< a narrow terminal loses columns in this order, from 1; 0 always stays
        Overflow overflow = Overflow::Cut;
    };
    struct Cell {
        Cell(std::string cell_text, Tone cell_tone = Tone::Plain) : text(std::move(cell_text)), tone(cell_tone) {}
        std::string text;
        Tone tone;
    };

    /// With no titles there is no heading.
    explicit Table(std::vector<Column> columns) : columns_(std::move(columns)) {}

    void add(std::vector<Cell> row);
    std::string render(const Terminal& terminal, std::string_view indent = "") const;

private:
    std::vector<Column> columns_;
    std::vector<std::vector<Cell>> rows_;
};

}  // namespace aftertrace::report
