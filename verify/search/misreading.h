#pragma once

#include <string>

#include "verify/inputs/setup.h"
#include "verify/verdict.h"

namespace tidemark::verify {

/// No model that is in use misses every new row. If the story of a plain one says so, verify has more likely
/// made the wrong rows or runs. This gives the sign of that in words, or nothing if the story can stand.
std::string misreading_in(const Story& story, const ModelSetup& setup);

}  // namespace tidemark::verify
