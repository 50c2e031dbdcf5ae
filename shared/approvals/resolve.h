#pragma once

#include <span>

#include "base/environment.h"
#include "base/result.h"
#include "store/resolutions.h"

namespace aftertrace::approvals {

/// Redacts the notes, then signs and stores all of the resolutions or none. It is a person's act, so it is refused
/// from inside an agent. In system mode it asks the signer, so call it off a window's thread.
Status add_resolutions(const Locations& locations, std::span<const store::Resolution> resolutions);

}  // namespace aftertrace::approvals
