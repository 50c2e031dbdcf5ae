#pragma once

#include <map>
#include <span>
#include <string>

#include "clients/client.h"
#include "store/store.h"

namespace aftertrace::importer {

/// Remembers the state in which each session's files were last imported whole, so that an import with nothing new
/// opens none of them. It is a cache: without it, or under another build, they are only read again.
class ImportIndex {
public:
    explicit ImportIndex(const store::Store& store);

    /// Changes whenever one of the files does. Take it before reading them.
    static std::string state_of(std::span<const clients::TranscriptFiles> transcripts);

    bool is_up_to_date(const std::string& session, const std::string& state) const;
    void note_imported(const std::string& session, const std::string& state);
    void save() const;

private:
    std::string key_of(const std::string& session, const std::string& state) const;

    const store::Store* store_;
    std::map<std::string, std::string, std::less<>> keys_;
    bool changed_ = false;
};

}  // namespace aftertrace::importer
