#pragma once

#include "analysis/findings.h"
#include "analysis/secret_flows.h"
#include "analysis/touches.h"
#include "json/value.h"
#include "queries/search.h"

// Scripts rely on these names: add to them, and change none.
namespace aftertrace::report {

json::Value touch_json(const analysis::FileTouch& touch);
json::Value finding_json(const analysis::FindingRow& flagged);
json::Value secret_json(const analysis::SecretFlow& flow);
json::Value hit_json(const queries::SearchHit& hit);

}  // namespace aftertrace::report
