#include "verify/runs/history_checker.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>
#include "compiler/source/text.h"
#include "verify/inputs/folds.h"
#include "verify/skip.h"

namespace tidemark::verify {
namespace {

/// After so many steps.
Tolerance tolerance_in(const History& history, size_t steps, const ComparisonRules& comparison) {
  if (history.adds_no_versions) return {};
  const auto is_update = [](const Step& step) {
    return step.kind == Step::Kind::update ||
           contains(std::array{Change::version, Change::deletion_mark, Change::deletion}, step.change);
  };
  return tolerance_of(comparison, history.scenario == Scenario::duplicate_delivery ||
                                      std::ranges::any_of(std::span(history.steps).first(steps), is_update));
}

/// Whether the same rows and runs come in the same order.
bool is_same_course(const History& a, const History& b) {
  return std::ranges::equal(a.steps, b.steps, [](const Step& one, const Step& other) {
    return one.kind == other.kind && one.time == other.time && one.rows == other.rows;
  });
}

/// Whether the table has the right rows, and only values of such columns are wrong in them.
template <typename Test>
bool differs_only_in(const Difference& difference, Test is_such_column) {
  return std::ranges::all_of(difference.lines, &Difference::Line::is_paired) &&
         std::ranges::all_of(difference.stale_columns(), is_such_column);
}

/// Why a difference is one that the model's author accepts; empty if it is not.
std::string limit_in(const Difference& difference, const History& history, const ModelSetup& setup) {
  const auto sources_of = [&](const std::string& name) {
    return setup.inputs.feeding({setup.chain.output().column(to_lower(name))});
  };
  const auto is_load_time = [&](const std::string& name) {
    const InputColumns columns = sources_of(name);
    return !columns.empty() && std::ranges::all_of(columns, [](const Column* column) {
      return column->is_time() && column->role.role == TimeRole::load && !column->is_filtered;
    });
  };
  if (history.scenario == Scenario::duplicate_delivery && differs_only_in(difference, is_load_time))
    return "a row that is delivered twice keeps the load time of its first delivery";
  // A total or a watermark that the merge leaves out is a slip.
  const auto is_kept = [&](const std::string& name) {
    const Value* column = setup.chain.output().column(to_lower(name));
    return column != nullptr && setup.model.keeps_first_value(to_lower(name)) &&
           fold_behind(column) == nullptr && std::ranges::none_of(sources_of(name), &Column::is_filtered);
  };
  const auto changes_row = [](const Step& step) {
    return step.kind == Step::Kind::update || step.change == Change::version ||
           step.change == Change::deletion_mark;
  };
  if (std::ranges::none_of(history.steps, changes_row) && differs_only_in(difference, is_kept))
    return fmt::format("`{}` stays as it was first loaded, as the merge leaves it out",
                       difference.stale_columns().front());
  return "";
}

bool ranks_in_full_refresh(const ModelSetup& setup) {
  return std::ranges::any_of(setup.chain.tables(), [&](const Table* table) {
    return table->binding != setup.model.next_run.get() && deduplication_of(*table) != nullptr;
  });
}

bool has_only_copies(const Difference& difference) {
  return !difference.lines.empty() && std::ranges::all_of(difference.lines, [](const Difference::Line& line) {
    return line.kind == Difference::Kind::duplicated;
  });
}

HistoryResult unreal(std::string reason) {
  return {.gap = Gap::unreal, .reason = std::move(reason), .help = std::string(help::own_rows)};
}

HistoryResult without_effect(std::string reason) {
  return {.gap = Gap::no_effect, .reason = std::move(reason), .help = std::string(help::own_rows)};
}

}  // namespace

HistoryChecker::HistoryChecker(const Environment& environment, const ModelSetup& setup)
    : environment_(environment), setup_(setup), runner_(environment, setup), inputs_(setup.inputs) {}

HistoryResult HistoryChecker::check(const History& history, Scrutiny scrutiny) {
  if (std::optional<HistoryResult> recalled = recall(history, scrutiny)) return std::move(*recalled);
  steps_taken_ = history.steps.size();
  reset();
  std::optional<StoryScript> opening = std::exchange(opening_, std::nullopt);
  HistoryResult checked = take_steps(history, scrutiny);
  checked.steps_taken = steps_taken_;
  checked.starts_empty = first_table_.rows.empty();
  if (!has_failed_) opening_ = std::move(opening);
  return checked;
}

HistoryResult HistoryChecker::try_check(const History& history, Scrutiny scrutiny) {
  try {
    return check(history, scrutiny);
  } catch (const Skip& skip) {
    return {.gap = Gap::unfinished, .reason = skip.what(), .help = skip.help, .steps_taken = steps_taken_};
  }
}

void HistoryChecker::rehearse(std::vector<History> histories) {
  if (!control_ || !opening_) return;
  histories.push_back(control_->first);
  std::optional<std::vector<RehearsedRuns>> runs;
  try {
    const std::optional<Playbook> playbook = playbook_for(runner_, setup_, histories);
    if (!playbook) return;
    reset();  // SQL that still reads the inputs themselves now finds no rows, and so fails the control.
    runs = verify::rehearse(histories, *playbook, setup_.inputs, runner_.database());
  } catch (const Skip&) {
    return;  // The history that meets it says what is wrong.
  } catch (const DuckDbStopped&) {
    opening_.reset();
  }
  const auto agrees = [&](Rows Tables::*table) {
    return compare(runs->back().back().*table, control_->second.*table, setup_.comparison).lines.empty();
  };
  if (!runs || !agrees(&Tables::incremental) || !agrees(&Tables::full_refresh)) return;
  for (size_t i = 0; i < histories.size(); ++i)
    rehearsed_.push_back({std::move(histories[i]), std::move((*runs)[i])});
}

/// Nothing if the history was not rehearsed, or a table differed: only playing it can tell the story.
std::optional<HistoryResult> HistoryChecker::recall(const History& history, Scrutiny scrutiny) {
  const auto found = std::ranges::find_if(
      rehearsed_, [&](const Rehearsed& rehearsed) { return is_same_course(rehearsed.history, history); });
  if (found == rehearsed_.end() || scrutiny == Scrutiny::always) return std::nullopt;
  const RehearsedRuns& runs = found->runs;
  if (runs.empty()) return std::nullopt;
  first_table_ = runs.front().incremental;
  size_t played = 0;
  for (size_t step = 0; step < history.steps.size(); ++step) {
    if (!is_run(history.steps[step])) continue;
    if (++played > runs.size()) return std::nullopt;
    if (step + 1 < history.steps.size() && (played == 1 || !history.steps[step].is_compared)) continue;
    Tolerance tolerance = tolerance_in(history, step + 1, setup_.comparison);
    if (!difference_in(runs[played - 1], tolerance).lines.empty()) return std::nullopt;
  }
  HistoryResult checked = judge_agreement(history, runs.back().full_refresh);
  checked.steps_taken = history.steps.size();
  checked.starts_empty = first_table_.rows.empty();
  return checked;
}

void HistoryChecker::before_last_run(const History& history,
                                     const std::function<void(const LastRun&, Database&)>& look) {
  if (setup_.model.write.is_microbatch) return;
  try {
    reset();
    // A hook or an experiment may leave more behind than `reset` clears.
    opening_.reset();
    if (const std::optional<LastRun> run = play_until_last_run(history)) look(*run, runner_.database());
  } catch (const Skip&) {
    return;  // The story stands without a reason.
  } catch (const DuckDbStopped&) {
    return;
  }
}

std::optional<LastRun> HistoryChecker::play_until_last_run(const History& history) {
  Story unused;
  const std::vector<Step>& steps = history.steps;
  for (auto change = steps.begin();;) {
    const auto run = std::find_if(change, steps.end(), is_run);
    inputs_.apply({change, run}, runner_.database(), unused);
    change = run + 1;
    const std::vector<Time> touched = inputs_.take_touched();
    if (change == steps.end()) return runner_.foresee(run->time, touched);
    if (runner_.backfill(run->time, run->time, touched, unused) || runner_.run(run->time, run->time, unused))
      return std::nullopt;
  }
}

void HistoryChecker::reset() {
  if (!opening_) {
    runner_.open();
    runner_.create_schemas(setup_.inputs.tables);
    inputs_.create(runner_.database());
    opening_ = runner_.database().log();
    return;
  }
  runner_.drop_table();
  inputs_.clear(runner_.database());
  runner_.database().log() = *opening_;
  runner_.log_views();
}

HistoryResult HistoryChecker::take_steps(const History& history, Scrutiny scrutiny) {
  Story story{.scenario = history.scenario, .title = history.title};
  const std::vector<Step>& steps = history.steps;
  for (auto change = steps.begin(); change != steps.end();) {
    const bool is_first = change == steps.begin();
    const auto run = std::find_if(change, steps.end(), is_run);
    inputs_.apply({change, run}, runner_.database(), story);
    change = run + 1;
    steps_taken_ = static_cast<size_t>(change - steps.begin());

    std::optional<Failure> failure = runner_.backfill(run->time, run->time, inputs_.take_touched(), story);
    if (!failure) failure = runner_.run(run->time, run->time, story);
    has_failed_ = failure.has_value();
    if (failure) return judge_failure(history.before(steps_taken_), *failure, std::move(story));
    if (is_first) first_table_ = runner_.database().query("select * from " + runner_.table());

    const bool is_last = change == steps.end();
    if (!is_last && (is_first || !run->is_compared)) continue;
    if (is_last && (runner_.has_hooks() || scrutiny == Scrutiny::always)) break;
    const std::optional<Tables> tables = glance(run->time);
    if (!tables) break;
    Tolerance tolerance = tolerance_in(history, steps_taken_, setup_.comparison);
    story.difference = difference_in(*tables, tolerance);
    if (story.difference.lines.empty()) {
      if (is_last) return judge_agreement(history, tables->full_refresh);
    } else if (scrutiny == Scrutiny::none && !runner_.has_hooks() && setup_.stand_ins.columns.empty()) {
      return {.outcome = Outcome::broken, .story = std::move(story)};
    } else {
      break;
    }
  }
  return judge(history.before(steps_taken_), scrutiny, std::move(story));
}

std::optional<Tables> HistoryChecker::glance(Time now) {
  std::optional<Rows> selected = runner_.preview(now, now);
  if (!selected) return std::nullopt;
  return Tables{runner_.database().query("select * from " + runner_.table()), std::move(*selected)};
}

Difference HistoryChecker::difference_in(const Tables& tables, Tolerance& tolerance) const {
  const bool has_own_stamps = setup_.comparison.leeway.stamps_runs && !setup_.comparison.is_stamped_by_input;
  std::optional<Difference> copies = has_own_stamps ? exact_copies(tables) : std::nullopt;
  Difference rest =
      without_tolerated(compare(tables.incremental, tables.full_refresh, setup_.comparison), tolerance);
  // Old rows that were alike from the first run on are no copies.
  if (tolerance.old_rows && (has_only_copies(rest) || (copies && rest.lines.empty())) &&
      !compare(tables.incremental, first_table_, setup_.comparison).has(Difference::Kind::duplicated))
    return {};
  if (!copies) return rest;
  tolerance = {};
  return std::move(*copies);
}

HistoryResult HistoryChecker::judge_agreement(const History& history, const Rows& full_refresh) const {
  if (full_refresh.rows.empty() && first_table_.rows.empty())
    return without_effect("none of the generated rows gets through its joins and filters");
  if (history.needs_effect && compare(first_table_, full_refresh, setup_.comparison).lines.empty())
    return without_effect("the generated change makes no difference to a full refresh");
  return {.outcome = Outcome::holds};
}

HistoryResult HistoryChecker::judge(const History& history, Scrutiny scrutiny, Story story) {
  const Time end = history.steps.back().time;
  const Tables tables = read_and_rebuild(runner_, end, end);
  Tolerance tolerance = tolerance_in(history, history.steps.size(), setup_.comparison);
  if (scrutiny == Scrutiny::always) control_ = {history, tables};
  story.difference = difference_in(tables, tolerance);
  const bool differs = !story.difference.lines.empty();
  // Rows that no full refresh makes anything of are most likely not what the model expects.
  if (tables.full_refresh.rows.empty() && first_table_.rows.empty() && !setup_.inputs.tables.empty())
    return judge_agreement(history, tables.full_refresh);
  const bool is_doubtful = differs && history.limit.empty() && lies_in_stand_ins(tables, tolerance, setup_);
  if (differs && !is_doubtful && scrutiny == Scrutiny::none)
    return {.outcome = Outcome::broken, .story = std::move(story)};

  if (differs || (scrutiny == Scrutiny::always && !tables.full_refresh.rows.empty())) {
    std::string objection = objection_to_rows(runner_, environment_, setup_, history, tables.full_refresh);
    if (!objection.empty()) return unreal(std::move(objection));
  }
  if (!differs) return judge_agreement(history, tables.full_refresh);
  if (is_doubtful) throw doubt_about_stand_ins(story.difference, setup_);
  if (history.scenario == Scenario::tie && !history.limit.empty() && story.difference.missing == 0)
    return unreal("the table differs, but not because of the tie");
  if (history.scenario == Scenario::duplicate_delivery && ranks_in_full_refresh(setup_) &&
      tables.full_refresh.rows.size() > first_table_.rows.size())
    return unreal("the ranking of a full refresh keeps both copies, so it does not expect an exact one");
  story.script = script_of(runner_, story.difference.columns, tolerance);
  if (depends_on_order(history, tables.full_refresh)) {
    return {.gap = Gap::ambiguous,
            .reason = "its full refresh gives other rows when the input is stored in another order",
            .help = "add a tie-breaker to each `order by`, and an order to each `first` or `any_value`"};
  }
  std::string limit = history.limit.empty() ? limit_in(story.difference, history, setup_) : history.limit;
  return {.outcome = limit.empty() ? Outcome::broken : Outcome::limit,
          .reason = std::move(limit),
          .story = std::move(story)};
}

HistoryResult HistoryChecker::judge_failure(const History& history, const Failure& failure, Story story) {
  const Blame blame = blame_for(failure, environment_, setup_);
  // A constraint that stops even the first run says what the rows must look like.
  if (failure.run == Run::Kind::first && failure.error.kind == SqlError::Kind::rejected_rows)
    return unreal("the generated rows break one of its constraints: " + failure.error.message);
  if (blame == Blame::ours) throw CannotRun(failure.error);
  story.failure = failure.error.message;
  story.script = script_of_failure(runner_, failure);

  if (blame == Blame::rows) {
    const Time end = history.steps.back().time;
    const Tables tables = read_and_rebuild(runner_, end, end);
    std::string objection = objection_to_rows(runner_, environment_, setup_, history, tables.full_refresh);
    if (!objection.empty()) return unreal(std::move(objection));
  }
  const bool is_limit = blame == Blame::rows && !history.limit.empty();
  return {.outcome = is_limit ? Outcome::limit : Outcome::broken,
          .reason = is_limit ? history.limit : "",
          .story = std::move(story),
          .always_fails = blame == Blame::model};
}

bool HistoryChecker::depends_on_order(const History& history, const Rows& full_refresh) {
  const Time end = history.steps.back().time;
  // Drawn values repeat, so the first row and the last may agree where one between them does not.
  const size_t turns = history.scenario == Scenario::random ? 3 : 1;
  for (size_t turn = 0; turn < turns; ++turn) {
    inputs_.reorder(runner_.database(), turn);
    const Rows again = read_and_rebuild(runner_, end, end).full_refresh;
    if (!compare(again, full_refresh, setup_.comparison).lines.empty()) return true;
  }
  return false;
}

}  // namespace tidemark::verify
