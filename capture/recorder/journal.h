#pragma once

#include <memory>
#include <set>
#include <thread>

#include "recorder/output.h"
#include "recorder/own_hook_filter.h"
#include "recorder/policy.h"
#include "recorder/queue.h"
#include "recorder/scaffolding.h"
#include "report/run_report.h"
#include "rules/rule_set.h"
#include "store/writer.h"

namespace aftertrace::recorder {

/// Takes events from the queue, on a thread of its own, to the store, the output and the report.
class Journal {
public:
    /// Finds whatever is wrong with the store, the settings or the output. It starts no thread and no session.
    static Result<std::unique_ptr<Journal>> open(const Options& options, const Policy& policy);

    Queue& queue() { return queue_; }
    Output& output() { return output_; }
    redact::Redactor& redactor() { return writer_.redactor(); }
    const std::string& signer_socket() const { return signer_socket_; }

    Status begin();
    void resume();

    /// Stores all that is queued, writes the report, and prints its summary. With no survivors this ends the session.
    void conclude(int exit_status, std::size_t survivors);

private:
    Journal(const Options& options, const Policy& policy, config::Node config, store::Writer writer,
            rules::RuleSet rules, Output output);

    void work();
    void flag(Observation& event) const;
    void tidy(Observation& event);
    void keep(Observations& events);
    void publish(std::span<const record::Entry> entries);
    void prepare_batches(std::span<const ProcessEvent> events, const std::string& call,
                         std::vector<record::Entry>& entries);
    void append(const std::string& session, std::span<const record::Entry> entries, std::size_t events = 1);
    Status sign() const;
    void check(const Status& status);

    std::vector<std::string> command_;
    const Policy& policy_;
    config::Node config_;
    store::Writer writer_;
    rules::RuleSet rules_;
    effects::Roots roots_;
    Output output_;
    std::string id_;
    std::set<std::string> written_;  ///< the run's own session, and those of agents that got copies
    std::string signer_socket_;
    Scaffolding scaffolding_;
    AgentJoin join_;
    OwnHookFilter hook_filter_;
    report::RunReportBuilder report_;
    Queue queue_;
    std::thread worker_;
    Fd live_lock_;
    std::string problem_;  ///< the first, which is told at the end so as not to disturb the command
};

}  // namespace aftertrace::recorder
