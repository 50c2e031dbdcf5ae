#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/environment.h"
#include "base/file.h"
#include "call/dialogue.h"
#include "call/diff.h"
#include "call/response.h"
#include "clients/hook_event.h"
#include "clients/profile.h"
#include "clients/transcripts.h"

namespace aftertrace::config {
struct Node;
}

// The log keeps what a client sent, and the client decodes it on reading. So a better decoder improves old sessions.
namespace aftertrace::clients {

class Audit;
struct AuditSubject;
struct SetupRequest;

/// Everything that differs between coding agents. Each is a stateless constant, so the hook runs no constructor.
class Client {
public:
    virtual const Profile& profile() const = 0;

    // Hooks.
    virtual HookEvent read_hook(json::Value payload, std::string_view event_hint) const = 0;
    /// Whether a payload is this client's, for a hook whose command line names none.
    virtual bool sent(const json::Value& /*payload*/) const { return true; }
    virtual EventRole role_of(std::string_view event) const = 0;
    /// What a hook prints to have a call refused.
    virtual std::string denial(std::string_view reason) const = 0;
    virtual SettingsInForce settings_in_force(const Locations& locations, const std::string& project) const = 0;

    // Calls. `body` is a record's; `input` and `output` are those members of one.
    virtual call::Request request(std::string_view tool, const json::Value& body) const = 0;
    virtual call::Response response(std::string_view tool, const json::Value& body) const = 0;
    /// What a hook and a transcript both say of a call, where no id joins the two. Empty for a call that has one.
    virtual std::string identity_of(std::string_view /*tool*/, const json::Value& /*input*/) const { return {}; }
    /// A command as it was typed; other members as `name: value`.
    virtual std::string input_text(std::string_view tool, const json::Value& input) const = 0;
    /// What the tool printed or returned, without the envelope.
    virtual std::string output_text(std::string_view tool, const json::Value& output) const = 0;
    /// One for each file that has something to show. `cwd` resolves relative paths.
    virtual std::vector<call::FileDiff> diffs(std::string_view tool, const json::Value& input,
                                              const json::Value& output, std::string_view cwd) const = 0;
    /// Todos, plans and questions. A client need not have any.
    virtual call::DialogueKind dialogue_kind(std::string_view /*tool*/) const { return call::DialogueKind::None; }
    virtual call::Dialogue dialogue(std::string_view /*tool*/, const json::Value& /*input*/,
                                    const json::Value& /*output*/) const {
        return {};
    }

    /// What a record means where its kind misleads, such as a prompt that nobody typed. Nothing for any other.
    virtual std::optional<record::Record> reclassified(const record::Record& /*stored*/) const { return std::nullopt; }

    // Transcripts.
    /// A transcript as JSON lines, however it is packed on the disk.
    virtual Result<Fd> open_transcript(const std::string& path) const { return open_regular_file(path); }
    /// The sessions in a file or anywhere under a folder, in a fixed order.
    virtual std::vector<TranscriptFiles> find_transcripts(const std::string& path) const = 0;
    /// The subagents' files that can be found from the main one.
    virtual std::vector<std::string> agent_files(const std::string& main) const = 0;
    /// Wherever one subagent's file could be.
    virtual std::vector<std::string> possible_agent_files(const std::string& main, std::string_view agent) const = 0;
    virtual std::unique_ptr<TranscriptParser> parser(TranscriptPart part) const = 0;

    // `setup` and `doctor`.
    virtual Result<json::Value> hook_block(const SetupRequest& request) const = 0;
    virtual Status install(const SetupRequest& request) const = 0;
    virtual Status uninstall(const SetupRequest& request) const = 0;
    /// `config` is the root of config.toml, and must outlive the audit.
    virtual Result<std::unique_ptr<Audit>> audit(const AuditSubject& subject, const config::Node& config) const = 0;

protected:
    ~Client() = default;
};

/// One for each folder here, in the order of their names. CMake writes the list.
std::span<const Client* const> all_clients();

/// The client of a record or a hook that names none.
const Client& default_client();

/// What a record's head says: nothing for the default client.
std::string stored_id(const Client& client);

/// The default for an empty id, and null for an unknown one.
const Client* find_client(std::string_view id);

/// For reading a record. An agent that we do not know is taken to speak as the default client does.
const Client& client_named(std::string_view id);

/// The client's folder for this user; empty when the environment does not say.
std::string folder_of(const Client& client, const Locations& locations);
/// The same for each of all_clients().
std::vector<std::string> client_folders(const Locations& locations);

std::string transcripts_folder(const Client& client, const Locations& locations);
std::string hooks_file(const Client& client, const Locations& locations);

/// Whether this is what some client calls its folder.
bool is_client_folder_name(std::string_view name);

}  // namespace aftertrace::clients
