#pragma once

#include <string>
#include <vector>

#include "verify/search/culprits.h"

namespace tidemark::verify {

/// "`day > (select max(day) from {{ this }})`, which reads `2026-06-17 > 2026-06-17`"
std::string quoted(const Culprit& culprit, const ModelFacts& model);

/// Where its values come from, if the rows of the story do not show that.
std::vector<std::string> notes_on(const Culprit& culprit, const LastRun& run, const ModelSetup& setup);

}  // namespace tidemark::verify
