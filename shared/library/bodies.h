#pragma once

#include <optional>
#include <string>

#include "base/file.h"
#include "session/session.h"
#include "store/store.h"

namespace aftertrace::library {

struct CallDetail {
    json::Value input;
    json::Value output;  ///< the result, or the error's text; null when there is none
    std::string cwd;
    std::string permission_mode;
    std::string allowed_by;  ///< in words, such as "a rule (cliArg)"; empty when unknown
    std::optional<bool> sandboxed;
};

/// Reads the records that a session only points to. The session must outlive it. Safe to share between threads.
class Bodies {
public:
    static Result<Bodies> open(const store::Store& store, const session::Session& session);

    /// The raw record.
    Result<std::string> line(const session::RecordRef& record) const;
    /// Null if the record cannot be read, as when the log was replaced.
    json::Value body(const session::RecordRef& record) const;

    CallDetail detail(const session::Call& call) const;
    std::string text(const session::Message& words) const;

private:
    Bodies(Fd log, const session::Session& session) : log_(std::move(log)), session_(&session) {}

    Fd log_;
    const session::Session* session_;
};

}  // namespace aftertrace::library
