# Each layer includes only those before it: live, models, pages, widgets, timeline, panes, app.
aftertrace_library(aftertrace_viewer_core UNITS "live models pages" "widgets timeline" "panes app"
                   LINK aftertrace_report Qt6::Widgets)
aftertrace_optimise_less(aftertrace_viewer_core)
target_include_directories(aftertrace_viewer_core PUBLIC .)
target_compile_definitions(aftertrace_viewer_core PUBLIC QT_NO_KEYWORDS)
set_target_properties(aftertrace_viewer_core PROPERTIES AUTOMOC ON)

add_executable(aftertrace-viewer main.cpp)
target_link_libraries(aftertrace-viewer PRIVATE aftertrace_viewer_core)
qt_add_resources(aftertrace-viewer icons PREFIX / BASE "${PROJECT_SOURCE_DIR}/resources"
                 FILES "${PROJECT_SOURCE_DIR}/resources/icons/aftertrace.png")
