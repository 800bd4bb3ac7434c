#pragma once

#include "verify/runs/history_checker.h"

namespace tidemark::verify {

/// Runs histories of one model, and compares its table with a full refresh after each run.
class HistoryRunner {
 public:
  using Scrutiny = HistoryChecker::Scrutiny;

  HistoryRunner(const Environment& environment, const ModelSetup& setup)
      : setup_(setup), checker_(environment, setup) {}

  /// `history` loses what follows the first run that does not pass, and gains a run if the model needs one.
  /// A difference that needs a change which a model upstream would not pass on is a limit.
  HistoryResult run(History& history, Scrutiny scrutiny = Scrutiny::of_differences);
  HistoryChecker& checker() { return checker_; }
  /// The longest that it took a table that was wrong to be right again by itself.
  std::chrono::days lag() const { return lag_; }
  /// Whether a table differed, and passed because a full refresh had several right answers.
  bool has_met_tie() const { return has_met_tie_; }

 private:
  HistoryResult run_as_given(History& history, Scrutiny scrutiny);
  HistoryResult settle(History& history, HistoryResult checked, Scrutiny scrutiny);

  const ModelSetup& setup_;
  HistoryChecker checker_;
  std::chrono::days lag_{};
  bool has_met_tie_ = false;
};

}  // namespace tidemark::verify
