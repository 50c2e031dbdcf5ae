#pragma once

#include <cstdint>

#include "base/enum_names.h"

namespace aftertrace::viewer {

enum class SessionOrder : std::uint8_t { Latest, Cost, Health, Finding, Calls, Title };
constexpr auto enum_names(SessionOrder) {
    return names("latest", "cost", "health", "finding", "calls", "title");
}

/// How much of a conversation is unfolded.
enum class StoryLevel : std::uint8_t { Answers, Steps, Everything };
constexpr auto enum_names(StoryLevel) {
    return names("answers", "steps", "everything");
}

/// The choices that outlast a restart. The panes read them when they are made, and write them as they change.
struct Preferences {
    SessionOrder session_order = SessionOrder::Latest;
    bool group_by_project = true;
    bool show_empty_sessions = false;
    StoryLevel story_level = StoryLevel::Steps;
    int text_percent = 100;

    bool operator==(const Preferences&) const = default;
};

}  // namespace aftertrace::viewer
