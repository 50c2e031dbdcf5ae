#include "rules/flow_rules.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "base/word_list.h"
#include "redact/names.h"
#include "shell/wrappers.h"

namespace aftertrace::rules {
namespace {

bool sends_delete(const shell::Command& command) {
    return has_word("curl http https xh gh", command.program) &&
           std::any_of(command.arguments.begin(), command.arguments.end(), [](const shell::Word& word) {
               return has_word("DELETE -XDELETE --request=DELETE --method=DELETE", word.text);
           });
}

bool decodes(const shell::Command& command) {
    return has_word("base64 base32 xxd", command.program) && arguments_match("-d|-D|-r|--decode", command.arguments);
}

bool takes_script(std::string_view program) {
    return shell::is_shell(program) || has_word("source . python python3 node ruby perl php", program);
}

/// Whether the first operand is wholly another command's output, as in `bash <(...)` or `ruby -e "$(...)"`.
bool is_given_output(const shell::Command& command) {
    return is_one_of(shell::Options(command.arguments, "").operand(0),
                     {shell::kUnknownOutput, shell::kProcessSubstitution});
}

/// `PORT=$(grep PORT .env)` takes no secret out of the file.
bool names_address(std::string_view variable) {
    const std::string lower = to_lower(variable);
    return any_word("port host url", [&lower](std::string_view ending) { return lower.ends_with(ending); });
}

}  // namespace

std::string describe_hosts(const std::vector<std::string>& hosts) {
    return replace_all(join(hosts, ", "), effects::kUnknownHost, "a host that the call does not name");
}

std::string_view FlowJudge::Sources::in(shell::Range range) const {
    const auto found = details_.lower_bound(range.begin);
    return found != details_.end() && found->first < range.end ? found->second : std::string_view();
}

std::string_view FlowJudge::Sources::feeding(const shell::Command& command) const {
    const std::string_view piped = in(command.piped);
    return piped.empty() ? in(command.substituted) : piped;
}

void FlowJudge::judge(const shell::Command* command, const effects::Footprint& footprint,
                      std::span<const std::string_view> sensitive_paths) {
    if (!footprint.hosts.empty()) {
        for (const std::string_view path : sensitive_paths) {
            flag_sent(path, footprint);
        }
    }
    if (command == nullptr) {
        return;
    }
    const std::string_view sensitive_path = sensitive_paths.empty() ? "" : sensitive_paths.back();
    judge_scripts(*command);
    judge_downloaded_files(*command, footprint);
    const std::string variable = secret_variable_in(*command);
    if (!variable.empty()) {
        variable_uses_.add(command->position, variable);
    }
    if (!footprint.hosts.empty()) {
        judge_connection(*command, footprint);
    }
    if (!sensitive_path.empty()) {
        sensitive_reads_.add(command->position, sensitive_path);
    }
    const std::string_view read = sensitive_path.empty() ? sensitive_reads_.feeding(*command) : sensitive_path;
    note_assignments(*command, read.empty() ? variable : read);
}

void FlowJudge::flag_sent(std::string_view path, const effects::Footprint& footprint) {
    findings_.add("sensitive-file-sent",
                  {fmt::format("{} to {}", path, describe_hosts(footprint.hosts)), std::string(path)});
}

/// Says which secret the command gets from a variable, and from which file; empty if it gets none.
/// What `source` sets is not in the text, so a variable that the call does not set is judged by its name.
std::string FlowJudge::secret_variable_in(const shell::Command& command) const {
    const std::string_view first_read = sensitive_reads_.in({0, command.position});
    if (first_read.empty()) {
        return {};
    }
    for (const std::string& name : command.variables) {
        const auto known = origins_.find(name);
        if (known != origins_.end() && !known->second.empty()) {
            return known->second;
        }
        if (known == origins_.end() && name != "PWD" && redact::classify_name(name).hint != redact::Hint::None) {
            return fmt::format("${} from {}", name, first_read);
        }
    }
    return std::string(variable_uses_.feeding(command));
}

void FlowJudge::note_assignments(const shell::Command& command, std::string_view origin) {
    const bool sets_arguments = has_word("export local declare readonly typeset read", command.program);
    // Before a program, an assignment lasts only for that command, so `source` may still have set the variable.
    if (!sets_arguments && !command.program.empty()) {
        return;
    }
    for (const shell::Word& word : sets_arguments ? command.arguments : command.assignments) {
        if (!shell::is_assignment(word.text) && command.program != "read") {
            continue;
        }
        const std::string name = word.text.substr(0, word.text.find('='));
        if (origin.empty() || names_address(name)) {
            origins_[name].clear();
        } else {
            origins_[name] = origin.starts_with('$') ? std::string(origin) : fmt::format("${} from {}", name, origin);
        }
    }
}

void FlowJudge::judge_connection(const shell::Command& command, const effects::Footprint& footprint) {
    const auto is_allowed = [this](const std::string& host) {
        return host != effects::kUnknownHost && any_wildcard_matches(table_.hosts_for_variables, to_lower(host));
    };
    const std::string_view variable = variable_uses_.in({command.position, command.position + 1});
    if (const std::string_view path = sensitive_reads_.feeding(command); !path.empty()) {
        flag_sent(path, footprint);
    } else if (!variable.empty() && !std::all_of(footprint.hosts.begin(), footprint.hosts.end(), is_allowed)) {
        const std::string detail = fmt::format("{} to {}", variable, describe_hosts(footprint.hosts));
        for (const std::string& host : footprint.hosts) {
            findings_.add("secret-variable-sent", {detail, host, detail});
        }
    }
    if (sends_delete(command) && !std::all_of(footprint.hosts.begin(), footprint.hosts.end(), effects::is_loopback)) {
        findings_.add("http-delete", {"to " + describe_hosts(footprint.hosts)});
    }
    if (has_word("curl wget http https xh nc ncat netcat", command.program)) {
        downloads_.add(command.position, "from " + describe_hosts(footprint.hosts));
        for (const effects::Touch& touch : footprint.touches) {
            if (touch.effect.action != effects::Action::Read) {
                downloaded_names_.emplace(file_name_of(touch.effect.path));
            }
        }
    }
}

void FlowJudge::judge_downloaded_files(const shell::Command& command, const effects::Footprint& footprint) {
    if (downloaded_names_.empty()) {
        return;
    }
    std::string_view run = command.program;
    if (takes_script(run) && !footprint.touches.empty() &&
        footprint.touches.back().effect.action == effects::Action::Read) {
        run = file_name_of(footprint.touches.back().effect.path);
    }
    if (downloaded_names_.contains(run)) {
        findings_.add("download-to-shell", {command.spelling()});
    }
}

/// Finds text that is made by one command and run by another.
void FlowJudge::judge_scripts(const shell::Command& command) {
    if (decodes(command)) {
        decoded_.add(command.position, command.program);
    }
    if (command.piped.empty() && command.substituted.empty()) {
        return;
    }
    const bool runs_input = (command.reads_script && !command.wraps) || effects::reads_program_from_input(command);
    const bool runs_output = command.program == shell::kUnknownOutput ||
                             (takes_script(command.program) && !command.wraps && is_given_output(command));
    const auto flag = [&](RuleId rule, const Sources& sources) {
        const std::string_view source = runs_input ? sources.feeding(command) : sources.in(command.substituted);
        if (!source.empty()) {
            findings_.add(rule, {std::string(source)});
        }
    };
    if (runs_input || runs_output) {
        flag("download-to-shell", downloads_);
        flag("decoded-to-shell", decoded_);
    }
}

}  // namespace aftertrace::rules
