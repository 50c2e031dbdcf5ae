#pragma once

#include <string>
#include <vector>

#include "clients/client.h"

namespace aftertrace::importer {

/// The folders in which a client keeps transcripts, given its own folder.
std::vector<std::string> transcript_folders(const clients::Client& client, const std::string& folder);

/// A client's own folder has other files that look like transcripts, such as its prompt history. So for that, or a
/// copy of it, this gives only the right folders within. Any other place stays as it is.
std::vector<std::string> narrowed_to_transcripts(const std::string& place, const Locations& locations);

/// Each file goes to the one client that wrote it. `only` is null for all.
std::vector<clients::TranscriptFiles> transcripts_in(const std::string& place, const clients::Client* only = nullptr);

}  // namespace aftertrace::importer
