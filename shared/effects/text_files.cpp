// Programs that search or rewrite text, whose first operand is a pattern or a script.
#include <algorithm>
#include <utility>

#include "base/path.h"
#include "base/text.h"
#include "base/word_list.h"
#include "effects/program.h"

namespace aftertrace::effects {

using shell::Argument;

std::span<const Argument> files_of(const Use& use) {
    const std::span<const Argument> operands = use.options.operands();
    if (use.program.script.empty() || use.options.has(use.program.script)) {
        return operands;
    }
    return operands_from(use, 1);
}

void sed(const Use& use) {
    // BSD's `-i` takes the backup's suffix as a word of its own. No script starts with a dot.
    const std::span<const shell::Word> words = use.command.arguments;
    const bool has_suffix = words.end() != std::ranges::adjacent_find(words, [](const auto& option, const auto& next) {
                                return option.text.starts_with('-') && option.text.ends_with('i') &&
                                       (next.text.empty() || has_word(".bak .orig .old .tmp .backup", next.text));
                            });
    // A script's `w` command writes a file.
    use.footprint.unknown |=
        use.options.has("f file") || std::ranges::any_of(words, [](const shell::Word& word) {
            return word.text.starts_with("w ") || contains(word.text, "/w ") || contains(word.text, ";w ");
        });
    const std::size_t skipped = (has_suffix ? 1U : 0U) + (use.options.has(use.program.script) ? 0U : 1U);
    use.footprint.add_all(operands_from(use, skipped),
                          use.options.has(use.program.edits) ? Action::Modified : Action::Read);
}

void searches(const Use& use) {
    const bool recursive = is_recursive(use) || !contains(use.command.program, "grep");
    for (const Argument& file : files_of(use)) {
        use.footprint.add(file, Action::Read, recursive && extension_of(file.text).empty());
    }
    if (recursive && files_of(use).empty() && use.command.piped.empty()) {
        use.footprint.add(Argument("."), Action::Read, true);
    }
}

void awk(const Use& use) {
    const bool in_place = std::ranges::any_of(
        use.options.values("i include"), [](const Argument& library) { return library.text.starts_with("inplace"); });
    for (const Argument& file : files_of(use)) {
        if (!shell::is_assignment(file.text)) {
            use.footprint.add(file, in_place ? Action::Modified : Action::Read);
        }
    }
    const std::string_view source = use.options.operand(0);
    use.footprint.unknown |=
        use.options.has("f") || contains(source, "system(") || (source.find('>', source.find("print")) != kNowhere);
}

void jq(const Use& use) {
    if (use.options.has("args jsonargs")) {
        return;
    }
    // These options take two words, of which the second was read as an operand.
    const std::size_t extra = use.options.values("arg argjson slurpfile rawfile").size();
    const std::span<const Argument> files = files_of(use);
    use.footprint.add_all(files.subspan(std::min(extra, files.size())), Action::Read);
}

void yq(const Use& use) {
    const std::size_t verb = has_word("e eval ea eval-all", use.options.operand(0)) ? 1 : 0;
    const std::size_t expression = use.options.has(use.program.script) ? 0 : 1;
    const std::span<const Argument> files = operands_from(use, verb + expression);
    // Only the first file is rewritten.
    Action action = use.options.has("i inplace in-place") ? Action::Modified : Action::Read;
    use.footprint.unknown |= action == Action::Modified && files.size() != 1;
    for (const Argument& file : files) {
        use.footprint.add(file, std::exchange(action, Action::Read));
    }
}

/// `sd FIND REPLACE FILE...`
void replaces(const Use& use) {
    use.footprint.add_all(operands_from(use, 2), use.options.has("p preview") ? Action::Read : Action::Modified);
}

}  // namespace aftertrace::effects
