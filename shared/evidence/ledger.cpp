#include "evidence/ledger.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <future>

#include "base/text.h"
#include "store/log_tail.h"

namespace aftertrace::evidence {
namespace {

/// A folder with one file for each session, or for each allowed pair.
struct StatementFolder {
    const char* folder;
    std::string_view suffix;

    std::string file_for(const std::string& name) const { return std::string(name).append(suffix); }
};

constexpr StatementFolder kHeads{"heads", ".json"};
constexpr StatementFolder kPrunes{store::kPruneNotesFolder, ".json"};
constexpr StatementFolder kAnswers{"answers", ".ndjson"};
constexpr StatementFolder kAllowed{"allowed", ".json"};

template <class T>
Result<T> empty_if_missing(Result<T> result) {
    return !result && result.error().code == ENOENT ? T{} : std::move(result);
}

Result<std::string> read_from(const Directory& root, const StatementFolder& where, const std::string& name) {
    const auto read = [&](const Directory& folder) { return folder.read(where.file_for(name)); };
    ASSIGN_OR_RETURN(std::string text, empty_if_missing(root.child(where.folder, IfMissing::Fail).and_then(read)));
    if (text.ends_with('\n')) {
        text.pop_back();
    }
    return text;
}

Result<std::vector<std::string>> names_in(const Directory& root, const StatementFolder& where) {
    const auto list = [](const Directory& folder) { return folder.list(); };
    ASSIGN_OR_RETURN(const auto files, empty_if_missing(root.child(where.folder, IfMissing::Fail).and_then(list)));
    std::vector<std::string> found;
    for (const std::string& file : files) {
        std::string name = file.substr(0, file.size() - std::min(file.size(), where.suffix.size()));
        if (file.ends_with(where.suffix) && store::is_plain_session_id(name)) {
            found.push_back(std::move(name));
        }
    }
    return found;
}

Status put_in(const Directory& root, const StatementFolder& where, const std::string& name, std::string_view line,
              Durability durability) {
    ASSIGN_OR_RETURN(const Directory folder, root.child(where.folder, IfMissing::Create));
    return folder.replace(where.file_for(name), std::string(line) + "\n", durability);
}

Status remove_from(const Directory& root, const StatementFolder& where, const std::string& name) {
    const auto folder = root.child(where.folder, IfMissing::Fail);
    if (!folder && folder.error().code == ENOENT) {
        return {};
    }
    RETURN_IF_ERROR(folder);
    return folder->remove(where.file_for(name));
}

}  // namespace

Result<std::string> Ledger::head(const std::string& session) const {
    return read_from(root_, kHeads, session);
}

FileStamp Ledger::head_stamp(const std::string& session) const {
    return root_.stamp(fmt::format("{}/{}", kHeads.folder, kHeads.file_for(session)));
}

Result<Statements> Ledger::statements(const std::string& session) const {
    Statements found;
    ASSIGN_OR_RETURN(found.head, head(session));
    ASSIGN_OR_RETURN(found.prune, read_from(root_, kPrunes, session));
    ASSIGN_OR_RETURN(const std::string answers, read_from(root_, kAnswers, session));
    for (const std::string_view line : split(answers, '\n')) {
        if (!line.empty()) {
            found.answers.emplace_back(line);
        }
    }
    return found;
}

Result<std::vector<std::string>> Ledger::sessions() const {
    ASSIGN_OR_RETURN(auto found, names_in(root_, kHeads));
    ASSIGN_OR_RETURN(const auto pruned, names_in(root_, kPrunes));
    found.insert(found.end(), pruned.begin(), pruned.end());
    return found;
}

Status Ledger::put_head(const std::string& session, std::string_view line, Durability durability) const {
    return put_in(root_, kHeads, session, line, durability);
}

Status Ledger::put_head_after(const std::function<Status()>& sync_records, const std::string& session,
                              std::string_view line) const {
    ASSIGN_OR_RETURN(const Directory folder, root_.child(kHeads.folder, IfMissing::Create));
    const std::string name = kHeads.file_for(session);
    const std::string staged = ".next." + name;
    // With no thread to be had, get() does the work.
    auto records = std::async(std::launch::async | std::launch::deferred, sync_records);
    const Status written = folder.replace(staged, std::string(line) + "\n", Durability::Synced);
    const Status synced = records.get();
    Status put = synced ? written : synced;
    if (put && renameat(folder.descriptor(), staged.c_str(), folder.descriptor(), name.c_str()) != 0) {
        put = fail_errno("write", folder.path_of(name));
    }
    if (!put) {
        (void)folder.remove(staged);
    }
    return put;
}

Status Ledger::put_prune_note(const std::string& session, std::string_view line) const {
    return put_in(root_, kPrunes, session, line, Durability::Synced);
}

Status Ledger::put_answers(const std::string& session, const std::vector<std::string>& lines) const {
    return lines.empty() ? remove_answers(session)
                         : put_in(root_, kAnswers, session, join(lines, "\n"), Durability::Synced);
}

Status Ledger::add_answer(const std::string& session, std::string_view line) const {
    constexpr Millis kTimeout = 2 * kSecond;
    ASSIGN_OR_RETURN(const Directory folder, root_.child(kAnswers.folder, IfMissing::Create));
    ASSIGN_OR_RETURN(const FileLock lock, FileLock::acquire(folder.descriptor(), kTimeout));
    // Replaced whole, so that a crash cannot leave half an answer for `verify` to stumble on.
    ASSIGN_OR_RETURN(Statements known, statements(session));
    known.answers.emplace_back(line);
    return put_answers(session, known.answers);
}

Status Ledger::remove_head(const std::string& session) const {
    return remove_from(root_, kHeads, session);
}

Status Ledger::remove_answers(const std::string& session) const {
    return remove_from(root_, kAnswers, session);
}

Result<std::vector<std::string>> Ledger::allowances() const {
    ASSIGN_OR_RETURN(auto lines, names_in(root_, kAllowed));
    for (std::string& line : lines) {
        ASSIGN_OR_RETURN(line, read_from(root_, kAllowed, line));
    }
    return lines;
}

Status Ledger::put_allowance(const std::string& name, std::string_view line) const {
    return put_in(root_, kAllowed, name, line, Durability::Synced);
}

Status Ledger::remove_allowance(const std::string& name) const {
    return remove_from(root_, kAllowed, name);
}

}  // namespace aftertrace::evidence
