#include "rules/sent_secrets.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "base/text.h"
#include "base/word_list.h"
#include "effects/footprint.h"
#include "redact/file_kind.h"
#include "redact/names.h"
#include "shell/options.h"

namespace aftertrace::rules {
namespace {

constexpr std::size_t kMaxSent = 256;

/// What a command passes on to those that take its output.
struct Carried {
    std::vector<SentFile> files;
    std::vector<SentVariable> variables;
};

bool is_read(const effects::Touch& touch) {
    return touch.effect.action == effects::Action::Read && touch.basis <= effects::Basis::Guessed;
}

bool has_exclusions(const shell::Command& command) {
    return std::any_of(command.arguments.begin(), command.arguments.end(), [](const shell::Word& word) {
        return word.text.starts_with("--exclude") || word.text.starts_with("--filter");
    });
}

class SendingTracer {
public:
    void visit(const shell::Command* command, const effects::Footprint& footprint) {
        Carried carried = command == nullptr ? Carried{} : carried_into(*command);
        for (const effects::Touch& touch : footprint.touches) {
            if (is_read(touch)) {
                add_read(command, touch.effect, carried);
            }
        }
        if (!footprint.hosts.empty()) {
            send(std::move(carried), footprint.hosts);
        } else if (command != nullptr) {
            assign(*command, carried);
            if ((!carried.files.empty() || !carried.variables.empty()) && outputs_.size() < kMaxSent) {
                outputs_.emplace(command->position, std::move(carried));
            }
        }
    }

    Sent sent;

private:
    Carried carried_into(const shell::Command& command) {
        Carried carried;
        for (const shell::Range range : {command.piped, command.substituted}) {
            for (auto output = outputs_.lower_bound(range.begin); output != outputs_.end() && output->first < range.end;
                 output = outputs_.erase(output)) {
                std::ranges::move(output->second.files, std::back_inserter(carried.files));
                std::ranges::move(output->second.variables, std::back_inserter(carried.variables));
            }
        }
        for (const std::string& name : command.variables) {
            if (const auto assigned = assigned_.find(name); assigned != assigned_.end()) {
                if (assigned->second) {
                    carried.variables.push_back(*assigned->second);
                }
            } else if (name != "PWD" && redact::is_secret_name(name)) {
                carried.variables.push_back({name, loaded_});
            }
        }
        return carried;
    }

    void add_read(const shell::Command* command, const effects::FileEffect& read, Carried& carried) {
        const std::string_view program = command == nullptr ? "" : command->program;
        if (has_word("source .", program)) {
            loaded_ = read.path;
        } else if (has_word("grep egrep rg sed awk jq yq", program)) {
            // It takes one setting out of the file, unless it only drops the comments.
            const std::string_view pattern = shell::Options(command->arguments, "").operand(0);
            const std::size_t begin = std::min(pattern.find_first_not_of("^./s"), pattern.size());
            const std::string_view name = pattern.substr(begin, pattern.find_first_of("=/:", begin) - begin);
            if (redact::is_secret_name(name) && redact::kind_of_file(read.path) >= redact::FileKind::Config) {
                carried.variables.push_back({std::string(name), read.path.str()});
            } else if (redact::is_env_file(read.path) && contains(pattern, "#")) {
                carried.files.push_back({read.path.str()});
            }
        } else if (carried.files.size() < kMaxSent) {
            carried.files.push_back({read.path.str(), read.recursive, command != nullptr && has_exclusions(*command)});
        }
    }

    void assign(const shell::Command& command, Carried& carried) {
        const bool sets_arguments = has_word("export local declare readonly eval env", command.program);
        if (!sets_arguments && !command.program.empty()) {
            return;
        }
        bool has_assignment = false;
        for (const shell::Word& word : sets_arguments ? command.arguments : command.assignments) {
            if (!shell::is_assignment(word.text)) {
                continue;
            }
            has_assignment = true;
            const std::string name = word.text.substr(0, word.text.find('='));
            std::optional<SentVariable>& value = assigned_[name];
            value.reset();
            if (!carried.variables.empty()) {
                value = carried.variables.front();
            } else if (!carried.files.empty() && redact::is_secret_name(name)) {
                value = {name, carried.files.front().path};
            }
        }
        // export $(cat .env | xargs)
        if (!has_assignment && !carried.files.empty()) {
            loaded_ = carried.files.front().path;
        }
        carried = {};
    }

    void send(Carried carried, const std::vector<std::string>& hosts) {
        for (SentVariable& variable : carried.variables) {
            variable.hosts = hosts;
            if (sent.variables.size() < kMaxSent) {
                sent.variables.push_back(std::move(variable));
            }
        }
        for (SentFile& file : carried.files) {
            file.hosts = hosts;
            if (sent.files.size() < kMaxSent) {
                sent.files.push_back(std::move(file));
            }
        }
    }

    std::map<std::size_t, Carried> outputs_;  ///< by position
    /// The variables that the call sets, with the secret that each holds, if any.
    std::map<std::string, std::optional<SentVariable>, std::less<>> assigned_;
    std::string loaded_;  ///< the file that was last sourced
};

}  // namespace

Sent sent_by(const effects::ToolCall& call, std::span<const PushedPath> pushed) {
    SendingTracer tracer;
    effects::Effects effects;
    effects::trace_call(call, effects, [&tracer](const shell::Command* command, const effects::Footprint& footprint) {
        tracer.visit(command, footprint);
    });
    // The text does not say whether it is a file or a folder.
    for (const auto& [path, forced, hosts] : pushed) {
        tracer.sent.files.push_back({.path = path, .hosts = hosts});
        tracer.sent.files.push_back(
            {.path = path, .is_folder = true, .skips_ignored = !forced, .changes_only = !forced, .hosts = hosts});
    }
    return std::move(tracer.sent);
}

}  // namespace aftertrace::rules
