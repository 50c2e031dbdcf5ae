#pragma once

#include <string>

#include "clients/client.h"
#include "store/store.h"

// Where no id joins the records of one call, a digest of its input does. It is taken before redaction, which can
// differ between them, and is keyed, so that it gives no secret away.
namespace aftertrace::ingest {

/// Gives `input_digest` to a hook's call, and to a transcript's that has `pair_by_input`, if the client needs it.
void add_input_digest(record::Draft& draft, const clients::Client& client, const store::Store& store);

/// For a hook's call or result that has no id: makes one up for the call, and finds it again for the result.
void add_call_id(record::Draft& draft, const clients::Client& client, const store::Store& store,
                 const std::string& session);

}  // namespace aftertrace::ingest
