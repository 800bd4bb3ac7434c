#pragma once

#include <optional>
#include <string>

#include <functional>
#include "verify/rehearsal/rehearsal.h"
#include "verify/runs/guards.h"
#include "verify/runs/input_tables.h"

namespace tidemark::verify {

/// Why a history showed nothing either way.
enum class Gap {
  none,
  unfinished,  ///< A run ended in an error that may not be the model's.
  unreal,      ///< Its rows could not be in the project.
  ambiguous,   ///< Its rows have no single right answer.
  no_effect,   ///< Its change does not alter a full refresh.
};

/// How a history ended.
struct HistoryResult {
  Outcome outcome = Outcome::skipped;
  Gap gap = Gap::none;
  std::string reason;  ///< Why it was skipped, or is a limit.
  std::string help;    ///< What the user can do about a skip.
  Story story;
  size_t steps_taken = 0;     ///< The last of them is the run that was judged.
  bool starts_empty = false;  ///< The first run left the table empty.
  bool always_fails = false;  ///< The run fails whatever the rows.
};

/// Runs the histories of one model on generated rows.
class HistoryChecker {
 public:
  HistoryChecker(const Environment& environment, const ModelSetup& setup);

  enum class Scrutiny {
    none,            ///< A difference is taken at its word, and its story has no script.
    of_differences,  ///< Rows that could not be real are harmless where the table is right.
    always,
  };
  /// Judges the first run after which the table may be wrong, or else the last, and stops there.
  /// Throws a `Skip` if the model cannot be run, or a run fails in a way that may be our fault.
  HistoryResult check(const History& history, Scrutiny scrutiny = Scrutiny::of_differences);
  /// The same, but such an error leaves the history unfinished.
  HistoryResult try_check(const History& history, Scrutiny scrutiny = Scrutiny::of_differences);

  /// Plays these histories all at once, if the model allows it. `check` then need not play one in which the
  /// table stays right. It does nothing before a history has been checked with `Scrutiny::always`.
  void rehearse(std::vector<History> histories);

  /// Plays a history up to its last run, and shows that to `look`, unless it is not one select and one write.
  void before_last_run(const History& history, const std::function<void(const LastRun&, Database&)>& look);

 private:
  struct Rehearsed {
    History history;
    RehearsedRuns runs;
  };

  std::optional<HistoryResult> recall(const History& history, Scrutiny scrutiny);
  void reset();
  std::optional<LastRun> play_until_last_run(const History& history);
  HistoryResult take_steps(const History& history, Scrutiny scrutiny);
  /// The table, and what a full refresh would select; nothing if that takes a rebuild.
  std::optional<Tables> glance(Time now);
  /// `tolerance` becomes what was allowed for.
  Difference difference_in(const Tables& tables, Tolerance& tolerance) const;
  HistoryResult judge_agreement(const History& history, const Rows& full_refresh) const;
  HistoryResult judge(const History& history, Scrutiny scrutiny, Story story);
  HistoryResult judge_failure(const History& history, const Failure& failure, Story story);
  bool depends_on_order(const History& history, const Rows& full_refresh);

  const Environment& environment_;
  const ModelSetup& setup_;
  ModelRunner runner_;
  InputTables inputs_;
  /// The log of the empty inputs. Not set while the database may hold what a failed run left behind.
  std::optional<StoryScript> opening_;
  Rows first_table_;
  size_t steps_taken_ = 0;
  bool has_failed_ = false;  ///< The latest run did.
  /// A history that was played alone, and its last tables. A rehearsal counts only if it gives the same.
  std::optional<std::pair<History, Tables>> control_;
  std::vector<Rehearsed> rehearsed_;
};

}  // namespace tidemark::verify
