#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace aftertrace::report {

enum class Tone : std::uint8_t { Plain, Strong, Dim, Good, Warning, Bad };

/// Where text is going.
struct Terminal {
    bool colour = false;
    bool interactive = false;
    std::size_t columns = 0;  ///< 0 in a pipe, where nothing is cut to fit

    static Terminal of(int descriptor);

    /// Makes the text terminal-safe, then colours it.
    std::string paint(std::string_view text, Tone tone) const;
};

/// Aligned columns. Cells are made terminal-safe and put on one line; the last column is cut to fit the terminal.
class Table {
public:
    struct Column {
        std::string title;
        bool right_aligned = false;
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
