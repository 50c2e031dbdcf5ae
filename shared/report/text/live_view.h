#pragma once

#include <map>
#include <set>
#include <string>

#include "report/text/table.h"
#include "session/process_event.h"

namespace aftertrace::report {

/// "curl -s example.com", "/tmp/a -> /tmp/b", "10.0.0.1:443"
std::string subject_of(const session::ProcessEvent& event);

/// Words the events of a run as they happen: as NDJSON, as a line each, or on a terminal by directory.
/// It only ever adds lines, so it cannot spoil what the command itself prints.
class LiveView {
public:
    LiveView(Terminal terminal, bool json) : terminal_(terminal), json_(json) {}

    void add(const session::ProcessEvent& event);

    /// The text for what was added since the last call.
    std::string take();

    /// Whether so much text waits that it should be taken now.
    bool is_large() const;

    void resize(Terminal terminal) { terminal_ = terminal; }

private:
    struct Names {
        std::set<std::string> first;
        std::uint64_t more = 0;
    };

    void add_to_frame(const session::ProcessEvent& event);
    std::string frame_row(std::string_view label, const Names& names, Tone tone) const;

    Terminal terminal_;
    bool json_;
    std::string lines_;
    std::map<std::string, std::map<std::string, Names>> folders_;  ///< by folder, then by what was done
    std::map<std::string, Names> others_;                          ///< programs and destinations
    std::uint64_t elsewhere_ = 0;
};

}  // namespace aftertrace::report
