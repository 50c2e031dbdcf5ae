// What each program does to the files that it is given.
#include <algorithm>
#include <utility>

#include "base/path.h"
#include "base/text.h"
#include "base/word_list.h"
#include "effects/program.h"
#include "shell/find.h"

namespace aftertrace::effects {
namespace {

using shell::Argument;
using shell::Options;

void no_files(const Use&) {}

void anything(const Use& use) {
    use.footprint.opaque = true;
}

void reads(const Use& use) {
    use.footprint.add_all(files_of(use), use.options.has(use.program.edits) ? Action::Modified : Action::Read);
}

/// An editor's `+10` is a place in the file.
void edits_files(const Use& use) {
    for (const Argument& file : use.options.operands()) {
        if (!file.text.starts_with('+')) {
            use.footprint.add(file, Action::Modified);
        }
    }
}

void converts(const Use& use) {
    use.footprint.unknown |= use.options.has("n newfile");
    if (!use.options.has("n newfile")) {
        use.footprint.add_all(use.options.operands(), use.options.has("i info") ? Action::Read : Action::Modified);
    }
}

void writes(const Use& use) {
    const auto is_zero = [](const Argument& size) { return size.text == "0"; };
    const bool replaces = use.command.program == "truncate" ? std::ranges::any_of(use.options.values("s size"), is_zero)
                                                            : !use.options.has("a append");
    for (const Argument& file : use.options.operands()) {
        use.footprint.add_write(file, replaces);
    }
}

void creates(const Use& use) {
    use.footprint.add_all(use.options.operands(), Action::Created);
}

void makes_folders(const Use& use) {
    for (const Argument& folder : use.options.operands()) {
        // With -p, the folder may have been there all along.
        if (use.options.has("p parents")) {
            use.footprint.add(folder, Action::Created);
        } else {
            use.footprint.add_new_folder(folder, false);
        }
    }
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
    if (use.options.has("dry-run check o output")) {
        return;
    }
    for (const Argument& folder : use.options.values("d directory")) {
        use.footprint.move_to(folder);
    }
    const std::vector<Argument> strip = use.options.values("p strip");
    if (!use.options.operands().empty()) {
        use.footprint.add(use.options.operands()[0], Action::Modified);
    } else if (strip.empty() || use.options.has("R reverse")) {
        use.footprint.unknown = true;
    } else {
        infer_patch(use.command.input, strip.back().text, use.footprint);
    }
}

void find(const Use& use) {
    const shell::Search search = shell::read_search(use.command.arguments);
    use.footprint.unknown |= use.options.has("fprint fprint0 fprintf fls");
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

void own_program(const Use& use) {
    use.footprint.unknown |= use.options.operand(0) == "undo";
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
    {"cat tac more wc rev comm zcat bzcat xzcat md5sum sha1sum sha256sum sha512sum cksum nm ldd", reads},
    {"less", reads, "b h j p P t T x y z"},
    {"file", reads, "e f F m P"},
    {"cmp", reads, "i n"},
    {"md5", reads, "s"},
    {"readelf", reads, "p x R"},
    {"objdump", reads, "b j m M"},
    {"shellcheck", reads, "e f i o P s S W exclude format shell severity"},
    {"od", reads, "A t N j S w="},
    {"hexdump", reads, "e f n s"},
    {"strings", reads, "e n t"},
    {"nl", reads, "b d f h i l n s v w"},
    {"bat", reads, "H l m r language line-range style color paging theme"},
    {"head tail", reads, "n c s lines bytes pid"},
    {"cut", reads, "b c d f delimiter fields characters"},
    {"paste fold fmt shasum", reads, "a d w"},
    {"column", reads, "c s o N"},
    {"expand join", reads, "1 2 a e j o t v"},
    {"diff colordiff", reads, "C D F I L S U W x X exclude label"},
    {"base64 base32", reads, "b w i o wrap", "i", "o"},
    {"sort", reads, "k t o S T key field-separator output", "", "o output"},
    {"shuf iconv", reads, "n i f t o output", "", "o output"},
    {"uniq", reads_then_writes, "f s w"},
    {"xxd", reads_then_writes, "c g l n o s R cols len seek"},
    {"grep egrep fgrep zgrep", searches, "e f m A B C d D regexp file max-count include exclude exclude-dir context after-context before-context", "f file", "", "e f regexp file"},
    {"rg", searches, "e f m A B C d E g t T r j M regexp file glob type type-not replace max-count max-depth context color", "f file", "", "e f regexp file files"},
    {"ag ack", searches, "m A B C g G p", "", "", "g"},
    {"sed gsed", sed, "e f l i= expression file", "f file", "", "e f expression file", "i in-place"},
    {"sd", replaces, "f n flags"},
    {"awk gawk mawk", awk, "F v f i include", "f", "", "f"},
    {"jq", jq, "f L from-file arg argjson slurpfile rawfile indent", "f from-file", "", "f from-file"},
    {"yq", yq, "o p I from-file", "", "", "from-file"},
    {"tee sponge", writes},
    {"dos2unix unix2dos", converts, "c i="},
    {"vi vim nvim ex", edits_files, "c i q S t T u U w W cmd"},
    {"ed", edits_files, "p"},
    {"truncate shred", writes, "s r n size reference iterations"},
    {"touch", creates, "A d t r date reference"},
    {"mkfifo", creates, "m mode"},
    {"mkdir", makes_folders, "m mode"},
    {"rm rmdir unlink", deletes},
    {"rimraf trash trash-put", deletes_trees},
    {"chmod chown chgrp", changes_mode, "reference", "", "", "reference r w x"},
    {"chattr", changes_mode, "v p", "", "", "a i"},
    {"cp install", copies, "t m o g S target-directory mode owner group suffix"},
    {"scp", copies, kScpOptions},
    {"rsync", copies, kRsyncOptions},
    {"docker podman kubectl", copies_from_container, "n c namespace container context"},
    {"aws gsutil gcloud rclone", copies_to_service, "a h o x z profile region exclude include acl endpoint-url"},
    {"gh", github, "b f F H n q R t X body body-file desc env-file field filename header input jq json method notes notes-file raw-field repo target template title", "body-file env-file input notes-file"},
    {"mv", moves, "t S target-directory suffix"},
    {"ln", links, "t S target-directory suffix"},
    {"dd", dd},
    {"tar bsdtar", tar, "b f g C H I K N T V X file directory exclude files-from strip-components"},
    {"zip", zip, "b n t i x P Z"},
    {"unzip", unzip, "d x P", "", "d"},
    {"gzip gunzip bzip2 bunzip2 xz unxz", compresses, "C F M S T suffix"},
    {"patch", patch, "B D F i d o p r V Y z input directory output strip", "i input", "o output"},
    {"find", find},
    {"curl", downloads, kCurlOptions, "T upload-file K config", "o output c cookie-jar D dump-header"},
    {"wget", downloads, kWgetOptions, "i input-file post-file body-file", "O output-document o a output-file"},
    {"http https xh", uploads, "a A o p s auth output", "", "o output"},
    {"psql", no_files, kPostgresOptions, "f file", "o output"},
    {"aftertrace", own_program, "o output to", "", "o output"},
    {"pg_dump", no_files, "d e E f F h j n N p S t T U Z file", "", "f file"},
    {"mysql mariadb mysqldump", no_files, kMysqlOptions},
    {"sqlite3 duckdb", opens_database, "c cmd init newline nullvalue s separator"},
    {"black", formats, "c l t W line-length config exclude extend-exclude target-version"},
    {"isort", formats, "a b i j l m o p s t w line-length profile skip"},
    {"rustfmt", formats, "config config-path edition"},
    {"prettier biome", formats, "config parser ignore-path log-level", "", "", "", "w write fix apply"},
    {"gofmt goimports gofumpt shfmt", formats, "i ln local r", "", "", "", "w write"},
    {"clang-format", formats, "style", "", "", "", "i"},
    {"autopep8 yapf", formats, "e j l p style", "", "", "", "i in-place"},
    {"eslint ruff stylelint", formats, "c f o config ext select ignore line-length max-warnings format output-file", "", "o output-file", "", "fix"},
    {"rubocop", formats, "c f o r config format", "", "o", "", "a A x autocorrect autocorrect-all"},
    {"gcc g++ cc c++ clang clang++ rustc", anything, "o", "", "o"},
    {"pandoc", anything, "A B c d f F H L M o r t T V w output", "", "o output"},
    {"go", go, "C o coverprofile cpuprofile memprofile run ldflags gcflags tags"},
    {"cmd cmd.exe powershell powershell.exe pwsh pwsh.exe", windows_shell},
    {"openssl", openssl},
    {"ssh-keygen", makes_key, "a b C E f F I m n N O P R s t V z"},
    {"source . sh bash zsh dash ksh", runs_file, "o O rcfile"},
    {"python pypy", interprets, "c m W X", "", "", "c"},
    {"node nodejs bun deno tsx ts-node", interprets, "e p r eval print require import env-file", "", "", "e p eval print"},
    {"perl ruby", interprets, "e E I i= F= M= m= r", "", "", "e E", "i"},
    {"php", interprets, "r d", "", "", "r"},
    {"git", git},
};

/// These spell a long option with one dash, so the letters in it are not options.
constexpr std::string_view kOneDashPrograms =
    "go gofmt goimports gofumpt shfmt clang-format gcc g++ cc c++ clang clang++ rustc sqlite3 duckdb xxd find openssl";

struct Flags {
    std::string_view names;
    std::string_view flags;  ///< long options without a value, beyond the usual ones
};

constexpr Flags kFlags[] = {
    {"rm rmdir rimraf", "dir glob ignore-fail-on-non-empty one-file-system preserve-root"},
    {"rsync", "del delete-after delete-before delete-delay delete-during delete-excluded links perms times"},
    {"curl wget", "compressed continue fail-with-body head include insecure progress-bar remote-name show-error spider"},
    {"rg", "files fixed-strings heading json multiline smart-case vimgrep"},
    {"jq", "compact-output exit-status null-input slurp sort-keys tab"},
    {"eslint prettier ruff biome", "apply cache ignore-unknown list-different unsafe-fixes"},
    {"sqlite3 duckdb", "bail batch box column csv header json line readonly table"},
    {"gh", "draft generate-notes latest paginate prerelease public web"},
    {"xxd", "ps"},
    {"sed gsed", "follow-symlinks null-data posix separate"},
};
// clang-format on

const Program* find_program(std::string_view name) {
    return NameIndex<kPrograms>::find(name.starts_with("python") ? "python" : name);
}

/// Whether the text alone tells which words are operands.
bool operands_are_certain(const Use& use) {
    const auto shape = use.program.shape;
    // These find their files through options, or pass the options on to a script.
    if (shape == go || shape == find || shape == openssl || shape == interprets || shape == runs_file) {
        return true;
    }
    const Flags* row = NameIndex<kFlags>::find(use.command.program);
    return !use.options.is_ambiguous(row == nullptr ? "" : row->flags);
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
    const auto dash = has_word(kOneDashPrograms, command.program) ? Options::Dash::Word : Options::Dash::Letters;
    const Options options(ignores_arguments ? std::span<const shell::Word>() : command.arguments, program->valued,
                          Options::Order::Mixed, dash);
    if (command.arguments.size() == 1 && has_word("--help --version", command.arguments[0].text)) {
        return;
    }
    footprint.add_all(options.values(program->reads), Action::Read);
    footprint.add_all(options.values(program->writes), Action::Modified);
    const Use use{*program, command, options, footprint};
    const std::size_t from_operands = footprint.touches.size();
    program->shape(use);
    if (footprint.touches.size() > from_operands && !operands_are_certain(use)) {
        footprint.doubt_from(from_operands);
    }
}

}  // namespace aftertrace::effects
