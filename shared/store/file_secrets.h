#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/directory.h"
#include "redact/redactor.h"

namespace aftertrace::store {

/// The files that a record shows, as far as its call tells.
struct ShownFiles {
    std::vector<std::string> paths;
    std::string cwd;
    bool in_every_field = false;  ///< and not only in `output`
};

/// The real secrets that came from a file, a secret store or the environment, in any session. The guard holds these.
/// Each has a file under its fingerprint, which says what it was called and where it was.
class FileSecrets {
public:
    FileSecrets(const Directory& store, redact::Redactor& redactor) : store_(&store), redactor_(&redactor) {}

    bool contains(const std::string& fingerprint) const;

    /// Adds those that the files gave. Fixtures, stand-ins and what the agent made up are left out.
    void add_shown(const std::vector<redact::Sighting>& sightings, const ShownFiles& shown);

    void add_file(const std::string& path, const redact::RedactedText& content);

    /// For a call's input, where a value that nothing has shown is the agent's own.
    void note_made_up(const std::vector<redact::Sighting>& sightings);

    /// Gives a name and a file to a value that was only recognised from memory.
    void describe(redact::Sighting& sighting) const;

    Status save();

private:
    void add(const redact::Sighting& sighting, std::string_view file);

    const Directory* store_;
    redact::Redactor* redactor_;
    std::map<std::string, std::string> notes_;  ///< those added here
    std::vector<std::string> unsaved_;
};

}  // namespace aftertrace::store
