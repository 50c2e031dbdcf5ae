#include "importer/folder_survey.h"

#include <algorithm>
#include <cerrno>

#include "base/directory.h"
#include "base/path.h"
#include "clients/client.h"

namespace aftertrace::importer {
namespace {

bool is_named_for_transcripts(std::string_view folder) {
    return std::ranges::any_of(clients::all_clients(), [folder](const clients::Client* client) {
        return file_name_of(folder) == client->profile().files.transcripts;
    });
}

/// Links are followed only among a client's transcripts, and not from one to the next: others may lead anywhere.
void survey(const std::string& folder, bool follow_links, FolderSurvey& found) {
    for (const DirectoryEntry& entry : entries_of(folder)) {
        std::string path = fmt::format("{}/{}", folder, entry.name);
        if (!entry.is_directory && !follow_links) {
            continue;
        }
        const auto opened = Directory::open(path, IfMissing::Fail);
        if (opened && entry.is_directory) {
            survey(path, follow_links, found);
        } else if (opened && follow_links) {
            found.linked.push_back(std::move(path));
        } else if (!opened && opened.error().code != ENOTDIR) {
            found.problems.push_back(fmt::format("skipped a folder: {}", opened.error().message));
        }
    }
}

}  // namespace

FolderSurvey survey_folder(const std::string& place) {
    FolderSurvey found;
    if (const auto opened = Directory::open(place, IfMissing::Fail)) {
        survey(place, is_named_for_transcripts(place), found);
    } else if (opened.error().code != ENOENT && opened.error().code != ENOTDIR) {
        found.problems.push_back(fmt::format("skipped a folder: {}", opened.error().message));
    }
    return found;
}

}  // namespace aftertrace::importer
