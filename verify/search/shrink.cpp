#include "verify/search/shrink.h"

#include <algorithm>
#include <optional>
#include <set>
#include <span>
#include "compiler/source/text.h"

namespace tidemark::verify {
namespace {

using Steps = std::vector<Step>;

/// Whether a later step would bring in one of this step's rows, with its old times, after a run.
bool is_relied_on(const Steps& steps, size_t index) {
  std::set<size_t> earlier;
  std::set<size_t> own;
  bool has_run = false;
  for (size_t i = 0; i < steps.size(); ++i) {
    has_run |= i > index && is_run(steps[i]);
    if (steps[i].kind != Step::Kind::insert) continue;
    for (const InputRow& row : steps[i].rows) {
      if (has_run && own.contains(row.id) && !earlier.contains(row.id)) return true;
      if (!has_run) (i == index ? own : earlier).insert(row.id);
    }
  }
  return false;
}

size_t runs_in(const Steps& steps, size_t end) {
  return static_cast<size_t>(
      std::count_if(steps.begin(), steps.begin() + static_cast<ptrdiff_t>(end), is_run));
}

bool can_leave_out_run(const History& history, size_t index, const Schedule& schedule) {
  const Steps& steps = history.steps;
  if (index + 1 == steps.size()) return false;
  if (history.scenario != Scenario::random) return steps[index].is_optional && is_run(steps[index + 1]);
  // To a model that follows the clock, a gap between runs is an outage.
  return runs_in(steps, steps.size()) > 2 && (!schedule.follows_clock || runs_in(steps, index) == 0);
}

bool can_leave_out(const History& history, size_t index, const Schedule& schedule) {
  const Steps& steps = history.steps;
  if (is_run(steps[index])) return can_leave_out_run(history, index, schedule);
  if (is_relied_on(steps, index)) return false;
  if (history.scenario == Scenario::random || steps[index].is_optional) return true;
  // The last change between two runs stays, or the story would be that of another scenario.
  return !is_run(steps[index + 1]) || (index > 0 && !is_run(steps[index - 1]));
}

/// Without those of `count` steps that can go. Where one must stay it is the last, which is the mildest.
History without(History history, size_t first, size_t count, const Schedule& schedule) {
  for (size_t i = first; count > 0 && i < history.steps.size(); --count) {
    if (can_leave_out(history, i, schedule)) {
      history.steps.erase(history.steps.begin() + static_cast<ptrdiff_t>(i));
    } else {
      ++i;
    }
  }
  return history;
}

bool is_same_fault(const HistoryResult& checked, const History& history) {
  return checked.outcome == Outcome::broken &&
         (!checked.starts_empty || history.scenario == Scenario::empty_start);
}

/// Leaves out many steps at a time, and then ever fewer.
Breakage shortened(Breakage best, const Schedule& schedule, HistoryRunner& runner,
                   HistoryRunner::Scrutiny scrutiny) {
  const auto leaves_out = [&](size_t first, size_t count) {
    const size_t length = best.history.steps.size();
    History shorter = without(best.history, first, count, schedule);
    if (shorter.steps.size() == length) return false;
    HistoryResult checked = runner.run(shorter, scrutiny);
    if (!is_same_fault(checked, shorter) || shorter.steps.size() >= length) return false;
    best = {std::move(shorter), std::move(checked.story)};
    return true;
  };
  // A step that goes can free one that came before it.
  bool has_shrunk = false;
  for (size_t count = 8; count > 1 || has_shrunk;) {
    count = std::max<size_t>(count / 2, 1);
    has_shrunk = false;
    for (size_t first = 0; first < best.history.steps.size();) {
      if (leaves_out(first, count)) {
        has_shrunk = best.history.scenario == Scenario::random;
      } else {
        first += count;
      }
    }
  }
  return best;
}

std::vector<const InputTable*> watched_in(const History& history) {
  std::vector<const InputTable*> tables;
  for (const Step& step : history.steps) {
    for (const InputRow& row : step.rows) {
      if (row.table->is_watched && !contains(tables, row.table)) tables.push_back(row.table);
    }
  }
  return tables;
}

/// Nothing if a step is about these inputs alone.
std::optional<History> without_rows_of(History history, std::span<const InputTable* const> tables) {
  for (Step& step : history.steps) {
    std::erase_if(step.rows, [&](const InputRow& row) { return std::ranges::count(tables, row.table) > 0; });
    if (!is_run(step) && step.rows.empty()) return std::nullopt;
  }
  return history;
}

/// Whether all that is wrong in `story` was so in `known`. A join that finds no row may cause another fault.
bool shows_nothing_new(const Story& story, const Story& known) {
  const std::vector<std::string> wrong = story.difference.stale_columns();
  const bool is_same_value = !wrong.empty() && wrong == known.difference.stale_columns();
  return story.failure == known.failure &&
         std::ranges::all_of(story.difference.lines, [&](const Difference::Line& line) {
           // The other values of a stale row may come from the inputs that are left out.
           const bool is_paired =
               line.kind == Difference::Kind::stale || line.kind == Difference::Kind::expected;
           return (is_paired && is_same_value) ||
                  std::ranges::any_of(known.difference.lines, [&](const Difference::Line& old) {
                    return old.kind == line.kind && old.row == line.row;
                  });
         });
}

/// Each step gives a row to every arm of a union, and most often one arm is enough.
Breakage with_fewer_inputs(Breakage best, HistoryRunner& runner) {
  constexpr size_t most_attempts = 12;
  size_t attempts = 0;
  std::vector<const InputTable*> tables = watched_in(best.history);
  for (size_t count = tables.size() / 2; count > 0; count /= 2) {
    for (size_t first = 0; first + count <= tables.size() && attempts++ < most_attempts;) {
      std::optional<History> fewer = without_rows_of(best.history, std::span(tables).subspan(first, count));
      HistoryResult checked = fewer ? runner.run(*fewer) : HistoryResult();
      if (fewer && is_same_fault(checked, *fewer) && shows_nothing_new(checked.story, best.story)) {
        best = {std::move(*fewer), std::move(checked.story)};
        tables = watched_in(best.history);
      } else {
        first += count;
      }
    }
  }
  return best;
}

Breakage with_fewer_steps(const Breakage& breakage, const Schedule& schedule, HistoryRunner& runner) {
  // Fewer rows are seldom less real, so it is enough to examine the last history.
  History shortest = shortened(breakage, schedule, runner, HistoryRunner::Scrutiny::none).history;
  if (shortest.steps.size() == breakage.history.steps.size()) return breakage;
  HistoryResult checked = runner.run(shortest);
  if (is_same_fault(checked, shortest)) return {std::move(shortest), std::move(checked.story)};
  return shortened(breakage, schedule, runner, HistoryRunner::Scrutiny::of_differences);
}

}  // namespace

Breakage shrink(const Breakage& breakage, const Schedule& schedule, HistoryRunner& runner) {
  if (schedule.context != std::chrono::days()) return breakage;
  return with_fewer_inputs(with_fewer_steps(breakage, schedule, runner), runner);
}

}  // namespace tidemark::verify
