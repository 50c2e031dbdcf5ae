#include <zstd.h>

#include <algorithm>
#include <map>

#include "base/directory.h"
#include "base/lines.h"
#include "base/path.h"
#include "base/text.h"
#include "clients/codex/client.h"
#include "clients/codex/transcript_line.h"
#include "json/parse.h"
#include "platform/system.h"

namespace aftertrace::clients::codex {
namespace {

constexpr std::string_view kPackedExtension = ".jsonl.zst";
constexpr std::uint64_t kLargestRollout = 2ULL << 30U;
constexpr std::uint64_t kMaxFirstLine = 1U << 20U;

/// Into memory, since it is not redacted. What is damaged or past the limit becomes one line that cannot be read.
Result<Fd> unpacked(int packed, std::uint64_t limit) {
    ASSIGN_OR_RETURN(Fd plain, platform::memory_file());
    const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> stream(ZSTD_createDCtx(), ZSTD_freeDCtx);
    std::string chunk;
    std::string buffer(ZSTD_DStreamOutSize(), '\0');
    ZSTD_inBuffer input{};
    for (std::uint64_t taken = 0, written = 0; written < limit;) {
        if (input.pos == input.size) {
            ASSIGN_OR_RETURN(chunk, read_at(packed, taken, ZSTD_DStreamInSize()));
            taken += chunk.size();
            input = {chunk.data(), chunk.size(), 0};
        }
        ZSTD_outBuffer output{buffer.data(), buffer.size(), 0};
        const std::size_t wanted = ZSTD_decompressStream(stream.get(), &output, &input);
        if (ZSTD_isError(wanted) != 0 || (chunk.empty() && output.pos == 0)) {
            break;
        }
        RETURN_IF_ERROR(write_all(plain.get(), std::string_view(buffer).substr(0, output.pos)));
        written += output.pos;
        if (wanted == 0 && input.pos == input.size && taken == stamp_of(packed).size) {
            return plain;
        }
    }
    RETURN_IF_ERROR(write_all(plain.get(), "(cut)\n"));
    return plain;
}

Result<Fd> open_rollout(const std::string& path, std::uint64_t limit) {
    ASSIGN_OR_RETURN(Fd file, open_regular_file(path));
    return path.ends_with(".zst") ? unpacked(file.get(), limit) : std::move(file);
}

bool is_rollout_name(std::string_view name) {
    return name.starts_with("rollout-") && (name.ends_with(".jsonl") || name.ends_with(kPackedExtension));
}

struct Rollout {
    std::string path;
    std::string thread;
    std::string parent;  ///< empty unless it is a subagent's
};

void add_rollout(std::vector<Rollout>& rollouts, const std::string& path) {
    json::Value first;
    if (const auto file = open_rollout(path, kMaxFirstLine)) {
        (void)for_each_line(file->get(), 0, [&first](std::string_view line, std::uint64_t /*offset*/) {
            first = json::parse_repairing(line).value_or(json::Repaired{}).value;
            return false;
        });
    }
    if (first["type"].string() == "session_meta") {
        rollouts.push_back(
            {path, std::string(first["payload"]["id"].string()), std::string(parent_thread(first["payload"]))});
    } else if (std::string_view name = file_name_of(path); is_rollout_name(name)) {
        // With a damaged first line, the name still tells the thread: rollout-2026-03-01T14-32-05-<thread>.
        constexpr std::size_t kThreadStart = 28;
        name.remove_prefix(std::min(kThreadStart, name.size()));
        rollouts.push_back({path, std::string(name.substr(0, name.find_first_of("._")))});
    }
}

void collect_rollouts(std::vector<Rollout>& rollouts, const std::string& folder) {
    for (const DirectoryEntry& entry : entries_of(folder)) {
        if (entry.is_directory) {
            collect_rollouts(rollouts, resolve_path(folder, entry.name));
        } else if (is_rollout_name(entry.name)) {
            add_rollout(rollouts, resolve_path(folder, entry.name));
        }
    }
}

/// A subagent can start subagents.
std::string root_thread(std::string thread, const std::map<std::string, std::string>& parents) {
    for (std::size_t steps = 0; steps < parents.size() && parents.contains(thread); ++steps) {
        thread = parents.at(thread);
    }
    return thread;
}

/// A thread's id is a UUID of version 7, which begins with the time.
std::optional<Millis> start_of_thread(std::string_view thread) {
    std::array<std::uint8_t, 6> bytes{};
    if (!from_hex(replace_all(thread.substr(0, 13), "-", ""), bytes)) {
        return std::nullopt;
    }
    Millis time = 0;
    for (const std::uint8_t byte : bytes) {
        time = time * 256 + byte;
    }
    return time;
}

}  // namespace

std::vector<TranscriptFiles> Codex::find_transcripts(const std::string& path) const {
    std::vector<Rollout> rollouts;
    if (open_regular_file(path)) {
        add_rollout(rollouts, path);
    } else {
        collect_rollouts(rollouts, path);
    }
    std::vector<TranscriptFiles> sessions;
    std::map<std::string, std::size_t> first_of_thread;
    std::map<std::string, std::string> parents;
    for (const Rollout& rollout : rollouts) {
        if (rollout.parent.empty()) {
            // A rewind goes on in a second file, which is read as another transcript of the same session.
            first_of_thread.emplace(rollout.thread, sessions.size());
            sessions.push_back({this, rollout.thread, rollout.path});
        } else {
            parents[rollout.thread] = rollout.parent;
        }
    }
    for (const Rollout& rollout : rollouts) {
        if (!rollout.parent.empty()) {
            const std::string root = root_thread(rollout.parent, parents);
            const auto [place, lacks_main] = first_of_thread.emplace(root, sessions.size());
            if (lacks_main) {
                sessions.push_back(
                    {this, root, fmt::format("{}/rollout-{}.jsonl", parent_of(rollout.path), file_name_of(root))});
            }
            sessions[place->second].agents_beside.push_back(rollout.path);
        }
    }
    return sessions;
}

std::vector<std::string> Codex::agent_files(const std::string& /*main*/) const {
    return {};
}

std::vector<std::string> Codex::possible_agent_files(const std::string& main, std::string_view agent) const {
    std::vector<std::string> files;
    const auto started = start_of_thread(agent);
    if (!started) {
        return files;
    }
    // Folders are named sessions/Y/M/D, by the day in Codex's time zone, which need not be ours.
    const std::string_view sessions = parent_of(parent_of(parent_of(parent_of(main))));
    for (const Millis shift : {-kDay, Millis{0}, kDay}) {
        const std::string folder = resolve_path(sessions, format_local(*started + shift, "%Y/%m/%d"));
        for (const DirectoryEntry& entry : entries_of(folder)) {
            if (is_rollout_name(entry.name) && contains(entry.name, agent)) {
                files.push_back(resolve_path(folder, entry.name));
            }
        }
    }
    return files;
}

Result<Fd> Codex::open_transcript(const std::string& path) const {
    return open_rollout(path, kLargestRollout);
}

std::unique_ptr<TranscriptParser> Codex::parser(TranscriptPart part) const {
    return std::make_unique<LineParser>(std::move(part));
}

}  // namespace aftertrace::clients::codex
