#include "verify/search/history_runner.h"
#include "verify/histories/let_through.h"

namespace tidemark::verify {

using std::chrono::days;

HistoryResult HistoryRunner::run(History& history, Scrutiny scrutiny) {
  History possible = history;
  HistoryResult checked = run_as_given(history, scrutiny);
  if (checked.outcome != Outcome::broken || checked.always_fails) return checked;
  std::string limit = keep_what_is_let_through(possible, setup_.chain.graph());
  if (limit.empty()) return checked;

  HistoryResult rest = run_as_given(possible, scrutiny);
  if (rest.outcome == Outcome::broken) {
    history = std::move(possible);
    return rest;
  }
  checked.outcome = Outcome::limit;
  checked.reason = std::move(limit);
  return checked;
}

HistoryResult HistoryRunner::run_as_given(History& history, Scrutiny scrutiny) {
  // To judge a run takes a rebuild, after which the history has to start again.
  for (History rest = history;;) {
    HistoryResult checked = checker_.try_check(rest, scrutiny);
    const size_t taken = checked.steps_taken;
    const bool is_whole = taken == rest.steps.size();
    History start = rest.before(taken);
    start.needs_effect &= is_whole;
    if (is_whole || checked.gap != Gap::no_effect) checked = settle(start, std::move(checked), scrutiny);
    // More rows may break a tie, but they make no rows real.
    const bool goes_on =
        checked.outcome == Outcome::holds || checked.gap == Gap::no_effect || checked.gap == Gap::ambiguous;
    has_met_tie_ |= checked.gap == Gap::ambiguous;
    if (is_whole || !goes_on) {
      history = std::move(start);
      return checked;
    }
    rest.steps[taken - 1].is_compared = false;
  }
}

/// A model that loads only whole days is right a day later, and one that takes a snapshot each month, a month
/// later.
HistoryResult HistoryRunner::settle(History& history, HistoryResult checked, Scrutiny scrutiny) {
  const Difference& difference = checked.story.difference;
  const bool differs = !difference.lines.empty();
  const bool is_gated = setup_.comparison.is_gated_by_clock;
  if ((!setup_.schedule.follows_clock && !is_gated) || (!differs && checked.gap != Gap::no_effect))
    return checked;
  // Copies of a day's rows do not go away, though a day later they pass for history.
  const bool has_copies = setup_.comparison.leeway.stamps_runs &&
                          (is_gated ? difference.has(Difference::Kind::duplicated) : difference.extra > 0);
  if (has_copies) return checked;

  const days lag = std::max(setup_.schedule.run_date_lag, days(1));
  for (const days wait : {lag, days(7), days(31), days(92)}) {
    History longer = history;
    for (Step& step : longer.steps) step.is_compared = false;
    const Time end = history.steps.back().time;
    // Each of these runs may be the only one that loads its day.
    for (days day(1); day < std::min(lag, wait); ++day)
      longer.steps.push_back({.kind = Step::Kind::run, .time = end + day, .is_compared = false});
    longer.steps.push_back({.kind = Step::Kind::run, .time = end + wait});
    HistoryResult settled = checker_.try_check(longer, scrutiny);
    if (settled.gap == Gap::unfinished) return settled;
    if (!differs || settled.outcome == Outcome::holds) {
      if (differs) lag_ = std::max(lag_, wait);
      history = std::move(longer);
      return settled;
    }
    if (!is_gated && wait >= setup_.schedule.longest_lag) break;
  }
  return checked;
}

}  // namespace tidemark::verify
