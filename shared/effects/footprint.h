#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "effects/effects.h"
#include "shell/walk.h"

// The inside of effects_of(). The rules see more than it reports, because a guess is good enough for an alarm.
namespace aftertrace::effects {

/// No system opens a longer one.
inline constexpr std::size_t kMaxPathLength = 4096;
/// Any beyond this many count as one unknown host.
inline constexpr std::size_t kMaxHosts = 256;

enum class Basis : std::uint8_t {
    Stated,      ///< reported as a touch
    Managed,     ///< reported too, but it is git's doing, which has rules of its own
    Guessed,     ///< through a variable, or under a destination that may be a folder
    Unresolved,  ///< the path's start is unknown, so it is not absolute
    Mentioned,   ///< handed to a program that is not known to open it
};

struct Touch {
    FileEffect effect;
    Basis basis = Basis::Stated;
};

/// What one command, or one call of a tool that is not a shell, does.
class Footprint {
public:
    explicit Footprint(shell::Location folder, std::string_view home) : cwd(std::move(folder)), home_(home) {}

    void add(const shell::Argument& path, Action action, bool recursive = false, Basis basis = Basis::Stated);
    void add_all(std::span<const shell::Argument> paths, Action action, bool recursive = false);
    void add_rename(const shell::Argument& from, const shell::Argument& to, bool replaces = false);
    /// `replaces` is false for a write that keeps what the file held, as an append does.
    void add_write(const shell::Argument& path, bool replaces, bool recursive = false);
    /// For a command that fails if the folder is there already. `filled` is true if it also puts files in it.
    void add_new_folder(const shell::Argument& path, bool filled);
    /// For a folder on another machine.
    void add_remote_deletion(std::string_view path);
    /// The touches from that one on rest on a reading of the arguments that may be wrong, so they are not reported.
    void doubt_from(std::size_t first);
    /// The top of the git checkout that the command runs in, as far as can be told.
    shell::Argument working_tree() const;
    /// For text that no shell has read, in which `~` is still to be mapped.
    void add_text(const shell::Argument& path, Action action, bool recursive = false, Basis basis = Basis::Stated);
    /// Later paths start from there.
    void move_to(const shell::Argument& folder);

    /// Takes a URL, `user@host:port` or a bare name.
    void add_host(std::string_view address);
    void add_urls_in(std::string_view text);

    shell::Location cwd;
    std::string_view project;
    std::vector<Touch> touches;
    std::vector<std::string> new_folders;
    std::vector<std::string> staged;  ///< the files and folders that it adds to git
    std::vector<std::string> hosts;
    std::vector<std::string> shell_texts;  ///< what an inline program hands to a shell
    std::string statements;                ///< what it hands to a database
    std::vector<std::string> databases;    ///< those that it opens; an empty one is not spelt out
    bool stages_ignored = false;           ///< it adds even what git is told to ignore
    bool pushes = false;                   ///< it sends commits away, as `git push` does
    bool opaque = false;                   ///< it could do anything with its arguments
    bool unknown = false;                  ///< it may touch other files too

private:
    std::string_view home_;
};

/// `command` is null for a tool that is not a shell.
using FootprintVisitor = std::function<void(const shell::Command* command, const Footprint& footprint)>;

/// Visits each part of the call, and sums them up in `effects`. Returns why some of it was not understood, or nothing.
std::string_view trace_call(const ToolCall& call, Effects& effects, const FootprintVisitor& visit);

void infer_mcp(const call::McpCall& mcp, Footprint& footprint);
void infer_files(const shell::Command& command, Footprint& footprint);
/// False when the program is not known as a network client.
bool infer_hosts(const shell::Command& command, Footprint& footprint);
/// For the variables that send a client somewhere other than its arguments say.
void infer_proxies(std::span<const shell::Word> assignments, Footprint& footprint);

void infer_git(const shell::Command& command, Footprint& footprint);
/// From the subcommand on.
std::span<const shell::Word> git_arguments(const shell::Command& command);

/// For the text of a Python, JavaScript, Ruby, Perl or PHP program.
void infer_script(std::string_view source, Footprint& footprint);
/// Whether it is the interpreter of such a program, with no file or text to run.
bool reads_program_from_input(const shell::Command& command);

/// For the text of a unified diff, which is empty when it is not in the command. `strip` is the value of -p.
void infer_patch(std::string_view diff, std::string_view strip, Footprint& footprint);

/// Cmdlets become the POSIX commands that do the same, so that one set of tables serves both shells.
std::string powershell_as_posix(std::string_view text);

// Options that take a value, for the programs that both the file and the host table know.
inline constexpr std::string_view kCurlOptions =
    "A b c C d D e E F H K m o P Q r t T u U w x X y Y z user-agent cookie cookie-jar data data-raw data-binary "
    "data-ascii data-urlencode json dump-header referer cert key cacert capath form form-string header config max-time "
    "connect-timeout output output-dir range upload-file user proxy-user write-out proxy request retry retry-delay "
    "retry-max-time url resolve connect-to unix-socket proto oauth2-bearer limit-rate max-redirs netrc-file noproxy "
    "socks5 socks5-hostname aws-sigv4 interface url-query max-filesize stderr trace trace-ascii";
inline constexpr std::string_view kWgetOptions =
    "O o a P i t T w U e l A R B D I n Q X output-document output-file directory-prefix input-file header post-data "
    "post-file "
    "body-data body-file method user password tries timeout user-agent";
inline constexpr std::string_view kScpOptions = "c D F i J l o P S X";
inline constexpr std::string_view kRsyncOptions =
    "B e f M T rsh exclude include filter exclude-from files-from port chmod chown";
inline constexpr std::string_view kPostgresOptions =
    "c d f F h L o p P U v command dbname file host output port username set";
inline constexpr std::string_view kMysqlOptions = "D e h P S u p= database execute host port socket user";

}  // namespace aftertrace::effects
