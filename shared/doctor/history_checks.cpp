#include <algorithm>
#include <span>

#include "base/real_path.h"
#include "base/text.h"
#include "config/main_file.h"
#include "doctor/checks.h"
#include "history/project.h"
#include "history/upkeep.h"

namespace aftertrace::doctor {
namespace {

std::string first_few(const std::vector<std::string>& paths) {
    constexpr std::size_t kShown = 5;
    const std::string listed = join(std::span(paths).first(std::min(paths.size(), kShown)), ", ");
    return paths.size() > kShown ? fmt::format("{} and {} more", listed, paths.size() - kShown) : listed;
}

double megabytes(std::uint64_t bytes) {
    return static_cast<double>(bytes) / static_cast<double>(history::kMegabyte);
}

}  // namespace

CheckResults check_history(const Context& context) {
    using clients::Grade;
    const std::string file = config::main_file_path(context.locations);
    const history::Settings settings = history::Settings::from(context.config.root, context.locations.home);
    CheckResults results;
    if (!settings.valid) {
        results.push_back({.verdict = Grade::Fail,
                           .file = file,
                           .message = settings.valid.error().message,
                           .fix = "Correct " + file});
    }
    const auto store = store::Store::open(context.locations.store, IfMissing::Fail);
    const history::Usage usage = store ? history::usage_of(*store) : history::Usage{};
    std::string message =
        fmt::format("File history is {}, and takes {:.1f} MB of {:g} MB", settings.enabled ? "on" : "off",
                    megabytes(usage.bytes), megabytes(settings.max_store_bytes));
    const std::string root = real_path(history::project_root(context.project, "", context.locations.home));
    const history::LeftOut left_out =
        store && settings.enabled ? history::left_out_of(*store, root) : history::LeftOut{};
    if (!left_out.folders.empty()) {
        message += ". In this project it skips the folders " + first_few(left_out.folders);
    }
    for (const auto& [kept, paths] : left_out.files) {
        message += fmt::format(". It could not bring back {} ({})", first_few(paths), why_missing(kept));
    }
    results.push_back({.verdict = Grade::Ok, .message = std::move(message)});
    return results;
}

}  // namespace aftertrace::doctor
