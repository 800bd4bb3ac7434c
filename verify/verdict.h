#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "verify/rows.h"

/// What `verify` found out about one model.
namespace tidemark::verify {

enum class Scenario {
  rerun,
  empty_start,
  new_row,
  update,
  late_row,
  tie,
  null_key,
  duplicate_delivery,
  soft_delete,
  random,  ///< Short histories that mix the changes of the others.
  loads,   ///< The user's own states of the inputs, one after the other.
};

/// As in JSON: `empty-start`.
std::string_view name_of(Scenario scenario);

/// What happens to an input, or what is special about a run.
enum class Change {
  rerun,  ///< Nothing changes.
  empty_start,
  new_row,
  same_day,       ///< A new row on the day of the newest, where the filter sees only the day.
  sibling,        ///< A new row in a group that has rows.
  unusual_row,    ///< A new row with a value that the SQL tests for.
  straggler,      ///< A new row that is older than the last run, or than another input's newest.
  burst,          ///< More new rows than a run takes.
  joined_row,     ///< A joined or excluded input gets a row for an earlier one.
  unmatched_row,  ///< An outer join finds no match for a new row.
  late_row,
  late_sibling,
  tie,
  null_key,
  redelivery,
  update,
  version,  ///< A deduplicated input gets another row for one thing.
  deletion_mark,
  deletion,
};

enum class Outcome {
  holds,
  broken,
  limit,    ///< The table differs, for a reason that lies beyond the fair preconditions.
  skipped,  ///< It could not happen, or proved nothing.
};

std::string_view name_of(Outcome outcome);

/// How the table differs from a full refresh. Rows are counted as often as they occur.
struct Difference {
  enum class Kind {
    missing,     ///< Only a full refresh has it.
    stale,       ///< The table has it in place of the next row,
    expected,    ///< which a full refresh has.
    duplicated,  ///< The table has it more often than a full refresh does.
    extra,       ///< Only the table has it.
  };
  struct Line {
    Kind kind = Kind::missing;
    Row row;

    /// It is one of a stale row and the expected one.
    bool is_paired() const { return kind == Kind::stale || kind == Kind::expected; }
  };

  std::vector<std::string> columns;  ///< Those that were compared.
  std::vector<Line> lines;
  size_t rows = 0;
  size_t full_refresh_rows = 0;
  size_t missing = 0;  ///< With the `expected` ones.
  size_t extra = 0;    ///< With the `stale` and the `duplicated` ones.

  bool has(Kind kind) const;
  /// Those in which a stale row differs from the expected one.
  std::vector<std::string> stale_columns() const;
  /// The row that a wrong one stands in place of, or the reverse; null if there is none. With no key to pair
  /// them, it is the one that agrees in the most columns, and in more than half.
  const Row* counterpart_of(const Line& line) const;
  /// The first in which a wrong row differs from its counterpart; empty if none has one.
  std::string first_wrong_column() const;
};

std::string_view name_of(Difference::Kind kind);

/// One thing that happens in a story.
struct Event {
  enum class Kind { insert, update, remove, load, run };
  Kind kind = Kind::run;
  std::string text;   ///< "`shop.orders` gets a row", "first run at 2026-06-17 12:00:00".
  Rows rows;          ///< The rows as they then are, or the one that is removed.
  std::string input;  ///< Whose rows they are.
  /// Its rows are only there for others to be joined to, and the fault does not turn on them.
  bool is_aside = false;
  bool is_backfill = false;  ///< A run for a past date or batch.
};

/// One sequence of changes and runs, and how it ended.
struct Story {
  Scenario scenario = Scenario::rerun;
  std::string title;  ///< "a row arrives late"
  std::vector<Event> events;
  std::string failure;          ///< Why the last run failed; empty if none did.
  Difference difference;        ///< Of no use after a failure.
  std::string script;           ///< Runs it on a new DuckDB, with nothing else, and shows the difference.
  std::vector<Change> changes;  ///< What it needs to go wrong. Not known of the user's own rows.
  std::vector<std::string> decisive;  ///< The columns on which it turns, the most telling first.

  /// Why its changes are taken to be possible: "rows of `shop.orders` can change, as …".
  std::vector<std::string> premises;
  std::string why;  ///< How the last run goes wrong; empty if that is not known.
  /// What else the steps do not show: where a value comes from, or a setting that has no effect.
  std::vector<std::string> notes;
  std::string method;  ///< What each incremental run does; empty if the story has no such run.

  /// It needs nothing but runs and new rows, so it will happen to any data.
  bool is_inevitable() const;
};

/// Whether `story` is likelier to happen than `other`, or else does more harm, or else is shorter.
bool is_worse(const Story& story, const Story& other);

struct ScenarioResult {
  Scenario scenario = Scenario::rerun;
  Outcome outcome = Outcome::skipped;
  std::string reason;          ///< Why it was skipped, or is a limit.
  std::optional<Story> story;  ///< If it is broken or a limit; with `--load`, whenever it was run.
  /// Set if it could happen to the model and was not seen to hold: what the user can do about that.
  std::string help;
};

struct ModelVerdict {
  Outcome outcome = Outcome::skipped;  ///< Never a limit.
  std::string reason;                  ///< Why it was skipped,
  std::string help;                    ///< and what the user can do about that.
  std::vector<ScenarioResult> scenarios;
  std::optional<Story> story;  ///< If it is broken: the worst one, made as short as it can be.
  /// What a model that holds does not survive: "a row that is committed out of order is lost".
  std::vector<std::string> limits;
  /// What a model that holds was taken on trust for: "rows of `shop.orders` never change".
  std::vector<std::string> assumptions;
  std::vector<std::string>
      ignored_columns;         ///< They hold the run's own time, or a value made anew by each run.
  bool keeps_history = false;  ///< It may have rows that a full refresh has not.
  /// What was stood in for or left out, so that the model could run. Whole sentences.
  std::vector<std::string> replaced;
};

}  // namespace tidemark::verify
