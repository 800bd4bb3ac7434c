#include "verify/search/random_search.h"

#include <fmt/core.h>

#include <algorithm>

#include "verify/scenarios/random_histories.h"

namespace tidemark::verify {
namespace {

using Changes = std::span<const PossibleChange>;

/// Beyond that many inputs or groups, several share a history, so that a union of a hundred stays quick.
constexpr size_t most_histories_of_a_kind = 6;
constexpr size_t most_attempts = 4;

/// The changes that are played together.
std::vector<Changes> portions_of(Changes changes) {
  std::vector<Changes> portions;
  while (!changes.empty()) {
    const size_t alike = std::ranges::count(changes, changes.front().change, &PossibleChange::change);
    const size_t size = (alike + most_histories_of_a_kind - 1) / most_histories_of_a_kind;
    for (size_t at = 0; at < alike; at += size)
      portions.push_back(changes.subspan(at, std::min(size, alike - at)));
    changes = changes.subspan(alike);
  }
  return portions;
}

/// The same rows, with only the last run, which is then a full build.
History as_one_run(History history) {
  const Step last = history.steps.back();
  std::erase_if(history.steps, is_run);
  history.steps.push_back(last);
  return history;
}

class RandomSearch {
 public:
  RandomSearch(HistoryRunner& runner, const ModelSetup& setup, const RowStyle& style)
      : runner_(runner), setup_(setup), style_(style) {}

  RandomOutcome run(size_t mixed) {
    const std::vector<PossibleChange> changes = possible_changes(setup_, style_);
    const std::vector<Changes> portions = portions_of(changes);
    for (size_t i = 0; i < portions.size() && !outcome_.breakage; ++i)
      play_alone(portions[i], i, portions.size());
    // One that shows nothing is made up for, up to a point.
    for (size_t seed = 0, held = 0; held < mixed && seed < 2 * mixed && !outcome_.breakage; ++seed)
      held += run(mixed_history(setup_, style_, changes, seed)).outcome == Outcome::holds ? 1 : 0;

    ScenarioResult& result = outcome_.result;
    if (outcome_.breakage) {
      result = {Scenario::random, Outcome::broken};
    } else if (result.help.empty() && has_held_) {
      result = {Scenario::random, Outcome::holds};
    } else if (result.reason.empty()) {
      result.reason =
          mixed == 0 ? "`--histories` is 0" : "none of its histories gave rows that could be real";
    }
    return std::move(outcome_);
  }

 private:
  void play_alone(Changes changes, size_t seed, size_t stride) {
    const bool must_reach = std::ranges::any_of(changes, &PossibleChange::must_reach_output);
    HistoryResult checked;
    for (size_t attempt = 0; attempt < most_attempts; ++attempt) {
      History history = history_of_only(setup_, style_, changes, seed + attempt * stride);
      history.needs_effect = must_reach;
      checked = run(std::move(history));
      if (checked.outcome != Outcome::skipped || checked.gap == Gap::unfinished) return;
    }
    const std::string change = changes.front().in_words();
    if (checked.gap == Gap::unreal && !must_reach) {
      outcome_.assumptions.push_back(
          fmt::format("there is never {} (when it was tried, {})", change, checked.reason));
    } else {
      leave_open(fmt::format("with {}, {}", change, checked.reason), checked.help);
    }
  }

  HistoryResult run(History history) {
    HistoryResult checked = runner_.run(history);
    // That fault belongs to `empty-start`.
    if (checked.outcome == Outcome::broken && checked.starts_empty) {
      return {.gap = Gap::no_effect,
              .reason = "none of the first rows gets through its joins and filters",
              .help = std::string(help::own_rows)};
    }
    if (checked.outcome == Outcome::broken) outcome_.breakage = {history, checked.story};
    if (checked.outcome == Outcome::limit) outcome_.limits.push_back(checked.reason);
    has_held_ |= checked.outcome == Outcome::holds;
    if (checked.gap != Gap::unfinished) return checked;
    // Drawn values on which even a full build fails, such as a zero to divide by, could not be real.
    if (runner_.checker().try_check(as_one_run(history)).gap == Gap::unfinished) {
      checked.gap = Gap::ambiguous;
    } else {
      leave_open(checked.reason, checked.help);
    }
    return checked;
  }

  void leave_open(const std::string& reason, const std::string& help) {
    if (outcome_.result.help.empty())
      outcome_.result = {.scenario = Scenario::random, .reason = reason, .help = help};
  }

  HistoryRunner& runner_;
  const ModelSetup& setup_;
  const RowStyle& style_;
  RandomOutcome outcome_;
  bool has_held_ = false;
};

}  // namespace

std::vector<History> first_random_histories(const ModelSetup& setup, const RowStyle& style, size_t mixed) {
  const std::vector<PossibleChange> changes = possible_changes(setup, style);
  std::vector<History> histories;
  for (const Changes portion : portions_of(changes))
    histories.push_back(history_of_only(setup, style, portion, histories.size()));
  for (size_t seed = 0; seed < mixed; ++seed) histories.push_back(mixed_history(setup, style, changes, seed));
  return histories;
}

RandomOutcome search_at_random(HistoryRunner& runner, const ModelSetup& setup, const RowStyle& style,
                               size_t mixed) {
  return RandomSearch(runner, setup, style).run(mixed);
}

}  // namespace tidemark::verify
