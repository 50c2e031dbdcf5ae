#pragma once

#include <QTextDocument>
#include <tuple>

#include "pages/story_cards.h"

namespace aftertrace::viewer {

/// Measures a story's rows, but only those that are asked for, so nothing here depends on how many there are.
/// A row whose text has not been read yet is one line tall.
class StoryLayout {
public:
    /// A scroll position: so many pixels into a row.
    struct Position {
        int row = 0;
        int offset = 0;

        bool operator==(const Position&) const = default;
        bool operator<(const Position& other) const {
            return std::tie(row, offset) < std::tie(other.row, other.offset);
        }
    };

    struct Card {
        Page page;
        bool is_long = false;
        std::unique_ptr<QTextDocument> document;  ///< laid out when it is first needed
        std::size_t filled = 0;                   ///< how many of the page's blocks it holds
    };

    const std::shared_ptr<const StoryRows>& rows() const { return rows_; }
    void set_rows(std::shared_ptr<const StoryRows> rows) { rows_ = std::move(rows); }
    void set_size(QSize size) { size_ = size; }

    /// Those of the rows near each of these whose text has yet to be read. It forgets text that is far from them all.
    std::vector<int> missing_near(std::initializer_list<int> rows);
    void add_cards(const Cards& cards);
    /// Lays out one more slice of a long text. Returns false if all of those are whole.
    bool fill_long_card();
    /// For a new theme.
    void forget_documents();

    /// Null for a row of one line, and for one that has not been read.
    const Card* card(int row);
    int height_of(int row);
    /// Whether it is a reply straight after another, from which it must be told apart.
    bool follows_reply(int row) const;
    /// Where a row's own content and its card's text lie, if its top is at `top`.
    QRect box_of(int row, int top);
    QPoint text_origin(int row, const QRect& box) const;

    Position moved(Position from, int pixels);
    /// The position that shows the last row at the bottom.
    Position end();

private:
    static void begin_document(Card& card);
    int left_of(int row) const;
    int column_width() const;
    QMargins margins_of(int row) const;

    std::shared_ptr<const StoryRows> rows_ = std::make_shared<StoryRows>();
    std::map<std::string, Card> cards_;
    QSize size_;
};

/// The height of a row of one line.
int story_line_height();

}  // namespace aftertrace::viewer
