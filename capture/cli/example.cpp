#include "cli/example.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "base/clock_shift.h"
#include "base/directory.h"
#include "base/environment.h"
#include "base/path.h"
#include "base/program.h"
#include "base/resources.h"
#include "base/text.h"
#include "clients/client.h"
#include "crypto/hash.h"
#include "hook/hook.h"
#include "json/parse.h"
#include "json/write.h"

extern char** environ;

namespace aftertrace::cli {
namespace {

constexpr const char* kExamplePayloadFile = "payload";

/// The script has each of these inside a JSON string.
std::string example_script(const std::string& home, const std::string& transcripts) {
    const std::string hex = to_hex(crypto::random_bytes<16>());
    const std::pair<const char*, std::string> values[] = {
        {"<<DEPLOY_TOKEN>>", fmt::format("{}-{}-4{}-a{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(13, 3),
                                         hex.substr(17, 3), hex.substr(20))},
        {"<<GITHUB_TOKEN>>", "ghp_" + crypto::random_token(36)},
        {"<<AWS_SECRET>>", crypto::random_token(40)},
        {"<<DB_PASSWORD>>", crypto::random_token(18)},
        {"<<TRANSCRIPTS>>", transcripts},
        {"<<HOME>>", home}};
    std::string script(resource("demo.ndjson"));
    for (const auto& [name, value] : values) {
        const std::string quoted = json::write(value);
        script = replace_all(script, name, quoted.substr(1, quoted.size() - 2));
    }
    return script;
}

Status write_example_file(const std::string& path, std::string_view text, int flags) {
    ASSIGN_OR_RETURN(const Directory folder, Directory::open(std::string(parent_of(path)), IfMissing::Create));
    ASSIGN_OR_RETURN(const Fd file, folder.open_file(std::string(file_name_of(path)), O_WRONLY | O_CREAT | flags));
    return write_all(file.get(), text);
}

/// A null content deletes the file, and its folder if that is then empty.
Status change_example_file(const std::string& path, const json::Value& content) {
    if (content.is_string()) {
        return write_example_file(path, content.string(), O_TRUNC);
    }
    if (unlink(path.c_str()) != 0) {
        return fail_errno("delete", path);
    }
    rmdir(std::string(parent_of(path)).c_str());
    return {};
}

/// The hook ends its process, so it gets one of its own, which is not started afresh and so keeps the shifted clock.
Status run_hook_at(Millis moment, const Directory& home, const std::string& store, const std::string& payload) {
    RETURN_IF_ERROR(home.replace(kExamplePayloadFile, payload, Durability::Buffered));
    ASSIGN_OR_RETURN(const Fd input, home.open_file(kExamplePayloadFile, O_RDONLY));
    std::vector<std::string> variables{"HOME=" + home.path(), "AFTERTRACE_DIR=" + store};
    std::vector<char*> environment = argv_of(variables);
    std::string command = "hook";
    char* const arguments[] = {command.data()};
    const pid_t child = fork();
    if (child < 0) {
        return fail_errno("run", "the hook");
    }
    if (child == 0) {
        dup2(input.get(), STDIN_FILENO);
        environ = environment.data();
        shift_clock_to(moment);
        hook::run(arguments);
    }
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
    return home.remove(kExamplePayloadFile);
}

Status replay_example(const Directory& home, const std::string& store) {
    const clients::ClientFiles& files = clients::default_client().profile().files;
    const std::string transcripts = fmt::format("{}/{}/{}/shop", home.path(), files.folder, files.transcripts);
    const std::string script = example_script(home.path(), transcripts);
    const Millis midnight = start_of_local_day(now(), -1);
    for (const std::string_view line : split(trim(script), '\n')) {
        ASSIGN_OR_RETURN(const json::Value step, json::parse(line));
        const Millis moment = midnight + step["at"].integer();
        if (step.has("hook")) {
            RETURN_IF_ERROR(run_hook_at(moment, home, store, json::write(step["hook"])));
        } else if (step.has("line")) {
            const std::string text = replace_all(json::write(step["line"]), "<<NOW>>", to_rfc3339(moment)) + '\n';
            RETURN_IF_ERROR(write_example_file(resolve_path(transcripts, step["file"].string()), text, O_APPEND));
        } else {
            RETURN_IF_ERROR(
                change_example_file(resolve_path(home.path_of("shop"), step["path"].string()), step["content"]));
        }
    }
    // The transcripts have done their job.
    return home.remove(std::string(files.folder));
}

}  // namespace

Result<std::string> record_example(const std::string& store) {
    std::string path = resolve_path(current_directory(), temporary_folder() + "/aftertrace-demo-XXXXXX");
    if (mkdtemp(path.data()) == nullptr) {
        return fail_errno("make", path);
    }
    ASSIGN_OR_RETURN(const Directory home, Directory::open(path, IfMissing::Fail));
    const std::string target = store.empty() ? home.path_of("store") : store;
    RETURN_IF_ERROR(Directory::open(target, IfMissing::Create));
    RETURN_IF_ERROR(replay_example(home, target));
    return target;
}

}  // namespace aftertrace::cli
