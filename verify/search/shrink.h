#pragma once

#include "verify/search/history_runner.h"

namespace tidemark::verify {

/// A history after which the table is wrong, and its story.
struct Breakage {
  History history;
  Story story;
};

/// Leaves out every step and every watched input that the fault does not need, and makes the steps that are
/// left as mild as they can be.
Breakage shrink(const Breakage& breakage, const ModelSetup& setup, HistoryRunner& runner);

}  // namespace tidemark::verify
