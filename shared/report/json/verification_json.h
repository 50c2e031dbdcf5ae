#pragma once

#include "evidence/verify.h"
#include "json/value.h"

namespace aftertrace::report {

json::Value verification_json(const evidence::Verification& verification);

}  // namespace aftertrace::report
