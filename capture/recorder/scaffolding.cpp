#include "recorder/scaffolding.h"

#include "base/path.h"
#include "base/text.h"

namespace aftertrace::recorder {
namespace {

constexpr std::size_t kMaxMountPoints = 10000;

// Only where an ordinary user cannot put a program of that name.
bool is_bubblewrap(std::string_view path) {
    return is_one_of(path, {"/usr/bin/bwrap", "/bin/bwrap", "/usr/local/bin/bwrap"});
}

}  // namespace

std::string without_staging(const std::string& path) {
    for (const std::string_view folder : {"/oldroot", "/newroot"}) {
        if (is_within(path, folder)) {
            return path == folder ? "/" : path.substr(folder.size());
        }
    }
    return path;
}

void Scaffolding::mark(Observation& event) {
    const bool execs = event.op == Op::Exec && !event.failed();
    if ((execs && is_bubblewrap(event.path)) || (event.op == Op::Fork && builders_.contains(event.parent))) {
        builders_.insert(event.process);
    } else if (execs || event.op == Op::Exit) {
        builders_.erase(event.process);
    } else if (builders_.contains(event.process)) {
        mark_builder(event);
    }
    if (!event.scaffolding && !event.failed() && event.op != Op::Read && !mount_points_.empty()) {
        event.scaffolding = mount_points_.erase(event.path) != 0 && event.op == Op::Delete;
        mount_points_.erase(event.to);
    }
}

void Scaffolding::mark_builder(Observation& event) {
    event.path = without_staging(event.path);
    event.to = without_staging(event.to);
    event.via.clear();
    // A file that it is asked to fill is made writable; a mount point is not.
    const bool makes_mount_point = event.op == Op::Create && (event.directory || event.mode == "0444");
    if (makes_mount_point && !event.failed() && mount_points_.size() < kMaxMountPoints) {
        mount_points_.insert(event.path);
    }
    event.scaffolding = makes_mount_point || (event.created && mount_points_.contains(event.path)) ||
                        (event.op == Op::Read && event.directory) ||
                        is_within(event.to.empty() ? event.path : event.to, "/dev");
}

}  // namespace aftertrace::recorder
