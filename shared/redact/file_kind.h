#pragma once

#include <cstdint>
#include <string_view>

// What a file's path says of the values in it. Nothing here looks at the disk.
namespace aftertrace::redact {

/// In the order of how readily a value in such a file is taken for a secret.
enum class FileKind : std::uint8_t {
    Locale,  ///< translations
    Prose,
    Code,  ///< in a language whose text literals have quotes
    Other,
    Config,
    Secrets,     ///< settings that are kept apart because they are secret: .env, secrets.yml
    Credential,  ///< the file is the secret: token.txt, master.key
};

FileKind kind_of_file(std::string_view path);

/// .env and its kin, but not a template of one.
bool is_env_file(std::string_view path);

/// A test, its data, an example or a template. Folders above `project` say nothing.
bool is_fixture(std::string_view path, std::string_view project);

}  // namespace aftertrace::redact
