#include "evidence/scrub.h"

#include <termios.h>
#include <unistd.h>

#include <array>

#include "base/text.h"
#include "cli/output.h"
#include "config/main_file.h"
#include "redact/check_config.h"
#include "redact/memory.h"
#include "report/text/units.h"
#include "store/writer.h"

namespace aftertrace::cli {
namespace {

constexpr std::size_t kMaxScrubInput = 1024 * 1024;

/// With `one_line`, it ends at the first newline.
Result<std::string> read_secret_input(bool one_line) {
    std::string text;
    std::array<char, 4096> buffer{};
    while (text.size() <= kMaxScrubInput && !(one_line && text.ends_with('\n'))) {
        const ssize_t count = read(STDIN_FILENO, buffer.data(), buffer.size());
        if (count < 0) {
            return fail_errno("read", "standard input");
        }
        if (count == 0) {
            return text;
        }
        text.append(buffer.data(), static_cast<std::size_t>(count));
    }
    if (text.size() > kMaxScrubInput) {
        return fail("standard input is longer than 1 MiB; give the values alone, one a line");
    }
    return text;
}

/// On a terminal it asks, and does not show what is typed.
Result<std::string> ask_for_secrets() {
    termios usual{};
    if (tcgetattr(STDIN_FILENO, &usual) != 0) {
        return read_secret_input(false);
    }
    termios quiet = usual;
    quiet.c_lflag = (quiet.c_lflag & ~static_cast<tcflag_t>(ECHO)) | ECHONL;
    tcsetattr(STDIN_FILENO, TCSANOW, &quiet);
    (void)write_all(STDERR_FILENO, "The secret (not shown): ");
    auto text = read_secret_input(true);
    tcsetattr(STDIN_FILENO, TCSANOW, &usual);
    return text;
}

/// A value as it is copied from a file or a shell, which may be `export NAME="value"`.
std::string_view bare_value(std::string_view line) {
    constexpr std::string_view kNameLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    for (const std::string_view lead : {"\xEF\xBB\xBF", "export "}) {
        line = trim(line.substr(line.starts_with(lead) ? lead.size() : 0));
    }
    // Base64 has its equals signs at the end.
    const std::size_t equals = line.find_first_not_of(kNameLetters);
    if (equals != kNowhere && equals > 0 && line[equals] == '=' && redact::can_be_remembered(line.substr(equals + 1))) {
        line.remove_prefix(equals + 1);
    }
    const bool is_quoted = line.size() > 1 && line.front() == line.back() && contains("\"'", line.substr(0, 1));
    return is_quoted ? line.substr(1, line.size() - 2) : line;
}

/// Learns all of the values or none.
Status learn_from_input(const Locations& locations, const config::Node& config) {
    ASSIGN_OR_RETURN(const std::string text, ask_for_secrets());
    if (trim(text).empty()) {
        return fail("standard input is empty; give the secret there");
    }
    ASSIGN_OR_RETURN(store::Writer writer, store::Writer::open(locations, config));
    RETURN_IF_ERROR(writer.store().require_ownership());
    std::size_t number = 0;
    for (const std::string_view line : split(text, '\n')) {
        ++number;
        const std::string_view value = bare_value(line);
        if (value.empty()) {
            continue;
        }
        if (!writer.redactor().learn_value(value)) {
            return fail(
                "line {} is too plain or too long to be looked for: it must be random, a passphrase or a password "
                "such as Summer2024!, of 8 to 4,096 characters. `aftertrace prune` deletes whole sessions",
                number);
        }
        if (writer.redactor().find_known(value).empty()) {
            return fail("line {} is exempt: it was resolved as not-secret, or [redaction] allows it", number);
        }
    }
    return writer.save_learnt();
}

std::string scrub_outcome_text(const evidence::ScrubReport& done) {
    if (done.records == 0 && done.files == 0) {
        return done.problems.empty() && done.hidden.empty() ? "No known secret is in the store.\n" : "";
    }
    const std::string files = done.files == 0 ? "" : ", and " + report::counted(done.files, "file") + " of the history";
    return fmt::format("Scrubbed {} in {}{}.\n", report::counted(done.records, "record"),
                       report::counted(done.sessions, "session"), files);
}

std::string hidden_secrets_text(const evidence::ScrubReport& done) {
    if (done.hidden.empty()) {
        return "";
    }
    return fmt::format(
        "A password that someone wrote is still on disk in {}: {}.\n"
        "No command shows it. Only random values can be scrubbed; `aftertrace prune` deletes whole sessions.\n",
        report::counted(done.hidden.size(), "session"), join(done.hidden, ", "));
}

Result<int> run_scrub(const Arguments& arguments) {
    const Locations locations = Locations::from_environment();
    ASSIGN_OR_RETURN(const config::Node config, config::load_main_file(locations));
    RETURN_IF_ERROR(redact::check_config(config));
    if (arguments.has("--stdin")) {
        RETURN_IF_ERROR(learn_from_input(locations, config));
    }
    ASSIGN_OR_RETURN(const evidence::ScrubReport done, evidence::scrub_store(locations, config));
    for (const std::string& problem : done.problems) {
        warn(problem);
    }
    if (arguments.has("--json")) {
        print_json(json::Object{{"sessions", done.sessions},
                                {"records", done.records},
                                {"files", done.files},
                                {"hidden", json::array_of(done.hidden)},
                                {"problems", json::array_of(done.problems)}});
    } else {
        print(scrub_outcome_text(done) + hidden_secrets_text(done));
    }
    return done.problems.empty() ? kSuccess : kError;
}

}  // namespace

Command scrub_command() {
    return {
        .name = "scrub",
        .group = Group::Maintain,
        .summary = "Take every known secret out of the whole store now",
        .details =
            "A value that was recorded before it was known to be a secret becomes its marker, under a signed\n"
            "note, so the store still verifies. The hook does this bit by bit at the end of each turn.\n"
            "The agent's own transcripts, and reports that you exported, are not changed: rotate the secret.\n\n"
            "Examples:\n"
            "  aftertrace scrub\n"
            "  aftertrace scrub --stdin < leaked-token.txt",
        .options = {{.name = "--stdin", .help = "First learn the values on standard input, one a line"}, json_option()},
        .run = run_scrub};
}

}  // namespace aftertrace::cli
