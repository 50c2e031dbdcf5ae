#pragma once

#include <string>
#include <vector>

namespace aftertrace::importer {

/// What a search for transcripts would pass over in silence.
struct FolderSurvey {
    std::vector<std::string> linked;    ///< folders that were moved out of a client's, and left a symlink there
    std::vector<std::string> problems;  ///< one for each folder that cannot be read
};

FolderSurvey survey_folder(const std::string& place);

}  // namespace aftertrace::importer
