#pragma once

#include <fcntl.h>

namespace aftertrace::platform {

/// Opens a folder only to reach what lies in it, which needs no right to list it.
#ifdef O_PATH
inline constexpr int kOpenToPassThrough = O_PATH;
#else
inline constexpr int kOpenToPassThrough = O_RDONLY;
#endif

}  // namespace aftertrace::platform
