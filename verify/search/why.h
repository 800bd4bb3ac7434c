#pragma once

#include <string>

#include "verify/inputs/setup.h"
#include "verify/runs/last_run.h"
#include "verify/verdict.h"

namespace tidemark::verify {

/// How the last run came to leave the row of a story's headline wrong. It goes by whether the table had that
/// row before, and whether the run selected it. Empty if those do not tell.
std::string why_of(const Difference& difference, const LastRun& run, const ModelSetup& setup);

}  // namespace tidemark::verify
