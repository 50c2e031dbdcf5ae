#pragma once

#include "json/value.h"
#include "queries/review.h"

namespace aftertrace::report {

json::Value review_json(const queries::Review& review);

}  // namespace aftertrace::report
