#include "recorder/journal.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <limits>
#include <map>

#include "base/real_path.h"
#include "base/text.h"
#include "config/main_file.h"
#include "evidence/checkpoint.h"
#include "evidence/settings.h"
#include "evidence/turn_end.h"
#include "json/parse.h"
#include "json/write.h"
#include "record/scrub.h"
#include "store/losses.h"

namespace aftertrace::recorder {
namespace {

using record::Kind;

constexpr Millis kTick = 50;
constexpr Millis kHookFilterTimeout = 2 * kSecond;
constexpr Millis kSessionTimeout = 5 * kSecond;
constexpr Millis kForever = std::numeric_limits<Millis>::max();
// Far below the size at which the redactor would cut a record.
constexpr std::size_t kRecordBytes = 64 << 10;
constexpr std::size_t kArgumentBytes = 256 << 10;

std::string new_session_id() {
    const std::string hex = to_hex(crypto::random_bytes<16>());
    return fmt::format("{}-{}-{}-{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(12, 4), hex.substr(16, 4),
                       hex.substr(20));
}

record::Draft draft_of(Kind kind, Millis time, json::Value body, const std::string& call = "") {
    return {{.kind = kind, .source = record::Source::Run, .time = time, .call = call}, std::move(body)};
}

// Whole arguments only: half of a secret might not be recognised.
void limit_arguments(ProcessEvent& event) {
    std::size_t bytes = 0;
    for (std::size_t count = 0; count < event.argv.size(); ++count) {
        bytes += event.argv[count].size() + 3;
        if (bytes > kArgumentBytes) {
            event.text = fmt::format("{} more arguments are not recorded", event.argv.size() - count);
            event.argv.resize(count);
        }
    }
}

std::string signer_socket_of(const config::Node& config) {
    const auto signer = evidence::signer_settings(config);
    return signer && *signer ? real_path((*signer)->socket) : "";
}

}  // namespace

Result<std::unique_ptr<Journal>> Journal::open(const Options& options, const Policy& policy) {
    const Locations locations = Locations::from_environment();
    ASSIGN_OR_RETURN(config::Node config, config::load_main_file(locations));
    ASSIGN_OR_RETURN(rules::RuleSet rules, rules::RuleSet::load(locations.config));
    ASSIGN_OR_RETURN(store::Writer writer, store::Writer::open(locations, config));
    ASSIGN_OR_RETURN(Output output, Output::open(options));
    return std::unique_ptr<Journal>(
        new Journal(options, policy, std::move(config), std::move(writer), std::move(rules), std::move(output)));
}

Journal::Journal(const Options& options, const Policy& policy, config::Node config, store::Writer writer,
                 rules::RuleSet rules, Output output)
    : command_(options.command),
      policy_(policy),
      config_(std::move(config)),
      writer_(std::move(writer)),
      rules_(std::move(rules)),
      roots_(effects::roots_of(Locations::from_environment(), current_directory())),
      output_(std::move(output)),
      id_(new_session_id()),
      written_{id_},
      signer_socket_(signer_socket_of(config_)),
      join_(writer_.store(), real_path(writer_.store().root().path()) + "/" + store::kSessionsFolder),
      hook_filter_(join_, {real_path(writer_.store().root().path()), signer_socket_}) {}

Status Journal::begin() {
    ASSIGN_OR_RETURN(const Directory folder, writer_.store().session_folder(id_, IfMissing::Create));
    ASSIGN_OR_RETURN(live_lock_, folder.open_file(session::kLiveLockFile, O_RDWR | O_CREAT));
    flock(live_lock_.get(), LOCK_EX);
    ProcessEvent start{.argv = command_};
    limit_arguments(start);
    json::Value body = json::Object{{"cwd", roots_.project}, {"argv", json::array_of(start.argv)}};
    body.set("workspace", json::Object{{"home", roots_.home}});
    if (policy_.confines()) {
        body.set("policy", policy_json(policy_));
    }
    const record::Entry entry = writer_.prepare(draft_of(Kind::RunStart, now(), std::move(body)));
    RETURN_IF_ERROR(writer_.append(id_, std::span(&entry, 1)));
    report_.begin(id_, entry.head().time, json::parse(entry.body()).value_or(json::Value()));
    resume();
    return {};
}

void Journal::resume() {
    queue_.set_paused(false);
    worker_ = std::thread([this] { work(); });
}

void Journal::work() {
    Observations batch;
    Observations passed;
    for (bool more = true; more; passed.clear()) {
        more = queue_.take(batch, kTick);
        for (Observation& event : batch) {
            scaffolding_.mark(event);
            flag(event);
            join_.observe(event);
            hook_filter_.pass(std::move(event), passed);
        }
        // By the events' own clock, so that falling behind gives nothing up early.
        const Millis reached = batch.empty() ? now() : batch.back().time;
        hook_filter_.expire(more ? reached - kHookFilterTimeout : kForever, passed);
        join_.expire(more ? reached - kSessionTimeout : kForever, passed);
        keep(passed);
        output_.flush(!more);
    }
}

void Journal::flag(Observation& event) const {
    if (event.scaffolding) {
        return;
    }
    event.blocked = event.blocked || policy_.explains(event);
    for (const std::string* path : {&event.path, &event.to}) {
        if (event.sensitive.empty() && path->starts_with('/')) {
            event.sensitive = rules_.sensitive_kind(*path, roots_);
        }
    }
    // The name that was asked for matters when only it tells what the file is: ~/.aws may be a symlink to anywhere.
    if (event.sensitive.empty() && !event.via.empty()) {
        event.sensitive = rules_.sensitive_kind(event.via, roots_);
        event.via_matters = !event.sensitive.empty();
    }
}

void Journal::tidy(Observation& event) {
    limit_arguments(event);
    if (!event.via_matters) {
        event.via.clear();
    }
    // A host's name can carry a secret, which in another case would not be recognised.
    if (event.proxied && redactor().redact_text(event.address) == event.address) {
        event.address = to_lower(event.address);
    }
}

void Journal::keep(Observations& events) {
    std::vector<ProcessEvent> own;
    std::map<std::pair<std::string, std::string>, std::vector<ProcessEvent>> copies;  // by session and call
    std::vector<record::Entry> gaps;
    own.reserve(events.size());
    for (Observation& event : events) {
        tidy(event);
        if (event.op == Op::Gap) {
            const json::Object body{{"reason", event.error}, {"text", event.text}, {"pid", event.pid}};
            gaps.push_back(writer_.prepare(draft_of(Kind::Gap, event.time, body, event.call)));
            if (!event.session.empty()) {
                append(event.session, std::array{writer_.prepare(draft_of(Kind::Gap, event.time, body, event.call))});
            }
            continue;
        }
        if (!event.session.empty()) {
            copies[{event.session, event.call}].emplace_back(event).call.clear();
            event.joined = true;
        }
        if (!event.copy_only) {
            own.push_back(std::move(event));
        }
    }
    std::vector<record::Entry> entries;
    for (const auto& [owner, copy] : copies) {
        prepare_batches(copy, owner.second, entries);
        append(owner.first, entries, copy.size());
        entries.clear();
    }
    prepare_batches(own, "", entries);
    entries.insert(entries.end(), gaps.begin(), gaps.end());
    append(id_, entries, own.size() + gaps.size());
    publish(entries);
}

// Reading the records back is what keeps unredacted text out of the output and the report.
void Journal::publish(std::span<const record::Entry> entries) {
    for (const record::Entry& entry : entries) {
        const auto events = session::events_of(entry.head(), json::parse(entry.body()).value_or(json::Value()));
        for (const ProcessEvent& event : events) {
            report_.add(event);
        }
        output_.show(events);
    }
}

void Journal::prepare_batches(std::span<const ProcessEvent> events, const std::string& call,
                              std::vector<record::Entry>& entries) {
    while (!events.empty()) {
        std::size_t count = 0;
        for (std::size_t bytes = 0; count < events.size() && bytes < kRecordBytes; ++count) {
            bytes += size_of(events[count]);
        }
        const Millis time = events.front().time;
        entries.push_back(
            writer_.prepare(draft_of(Kind::Process, time, session::batch_json(id_, time, events.first(count)), call)));
        events = events.subspan(count);
    }
}

void Journal::append(const std::string& session, std::span<const record::Entry> entries, std::size_t events) {
    if (entries.empty()) {
        return;
    }
    written_.insert(session);
    if (const auto appended = writer_.append(session, entries); !appended) {
        check(fail("the record has a gap: {}", appended.error().message));
        // The writer has noted one loss, but a record here holds many events.
        for (std::size_t noted = 1; noted < events; ++noted) {
            store::note_loss(writer_.store().root().path(), session);
        }
    }
}

// The agents' sessions too, because events reach them after their last hook has signed.
Status Journal::sign() const {
    ASSIGN_OR_RETURN(const auto checkpointer, evidence::Checkpointer::open(writer_.store(), config_));
    Status first_failure;
    for (const std::string& session : written_) {
        const Status signed_all = checkpointer.sign_to_end(session);
        first_failure = first_failure ? signed_all : first_failure;
    }
    return first_failure;
}

void Journal::check(const Status& status) {
    if (!status && problem_.empty()) {
        problem_ = status.error().message;
    }
}

void Journal::conclude(int exit_status, std::size_t survivors) {
    queue_.set_paused(true);
    worker_.join();
    if (survivors == 0) {
        append(id_,
               std::array{writer_.prepare(draft_of(Kind::RunEnd, now(), json::Object{{"exit_status", exit_status}}))});
    }
    check(sign());
    const report::RunReport summary = report_.build(now(), exit_status, survivors);
    const auto folder = writer_.store().session_folder(id_, IfMissing::Fail);
    // A value in an early event may have turned out to be a secret since.
    const auto scrubbed = [this](const std::string& text) {
        return record::scrub_text(text, writer_.redactor()).value_or(text);
    };
    if (folder) {
        const std::string as_json = json::write_pretty(report::run_json(summary)) + "\n";
        check(folder->replace("report.json", scrubbed(as_json), Durability::Buffered));
        check(folder->replace("report.md", scrubbed(report::run_markdown(summary)), Durability::Buffered));
    }
    evidence::finish_turn(writer_, Locations::from_environment(), config_, id_);
    output_.say(scrubbed(report::run_summary(summary, folder ? folder->path_of("report.md") : "", problem_,
                                             report::Terminal::of(STDERR_FILENO))));
}

}  // namespace aftertrace::recorder
