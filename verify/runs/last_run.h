#pragma once

#include <string>
#include <vector>

#include "compiler/facts/facts.h"
#include "verify/rows.h"
#include "verify/runs/database.h"

namespace tidemark::verify {

/// What the last run of a story has to work with.
struct LastRun {
  std::string name;  ///< "the last run", or the run for a past date that comes just before it.
  Rows stored;       ///< Its table, before the run.
  Rows selected;
  /// Its windows, with the values that their bounds then have: "`ordered_on > 2026-06-17`".
  std::vector<std::string> filters;
};

/// `model` must be rendered for the run that is due. A bound that cannot be computed on its own is left out.
std::vector<std::string> filters_with_values(const ModelFacts& model, Database& database);

}  // namespace tidemark::verify
