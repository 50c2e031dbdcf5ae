aftertrace_library(aftertrace_shared
                   UNITS "base platform json crypto config record call" redact "shell effects rules" clients
                         "store ingest importer" history "session analysis" "evidence approvals" "library queries"
                   LINK aftertrace_resources Boost::headers deps::expected deps::fmt deps::re2 deps::sodium
                        deps::toml deps::zstd Threads::Threads)
target_include_directories(aftertrace_shared PUBLIC .)
# Each of these compiles a library's implementation, whose macros must reach no other file.
set_source_files_properties(base/fmt_library.cpp config/toml.cpp json/parse.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

aftertrace_library(aftertrace_report UNITS "doctor report" LINK aftertrace_shared)
aftertrace_optimise_less(aftertrace_report)

# Each folder of clients/ defines client(), so adding a client is adding a folder.
file(GLOB clients CONFIGURE_DEPENDS clients/*/client.h)
list(TRANSFORM clients REPLACE "^.*/([^/]*)/client\\.h$" "\\1")
list(TRANSFORM clients REPLACE ".+" "namespace \\0 { const Client& client()@end@ }" OUTPUT_VARIABLE declarations)
list(TRANSFORM clients REPLACE ".+" "&\\0::client()" OUTPUT_VARIABLE addresses)
list(JOIN declarations "\n" declarations)
string(REPLACE "@end@" ";" declarations "${declarations}")
list(JOIN addresses ", " addresses)
file(CONFIGURE OUTPUT all_clients.cpp @ONLY CONTENT [[
#include <array>
#include <span>
namespace aftertrace::clients {
class Client;
@declarations@
std::span<const Client* const> all_clients() {
    static const std::array all{@addresses@};
    return all;
}
}
]])
target_sources(aftertrace_shared PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/all_clients.cpp")
