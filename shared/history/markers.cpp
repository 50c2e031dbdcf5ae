#include "history/markers.h"

#include "base/text.h"
#include "history/file_status.h"
#include "redact/marker.h"

namespace aftertrace::history {
namespace {

/// Redaction changes nothing between its markers, so what lies between the same stretches of `bytes` is their values.
template <class Values>
void add_replaced_values(std::string_view bytes, std::string_view redacted, Values& values) {
    const std::vector<Marker> markers = markers_in(redacted);
    std::size_t begin = markers.empty() ? 0 : markers.front().begin;
    for (std::size_t index = 0; index < markers.size() && begin < bytes.size(); ++index) {
        const Marker& marker = markers[index];
        const bool is_last = index + 1 == markers.size();
        const std::string_view following =
            redacted.substr(marker.end, is_last ? kNowhere : markers[index + 1].begin - marker.end);
        const std::size_t end = is_last ? bytes.size() - following.size() : bytes.find(following, begin + 1);
        if (end <= begin || end > bytes.size()) {
            return;
        }
        if (const std::string_view value = bytes.substr(begin, end - begin); !value.starts_with(redact::kMarkerStart)) {
            values.emplace(marker.fingerprint, value);
        }
        begin = end + following.size();
    }
}

}  // namespace

std::vector<Marker> markers_in(std::string_view text) {
    std::vector<Marker> markers;
    for (std::size_t at = text.find(redact::kMarkerStart); at != kNowhere;
         at = text.find(redact::kMarkerStart, at + 1)) {
        if (const std::size_t length = redact::marker_length(text.substr(at)); length != 0) {
            const std::size_t end = at + length;
            markers.push_back({at, end, text.substr(end - 1 - redact::kFingerprintDigits, redact::kFingerprintDigits)});
        }
    }
    return markers;
}

void SecretSources::add(std::string path, std::string_view bytes) {
    if (!bytes.empty() && !is_binary(bytes)) {
        sources_.push_back({std::move(path), bytes});
    }
}

const SecretSources::Values& SecretSources::values_in(Source& source) {
    constexpr std::string_view kBreaks = " \t\r\n'\"`=,;";
    constexpr std::size_t kMaxBytesByWord = 64 * 1024;
    if (std::exchange(source.searched, true)) {
        return source.values;
    }
    const std::string_view bytes = source.bytes;
    add_replaced_values(bytes, redactor_->redact_file(source.path, bytes).text(), source.values);
    // A weak password is recognised only beside its name, which may have changed.
    std::size_t begin = bytes.size() <= kMaxBytesByWord ? bytes.find_first_not_of(kBreaks) : kNowhere;
    while (begin != kNowhere) {
        const std::size_t end = bytes.find_first_of(kBreaks, begin);
        source.values.emplace(redactor_->fingerprint(bytes.substr(begin, end - begin)),
                              bytes.substr(begin, end - begin));
        begin = bytes.find_first_not_of(kBreaks, end);
    }
    return source.values;
}

std::string_view SecretSources::value_of(std::string_view fingerprint, std::string_view path) {
    for (const bool own : {true, false}) {
        for (Source& source : sources_) {
            if ((source.path == path) != own) {
                continue;
            }
            const Values& values = values_in(source);
            if (const auto found = values.find(fingerprint); found != values.end()) {
                return found->second;
            }
        }
    }
    return {};
}

std::string SecretSources::refill(std::string_view text, std::string_view path) {
    std::string filled;
    std::size_t done = 0;
    for (const Marker& marker : markers_in(text)) {
        if (const std::string_view value = value_of(marker.fingerprint, path); !value.empty()) {
            filled.append(text.substr(done, marker.begin - done)).append(value);
            done = marker.end;
        }
    }
    return filled.append(text.substr(done));
}

}  // namespace aftertrace::history
