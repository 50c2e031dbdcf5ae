#include "report/export_file.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/path.h"
#include "base/real_path.h"

namespace aftertrace::report {

Status save_export(const std::string& path, std::string_view content, const Locations& locations) {
    const std::string existing = real_path(path);
    const std::string place = existing.empty() ? real_path(std::string(parent_of(path))) : existing;
    if (is_within(place, real_path(locations.store))) {
        return fail("cannot write {}: it is inside the store", path);
    }
    // The new file takes the mode of the one that it replaces.
    struct stat before {};
    if (stat(path.c_str(), &before) == 0 && S_ISREG(before.st_mode) && chmod(path.c_str(), S_IRUSR | S_IWUSR) != 0) {
        return fail_errno("write", path);
    }
    return replace_file(path, content);
}

}  // namespace aftertrace::report
