#pragma once

#include <map>

#include "call/dialogue.h"
#include "models/story_rows.h"
#include "pages/page.h"

namespace aftertrace::viewer {

/// Names a row's text, and changes when that does.
std::string card_key(const StoryRows& rows, int row);

/// The text of some rows, by key. It reads the log, so call it on a worker.
using Cards = std::map<std::string, Page>;
Cards read_cards(const StoryRows& rows, const std::vector<int>& wanted);

/// Todos as a checklist, a plan as Markdown, and questions with their answers.
void add_dialogue(Page& page, const call::Dialogue& dialogue);

/// What the person said on refusing a call, if anything.
void add_feedback(Page& page, std::string_view feedback);

}  // namespace aftertrace::viewer
