#include "library/demo.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

#include "base/directory.h"
#include "base/environment.h"
#include "base/path.h"
#include "base/program.h"
#include "base/resources.h"
#include "base/text.h"
#include "clients/client.h"
#include "crypto/hash.h"
#include "json/parse.h"
#include "json/write.h"
#include "platform/system.h"

namespace aftertrace::library {
namespace {

std::string script_with_fake_secrets() {
    const std::string hex = to_hex(crypto::random_bytes<16>());
    const std::string uuid = fmt::format("{}-{}-4{}-a{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(13, 3),
                                         hex.substr(17, 3), hex.substr(20));
    std::string script = replace_all(resource("demo.ndjson"), "<<DEPLOY_TOKEN>>", uuid);
    script = replace_all(script, "<<GITHUB_TOKEN>>", "ghp_" + crypto::random_token(36));
    script = replace_all(script, "<<AWS_SECRET>>", crypto::random_token(40));
    return replace_all(script, "<<DB_PASSWORD>>", crypto::random_token(18));
}

Result<std::string> hook_program() {
    const std::string beside = resolve_path(parent_of(platform::executable_path()), "aftertrace");
    const std::string program = is_executable_file(beside) ? beside : find_program("aftertrace");
    if (program.empty()) {
        return fail("cannot find the aftertrace program, which records the example");
    }
    return program;
}

Status append_line(const std::string& path, const std::string& line) {
    ASSIGN_OR_RETURN(const Directory folder, Directory::open(std::string(parent_of(path)), IfMissing::Create));
    ASSIGN_OR_RETURN(const Fd file, folder.open_file(std::string(file_name_of(path)), O_WRONLY | O_APPEND | O_CREAT));
    return write_all(file.get(), line + "\n");
}

Status replay(const std::string& home, const std::string& store) {
    // Long enough for the timeline to have a shape, and short enough not to keep anyone waiting.
    constexpr Millis kPause = 12;
    ASSIGN_OR_RETURN(const std::string program, hook_program());
    const clients::ClientFiles& files = clients::default_client().profile().files;
    const std::string transcripts = fmt::format("{}/{}/{}/shop", home, files.folder, files.transcripts);
    const std::string quoted = json::write(transcripts);
    const std::string script =
        replace_all(script_with_fake_secrets(), "<<TRANSCRIPTS>>", quoted.substr(1, quoted.size() - 2));
    for (const std::string_view line : split(trim(script), '\n')) {
        ASSIGN_OR_RETURN(const json::Value step, json::parse(replace_all(line, "<<NOW>>", to_rfc3339(now()))));
        if (step.has("hook")) {
            sleep_for(1);
            RETURN_IF_ERROR(run_with_input({program, "hook"}, {"HOME=" + home, "AFTERTRACE_DIR=" + store},
                                           json::write(step["hook"])));
            sleep_for(kPause);
        } else {
            RETURN_IF_ERROR(append_line(resolve_path(transcripts, step["file"].string()), json::write(step["line"])));
        }
    }
    return {};
}

}  // namespace

Result<std::string> record_demo(const std::string& store) {
    std::string home = resolve_path(current_directory(), temporary_folder() + "/aftertrace-demo-XXXXXX");
    if (mkdtemp(home.data()) == nullptr) {
        return fail_errno("make", home);
    }
    const std::string target = store.empty() ? home + "/store" : store;
    const Status replayed =
        Directory::open(target, IfMissing::Create).and_then([&](const Directory&) { return replay(home, target); });
    // The transcripts have done their job, and the home is left only if the store is in it.
    RETURN_IF_ERROR(Directory::open(home, IfMissing::Fail).and_then([](const Directory& folder) {
        return folder.remove(std::string(clients::default_client().profile().files.folder));
    }));
    rmdir(home.c_str());
    RETURN_IF_ERROR(replayed);
    return target;
}

}  // namespace aftertrace::library
