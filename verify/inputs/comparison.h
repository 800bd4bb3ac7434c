#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/facts/finer_grain.h"
#include "compiler/facts/leeway.h"
#include "verify/inputs/schedule.h"

namespace tidemark::verify {

/// What it takes for a model's table to agree with its full refresh.
struct ComparisonRules {
  Leeway leeway;

  std::vector<std::string> key;  ///< The columns by which a run finds the rows to replace.
  /// Set if the project shows that several rows share a key.
  std::optional<FinerGrain> finer_grain;
  bool key_may_repeat = false;            ///< Even in rows that were not made to share it.
  std::vector<std::string> nullable_key;  ///< The parts of the key that the SQL can make null.

  /// A run adds rows only once the clock has passed the stamp of the last that did.
  bool is_gated_by_clock = false;
  /// Its rows have the time at which a parent was built. Generated rows keep theirs, so a copy is no fault.
  bool is_stamped_by_input = false;

  bool keeps_history() const { return leeway.stamps_runs || leeway.keeps_versions || leeway.outlasts_inputs; }
};

ComparisonRules comparison_of(const Inputs& inputs, const Schedule& schedule);

}  // namespace tidemark::verify
