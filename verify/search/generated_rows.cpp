// Runs each scenario on rows that are made for it, and finds the worst story.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include <map>
#include "compiler/source/text.h"
#include "verify/scenarios/scenarios.h"
#include "verify/search/causes.h"
#include "verify/search/misreading.h"
#include "verify/search/random_search.h"
#include "verify/search/search.h"
#include "verify/search/telling.h"
#include "verify/search/why.h"
#include "verify/skip.h"

namespace tidemark::verify {
namespace {

/// `new_row` comes before those that it vouches for.
constexpr std::array scenario_order = {
    Scenario::rerun,      Scenario::new_row, Scenario::empty_start, Scenario::update,
    Scenario::late_row,   Scenario::tie,     Scenario::null_key,    Scenario::duplicate_delivery,
    Scenario::soft_delete};

/// These show nothing unless their row reaches the table. The others may be ruled out by a test, or change
/// only what the model does not read.
bool needs_new_row(Scenario scenario) {
  return scenario == Scenario::new_row || scenario == Scenario::empty_start || scenario == Scenario::late_row;
}

class Search {
 public:
  Search(const Environment& environment, const ModelSetup& setup)
      : setup_(setup), runner_(environment, setup) {}

  ModelVerdict run(size_t random_count) {
    if (setup_.inputs.tables.empty()) return run_without_inputs();
    const RowStyle style = find_style();
    const Scenarios scenarios(setup_, style);
    rehearse(scenarios, style, random_count);
    for (const Scenario scenario : scenario_order) {
      verdict_.scenarios.push_back(halt_.empty() ? try_scenario(scenario, scenarios)
                                                 : ScenarioResult{.scenario = scenario, .reason = halt_});
    }
    verdict_.scenarios.push_back(try_random(style, random_count));
    std::sort(verdict_.scenarios.begin(), verdict_.scenarios.end(),
              [](const ScenarioResult& a, const ScenarioResult& b) { return a.scenario < b.scenario; });
    if (!untold_.empty()) {
      verdict_.outcome = Outcome::broken;
      tell_worst_story();
    } else if (const ScenarioResult* open = first_open_scenario()) {
      verdict_.reason =
          fmt::format("the scenario `{}` could not be checked: {}", name_of(open->scenario), open->reason);
      verdict_.help = open->help;
    } else {
      verdict_.outcome = Outcome::holds;
      list_assumptions(style);
      find_limits(scenarios);
    }
    return std::move(verdict_);
  }

 private:
  /// Only the clock can change for a calendar, a constant or the empty shell of a table.
  ModelVerdict run_without_inputs() {
    History history = Scenarios(setup_, {}).reruns_over_days();
    HistoryResult checked = runner_.run(history);
    if (!checked.always_fails && setup_.schedule.doubt) throw Skip(*setup_.schedule.doubt);
    if (checked.outcome == Outcome::broken) {
      if (checked.always_fails) halt_at_failure(history, checked);
      verdict_.scenarios = {note({std::move(history), std::move(checked.story)})};
      verdict_.outcome = Outcome::broken;
      tell_worst_story();
      return std::move(verdict_);
    }
    if (checked.outcome != Outcome::holds && checked.gap != Gap::no_effect)
      throw Skip(checked.reason, help::use_warehouse);
    return {.outcome = Outcome::holds,
            .scenarios = {{Scenario::rerun, Outcome::holds}},
            .assumptions = {"only its own runs write to its table, as it reads no other"}};
  }

  /// The first way to make rows with which the model has some, and passes its tests.
  RowStyle find_style() {
    try {
      return find_style(false);
    } catch (const CannotRun& failure) {
      if (failure.kind != SqlError::Kind::conversion && failure.kind != SqlError::Kind::bad_value) throw;
      return find_style(true);
    }
  }

  RowStyle find_style(bool has_digits_for_text) {
    std::optional<Skip> skip;
    for (const RowStyle& style : styles_for(setup_.inputs, has_digits_for_text)) {
      const History history = Scenarios(setup_, style).histories_of(Scenario::rerun).histories.front();
      const HistoryResult checked = runner_.checker().check(history, HistoryChecker::Scrutiny::always);
      if (!checked.always_fails && setup_.schedule.doubt) throw Skip(*setup_.schedule.doubt);
      if (checked.outcome != Outcome::skipped) {
        plain_rerun_ = checked;
        return style;
      }
      if (!skip) skip = Skip(checked.reason, checked.help);
    }
    throw Skip(*skip);
  }

  void rehearse(const Scenarios& scenarios, const RowStyle& style, size_t random_count) {
    std::vector<History> histories;
    const auto add = [&](std::vector<History> more) {
      std::ranges::move(more, std::back_inserter(histories));
    };
    for (const Scenario scenario : scenario_order) add(scenarios.histories_of(scenario).histories);
    if (plain_rerun_.outcome != Outcome::broken) {
      if (why_not_random().empty()) add(first_random_histories(setup_, style, random_count));
      add(scenarios.limits());
    }
    runner_.checker().rehearse(std::move(histories));
  }

  /// It holds only if all its histories finished, and one of them showed the table to be right.
  ScenarioResult try_scenario(Scenario scenario, const Scenarios& scenarios) {
    Histories found = scenarios.histories_of(scenario);
    ScenarioResult result{.scenario = scenario, .reason = found.why_none};
    std::optional<ScenarioResult> open;
    if (!found.help.empty()) open = {.scenario = scenario, .reason = found.why_none, .help = found.help};
    for (History& history : found.histories) {
      const bool is_plainest = &history == &found.histories.front();
      HistoryResult checked =
          scenario == Scenario::rerun && is_plainest ? plain_rerun_ : runner_.run(history);
      if (checked.outcome == Outcome::broken) {
        if (scenario == Scenario::new_row && is_plainest) {
          if (std::string reason = misreading_in(checked.story, setup_); !reason.empty())
            return halt_as_misread(std::move(reason));
        }
        if (checked.always_fails) halt_at_failure(history, checked);
        return note({std::move(history), std::move(checked.story)});
      }
      if (checked.outcome == Outcome::limit) {
        result = {scenario, Outcome::limit, checked.reason, std::move(checked.story)};
      } else if (checked.outcome == Outcome::holds) {
        if (result.outcome != Outcome::limit) result = {scenario, Outcome::holds};
      } else if (checked.gap == Gap::unfinished || history.is_required) {
        if (!open) open = {.scenario = scenario, .reason = checked.reason, .help = checked.help};
      } else if (is_plainest) {
        result.reason = checked.reason;
        if (needs_new_row(scenario)) result.help = checked.help;
      }
    }
    return open.value_or(std::move(result));
  }

  ScenarioResult try_random(const RowStyle& style, size_t count) {
    if (std::string reason = why_not_random(); !reason.empty())
      return {.scenario = Scenario::random, .reason = reason};
    RandomOutcome outcome = search_at_random(runner_, setup_, style, count);
    ruled_out_ = std::move(outcome.assumptions);
    random_limits_ = std::move(outcome.limits);
    return outcome.breakage ? note(std::move(*outcome.breakage)) : std::move(outcome.result);
  }

  std::string why_not_random() const {
    if (!halt_.empty()) return halt_;
    if (untold_.size() > untold_.count(Scenario::empty_start)) return "it is broken already";
    if (setup_.schedule.context != std::chrono::days()) return "its window functions count on one row a day";
    return "";
  }

  void halt_at_failure(History& history, HistoryResult& checked) {
    halt_ = "its runs fail whatever the rows";
    history.steps.resize(checked.steps_taken);
    std::erase_if(history.steps, std::not_fn(is_run));
    std::erase_if(checked.story.events, [](const Event& event) { return event.kind != Event::Kind::run; });
    history.title = cause_of_failure(setup_.model, /*is_first_run=*/history.steps.size() == 1);
  }

  ScenarioResult halt_as_misread(std::string reason) {
    halt_ = std::move(reason);
    return {.scenario = Scenario::new_row, .reason = halt_, .help = std::string(help::own_rows)};
  }

  ScenarioResult note(Breakage breakage) {
    // Only a short history tells which of several unusual values is to blame.
    if (std::ranges::count(breakage.history.steps, Change::unusual_row, &Step::change) > 1)
      breakage = shrink(breakage, setup_, runner_);
    Story story = told(breakage, setup_);
    untold_.emplace(story.scenario, std::move(breakage));
    return {story.scenario, Outcome::broken, "", story};
  }

  /// A story that is made shorter may do less harm, and so give way to another.
  void tell_worst_story() {
    for (;;) {
      std::optional<Story>* worst = nullptr;
      for (ScenarioResult& result : verdict_.scenarios) {
        if (result.outcome == Outcome::broken && (worst == nullptr || is_worse(*result.story, **worst)))
          worst = &result.story;
      }
      if (worst == nullptr) return;
      verdict_.story = *worst;
      const auto breakage = untold_.extract((*worst)->scenario);
      if (breakage.empty()) return;
      const Breakage shortest = shrink(breakage.mapped(), setup_, runner_);
      *worst = told(shortest, setup_, explanation_of(shortest));
    }
  }

  Explanation explanation_of(const Breakage& breakage) {
    Explanation found;
    const Story story = told(breakage, setup_);
    if (!story.failure.empty()) found.why = why_of_failure(story, setup_.model);
    if (!found.why.empty() || std::ranges::count_if(breakage.history.steps, is_run) < 2) return found;
    runner_.checker().before_last_run(breakage.history, [&](const LastRun& run, Database& database) {
      found = explain(story, breakage.history, run, setup_, database);
    });
    return found;
  }

  void list_assumptions(const RowStyle& style) {
    std::vector<std::string>& texts = verdict_.assumptions = AllowedChanges(setup_, style).assumptions();
    texts.insert(texts.end(), ruled_out_.begin(), ruled_out_.end());
    if (runner_.has_met_tie()) texts.emplace_back("where rows tie, as in an `order by`, any of them will do");
    const auto lag = runner_.lag().count();
    if (lag == 1) texts.emplace_back("the table may lag behind a full refresh until the next day's run");
    if (lag > 1)
      texts.push_back(fmt::format("the table may lag behind a full refresh by up to {} days", lag));
  }

  const ScenarioResult* first_open_scenario() const {
    for (const ScenarioResult& result : verdict_.scenarios) {
      if (!result.help.empty()) return &result;
    }
    return nullptr;
  }

  void find_limits(const Scenarios& scenarios) {
    const auto add = [&](const std::string& limit) {
      if (!contains(verdict_.limits, limit)) verdict_.limits.push_back(limit);
    };
    for (const ScenarioResult& result : verdict_.scenarios) {
      if (result.outcome == Outcome::limit) add(result.reason);
    }
    std::ranges::for_each(random_limits_, add);
    for (const History& history : scenarios.limits()) {
      const HistoryResult checked = runner_.checker().try_check(history);
      if (checked.outcome == Outcome::limit) add(history.limit);
      if (checked.gap == Gap::unfinished)
        add(fmt::format("it may be that {}; the check did not finish: {}", history.limit, checked.reason));
    }
  }

  const ModelSetup& setup_;
  HistoryRunner runner_;
  ModelVerdict verdict_;
  HistoryResult plain_rerun_;
  std::map<Scenario, Breakage> untold_;  ///< Those that have not been made short.
  std::vector<std::string> ruled_out_;   ///< The changes that gave rows which could not be real.
  std::vector<std::string> random_limits_;
  std::string halt_;  ///< Why the remaining scenarios are not run.
};

}  // namespace

ModelVerdict verify_on_generated_rows(const Environment& environment, const ModelSetup& setup,
                                      size_t random_histories) {
  return Search(environment, setup).run(random_histories);
}

}  // namespace tidemark::verify
