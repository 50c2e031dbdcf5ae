#include "importer/finding.h"

#include <algorithm>
#include <set>

#include "base/path.h"
#include "base/text.h"

namespace aftertrace::importer {
namespace {

/// Such as the files that a tool left in another client's folder of transcripts.
bool lies_with_another_client(const std::string& path) {
    return std::ranges::any_of(clients::all_clients(), [&path](const clients::Client* client) {
        const clients::ClientFiles& files = client->profile().files;
        return client != &clients::default_client() &&
               contains(path, fmt::format("/{}/{}/", files.folder, files.transcripts));
    });
}

}  // namespace

std::vector<std::string> transcript_folders(const clients::Client& client, const std::string& folder) {
    const clients::ClientFiles& files = client.profile().files;
    std::vector<std::string> folders{fmt::format("{}/{}", folder, files.transcripts)};
    if (std::string archive = resolve_path(folder, files.archive);
        !files.archive.empty() && stamp_of(archive).exists()) {
        folders.push_back(std::move(archive));
    }
    return folders;
}

std::vector<std::string> narrowed_to_transcripts(const std::string& place, const Locations& locations) {
    for (const clients::Client* client : clients::all_clients()) {
        const bool is_its_folder =
            place == clients::folder_of(*client, locations) || file_name_of(place) == client->profile().files.folder;
        if (auto inner = transcript_folders(*client, place); is_its_folder && stamp_of(inner.front()).exists()) {
            return inner;
        }
    }
    return {place};
}

std::vector<clients::TranscriptFiles> transcripts_in(const std::string& place, const clients::Client* only) {
    // The default client takes any file of JSON lines, while the others know theirs by content. So it chooses last.
    std::vector<clients::TranscriptFiles> found;
    std::set<std::string> taken;
    for (const clients::Client* client : clients::all_clients().subspan(1)) {
        for (clients::TranscriptFiles& files : client->find_transcripts(place)) {
            const std::vector<std::string> agents = client->agent_files(files.main);
            taken.insert(files.main);
            taken.insert(agents.begin(), agents.end());
            taken.insert(files.agents_beside.begin(), files.agents_beside.end());
            found.push_back(std::move(files));
        }
    }
    for (clients::TranscriptFiles& files : clients::default_client().find_transcripts(place)) {
        if (!taken.contains(files.main) && !lies_with_another_client(files.main)) {
            found.push_back(std::move(files));
        }
    }
    std::erase_if(found,
                  [only](const clients::TranscriptFiles& files) { return only != nullptr && files.client != only; });
    return found;
}

}  // namespace aftertrace::importer
