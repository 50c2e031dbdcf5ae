#pragma once

#include <span>

#include "queries/review.h"

namespace aftertrace::queries {

/// One review for sessions that are in memory, with only what its verdict needs: their open findings and secrets, and a
/// last test run, which is a failed one if any of them ended on that. It reads nothing, so it suits a live session.
Review standing_of(std::span<const analysis::AnalyzedPtr> sessions, std::span<const analysis::SecretFlow> secrets,
                   const analysis::Prices& prices);

}  // namespace aftertrace::queries
