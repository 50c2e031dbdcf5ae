#include "support/scratch.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "base/path.h"
#include "clients/client.h"

namespace aftertrace::test {

ScratchHome::ScratchHome() {
    std::string home = "/tmp/aftertrace-test-XXXXXX";
    if (mkdtemp(home.data()) == nullptr) {
        throw std::runtime_error("cannot make a scratch home");
    }
    for (const char* name : {"HOME", "TMPDIR"}) {
        setenv(name, home.c_str(), 1);
    }
    for (const char* name : {"AFTERTRACE_DIR", "XDG_CONFIG_HOME"}) {
        unsetenv(name);
    }
    for (const clients::Client* client : clients::all_clients()) {
        unsetenv(client->profile().files.folder_variable);
        unsetenv(client->profile().processes.agent_variable);
    }
    locations_ = Locations::from_environment();
}

ScratchHome::~ScratchHome() {
    std::error_code ignored;
    std::filesystem::remove_all(locations_.home, ignored);
}

std::string ScratchHome::path(std::string_view relative) const {
    return resolve_path(locations_.home, relative);
}

std::string ScratchHome::write(std::string_view relative, std::string_view content) const {
    std::string file = path(relative);
    std::filesystem::create_directories(parent_of(file));
    std::ofstream(file, std::ios::binary) << content;
    return file;
}

void ScratchHome::append(std::string_view relative, std::string_view content) const {
    std::ofstream(path(relative), std::ios::binary | std::ios::app) << content;
}

}  // namespace aftertrace::test
