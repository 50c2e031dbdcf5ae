#include "recorder/open_calls.h"

#include <algorithm>
#include <iterator>

#include "base/path.h"
#include "base/text.h"
#include "record/chain.h"
#include "redact/limits.h"
#include "redact/marker.h"

namespace aftertrace::recorder {
namespace {

using record::Kind;

// A refused call may never get a result.
constexpr std::size_t kMaxCalls = 256;

// A client quotes a command once for its wrapper, such as `eval`, and again for each layer of its sandbox, and may put
// a redirection from /dev/null in the middle. The letters and digits survive all that.
std::string skeleton(std::string_view text) {
    std::string letters;
    std::copy_if(text.begin(), text.end(), std::back_inserter(letters), is_alnum);
    return replace_all(letters, "devnull", "");
}

std::vector<std::string> stretches_of(std::string_view command) {
    std::vector<std::string> stretches;
    while (true) {
        const std::size_t marker = std::min(command.find(redact::kMarkerStart), command.find(redact::kCutNoteStart));
        stretches.push_back(skeleton(command.substr(0, marker)));
        const std::size_t end = command.find(']', marker);
        if (end == std::string_view::npos) {
            return stretches;
        }
        command.remove_prefix(end);
    }
}

// The number of characters that matched, or 0.
std::size_t match_length(const std::vector<std::string>& stretches, std::string_view wrapper, std::string_view script) {
    std::size_t position = 0;
    std::size_t length = 0;
    for (const std::string& stretch : stretches) {
        const std::string wanted = length == 0 ? std::string(wrapper) + stretch : stretch;
        position = script.find(wanted, position);
        if (position == std::string_view::npos) {
            return 0;
        }
        position += wanted.size();
        length += wanted.size();
    }
    return length;
}

// Tool names keep only a server name's letters, digits and hyphens.
std::string as_in_tool_name(std::string_view server) {
    std::string name(server);
    std::replace_if(
        name.begin(), name.end(), [](char letter) { return !is_alnum(letter) && letter != '-'; }, '_');
    return name;
}

}  // namespace

void OpenCalls::catch_up(const store::Store& store, const std::string& session, Millis since, Millis until) {
    if (session != session_) {
        *this = {};
        session_ = session;
    }
    // We run behind the tracer, so the log may already hold the end of a call whose processes we have yet to see.
    const auto take = [&](std::string_view line) {
        const Millis time = parse_rfc3339(record::peek_head(line, "ts")).value_or(0);
        if (record::peek_head(line, "source") != name_of(record::Source::Hook) || time < since) {
            return true;
        }
        if (time > until) {
            return false;
        }
        if (const auto parsed = record::parse_record(line)) {
            apply(*parsed);
        }
        return true;
    };
    (void)log_.read_new(store, session, take);
}

void OpenCalls::apply(const record::Record& record) {
    if (record.head.kind == Kind::Result) {
        std::erase_if(calls_, [&record](const Call& call) { return call.id == record.head.call; });
    } else if (record.head.kind == Kind::Call) {
        const clients::Client& client = clients::client_named(record.head.client);
        const call::Request request = client.request(record.head.tool, record.body);
        Call call{.id = record.head.call,
                  .client = &client.profile().processes,
                  .server = request.mcp ? request.mcp->server : "",
                  .file = request.files.empty() || !request.files.front().exact ? "" : request.files.front().path,
                  .pattern = request.pattern};
        if (request.script) {
            call.command = stretches_of(request.script->text);
        }
        std::erase_if(calls_, [&call](const Call& known) { return known.id == call.id; });
        calls_.push_front(std::move(call));
        calls_.resize(std::min(calls_.size(), kMaxCalls));
    }
}

OpenCalls::Call* OpenCalls::shell_call(const std::vector<std::string>& argv) {
    const std::string line = join(argv, " ");

    const std::string script = skeleton(line);
    Call* best = nullptr;
    std::size_t best_length = 0;
    for (Call& call : calls_) {
        const std::string_view wrapper = call.client->shell_wrapper;
        const bool may_be_it = !call.claimed && contains(line, std::string(wrapper) + " ");
        const std::size_t length = may_be_it ? match_length(call.command, wrapper, script) : 0;
        if (length > best_length) {
            best = &call;
            best_length = length;
        }
    }
    return best;
}

std::string OpenCalls::claim(const session::ProcessEvent& exec) {
    if (calls_.empty() || exec.argv.empty()) {
        return "";
    }
    Call* found = shell_call(exec.argv);
    for (Call& call : calls_) {
        const bool searches = !call.claimed && !call.pattern.empty();
        if (found == nullptr && searches && std::count(exec.argv.begin(), exec.argv.end(), call.pattern) != 0) {
            found = &call;
        }
    }
    if (found == nullptr) {
        return "";
    }
    found->claimed = true;
    return found->id;
}

std::string OpenCalls::about_file(const session::ProcessEvent& event) const {
    for (const Call& call : calls_) {
        // A client may write beside the file and then renames.
        const auto names_it = [&call](std::string_view path) {
            return path.starts_with(call.file) &&
                   (path.size() == call.file.size() ||
                    path.substr(call.file.size()).starts_with(call.client->temporary_suffix));
        };
        if (!call.file.empty() && (names_it(event.path) || names_it(event.via) || names_it(event.to))) {
            return call.id;
        }
    }
    return "";
}

std::string OpenCalls::to_server(std::string_view server) const {
    if (calls_.empty()) {
        return "";
    }
    const std::string name = as_in_tool_name(server);
    const auto is_to_it = [&name](const Call& call) {
        const std::string_view plugin = call.client->plugin_prefix;
        return call.server == name ||
               (!plugin.empty() && call.server.starts_with(plugin) && call.server.ends_with("_" + name));
    };
    if (std::count_if(calls_.begin(), calls_.end(), is_to_it) != 1) {
        return "";
    }
    return std::find_if(calls_.begin(), calls_.end(), is_to_it)->id;
}

}  // namespace aftertrace::recorder
