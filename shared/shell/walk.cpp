#include "shell/walk.h"

#include <algorithm>
#include <utility>

#include "base/path.h"
#include "base/text.h"
#include "base/word_list.h"
#include "shell/find.h"
#include "shell/steps.h"
#include "shell/wrappers.h"

namespace aftertrace::shell {
namespace {

constexpr std::size_t kMaxSpellingLength = 2000;
constexpr std::size_t kRereadAllowance = 1 << 20;
constexpr std::size_t kCostOfText = 256;
constexpr std::size_t kRepeatAllowance = 1 << 17;
constexpr std::size_t kNotWalked = std::string_view::npos;

std::string joined(std::span<const Word> words) {
    std::string text;
    for (const Word& word : words) {
        text.append(text.empty() ? "" : " ").append(word.text);
    }
    return text;
}

/// Without its folder, or the version in `npx prisma@5`.
std::string_view program_name(std::string_view word) {
    const std::string_view name = file_name_of(word);
    return name.substr(0, name.find('@', 1));
}

class Walker {
public:
    Walker(const Surroundings& surroundings, const Visitor& visit, std::size_t length)
        : scope_(surroundings), visit_(visit), allowance_(kRereadAllowance + 4 * length) {}

    /// `outer` is the command that runs the text.
    void walk_text(std::string_view text, const Command& outer) {
        Progress progress{parse(text, depth_), outer};
        give_up(progress.script.problem);
        progress.positions.resize(progress.script.steps.size(), kNotWalked);
        walk_steps(progress, {0, progress.positions.size()});
        give_up(scope_.exhausted() ? "too long" : "");
    }

    std::string_view problem() const { return problem_; }

private:
    struct Progress {
        Script script;
        const Command& outer;
        std::vector<std::size_t> positions;  ///< of each step's first command
    };

    /// What the last command is known to print.
    struct Output {
        std::size_t next_position = 0;
        std::string text;
        std::vector<Word> paths;
    };

    void give_up(std::string_view problem) { problem_ = problem_.empty() ? problem : problem_; }

    /// Text that is read again is paid for, which keeps the whole walk linear.
    bool spend(std::size_t bytes) {
        allowance_ -= std::min(allowance_, bytes);
        give_up(allowance_ == 0 ? "too long" : "");
        return allowance_ > 0;
    }

    void walk_steps(Progress& progress, Range steps) {
        std::vector<std::size_t>& positions = progress.positions;
        for (std::size_t index = steps.begin; index < steps.end; ++index) {
            if (std::exchange(positions[index], position_) != kNotWalked) {
                continue;
            }
            // Walking fills a step in, so one that will be walked again is copied.
            Step& stored = progress.script.steps[index];
            Step step = repeats_ > 0 ? stored : std::move(stored);
            if (step.kind == Step::Kind::Loop && !step.words.empty()) {
                walk_loop(progress, step, {index + 1, step.body_end});
                continue;
            }
            for (const Redirection& redirection : step.redirections) {
                if (redirection.kind == Redirection::Kind::Document) {
                    walk_steps(progress, progress.script.documents[redirection.document].substituted);
                }
            }
            const Range substituted{positions[step.substituted.empty() ? index : step.substituted.begin], position_};
            Command command;
            command.remote = progress.outer.remote;
            command.conditional = progress.outer.conditional || step.conditional;
            command.guessed = progress.outer.guessed;
            command.variables = progress.outer.variables;
            command.piped = step.piped.empty() ? progress.outer.piped
                                               : Range{positions[step.piped.begin], positions[step.piped.end]};
            command.substituted = substituted.empty() ? progress.outer.substituted : substituted;
            walk_step(step, progress.script, command);
        }
    }

    /// Walks the body once for each value. Where that would cost too much, the caller walks it once for all.
    void walk_loop(Progress& progress, Step& loop, Range body) {
        const std::string name = loop.words[0].text;
        loop.words.erase(loop.words.begin());
        scope_.settle(loop.words);
        const std::size_t cost = loop.words.size() * cost_of(progress.script, body);
        if (loop.words.size() < 2 || cost > repeat_allowance_) {
            scope_.assign(name, loop.words, loop.words.size() < 2 ? Certainty::Literal : Certainty::Guessed);
            return;
        }
        repeat_allowance_ -= cost;
        ++repeats_;
        for (const Word& value : loop.words) {
            std::ranges::fill(std::span(progress.positions).subspan(body.begin, body.end - body.begin), kNotWalked);
            scope_.assign(name, {&value, 1}, Certainty::Literal);
            walk_steps(progress, body);
        }
        --repeats_;
    }

    void walk_step(Step& step, const Script& script, Command& command) {
        const std::vector<std::string> variables = variables_of(step, script);
        if (!variables.empty()) {
            command.variables = variables;
        }
        scope_.settle(step.words);
        if (step.kind == Step::Kind::EnterSubshell) {
            scope_.enter_subshell();
        } else if (step.kind == Step::Kind::LeaveSubshell) {
            scope_.leave_subshell();
        } else if (step.forked && !step.words.empty() && has_word("cd pushd popd", step.words[0].text)) {
            scope_.enter_subshell();
            walk_command(step, script, command);
            scope_.leave_subshell();
        } else {
            walk_command(step, script, command);
        }
    }

    void walk_command(Step& step, const Script& script, Command& command) {
        Output received = std::exchange(output_, {});
        if (command.piped.empty() || command.piped.end != received.next_position) {
            received = {};
        }
        command.input = received.text;
        for (Redirection& redirection : step.redirections) {
            const bool document = redirection.kind == Redirection::Kind::Document;
            if (document) {
                redirection.target = script.documents[redirection.document].body;
            }
            scope_.settle(redirection.target);
            if (document || redirection.kind == Redirection::Kind::Text) {
                command.input = redirection.target.text;
            }
        }
        command.redirections = step.redirections;
        run(step.words, command, received.paths);
    }

    void run(std::span<const Word> words, Command command, std::span<const Word> piped_paths) {
        const auto program =
            std::find_if(words.begin(), words.end(), [](const Word& word) { return !is_assignment(word.text); });
        if (program != words.begin()) {
            command.assignments = {words.begin(), program};
        }
        command.program = program == words.end() ? "" : program_name(program->text);
        command.arguments = {program == words.end() ? program : program + 1, words.end()};
        const std::vector<Word> undashed = git_subcommand_first(command.program, command.arguments);
        if (!undashed.empty()) {
            command.program = "git";
            command.arguments = undashed;
        }
        const std::optional<Wrapped> wrapped = unwrap(command.program, command.arguments);
        command.reads_script = wrapped && wrapped->reads_script;
        command.wraps = wrapped && !(command.reads_script && command.input.empty());
        command.cwd = &scope_.cwd();
        command.position = position_++;
        const Inside inside = visit_(command);

        if (++depth_ > kMaxDepth) {
            give_up("nested too deeply");
        } else if (command.wraps) {
            run_wrapped(*wrapped, inner_of(command), piped_paths);
        } else if (command.program == "find") {
            run_search(command);
        } else {
            run_builtin(command);
            run_embedded(inside.texts, command);
            if (inside.may_launch && !command.guessed) {
                run_guessed(command);
            }
        }
        --depth_;
    }

    void run_guessed(const Command& launcher) {
        if (const std::optional<Wrapped> launched = guess_launched(launcher.program, launcher.arguments)) {
            Command inner = inner_of(launcher);
            inner.guessed = true;
            // Its text may be no shell's at all.
            const std::string_view problem = problem_;
            run_wrapped(*launched, inner, {});
            problem_ = allowance_ == 0 ? problem_ : problem;
        }
    }

    /// What a wrapper hands on: its input, which now includes whatever it read through a redirection.
    static Command inner_of(Command command) {
        if (!command.redirections.empty() || !command.piped.empty()) {
            command.piped = {command.piped.empty() ? command.position : command.piped.begin, command.position + 1};
        }
        command.redirections = {};
        return command;
    }

    void run_wrapped(const Wrapped& wrapped, Command inner, std::span<const Word> piped_paths) {
        const bool same_shell = is_one_of(inner.program, {"eval", "command", "builtin"});
        if (!same_shell) {
            scope_.enter_subshell();
        }
        if (wrapped.folder) {
            scope_.move_to(scope_.cwd().follow(*wrapped.folder));
        }
        inner.remote = inner.remote || wrapped.remote;
        if (wrapped.is_script || wrapped.reads_script) {
            const std::string text = wrapped.is_script ? joined(wrapped.words) : std::string(inner.input);
            remember(inner.assignments, false);
            for (std::size_t index = 0; index < wrapped.parameters.size(); ++index) {
                scope_.assign(std::to_string(index + 1), wrapped.parameters.subspan(index, 1), Certainty::Guessed);
            }
            if (!wrapped.parameters.empty()) {
                scope_.assign("@", wrapped.parameters, Certainty::Guessed);
            }
            if (spend(text.size())) {
                walk_text(text, inner);
            }
        } else if (wrapped.takes_input) {
            const Word unknown{std::string(kUnknownOutput), {}, Certainty::Unknown};
            run_on_each(wrapped.words, wrapped.placeholder, piped_paths.empty() ? std::span(&unknown, 1) : piped_paths,
                        inner);
        } else {
            run(wrapped.words, inner, piped_paths);
        }
        if (!same_shell) {
            scope_.leave_subshell();
        }
    }

    void run_embedded(const std::vector<std::string>& texts, const Command& outer) {
        for (const std::string& text : texts) {
            // It was picked out of another language, so a syntax error may be no more than a misreading.
            const std::string_view problem = problem_;
            scope_.enter_subshell();
            walk_text(text, inner_of(outer));
            scope_.leave_subshell();
            problem_ = problem;
            if (!spend(kCostOfText + text.size())) {
                return;
            }
        }
    }

    /// Puts each value in for the placeholder, or after the words when they have none.
    void run_on_each(std::span<const Word> words, std::string_view placeholder, std::span<const Word> values,
                     const Command& inner) {
        for (const Word& value : values) {
            std::vector<Word> filled(words.begin(), words.end());
            bool placed = false;
            for (Word& word : filled) {
                const auto most =
                    static_cast<std::size_t>(std::count(word.text.begin(), word.text.end(), placeholder[0]));
                if (!spend(kCostOfWord + word.text.size() + most * value.text.size())) {
                    return;
                }
                if (contains(word.text, placeholder)) {
                    word = {replace_all(word.text, placeholder, value.text),
                            {},
                            std::max(word.certainty, value.certainty),
                            value.glob};
                    placed = true;
                }
            }
            if (!placed && inner.program != "find") {
                filled.push_back(value);
            }
            run(filled, inner, {});
        }
    }

    void run_search(const Command& command) {
        Search search = read_search(command.arguments);
        for (const std::span<const Word> words : search.commands) {
            if (!words.empty()) {
                run_on_each(words, "{}", search.matches, inner_of(command));
            }
        }
        output_ = {position_, "", std::move(search.matches)};
    }

    void run_builtin(const Command& command) {
        const std::string_view program = command.program;
        if (program.empty()) {
            remember(command.assignments, command.conditional);
        } else if (is_one_of(program, {"export", "local", "declare", "readonly", "typeset"})) {
            remember(command.arguments, command.conditional);
        } else if (is_one_of(program, {"read", "unset"})) {
            for (const Word& name : command.arguments) {
                scope_.assign(name.text, {}, Certainty::Unknown);
            }
        } else if (is_one_of(program, {"cd", "pushd", "popd"})) {
            scope_.change_directory(program, command.arguments);
            if (command.conditional) {
                scope_.doubt_cwd();
            }
        } else if (is_one_of(program, {"echo", "printf"})) {
            const auto words = Options(command.arguments, "", Options::Order::OptionsFirst).rest();
            output_ = {position_, replace_all(joined(words), "\\n", "\n"), {}};
            if (program == "echo" && words.size() == 1 && !contains(words[0].text, " ")) {
                output_.paths.push_back(words[0]);
            }
        } else if (program == "ls" && Options(command.arguments, "").operands().empty()) {
            output_ = {position_, "", {{"*", {}, Certainty::Guessed, true}}};
        } else if (program == "cat" && command.arguments.empty() && spend(command.input.size())) {
            output_ = {position_, std::string(command.input), {}};
        }
    }

    void remember(std::span<const Word> assignments, bool conditional) {
        for (const Word& word : assignments) {
            if (is_assignment(word.text)) {
                std::string_view rest = word.text;
                const std::string_view name = take_word(rest, '=');
                const Word value{std::string(rest), {}, word.certainty, word.glob};
                const bool appends = name.ends_with('+');
                scope_.assign(name.substr(0, name.size() - (appends ? 1 : 0)), std::span(&value, appends ? 0 : 1),
                              conditional ? Certainty::Guessed : Certainty::Literal);
            }
        }
    }

    Scope scope_;
    const Visitor& visit_;
    std::size_t allowance_;
    std::size_t repeat_allowance_ = kRepeatAllowance;
    std::size_t repeats_ = 0;  ///< how many loops are being repeated
    std::size_t depth_ = 0;
    std::size_t position_ = 0;
    Output output_;
    std::string_view problem_;
};

}  // namespace

std::string Command::spelling() const {
    std::string text(program);
    for (const Word& word : arguments) {
        // Whole words only: half a secret would no longer be recognised by redaction.
        if (text.size() + word.text.size() > kMaxSpellingLength) {
            return text + " ...";
        }
        text.append(" ").append(
            word.certainty == Certainty::Unknown && !contains(word.text, " ") ? word.text : shell_quote(word.text));
    }
    return text;
}

std::string_view walk(std::string_view text, const Surroundings& surroundings, const Visitor& visit) {
    Walker walker(surroundings, visit, text.size());
    walker.walk_text(text, {});
    return walker.problem();
}

}  // namespace aftertrace::shell
