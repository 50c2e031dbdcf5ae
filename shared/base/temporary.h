#pragma once

#include <string>

#include "base/environment.h"

namespace aftertrace {

inline std::string temporary_folder() {
    const std::string folder = environment_variable("TMPDIR");
    return folder.empty() ? "/tmp" : folder;
}

}  // namespace aftertrace
