#include "widgets/story_layout.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "widgets/page_document.h"
#include "widgets/theme.h"

namespace aftertrace::viewer {
namespace {

constexpr std::size_t kMaxCardsKept = 400;
constexpr int kRowsReadAhead = 20;
/// In lines of text. Wider prose is hard to read.
constexpr int kMaxColumnWidth = 68;
constexpr int kStoryMargin = 12;

}  // namespace

int story_line_height() {
    return line_height() + 10;
}

std::vector<int> StoryLayout::missing_near(std::initializer_list<int> rows) {
    const int reach = size_.height() / story_line_height() + kRowsReadAhead;
    std::vector<int> missing;
    std::set<std::string> near;
    for (const int centre : rows) {
        for (int row = std::max(0, centre - reach); row < std::min(rows_->size(), centre + reach); ++row) {
            if (!rows_->item(row).has_card()) {
                continue;
            }
            if (const auto [key, is_new] = near.insert(card_key(*rows_, row)); is_new && !cards_.contains(*key)) {
                missing.push_back(row);
            }
        }
    }
    if (cards_.size() > kMaxCardsKept) {
        std::erase_if(cards_, [&](const auto& entry) { return !near.contains(entry.first); });
    }
    return missing;
}

void StoryLayout::add_cards(const Cards& cards) {
    for (const auto& [key, page] : cards) {
        cards_.try_emplace(key, Card{page, !is_one_slice(page)});
    }
}

void StoryLayout::begin_document(Card& card) {
    card.document = std::make_unique<QTextDocument>();
    card.document->setUndoRedoEnabled(false);
    card.document->setDocumentMargin(0);
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    option.setTabStopDistance(line_height() * 2);
    card.document->setDefaultTextOption(option);
    card.filled = fill_document(*card.document, card.page);
}

// Also those that are not in view yet, so that they have their height when scrolling up reaches them.
bool StoryLayout::fill_long_card() {
    for (auto& entry : cards_) {
        Card& card = entry.second;
        if (!card.is_long || (card.document && card.filled == card.page.blocks().size())) {
            continue;
        }
        if (card.document) {
            card.filled = fill_document(*card.document, card.page, card.filled);
        } else {
            begin_document(card);
            card.document->setTextWidth(std::max(1, column_width() - 2 * kStoryMargin));
        }
        // Asking for its size is what lays it out.
        (void)card.document->size();
        return true;
    }
    return false;
}

void StoryLayout::forget_documents() {
    for (auto& entry : cards_) {
        entry.second.document.reset();
    }
}

int StoryLayout::column_width() const {
    return std::min(size_.width() - 2 * kStoryMargin, kMaxColumnWidth * line_height());
}

int StoryLayout::left_of(int row) const {
    return (size_.width() - column_width()) / 2 + rows_->item(row).depth * line_height();
}

bool StoryLayout::follows_reply(int row) const {
    const auto is_reply = [this](int each) { return rows_->item(each).kind == StoryItem::Kind::Reply; };
    return row > 0 && is_reply(row) && is_reply(row - 1);
}

// Between the row's edges and its card's text.
QMargins StoryLayout::margins_of(int row) const {
    const int line = line_height();
    switch (rows_->item(row).kind) {
        case StoryItem::Kind::Prompt:
            return {kStoryMargin, line + story_line_height(), kStoryMargin, line};
        case StoryItem::Kind::Dialogue:
        case StoryItem::Kind::Refusal:
            return {kStoryMargin, story_line_height(), kStoryMargin, line / 2};
        default:
            return {kStoryMargin, follows_reply(row) ? story_line_height() : line / 2, kStoryMargin, line / 2};
    }
}

const StoryLayout::Card* StoryLayout::card(int row) {
    const auto entry = rows_->item(row).has_card() ? cards_.find(card_key(*rows_, row)) : cards_.end();
    if (entry == cards_.end() || (rows_->item(row).is_call() && entry->second.page.blocks().empty())) {
        return nullptr;
    }
    Card& found = entry->second;
    if (!found.document) {
        begin_document(found);
    }
    const int width = std::max(1, column_width() - rows_->item(row).depth * line_height() - 2 * kStoryMargin);
    if (found.document->textWidth() != width) {
        found.document->setTextWidth(width);
    }
    return &found;
}

int StoryLayout::height_of(int row) {
    if (const Card* found = card(row)) {
        const QMargins margins = margins_of(row);
        return margins.top() + static_cast<int>(std::ceil(found->document->size().height())) + margins.bottom();
    }
    return story_line_height() * (rows_->item(row).kind == StoryItem::Kind::Session ? 2 : 1);
}

QRect StoryLayout::box_of(int row, int top) {
    return {left_of(row), top, column_width() - rows_->item(row).depth * line_height(), height_of(row)};
}

QPoint StoryLayout::text_origin(int row, const QRect& box) const {
    return box.marginsRemoved(margins_of(row)).topLeft();
}

StoryLayout::Position StoryLayout::moved(Position from, int pixels) {
    from.offset += pixels;
    while (from.offset < 0 && from.row > 0) {
        from.offset += height_of(--from.row);
    }
    while (from.row + 1 < rows_->size() && from.offset >= height_of(from.row)) {
        from.offset -= height_of(from.row++);
    }
    from.offset = std::max(0, from.offset);
    return from;
}

StoryLayout::Position StoryLayout::end() {
    return rows_->size() == 0 ? Position()
                              : moved({rows_->size(), 0}, kStoryMargin - std::max(size_.height(), 2 * kStoryMargin));
}

}  // namespace aftertrace::viewer
