#pragma once

#include <optional>
#include <string>

#include "base/file.h"
#include "clients/client.h"
#include "session/session.h"
#include "store/store.h"

namespace aftertrace::library {

/// A call's records, read and decoded.
struct CallBody {
    const clients::Client* client = nullptr;
    call::Request request;
    call::Response response;  ///< of the transcript's result, which alone says who allowed it and how it ran
    json::Value input;        ///< as the client sent it, for JSON and for searching only
    json::Value output;       ///< the same; null when there is none

    // Both are terminal-safe, with no final newline.
    std::string input_text() const;
    std::string output_text() const;
    std::vector<call::FileDiff> diffs() const;
};

/// Reads the records that a session only points to. The session must outlive it. Safe to share between threads.
class Bodies {
public:
    static Result<Bodies> open(const store::Store& store, const session::Session& session);

    const std::string& store_path() const { return store_path_; }

    /// The raw record.
    Result<std::string> line(const session::RecordRef& record) const;
    /// Null if the record cannot be read, as when the log was replaced.
    json::Value body(const session::RecordRef& record) const;

    CallBody detail(const session::Call& call) const;
    std::string text(const session::Message& words) const;

private:
    Bodies(std::string store_path, Fd log, const session::Session& session)
        : store_path_(std::move(store_path)), log_(std::move(log)), session_(&session) {}

    std::string store_path_;
    Fd log_;
    const session::Session* session_;
};

}  // namespace aftertrace::library
