#pragma once

#include "redact/redactor.h"
#include "store/store.h"

namespace aftertrace::store {

/// Tells the redactor which of the values that 1.0.0 remembered are look-alikes, so that they are neither hidden nor
/// scrubbed. That takes one look at every log, until a redactor saves what it has learnt. Returns whether there is
/// anything to save.
bool mark_mistaken_secrets(const Store& store, redact::Redactor& redactor);

}  // namespace aftertrace::store
