#include "redact/calls.h"

#include "redact/alphabet.h"
#include "redact/scan.h"
#include "redact/values.h"

namespace aftertrace::redact {

std::size_t scan_call(Scan& scan, std::size_t at, std::size_t row) {
    const SecretCall& call = kCalls[row];
    const Arguments arguments = read_arguments(scan.view, scan.text().find('(', at));
    if (arguments.places.size() > call.first) {
        const std::size_t index = std::min<std::size_t>(call.last, arguments.places.size() - 1);
        if (const auto value = quoted_value(scan.view, arguments.places[index].begin)) {
            scan.offer({{}, Hint::Certain, call.kind}, value->begin, value->end, Form::Expression);
        }
    }
    // A call may hold another of its kind, as in login(BasicAuth(...)). Only a long one is not read twice.
    return arguments.end - at < kEnoughToJudge ? at : at + kEnoughToJudge;
}

}  // namespace aftertrace::redact
