// Values whose name stands at the head of their column: CSV, the tables that database clients print, and INSERT.

#include "redact/alphabet.h"
#include "redact/randomness.h"
#include "redact/scan.h"
#include "redact/values.h"

namespace aftertrace::redact {
namespace {

constexpr std::size_t kMaxHeadingLength = 400;
constexpr std::size_t kMaxRowLength = 2048;
/// After this many rows in which the column holds no secret, it is taken to be no table.
constexpr int kMaxIdleRows = 4;

bool names_secrets(const Name& name) {
    return name.hint == Hint::Likely || name.hint == Hint::Certain;
}

/// A table that is itself inside a JSON string ends with that string.
std::size_t end_of_row(const View& view, std::size_t begin, bool is_in_string) {
    static constexpr Alphabet kStops = kLineEnds.with("\"");
    const std::string_view text = view.text().substr(0, begin + kMaxRowLength);
    std::size_t end = kStops.find(text, begin);
    while (letter_at(text, end) == '"' && (!is_in_string || view.width_of(end) > 1)) {
        end = kStops.find(text, end + 1);
    }
    return end;
}

bool take_cell(Scan& scan, const Name& name, Extent cell) {
    const std::string_view text = scan.text().substr(0, cell.end);
    const std::size_t begin = kBlanks.skip(text, cell.begin);
    const Extent value = quoted_value(scan.view, begin).value_or(bare_value(text, begin, kMaxRowLength));
    static constexpr Alphabet kPadding = kQuotes.with(" ");
    return kPadding.spells(slice(text, value.end)) && scan.offer(name, value.begin, value.end, Form::Expression);
}

}  // namespace

void scan_column(Scan& scan, const Name& name, std::size_t name_end) {
    static constexpr Alphabet kHeading = kLetters.with("_- \",|\t");
    static constexpr Alphabet kSeparators(",|\t");
    const std::string_view text = scan.text();
    std::size_t end = kHeading.skip(text, name_end, kMaxHeadingLength);
    if (!names_secrets(name) || !kLineEnds.has(letter_at(text, end))) {
        return;
    }
    // Columns are counted from the right, because grep and `cat -n` add to a line's left.
    const std::size_t begin = kBlanks.skip(text, kHeading.skip_back(text, name_end, kMaxHeadingLength), 1);
    const std::string_view heading = slice(text, begin, end);
    const char separator = letter_at(heading, kSeparators.find(heading, 0));
    const bool is_parameter_list = contains(heading, ", ") || heading.ends_with(',');
    if (separator == '\0' || is_parameter_list || looks_random(name.text)) {
        return;
    }
    const auto columns = static_cast<std::size_t>(1 + std::count(heading.begin(), heading.end(), separator));
    const auto to_right = static_cast<std::size_t>(std::count(text.begin() + name_end, text.begin() + end, separator));
    const bool is_in_string = scan.view.width_of(end) > 1;
    for (int idle = 0; idle < kMaxIdleRows && kLineEnds.has(letter_at(text, end));) {
        const std::size_t row_begin = skip_to_next_word(text, end);
        end = end_of_row(scan.view, row_begin, is_in_string);
        const std::string_view row = slice(text, row_begin, end);
        const std::vector<std::string_view> cells = split(row, separator);
        if (cells.size() != columns && kAlnum.occurs_in(row)) {
            return;
        }
        ++idle;
        if (cells.size() == columns) {
            const std::string_view cell = cells[columns - 1 - to_right];
            const auto at = static_cast<std::size_t>(cell.data() - text.data());
            idle = take_cell(scan, name, {at, at + cell.size()}) ? 0 : idle;
        }
    }
}

std::size_t scan_insert(Scan& scan, std::size_t at, std::size_t /*row*/) {
    static constexpr Alphabet kTableName = kDottedName.with(" \"`[]");
    const std::string_view text = scan.text();
    const std::size_t open = kTableName.skip(text, at, kMaxHeadingLength);
    if (letter_at(text, open) != '(') {
        return open;
    }
    const Arguments columns = read_arguments(scan.view, open);
    std::vector<Name> names;
    for (const Extent column : columns.places) {
        const std::size_t begin = kQuotes.skip(text, column.begin, 1);
        names.push_back(classify_name(slice(text, begin, kIdentifier.skip(text, begin, kMaxHeadingLength))));
    }
    std::size_t end = skip_to_next_word(text, columns.end);
    if (std::none_of(names.begin(), names.end(), names_secrets) || !starts_with_any_case(slice(text, end), "values")) {
        return columns.end;
    }
    for (end = skip_to_next_word(text, kLetters.skip(text, end)); letter_at(text, end) == '(';) {
        const Arguments row = read_arguments(scan.view, end);
        for (std::size_t index = 0; index < std::min(names.size(), row.places.size()); ++index) {
            const auto value = quoted_value(scan.view, row.places[index].begin);
            if (value && names_secrets(names[index])) {
                scan.offer(names[index], value->begin, value->end, Form::Quoted);
            }
        }
        end = letter_at(text, row.end) == ',' ? skip_to_next_word(text, row.end + 1) : row.end;
    }
    return end;
}

}  // namespace aftertrace::redact
