#pragma once

#include "json/value.h"
#include "queries/gate.h"

namespace aftertrace::report {

json::Value gate_json(const queries::GateResult& result);

}  // namespace aftertrace::report
