#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "record/record.h"
#include "store/store.h"

// llmsnitch is another recorder for Claude Code. Its users can bring their history along.
namespace aftertrace::ingest {

struct LlmsnitchSession {
    std::string session;
    std::string folder;
};

/// None unless `path` is an llmsnitch store, its sessions folder, or one session's folder.
std::vector<LlmsnitchSession> find_llmsnitch_sessions(const std::string& path);

struct LlmsnitchRecords {
    std::vector<record::Draft> drafts;
    std::uint64_t bad_lines = 0;
};

/// What the store lacks of that session. Calls that it has from a better source are left out.
LlmsnitchRecords read_llmsnitch(const LlmsnitchSession& source, const store::Store& store, const std::string& session);

}  // namespace aftertrace::ingest
