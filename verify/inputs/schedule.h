#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "verify/inputs/control_tables.h"
#include "verify/skip.h"

namespace tidemark::verify {

using Time = std::chrono::sys_seconds;
using Duration = std::chrono::seconds;

/// A Wednesday in the middle of a month, so that the days round it share its week and its month.
constexpr Time usual_first_run = std::chrono::sys_days(std::chrono::year(2026) / 6 / 17) +
                                 std::chrono::hours(12) + std::chrono::minutes(30);

/// A var or an environment variable that a scheduler sets on each run.
struct RunDate {
  std::string name;
  bool is_exclusive_end = false;  ///< It is set to the day after.
};

/// When a model runs, and how far back its runs look.
struct Schedule {
  Time first_run = usual_first_run;
  Duration oldest_age{};  ///< The age of the oldest row, which no lookback reaches.

  std::vector<RunDate> run_dates;
  /// How long before its date the newest day lies that a run loads: one day, if it loads "yesterday".
  std::chrono::days run_date_lag{};
  TimeUnit batch_size = TimeUnit::none;  ///< Set for a microbatch model.
  bool follows_clock = false;            ///< The clock, a run date or batches pick its rows.
  bool has_watermark = false;
  /// How long after its time a row may first be due: the week or month that a bound is cut to, or else a day.
  std::chrono::days longest_lag{1};

  std::vector<Duration> lookbacks;
  std::vector<Duration>
      edges;  ///< The starts of its windows, a full refresh's too, that lie a day back or more.
  std::optional<Duration> shortest_lookback;  ///< Zero if it has none; empty if one is not known.
  /// Set if a run reads further back than it writes, for a window function. It then counts on a row each day.
  std::chrono::days context{};
  /// If the filter may be on the day of a load, or is on a week or a month: a period's rows then come at
  /// once.
  Duration period{};
  /// Why it is not known which rows a run should pick.
  std::optional<Skip> doubt;

  bool is_run_for_dates() const { return !run_dates.empty() || batch_size != TimeUnit::none; }
  /// The values of the run dates for a run on that day.
  std::map<std::string, std::string> vars_for(Time day) const;
};

Schedule schedule_of(const Inputs& inputs, const std::vector<ControlledBound>& bounds);

/// The vars whose dates a template prints into a condition, other than as the fallback of a watermark.
std::vector<std::string_view> date_vars_in(const Condition& condition);

/// `2026-06-17`
std::string format_date(Time time);

}  // namespace tidemark::verify
