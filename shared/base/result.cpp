#include "base/result.h"

#include <cerrno>
#include <system_error>

namespace aftertrace {

Failure fail_errno(std::string_view action, std::string_view subject) {
    const int code = errno;
    return Failure(
        Error{fmt::format("cannot {} {}: {}", action, subject, std::generic_category().message(code)), code});
}

}  // namespace aftertrace
