#pragma once

#include <sys/types.h>

#include "base/result.h"

// Why the kernel said no, and what to do about it.
namespace aftertrace::recorder {

Failure tracing_forbidden(pid_t command, int error);
Failure namespaces_forbidden(int error);

}  // namespace aftertrace::recorder
