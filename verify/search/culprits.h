#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "verify/inputs/setup.h"
#include "verify/runs/database.h"
#include "verify/runs/last_run.h"

/// Finds by experiment which test of the SQL decides a row: it is taken out, and the select is run again.
namespace tidemark::verify {

/// A test that decides a row of a story.
struct Culprit {
  std::string text;  ///< As it was sent.
  std::string view;  ///< The model upstream that has it; empty for the one that is verified.
  /// The text with that row's values in the place of its operands; empty if those are not known.
  std::string reading;
  Row values;
  bool is_null = false;                      ///< It is neither true nor false for that row.
  std::vector<const Condition*> conditions;  ///< What the plan makes of it: two for a `between`.
};

/// Needs the database as it is just before the run, and leaves it so.
class Experiments {
 public:
  Experiments(const LastRun& run, const ModelSetup& setup, Database& database)
      : run_(run), setup_(setup), database_(database) {}

  using Goal = std::function<bool(const Rows&)>;

  /// The fewest of the incremental run's own tests without which its rows would meet the goal.
  std::vector<Culprit> keeping_run_from(const Goal& goal) const;
  /// The one test, of a full refresh or a view upstream, without which that would meet the goal.
  std::optional<Culprit> keeping_full_refresh_from(const Goal& goal) const;
  /// The first of the incremental run's own tests that passes just one row.
  std::optional<Culprit> passing_one_row() const;
  /// Nothing if its select fails.
  std::optional<Rows> full_refresh() const;

 private:
  const LastRun& run_;
  const ModelSetup& setup_;
  Database& database_;
};

}  // namespace tidemark::verify
