#include "pages/story_cards.h"

#include <QStringList>
#include <algorithm>

#include "queries/dialogue.h"

namespace aftertrace::viewer {
namespace {

constexpr std::size_t kMaxDialogueItems = 100;
/// A pasted log would swamp the story. The detail has more of it.
constexpr std::size_t kMaxPromptLines = 20;

struct TodoLook {
    const char* box;
    Tone tone;
};
constexpr TodoLook kTodoLooks[] = {
    {"☐", Tone::Normal}, {"▸", Tone::Accent}, {"☑", Tone::Muted}, {"✎", Tone::Normal}, {"☒", Tone::Muted}};
static_assert(std::size(kTodoLooks) == static_cast<std::size_t>(call::TodoState::Dropped) + 1);

void add_question(Page& page, const call::Question& question) {
    page.add(Block::Style::Paragraph, {{.text = line_of(question.text), .strong = true}});
    QStringList options;
    for (const std::string& option : question.options) {
        options << line_of(option);
    }
    page.field("Options", {shortened(options.join("  ·  "), 2 * kMaxDialogueItems), Tone::Muted});
    page.field("Answer", question.answer.empty() ? Span{"none recorded", Tone::Muted} : Span{line_of(question.answer)});
}

Page card_of(const session::Session& session, const library::Bodies& bodies, const StoryItem& item) {
    Page page;
    if (item.is_call()) {
        add_dialogue(page, queries::dialogue_of(session, bodies, item.index));
        add_feedback(page, queries::feedback_on(session, bodies, item.index));
    } else if (item.kind == StoryItem::Kind::Prompt) {
        page.excerpt(bodies.text(message_of(session, item)), kMaxPromptLines);
    } else {
        const bool is_thinking = item.kind == StoryItem::Kind::Thinking;
        if (is_thinking) {
            page.add(Block::Style::Text, {{.text = "Thinking", .tone = Tone::Muted, .italic = true}});
        }
        page.markdown(bodies.text(message_of(session, item)), is_thinking ? Tone::Muted : Tone::Normal);
    }
    return page;
}

}  // namespace

void add_dialogue(Page& page, const call::Dialogue& dialogue) {
    for (std::size_t at = 0; at < std::min(dialogue.todos.size(), kMaxDialogueItems); ++at) {
        const call::Todo& todo = dialogue.todos[at];
        const TodoLook& look = kTodoLooks[static_cast<std::size_t>(todo.state)];
        page.add(Block::Style::Item, {{look.box, look.tone}, {line_of(todo.text), look.tone}}, 1);
    }
    page.note_rest(dialogue.todos.size(), kMaxDialogueItems, "todo");
    if (!dialogue.plan.empty()) {
        page.markdown(dialogue.plan);
    }
    for (std::size_t at = 0; at < std::min(dialogue.questions.size(), kMaxDialogueItems); ++at) {
        add_question(page, dialogue.questions[at]);
    }
}

void add_feedback(Page& page, std::string_view feedback) {
    if (!feedback.empty()) {
        page.add(Block::Style::Paragraph, {{"The user said:", Tone::Accent}});
        page.excerpt(feedback, kMaxPromptLines);
    }
}

std::string card_key(const StoryRows& rows, int row) {
    const StoryItem& item = rows.item(row);
    const session::Session& session = rows.owner_of(item).session;
    const session::RecordRef& record =
        item.is_call() ? session.calls[item.index].result : message_of(session, item).record;
    return fmt::format("{}:{}:{}:{}:{}", session.id, static_cast<int>(item.kind), item.index, record.offset,
                       record.length);
}

Cards read_cards(const StoryRows& rows, const std::vector<int>& wanted) {
    Cards cards;
    for (const int row : wanted) {
        const session::Session& session = rows.owner_of(rows.item(row)).session;
        Page& card = cards[card_key(rows, row)];
        if (const Result<library::Bodies> bodies = rows.sessions()->snapshot->bodies(session)) {
            card = card_of(session, *bodies, rows.item(row));
        } else {
            card.note(line_of(bodies.error().message), Tone::Danger);
        }
    }
    return cards;
}

}  // namespace aftertrace::viewer
