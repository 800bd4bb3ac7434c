#pragma once

#include <string>

#include "verify/histories/history.h"
#include "verify/inputs/setup.h"
#include "verify/runs/last_run.h"
#include "verify/verdict.h"

namespace tidemark::verify {

/// How the last run came to leave the row of a story's headline wrong. It goes by whether the table had that
/// row before, and whether the run selected it. Empty if those do not tell.
std::string why_of(const Story& story, const History& history, const LastRun& run, const ModelSetup& setup);

/// What the difference alone tells of a model whose post-hook deletes rows; or empty.
std::string why_despite_hook(const Difference& difference, const ModelFacts& model);

}  // namespace tidemark::verify
