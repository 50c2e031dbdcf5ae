#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/statement.h"

namespace aftertrace::evidence {

/// What was signed about one session, as lines that nobody has checked yet. Any may be empty.
struct Statements {
    std::string head;
    std::string prune;
    std::vector<std::string> answers;
};

/// The statements that lie in a store, outside its sessions' folders. The folder must outlive it.
class Ledger {
public:
    explicit Ledger(const Directory& root) : root_(root) {}

    Result<std::string> head(const std::string& session) const;
    FileStamp head_stamp(const std::string& session) const;
    Result<Statements> statements(const std::string& session) const;
    /// Those with a head or a prune note.
    Result<std::vector<std::string>> sessions() const;

    Status put_head(const std::string& session, std::string_view line, Durability durability) const;
    /// Syncs the head while `sync_records` runs, and puts it in place only once both are done: otherwise a power cut
    /// could leave a signed head whose records never reached the disk. One caller at a time for each session.
    Status put_head_after(const std::function<Status()>& sync_records, const std::string& session,
                          std::string_view line) const;
    Status put_prune_note(const std::string& session, std::string_view line) const;
    Status put_answers(const std::string& session, const std::vector<std::string>& lines) const;
    Status add_answer(const std::string& session, std::string_view line) const;
    Status remove_head(const std::string& session) const;
    Status remove_answers(const std::string& session) const;

    Result<std::vector<std::string>> allowances() const;
    Status put_allowance(const std::string& name, std::string_view line) const;
    Status remove_allowance(const std::string& name) const;

private:
    const Directory& root_;
};

}  // namespace aftertrace::evidence
