#include "history/looks.h"

#include <algorithm>

#include "base/path.h"
#include "base/real_path.h"
#include "base/text.h"
#include "history/losses.h"
#include "history/project.h"
#include "history/skipped.h"
#include "history/upkeep.h"

namespace aftertrace::history {
namespace {

using call::ToolKind;

/// Saving what was found takes time too.
constexpr Millis kTimeToFinish = 150;

/// After this, what changes between calls is more likely the person's than a background command's.
constexpr Millis kMaxBackgroundTime = 30 * kMinute;

enum class Reach : std::uint8_t { Nothing, NamedFiles, Project };

/// These change no file themselves, but the branch and commits are recorded, and git's hooks may write.
bool may_move_head(std::string_view script) {
    return contains(script, "git") &&
           (contains(script, " commit") || contains(script, " checkout") || contains(script, " switch"));
}

bool writes_a_file(const effects::Effects& effects) {
    return std::ranges::any_of(effects.files,
                               [](const effects::FileEffect& file) { return file.action != effects::Action::Read; });
}

Reach reach_of(const call::Request& request, const effects::Effects& effects) {
    const bool writes = writes_a_file(effects);
    if (request.script) {
        return writes || effects.unknown_commands != 0 || may_move_head(request.script->text) ? Reach::Project
                                                                                              : Reach::Nothing;
    }
    if (request.kind == ToolKind::Mcp) {
        return writes || effects.files.empty() ? Reach::Project : Reach::Nothing;
    }
    return writes ? Reach::NamedFiles : Reach::Nothing;
}

std::string open_call_file(const HookRun& run, const record::Head& head, const call::Request& request) {
    // A call is told by its id, or without one by what it asks for.
    return OpenCalls::prefix_for(run.session) +
           run.writer.redactor().fingerprint(head.call.empty() ? head.tool + "\n" + request.subject : head.call);
}

void record_gap(const HookRun& run, std::string_view why) {
    const json::Object body{{"reason", "history"}, {"text", fmt::format("file history may lack changes: {}", why)}};
    (void)run.writer.append(run.session, {{.kind = record::Kind::Gap, .client = run.client}, body});
}

LossScope loss_scope(const HookRun& run, Keeper& keeper) {
    return {run.writer.store(), run.session, run.roots.home, keeper, run.writer.redactor()};
}

/// What every look needs.
struct Tools {
    Blobs blobs;
    OpenCalls calls;

    static Result<Tools> open(const HookRun& run, IfMissing if_missing) {
        ASSIGN_OR_RETURN(Blobs blobs, Blobs::open(run.writer.store(), if_missing));
        ASSIGN_OR_RETURN(OpenCalls calls, OpenCalls::open(blobs.history_folder(), if_missing));
        return Tools{std::move(blobs), std::move(calls)};
    }
};

/// Sets the call's root. False if its folder is not on this machine.
bool place_call(const HookRun& run, const call::Request& request, Reach reach, OpenCall& call) {
    const std::string cwd = resolve_path("/", request.cwd.empty() ? run.client_project : request.cwd);
    const std::string root = project_root(cwd, run.client_project, run.roots.home);
    const std::string& spelt = root.empty() ? cwd : root;
    call.root = real_path(spelt);
    call.seen_as = spelt == call.root ? "" : spelt;
    call.watches_tree = reach == Reach::Project && !root.empty();
    return !call.root.empty();
}

bool is_in_tree(const NamedPath& named, const Project& project, const Keeper& keeper) {
    const std::string path = with_real_folders(named.path);
    if (named.glob) {
        return is_within(path, keeper.root());
    }
    return project.covers(path) && !is_off_limits(path, keeper) && !S_ISLNK(status_of(path).mode);
}

Status open_call(const HookRun& run, const call::Request& request, const effects::Effects& effects, OpenCall call) {
    ASSIGN_OR_RETURN(const Tools tools, Tools::open(run, IfMissing::Create));
    const Millis deadline = run.deadline - kTimeToFinish;
    Keeper keeper(tools.blobs, run.writer.redactor(), run.settings, call.root);
    if (is_off_limits(call.root, keeper) || keeper.holds_secret(call.root + "\n" + call.seen_as)) {
        return {};
    }
    call.named = paths_written(effects, keeper);
    call.may_write_anything |=
        std::ranges::any_of(call.named, [&call](const NamedPath& named) { return call.is_whole_project(named); });
    call.words = hashed_words(tools.blobs.key(), request.script ? request.script->text : request.subject);
    std::optional<Project> project;
    bool is_whole = true;
    if (call.watches_tree) {
        ASSIGN_OR_RETURN(Project locked, Project::lock(keeper, deadline));
        const auto is_named = [&](std::string_view path) { return call.names(tools.blobs.key(), std::string(path)); };
        is_whole = project.emplace(std::move(locked)).look(tools.calls, {deadline, is_named}, "").is_whole;
        for (NamedPath& named : call.named) {
            named.in_tree = is_in_tree(named, *project, keeper);
        }
    }
    const NamedListing listing = list_named(call.named, keeper, run.roots.home, run.deadline);
    call.before = keep_named(listing, keeper, run.deadline);
    call.before_is_complete = listing.complete;
    call.opened_ns = clock_ns();
    RETURN_IF_ERROR(tools.calls.add(call));
    tools.calls.tell(call, {.has_blind_spot = !is_whole});
    return run.writer.save_learnt();
}

/// Ends one call.
class CallCloser {
public:
    CallCloser(const HookRun& run, const Tools& tools, OpenCall call)
        : run_(run),
          tools_(tools),
          call_(std::move(call)),
          keeper_(tools.blobs, run.writer.redactor(), run.settings, call_.root),
          observation_{.root = call_.root, .seen_as = call_.seen_as, .call_time = call_.call_time} {}

    void close(const CallEnd& end) {
        const std::int64_t ended_ns = clock_ns();
        std::optional<Project> project;
        const bool looked = look_at_project(project);
        CallNews news = tools_.calls.news_of(call_);
        if (!tools_.calls.close(call_)) {
            return;
        }
        const bool is_blind = call_.watches_tree && (!looked || news.has_blind_spot);
        observation_.whole =
            call_.watches_tree && !is_blind && end.finished && !end.in_background && !call_.in_background;
        observation_.commits = std::move(news.commits);
        observation_.moves = std::move(news.moves);
        const Ending ending{end.finished, std::max(is_blind ? call_.opened_ns : 0, start_of(end, ended_ns)),
                            end.failed};
        const NamedListing listing = list_named(call_.named, keeper_, run_.roots.home, run_.deadline);
        observation_.changes =
            settle_changes(call_, std::move(news),
                           named_changes(call_.before, call_.before_is_complete, listing, keeper_, run_.deadline),
                           ending, tools_.blobs.key());
        if (end.finished && !end.in_background) {
            note_unchanged(listing);
        }
        tell_other_calls();
        if (end.in_background && call_.watches_tree) {
            keep_watching();
        }
        project.reset();
        mark_losses(observation_.changes, call_, loss_scope(run_, keeper_));
        record();
        if (is_blind) {
            record_gap(run_, fmt::format("a look at the project around a {} call was not whole", call_.tool));
        }
    }

private:
    static std::int64_t start_of(const CallEnd& end, std::int64_t ended_ns) {
        constexpr Millis kMaxHookDelay = 5 * kSecond;
        return end.ran_for ? ended_ns - (std::clamp<Millis>(*end.ran_for, 0, kDay) + kMaxHookDelay) * kNanosPerMilli
                           : 0;
    }

    bool look_at_project(std::optional<Project>& project) {
        if (!call_.watches_tree) {
            const auto repository = GitRepository::around(call_.root);
            observation_.branch = repository ? repository->branch : "";
            return false;
        }
        const Millis deadline = run_.deadline - kTimeToFinish;
        auto locked = Project::lock(keeper_, deadline);
        if (!locked) {
            return false;
        }
        Project::Looked looked = project.emplace(*std::move(locked)).look(tools_.calls, {deadline}, call_.file);
        observation_.branch = std::move(looked.branch);
        return looked.is_whole;
    }

    void note_unchanged(const NamedListing& listing) {
        for (const NamedPath& named : call_.named) {
            const std::string path = with_real_folders(named.path);
            const FileStatus status = status_of(path);
            const bool was_seen = named.in_tree ? observation_.whole && observation_.moves.empty()
                                                : listing.files.contains(path) && status.inode == 0;
            // Of a folder, its presence is all that is known if it is skipped.
            const bool is_plain = !named.glob && (S_ISREG(status.mode) || status.inode == 0 || path == call_.root);
            const bool is_touched = std::ranges::any_of(
                observation_.changes, [&path](const Change& change) { return is_within(change.path, path); });
            if (is_plain && (was_seen || (listing.files.contains(path) && S_ISREG(status.mode))) && !is_touched) {
                observation_.unchanged.push_back(named.path);
            }
        }
    }

    /// They may find these changes too, and must not take them for their own.
    void tell_other_calls() {
        if (call_.watches_tree || observation_.changes.empty()) {
            return;
        }
        CallNews news{.edits = observation_.changes};
        std::erase_if(news.edits, [](const Change& edit) { return !edit.doubt.empty(); });
        for (Change& edit : news.edits) {
            edit.time = call_.call_time;
        }
        for (const OpenCall& other : tools_.calls.list()) {
            tools_.calls.tell(other, news);
        }
    }

    void keep_watching() {
        OpenCall watching = call_;
        watching.in_background = true;
        watching.before.clear();
        watching.before_is_complete = false;
        (void)tools_.calls.add(watching);
    }

    void record() {
        if (observation_.changes.empty() && observation_.commits.empty() && observation_.unchanged.empty() &&
            !observation_.whole) {
            return;
        }
        std::vector<record::Draft> drafts;
        for (json::Value& body : record_bodies(observation_)) {
            record::Head head{
                .kind = record::Kind::Changes, .call = call_.id, .tool = call_.tool, .agent = call_.agent};
            head.client = run_.client;
            drafts.push_back({std::move(head), std::move(body)});
        }
        (void)run_.writer.append(run_.session, run_.writer.prepare(std::move(drafts)));
    }

    const HookRun& run_;
    const Tools& tools_;
    OpenCall call_;
    Keeper keeper_;
    Observation observation_;
};

}  // namespace

void look_before(const HookRun& run, const record::Head& head, const call::Request& request) {
    const effects::Effects effects = effects::effects_of({request, run.roots});
    const Reach reach = reach_of(request, effects);
    OpenCall call{.session = run.session,
                  .id = head.call,
                  .tool = head.tool,
                  .agent = head.agent,
                  .call_time = head.time,
                  .is_edit = reach == Reach::NamedFiles,
                  .may_write_anything = effects.unknown_commands != 0 || request.kind == ToolKind::Mcp};
    if (reach == Reach::Nothing || !place_call(run, request, reach, call)) {
        return;
    }
    call.file = open_call_file(run, head, request);
    if (const Status opened = open_call(run, request, effects, std::move(call)); !opened) {
        record_gap(run, opened.error().message);
    }
}

void look_after(const HookRun& run, const record::Head& head, const call::Request& request, const CallEnd& end) {
    const std::string file = open_call_file(run, head, request);
    // All that a call costs which only read.
    if (!run.writer.store().root().stamp(fmt::format("{}/calls/{}", kHistoryFolder, file)).exists()) {
        return;
    }
    const auto tools = Tools::open(run, IfMissing::Fail);
    if (auto call = tools ? tools->calls.find(file) : std::nullopt; call && !call->in_background) {
        CallCloser(run, *tools, *std::move(call)).close(end);
        (void)keep_under_cap(tools->blobs, run.settings);
    }
}

void look_at_turn_end(const HookRun& run, std::string_view agent, bool ends_session) {
    const auto tools = Tools::open(run, IfMissing::Fail);
    if (!tools) {
        return;
    }
    for (OpenCall& call : tools->calls.list(OpenCalls::prefix_for(run.session))) {
        if (ends_session || call.agent == agent) {
            const bool is_recent = clock_ns() - call.opened_ns < kMaxBackgroundTime * kNanosPerMilli;
            const CallEnd end{call.in_background, call.in_background && is_recent && !ends_session};
            CallCloser(run, *tools, std::move(call)).close(end);
        }
    }
    (void)keep_under_cap(tools->blobs, run.settings);
}

std::string foreseen_loss(const HookRun& run, const call::Request& request) {
    const effects::Effects effects = effects::effects_of({request, run.roots});
    OpenCall call;
    if (std::ranges::none_of(effects.files, may_destroy) || !place_call(run, request, Reach::NamedFiles, call)) {
        return "";
    }
    const auto blobs = Blobs::open(run.writer.store(), IfMissing::Create);
    if (!blobs) {
        return "";
    }
    Keeper keeper(*blobs, run.writer.redactor(), run.settings, call.root);
    return describe_losses(foreseen_losses(request, effects, loss_scope(run, keeper), run.deadline), call.root);
}

}  // namespace aftertrace::history
