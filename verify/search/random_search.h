#pragma once

#include <optional>

#include "verify/histories/row_maker.h"
#include "verify/search/shrink.h"

namespace tidemark::verify {

struct RandomOutcome {
  ScenarioResult result{.scenario = Scenario::random};  ///< With no story.
  std::optional<Breakage> breakage;
  /// The changes that could not be played because they gave rows that the project rules out.
  std::vector<std::string> assumptions;
  std::vector<std::string> limits;  ///< Why each difference that it found is no fault.
};

/// Those that `search_at_random` plays if each of them holds.
std::vector<History> first_random_histories(const ModelSetup& setup, const RowStyle& style, size_t mixed);

/// Plays each kind of change that the assumptions allow on its own, and then `mixed` histories of them all.
/// It holds only if every kind was played to the end, and reached the output if it has to.
RandomOutcome search_at_random(HistoryRunner& runner, const ModelSetup& setup, const RowStyle& style,
                               size_t mixed);

}  // namespace tidemark::verify
