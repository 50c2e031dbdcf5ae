aftertrace_library(aftertrace_hook UNITS hook LINK aftertrace_shared)
target_include_directories(aftertrace_hook PUBLIC .)

# Each cli/commands/NAME.cpp defines NAME_command(), so adding a command is adding a file.
file(GLOB command_files CONFIGURE_DEPENDS cli/commands/*.cpp)
list(TRANSFORM command_files REPLACE "^.*/(.*)\\.cpp$" "\\1_command()" OUTPUT_VARIABLE command_calls)
list(JOIN command_calls ";\nCommand " declarations)
list(JOIN command_calls ", " calls)
file(CONFIGURE OUTPUT all_commands.cpp @ONLY CONTENT [[
#include "cli/command.h"
namespace aftertrace::cli {
Command @declarations@;
std::vector<Command> all_commands() { return {@calls@}; }
}
]])

aftertrace_library(aftertrace_cli UNITS cli LINK aftertrace_hook aftertrace_report)
aftertrace_optimise_less(aftertrace_cli)
target_sources(aftertrace_cli PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/all_commands.cpp")

aftertrace_capture_executable(aftertrace SOURCES main.cpp LINK aftertrace_cli)
if(AFTERTRACE_STATIC)
    set(order "${CMAKE_CURRENT_SOURCE_DIR}/hook/order.ld")
    target_link_options(aftertrace PRIVATE "LINKER:-T,${order}")
    set_target_properties(aftertrace PROPERTIES LINK_DEPENDS "${order}")
endif()

aftertrace_add_subdirectories()
