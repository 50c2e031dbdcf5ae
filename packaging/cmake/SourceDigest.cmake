# Run with -P: writes OUTPUT, a source file with the version and a digest of the code and data that caches depend on.

file(GLOB_RECURSE inputs "${ROOT}/shared/*" "${ROOT}/resources/*.toml")
set(digests "")
foreach(input IN LISTS inputs)
    file(SHA1 "${input}" digest)
    string(APPEND digests "${digest}")
endforeach()
string(SHA1 digest "${digests}")
file(WRITE "${OUTPUT}" "#include <string_view>
namespace aftertrace {
std::string_view version() { return \"${VERSION}\"; }
std::string_view source_digest() { return \"${digest}\"; }
}
")
