#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <tl/expected.hpp>
#include <utility>

namespace aftertrace {

/// A failure, worded for the person who will read it.
struct Error {
    std::string message;
    int code = 0;  ///< errno, when a system call failed
};

template <class T>
using Result = tl::expected<T, Error>;
using Status = Result<void>;
using Failure = tl::unexpected<Error>;

template <class... Args>
Failure fail(fmt::format_string<Args...> message, Args&&... args) {
    return Failure(Error{fmt::format(message, std::forward<Args>(args)...)});
}

/// "cannot <action> <subject>: <errno's text>"
Failure fail_errno(std::string_view action, std::string_view subject);

}  // namespace aftertrace

/// Returns the error of a failed Result or Status to the caller.
#define RETURN_IF_ERROR(expression)                         \
    do {                                                    \
        if (auto&& checked_ = (expression); !checked_) {    \
            return ::aftertrace::Failure(checked_.error()); \
        }                                                   \
    } while (false)

#define AFTERTRACE_JOIN_INNER(a, b) a##b
#define AFTERTRACE_JOIN(a, b) AFTERTRACE_JOIN_INNER(a, b)

/// ASSIGN_OR_RETURN(auto text, read_file(path));
// NOLINTBEGIN(bugprone-macro-parentheses): the target may be a declaration
#define ASSIGN_OR_RETURN(target, expression)                                      \
    auto AFTERTRACE_JOIN(result_, __LINE__) = (expression);                       \
    if (!AFTERTRACE_JOIN(result_, __LINE__)) {                                    \
        return ::aftertrace::Failure(AFTERTRACE_JOIN(result_, __LINE__).error()); \
    }                                                                             \
    target = *std::move(AFTERTRACE_JOIN(result_, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)
