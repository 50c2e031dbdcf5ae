#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "record/record.h"

namespace aftertrace::clients {

class Client;

/// Where one session's transcript lies.
struct TranscriptFiles {
    const Client* client = nullptr;
    std::string session;
    std::string main;                        ///< need not exist, if only subagents' files are left
    std::vector<std::string> agents_beside;  ///< subagents' files that Client::agent_files() cannot find
};

/// The file that a parser is about to be given, from its start or from where an earlier one stopped.
struct TranscriptPart {
    std::string session;
    std::string path;
    bool is_main = true;
    bool from_start = true;
    record::Source source = record::Source::Transcript;
    Millis last_time = 0;  ///< dates lines that have no time of their own
    json::Value state;     ///< of the parser that stopped here
};

/// Turns the lines of one transcript file into drafts. Each body has `line`, the id of the line that it came from.
class TranscriptParser {
public:
    virtual ~TranscriptParser() = default;

    /// False for a line that cannot be read.
    virtual bool read(std::string_view text, std::vector<record::Draft>& drafts) = 0;

    /// Hands over what was held back in case later lines added to it.
    virtual void flush(std::vector<record::Draft>& drafts) = 0;

    /// What a later parser needs to go on from here. It is stored, so it must be small.
    virtual json::Value state() const { return {}; }

    /// How many of the last lines a later parser must be shown again first: for what is too large or too secret for
    /// state(), such as the input of a call that has no result yet.
    virtual std::size_t lines_needed_again() const { return 0; }

    /// The time on the file's first dated line, which in a fork can be later than the copied lines after it.
    virtual Millis first_time() const = 0;
    virtual Millis last_time() const = 0;
};

}  // namespace aftertrace::clients
