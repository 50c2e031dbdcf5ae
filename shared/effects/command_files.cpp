// What each program does to the files that it is given.
#include <algorithm>
#include <utility>

#include "base/path.h"
#include "base/text.h"
#include "effects/program.h"
#include "shell/word_list.h"
#include "shell/wrappers.h"

namespace aftertrace::effects {
namespace {

using shell::Argument;
using shell::has_word;
using shell::Options;

/// The operands after the pattern, program or mode.
std::span<const Argument> files_of(const Use& use) {
    const std::span<const Argument> operands = use.options.operands();
    if (use.program.script.empty() || use.options.has(use.program.script)) {
        return operands;
    }
    // BSD's `sed -i ''` leaves an empty operand before the script.
    const std::size_t skipped = !operands.empty() && operands[0].text.empty() && use.command.program == "sed" ? 2 : 1;
    return operands.subspan(std::min(skipped, operands.size()));
}

void no_files(const Use&) {}

void anything(const Use& use) {
    use.footprint.opaque = true;
}

void reads(const Use& use) {
    use.footprint.add_all(files_of(use), use.options.has(use.program.edits) ? Action::Modified : Action::Read);
}

void writes(const Use& use) {
    use.footprint.add_all(use.options.operands(), Action::Modified);
}

void creates(const Use& use) {
    use.footprint.add_all(use.options.operands(), Action::Created);
}

void reads_then_writes(const Use& use) {
    Action action = Action::Read;
    for (const Argument& file : use.options.operands()) {
        use.footprint.add(file, std::exchange(action, Action::Modified));
    }
}

void deletes(const Use& use) {
    use.footprint.add_all(use.options.operands(), Action::Deleted, is_recursive(use));
}

void deletes_trees(const Use& use) {
    use.footprint.add_all(use.options.operands(), Action::Deleted, true);
}

void changes_mode(const Use& use) {
    use.footprint.add_all(files_of(use), Action::Modified, use.options.has("R recursive"));
}

void searches(const Use& use) {
    const bool recursive = is_recursive(use) || !contains(use.command.program, "grep");
    for (const Argument& file : files_of(use)) {
        use.footprint.add(file, Action::Read, recursive && extension_of(file.text).empty());
    }
    if (recursive && files_of(use).empty() && use.command.piped.empty()) {
        use.footprint.add(Argument("."), Action::Read, true);
    }
}

void awk(const Use& use) {
    for (const Argument& file : files_of(use)) {
        if (!shell::is_assignment(file.text)) {
            use.footprint.add(file, use.options.has("i") ? Action::Modified : Action::Read);
        }
    }
    const std::string_view source = use.options.operand(0);
    use.footprint.unknown |= contains(source, "system(") || contains(source, "> \"") || contains(source, ">\"");
}

void jq(const Use& use) {
    // These options take two words, of which the second was read as an operand.
    const std::size_t extra = use.options.values("arg argjson slurpfile rawfile").size();
    const std::span<const Argument> files = files_of(use);
    use.footprint.add_all(files.subspan(std::min(extra, files.size())), Action::Read);
}

void yq(const Use& use) {
    const std::span<const Argument> files = files_of(use);
    const bool verb = has_word("e eval ea eval-all", use.options.operand(0)) && !files.empty();
    use.footprint.add_all(files.subspan(verb ? 1 : 0), use.options.has("i inplace") ? Action::Modified : Action::Read);
}

/// Formatters rewrite with one of `edits` or, if they have no such option, unless asked only to check.
void formats(const Use& use) {
    std::span<const Argument> files = use.options.operands();
    bool edits = use.program.edits.empty() ? !use.options.has("check diff") : use.options.has(use.program.edits);
    if (!files.empty() && has_word("check format lint", files[0].text)) {
        edits = edits || (use.command.program == "ruff" && files[0].text == "format" && !use.options.has("check diff"));
        files = files.subspan(1);
    }
    for (const Argument& file : files) {
        Argument pattern = file;
        pattern.glob = contains(file.text, "*");
        use.footprint.add(pattern, edits ? Action::Modified : Action::Read, extension_of(file.text).empty());
    }
    use.footprint.unknown |= edits && files.empty();
}

/// `sd FIND REPLACE FILE...`
void replaces(const Use& use) {
    const std::span<const Argument> operands = use.options.operands();
    use.footprint.add_all(operands.subspan(std::min<std::size_t>(2, operands.size())),
                          use.options.has("p preview") ? Action::Read : Action::Modified);
}

/// Its long options have one dash.
void openssl(const Use& use) {
    const std::span<const shell::Word> words = use.command.arguments;
    for (std::size_t index = 1; index < words.size(); ++index) {
        if (has_word("-in -out -keyout", words[index - 1].text)) {
            use.footprint.add(words[index], words[index - 1].text == "-in" ? Action::Read : Action::Modified);
        }
    }
    anything(use);
}

void makes_key(const Use& use) {
    if (use.options.has("t")) {
        use.footprint.add_all(use.options.values("f"), Action::Modified);
    }
    anything(use);
}

void patch(const Use& use) {
    use.footprint.add_all(use.options.operands().first(use.options.operands().empty() ? 0 : 1), Action::Modified);
    if (use.options.operands().empty() && !use.options.has("dry-run")) {
        infer_patch(use.command.input, use.footprint);
    }
}

void find(const Use& use) {
    const shell::Search search = shell::read_search(use.command.arguments);
    if (!search.deletes) {
        return;
    }
    if (search.only_empty) {
        use.footprint.unknown = true;
        return;
    }
    for (const shell::Word& match : search.matches) {
        use.footprint.add(match, Action::Deleted);
    }
}

void opens_database(const Use& use) {
    const auto file =
        use.options.operands().first(use.options.operands().empty() || use.options.operand(0) == ":memory:" ? 0 : 1);
    const std::string statements = to_lower(use.options.operand(1)) + to_lower(use.command.input);
    const auto says = [&statements](std::string_view verb) { return contains(statements, verb); };
    const bool changes =
        says("insert ") || says("update ") || says("delete ") || says("drop ") || says("create ") || says("alter ");
    use.footprint.add_all(file, changes ? Action::Modified : Action::Read);
}

void runs_file(const Use& use) {
    use.footprint.add_all(use.options.operands().first(use.options.operands().empty() ? 0 : 1), Action::Read);
    anything(use);
}

void interprets(const Use& use) {
    const Options options(use.command.arguments, use.program.valued, Options::Order::OptionsFirst);
    const std::vector<Argument> sources = options.values(use.program.script);
    const bool from_input = sources.empty() && (options.rest().empty() || options.rest()[0].text == "-");
    if (options.has("version V")) {
        return;
    }
    // `perl -pi -e` and `ruby -pi -e` are stream editors.
    if (!use.program.edits.empty() && !sources.empty() && options.has("i p n")) {
        use.footprint.add_all(use.options.operands(), options.has("i") ? Action::Modified : Action::Read);
        return;
    }
    for (const Argument& source : sources) {
        infer_script(source.text, use.footprint);
    }
    if (from_input) {
        infer_script(use.command.input, use.footprint);
    } else if (sources.empty() && !options.has("m") && !extension_of(options.rest()[0].text).empty()) {
        use.footprint.add(options.rest()[0], Action::Read);
    }
    anything(use);
}

void git(const Use& use) {
    infer_git(use.command, use.footprint);
}

// clang-format off
constexpr Program kPrograms[] = {
    {"echo printf true false : test [ cd pushd popd pwd export unset set local declare readonly typeset read shift "
     "exit return break continue wait sleep alias type which whereis command hash umask ulimit shopt trap exec", no_files},
    {"ls tree stat du df basename dirname realpath readlink date cal seq yes expr tr env printenv id whoami groups "
     "uname hostname uptime nproc free ps pgrep pkill kill killall jobs top lsof ss netstat clear tput man fd mktemp "
     "ping dig nslookup host nc ncat netcat telnet ssh redis-cli envsubst", no_files},
    {"cat tac less more wc file rev cmp comm zcat bzcat xzcat md5sum md5 sha1sum sha256sum "
     "sha512sum cksum nm readelf objdump ldd shellcheck", reads},
    {"od hexdump strings", reads, "A t N j n s e"},
    {"nl", reads, "b n s v w i"},
    {"bat", reads, "l r language line-range style"},
    {"head tail", reads, "n c lines bytes pid"},
    {"cut", reads, "b c d f delimiter fields characters"},
    {"paste fold fmt shasum", reads, "a d w"},
    {"column", reads, "c s o"},
    {"expand join", reads, "1 2 a j o t"},
    {"diff colordiff", reads, "U C x I exclude label"},
    {"base64 base32", reads, "w i o wrap", "i", "o"},
    {"sort", reads, "k t o S T key field-separator output", "", "o output"},
    {"shuf iconv", reads, "n i f t o output", "", "o output"},
    {"uniq", reads_then_writes, "f s w"},
    {"xxd", reads_then_writes, "c g l o s"},
    {"grep egrep fgrep zgrep", searches, "e f m A B C d regexp file max-count include exclude exclude-dir", "f file", "", "e f regexp file"},
    {"rg ag ack", searches, "e f m A B C g t T r j M regexp file glob type type-not replace max-count max-depth context", "f file", "", "e f regexp file files"},
    {"sed gsed", reads, "e f l i= expression file", "f file", "", "e f expression file", "i in-place"},
    {"sd", replaces, "f n flags"},
    {"awk gawk mawk", awk, "F v f i", "f", "", "f"},
    {"jq", jq, "f from-file arg argjson slurpfile rawfile indent", "f from-file", "", "f from-file"},
    {"yq", yq, "o p I", "", "", "from-file"},
    {"tee sponge dos2unix unix2dos vi vim nvim nano emacs ed ex", writes, "c"},
    {"truncate shred", writes, "s r n size reference iterations"},
    {"touch mkdir mkfifo", creates, "d t r m date reference mode"},
    {"rm rmdir unlink", deletes},
    {"rimraf trash trash-put", deletes_trees},
    {"chmod chown chgrp chattr", changes_mode, "", "", "", "reference x w"},
    {"cp install", copies, "t m o g S target-directory mode owner group"},
    {"scp", copies, kScpOptions},
    {"rsync", copies, kRsyncOptions},
    {"docker podman kubectl", copies_from_container, "n c namespace container context"},
    {"aws gsutil gcloud rclone gh", copies_to_service, "d R desc repo profile region exclude include acl endpoint-url"},
    {"mv", moves, "t S target-directory"},
    {"ln", links, "t S target-directory"},
    {"dd", dd},
    {"tar bsdtar", tar, "f C T X I file directory exclude files-from"},
    {"zip", zip, "x P"},
    {"unzip", unzip, "d x P", "", "d"},
    {"gzip gunzip bzip2 bunzip2 xz unxz", compresses},
    {"patch", patch, "p i d o F input directory output", "i input", "o output"},
    {"find", find},
    {"curl", downloads, kCurlOptions, "T upload-file K config", "o output c cookie-jar D dump-header"},
    {"wget", downloads, kWgetOptions, "i input-file post-file body-file", "O output-document o a output-file"},
    {"http https xh", uploads, "a o auth output", "", "o output"},
    {"psql", no_files, kPostgresOptions, "f file", "o output"},
    {"aftertrace", no_files, "o output", "", "o output"},
    {"pg_dump", no_files, kPostgresOptions, "", "f file"},
    {"mysql mariadb mysqldump", no_files, kMysqlOptions},
    {"sqlite3 duckdb", opens_database},
    {"black isort rustfmt", formats, "l line-length config profile edition"},
    {"prettier gofmt goimports shfmt biome", formats, "config parser ignore-path log-level", "", "", "", "w write"},
    {"clang-format autopep8 yapf", formats, "style", "", "", "", "i in-place"},
    {"eslint ruff stylelint rubocop", formats, "c f config ext select ignore max-warnings format", "", "", "", "fix a A"},
    {"gcc g++ cc c++ clang clang++ rustc go pandoc", anything, "o output", "", "o output"},
    {"openssl", openssl},
    {"ssh-keygen", makes_key, "t b C N f P m a"},
    {"source . sh bash zsh dash ksh", runs_file, "o"},
    {"python pypy", interprets, "c m W X", "", "", "c"},
    {"node nodejs bun deno tsx ts-node", interprets, "e p r eval print require import env-file", "", "", "e p eval print"},
    {"perl ruby", interprets, "e E I i= M= r", "", "", "e E", "i"},
    {"php", interprets, "r d", "", "", "r"},
    {"git", git},
};
// clang-format on

const Program* find_program(std::string_view name) {
    return shell::NameIndex<kPrograms>::find(name.starts_with("python") ? "python" : name);
}

}  // namespace

bool reads_program_from_input(const shell::Command& command) {
    const Program* program = find_program(command.program);
    if (program == nullptr || program->shape != interprets) {
        return false;
    }
    const Options options(command.arguments, program->valued, Options::Order::OptionsFirst);
    return !options.has(program->script) && !options.has("m") &&
           (options.rest().empty() || options.rest()[0].text == "-");
}

void infer_files(const shell::Command& command, Footprint& footprint) {
    const Program* program = find_program(command.program);
    if (program == nullptr) {
        footprint.opaque = true;
        return;
    }
    const bool ignores_arguments = program->shape == git || (program->shape == no_files && program->valued.empty());
    const Options options(ignores_arguments ? std::span<const shell::Word>() : command.arguments, program->valued);
    footprint.add_all(options.values(program->reads), Action::Read);
    footprint.add_all(options.values(program->writes), Action::Modified);
    program->shape({*program, command, options, footprint});
}

}  // namespace aftertrace::effects
