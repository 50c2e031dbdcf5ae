#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "redact/redactor.h"

// Putting secrets back where their markers stand.
namespace aftertrace::history {

struct Marker {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string_view fingerprint;
};

std::vector<Marker> markers_in(std::string_view text);

/// Texts in which secrets' values may still lie. They are searched only once a marker is asked for.
class SecretSources {
public:
    explicit SecretSources(redact::Redactor& redactor) : redactor_(&redactor) {}

    /// `bytes` must outlive this.
    void add(std::string path, std::string_view bytes);

    /// Leaves the markers whose values it cannot find. Values from `path` itself come first.
    std::string refill(std::string_view text, std::string_view path);

private:
    using Values = std::map<std::string, std::string_view, std::less<>>;
    struct Source {
        std::string path;
        std::string_view bytes;
        bool searched = false;
        Values values;
    };

    const Values& values_in(Source& source);
    std::string_view value_of(std::string_view fingerprint, std::string_view path);

    redact::Redactor* redactor_;
    std::vector<Source> sources_;
};

}  // namespace aftertrace::history
