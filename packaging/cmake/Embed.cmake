# Run with -P: writes OUTPUT, a source file that holds each of FILES (relative to FOLDER) for base/resources.h.

set(arrays "")
set(rows "")
set(index 0)
string(REPLACE "|" ";" FILES "${FILES}")
foreach(name IN LISTS FILES)
    file(READ "${FOLDER}/${name}" bytes HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
    string(APPEND arrays "constexpr char kFile${index}[] = {${bytes}0};\n")
    string(APPEND rows "    if (name == \"${name}\") return {kFile${index}, sizeof kFile${index} - 1};\n")
    math(EXPR index "${index} + 1")
endforeach()
file(WRITE "${OUTPUT}" "#include <string_view>
namespace aftertrace {
${arrays}
std::string_view resource([[maybe_unused]] std::string_view name) {
${rows}    return {};
}
}
")
