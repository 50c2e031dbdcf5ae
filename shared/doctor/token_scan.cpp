#include <sys/stat.h>

#include <algorithm>
#include <deque>
#include <set>

#include "base/path.h"
#include "base/text.h"
#include "doctor/checks.h"
#include "redact/marker.h"

namespace aftertrace::doctor {
namespace {

constexpr Millis kTimeout = 20 * kSecond;
constexpr std::size_t kLargestFile = 16'000'000;
constexpr std::size_t kMaxLinesShown = 10;

struct Spot {
    std::size_t line = 0;
    std::string kind;
    std::string fingerprint;
};

/// Walks a text and its redacted form side by side, since one marker may stand for many lines.
std::vector<Spot> spots_in(std::string_view text, std::string_view redacted) {
    using redact::kMarkerStart;
    std::vector<Spot> spots;
    std::size_t line = 1;
    bool after_secret = false;
    for (std::size_t start = redacted.find(kMarkerStart); start != std::string_view::npos;
         start = redacted.find(kMarkerStart)) {
        const std::size_t literal = after_secret ? text.find(redacted.substr(0, start)) : 0;
        const std::string_view passed = text.substr(0, literal == std::string_view::npos ? 0 : literal + start);
        line += static_cast<std::size_t>(std::count(passed.begin(), passed.end(), '\n'));
        text.remove_prefix(passed.size());
        redacted.remove_prefix(start + kMarkerStart.size());
        after_secret = !text.starts_with(kMarkerStart);
        if (!after_secret) {
            text.remove_prefix(kMarkerStart.size());
            continue;
        }
        const std::size_t colon = redacted.find(':');
        spots.push_back({line, std::string(redacted.substr(0, colon)),
                         std::string(redacted.substr(colon + 1, redact::kFingerprintDigits))});
        redacted.remove_prefix(redacted.find(']') + 1);
    }
    return spots;
}

class Scan {
public:
    explicit Scan(const Context& context)
        : context_(context), redactor_(clients::scratch_redactor(context.config.root)) {}

    /// Breadth first, so that the files most likely to matter come before the time runs out.
    CheckResults run() && {
        const Millis deadline = steady_now() + kTimeout;
        for (waiting_.push_back({context_.project, true}); !waiting_.empty(); waiting_.pop_front()) {
            if (steady_now() > deadline) {
                results_.push_back(about(Grade::Warn, context_.project, "",
                                         "is too large to search to the end for tokens",
                                         "Run `aftertrace doctor --project DIR` on its subfolders"));
                break;
            }
            const DirectoryEntry& entry = waiting_.front();
            if (entry.is_directory) {
                enter(entry.name);
            } else {
                search(entry.name);
            }
        }
        if (!unlikely_.empty()) {
            results_.push_back(
                {.verdict = Grade::Ok,
                 .message =
                     fmt::format("Unlikely to be real, as fixtures and placeholders are: {} found", unlikely_.size())});
        }
        return std::move(results_);
    }

private:
    void enter(const std::string& folder) {
        const std::string_view name = file_name_of(folder);
        if (name == ".git") {
            waiting_.push_back({folder + "/config", false});
        } else if (folder == context_.project ||
                   (folder != context_.locations.store && std::ranges::count(client_folders_, folder) == 0 &&
                    !is_one_of(name, {"node_modules", "site-packages"}))) {
            for (const DirectoryEntry& entry : entries_of(folder)) {
                waiting_.push_back({resolve_path(folder, entry.name), entry.is_directory});
            }
        }
    }

    void search(const std::string& path) {
        constexpr std::size_t kSample = 4096;
        struct stat status {};
        if (lstat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
            return;
        }
        const auto file = open_regular_file(path);
        if (!file || read_at(file->get(), 0, kSample).value_or("").find('\0') != std::string::npos) {
            return;
        }
        const auto size = static_cast<std::size_t>(status.st_size);
        const std::string text = read_at(file->get(), 0, std::min(size, kLargestFile)).value_or("");
        report(path, likely_spots(path, text));
        if (size > kLargestFile) {
            results_.push_back(about(Grade::Warn, redactor_.redact_text(path), "",
                                     "only its first 16 MB were searched for tokens",
                                     "Move it out of the project if it may hold any"));
        }
    }

    /// One for each line. The others are only counted.
    std::vector<Spot> likely_spots(const std::string& path, const std::string& text) {
        const redact::RedactedText redacted = redactor_.redact_file(path, text);
        std::set<std::string_view> likely;
        for (const redact::Sighting& sighting : redacted.sightings()) {
            if (redact::is_likely_in(sighting.look, path, context_.project)) {
                likely.insert(sighting.fingerprint);
            } else {
                unlikely_.insert(sighting.fingerprint);
            }
        }
        std::vector<Spot> spots;
        for (Spot& spot : likely.empty() ? std::vector<Spot>() : spots_in(text, redacted.text())) {
            if (likely.contains(spot.fingerprint) && (spots.empty() || spots.back().line != spot.line)) {
                spots.push_back(std::move(spot));
            }
        }
        return spots;
    }

    void report(const std::string& path, const std::vector<Spot>& spots) {
        for (std::size_t index = 0; index < std::min(spots.size(), kMaxLinesShown); ++index) {
            const std::string file = redactor_.redact_text(path);
            const std::size_t unshown = index + 1 == kMaxLinesShown ? spots.size() - kMaxLinesShown : 0;
            results_.push_back(
                {.file = file,
                 .line = spots[index].line,
                 .message =
                     fmt::format("{}:{}: holds what looks like a credential ({}){}", file, spots[index].line,
                                 spots[index].kind, unshown > 0 ? fmt::format(", as do {} later lines", unshown) : ""),
                 .fix = "Move it out of the project or swap it for a short-lived one. `aftertrace secrets` tells "
                        "whether an agent has seen it"});
        }
    }

    const Context& context_;
    redact::Redactor redactor_;
    std::vector<std::string> client_folders_ = clients::client_folders(context_.locations);
    std::deque<DirectoryEntry> waiting_;
    std::set<std::string> unlikely_;
    CheckResults results_;
};

}  // namespace

CheckResults check_project_tokens(const Context& context) {
    return Scan(context).run();
}

}  // namespace aftertrace::doctor
