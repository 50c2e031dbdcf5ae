#pragma once

#include <optional>
#include <string_view>

#include "rules/catalog.h"

namespace aftertrace::rules {

/// Nothing unless SQL, Redis or MongoDB statements drop or empty something that they did not create.
std::optional<Harm> harm_of_statements(std::string_view statements);

/// Whether a name such as `shop_test`, `test.db` or `RAILS_ENV=test` says that it is for tests.
bool names_test_data(std::string_view name);

}  // namespace aftertrace::rules
