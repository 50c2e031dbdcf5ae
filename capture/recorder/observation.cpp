#include "recorder/observation.h"

#include <cstring>

namespace aftertrace::recorder {

bool is_hook(const ProcessEvent& exec) {
    return exec.argv.size() > 1 ? exec.argv[1] == "hook" : exec.path.ends_with("/aftertrace");
}

std::size_t size_of(const ProcessEvent& event) {
    std::size_t size = 80 + event.path.size() + event.to.size() + event.via.size() + event.address.size() +
                       event.call.size() + event.mcp_server.size();
    for (const std::string& word : event.argv) {
        size += word.size() + 3;
    }
    return size;
}

std::string error_name(int code) {
    const char* name = strerrorname_np(code);
    return name != nullptr ? name : "E" + std::to_string(code);
}

}  // namespace aftertrace::recorder
