#pragma once

#include <string>
#include <vector>

#include "verify/rows.h"

namespace tidemark::verify {

/// A model upstream that runs with the one that is verified.
struct ViewSelect {
  std::string model;
  std::string opening;  ///< `create or replace view … as`, in DuckDB's SQL.
  std::string select;   ///< In the adapter's SQL.
};

/// What the last run of a story has to work with.
struct LastRun {
  std::string name;  ///< "the last run", or the run for a past date that comes just before it.
  Rows stored;       ///< Its table, before the run.
  Rows spared;       ///< The same after its pre-hooks.
  Rows selected;

  // In the adapter's SQL.
  std::string select;
  std::string select_of_full_refresh;
  std::vector<ViewSelect> views;
};

}  // namespace tidemark::verify
