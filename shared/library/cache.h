#pragma once

#include <optional>
#include <string>
#include <vector>

#include "library/catalog_entry.h"
#include "library/folded_log.h"

namespace aftertrace::library {

/// The files under cache/. One that is missing, damaged, or made under another key reads as nothing, and one that
/// cannot be written is done without.
class Cache {
public:
    /// `key` stands for all that the cached results depend on, apart from the logs.
    Cache(const store::Store& store, std::string key) : store_(&store), key_(std::move(key)) {}

    std::optional<FoldedLog> read_log(const std::string& session) const;
    void write_log(const std::string& session, const FoldedLog& folded) const;
    void forget_log(const std::string& session) const;

    std::vector<CatalogEntry> read_catalog() const;
    void write_catalog(const std::vector<CatalogEntry>& entries, std::uint64_t generation) const;

private:
    template <class T>
    std::optional<T> read(const std::string& name) const;
    /// `generation` is that of the secrets which the value is free of.
    template <class T>
    void write(const std::string& name, const T& value, std::uint64_t generation) const;

    const store::Store* store_;
    std::string key_;
};

}  // namespace aftertrace::library
