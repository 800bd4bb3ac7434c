#include "verify/search/shrink.h"

#include <algorithm>
#include <optional>
#include <set>
#include <span>
#include "compiler/source/text.h"
#include "verify/histories/values.h"
#include "verify/scenarios/possible_changes.h"
#include "verify/scenarios/titles.h"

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
           return (line.is_paired() && is_same_value) ||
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

/// The version of a row that a step finds; null if the step brings it in.
const InputRow* version_before(const Steps& steps, size_t index, size_t id) {
  for (size_t i = index; i-- > 0;) {
    const auto row = std::ranges::find(steps[i].rows, id, &InputRow::id);
    if (row != steps[i].rows.end() &&
        (steps[i].kind != Step::Kind::insert || version_before(steps, i, id) == nullptr))
      return &*row;
  }
  return nullptr;
}

/// A test lists the states of a thing in their order, more often than not.
bool goes_back(const Column& column, const InputRow& before, const InputRow& after) {
  const auto place_in = [&](const InputRow& row) {
    return std::ranges::find(column.domain->accepted, row.cells[column.position].value_or(""));
  };
  return place_in(after) < place_in(before);
}

/// Of the columns that an update changes, the likeliest to change first. Names come early in a table, and say
/// which thing a row is.
InputColumns by_likelihood_of_change(const InputRow& before, const InputRow& after, const ModelSetup& setup) {
  InputColumns columns(after.table->columns.rbegin(), after.table->columns.rend());
  std::erase_if(columns, [&](const Column* column) {
    return !column->is_free || before.cells[column->position] == after.cells[column->position];
  });
  const InputColumns shown = columns_in_output(setup);
  std::ranges::stable_sort(columns, {}, [&](Column* column) {
    return std::tuple(!contains(shown, column), goes_back(*column, before, after),
                      !column->has(Trait::is_status), column->domain->type == ValueType::text);
  });
  return columns;
}

/// The step, but one of its rows differs from `other` in none of the columns that decide nothing, and then in
/// one of them at a time. Empty if that is so already.
std::vector<Step> closer_to(const InputRow& other, const Step& step, size_t row, const ModelSetup& setup) {
  constexpr size_t most_tried = 4;
  const InputColumns changed = by_likelihood_of_change(other, step.rows[row], setup);
  if (changed.empty()) return {};
  Step bare = step;
  for (const Column* column : changed) bare.rows[row].cells[column->position] = other.cells[column->position];
  std::vector<Step> closer = {bare};
  for (size_t i = 0; changed.size() > 1 && i < std::min(changed.size(), most_tried); ++i) {
    const size_t position = changed[i]->position;
    closer.emplace_back(bare).rows[row].cells[position] = step.rows[row].cells[position];
  }
  return closer;
}

/// The same update, but of one column that decides nothing, or of none beside the one that it is about.
std::vector<Step> narrower_updates(const Steps& steps, size_t index, const ModelSetup& setup) {
  const Step& step = steps[index];
  const InputRow* before = version_before(steps, index, step.rows.front().id);
  if (before == nullptr || step.rows.size() > 1) return {};
  std::vector<Step> narrower = closer_to(*before, step, 0, setup);
  if (step.chosen.empty() && !narrower.empty()) narrower.erase(narrower.begin());
  return narrower;
}

/// An earlier row of the same input that agrees with this one on its part of the model's key; or null.
const InputRow* earlier_row_with_key_of(const InputRow& row, std::span<const Step> earlier,
                                        const ModelSetup& setup) {
  InputColumns key = setup.inputs.feeding(setup.model.key_values());
  std::erase_if(key, [&](const Column* part) { return part->table != row.table; });
  for (const Step& step : earlier) {
    for (const InputRow& other : step.rows) {
      const auto is_shared = [&](const Column* part) {
        return other.cells[part->position] == row.cells[part->position];
      };
      if (other.table == row.table && other.id != row.id && !key.empty() &&
          std::ranges::all_of(key, is_shared))
        return &other;
    }
  }
  return nullptr;
}

/// Two rows with one key are most often about one thing, and then differ in little.
std::vector<Step> closer_siblings(const Steps& steps, size_t index, const ModelSetup& setup) {
  const Step& step = steps[index];
  for (size_t row = 0; row < step.rows.size(); ++row) {
    const InputRow* sibling = earlier_row_with_key_of(step.rows[row], std::span(steps).first(index), setup);
    if (sibling == nullptr || version_before(steps, index, step.rows[row].id) != nullptr) continue;
    std::vector<Step> closer = closer_to(*sibling, step, row, setup);
    // An exact copy would be another story.
    if (!closer.empty()) closer.erase(closer.begin());
    return closer;
  }
  return {};
}

/// The rows of a late step, dated just before the run that finds them.
Step on_time(const Steps& steps, size_t index) {
  const auto run = std::find_if(steps.begin() + static_cast<ptrdiff_t>(index), steps.end(), is_run);
  const Times times = times_at(run->time - std::chrono::minutes(2));
  Step step = steps[index];
  for (InputRow& row : step.rows) {
    for (const Column* column : row.table->columns) {
      Cell& cell = row.cells[column->position];
      if (column->is_time() && cell && version_before(steps, index, row.id) == nullptr)
        cell = time_cell(*column, times);
    }
  }
  std::erase_if(step.chosen, [](const Domain* domain) { return domain->is_time(); });
  InputColumns group;
  for (const Domain* domain : step.chosen) group.push_back(domain->columns.front());
  step.change = group.empty() ? Change::new_row : Change::sibling;
  step.title_alone = "a new row arrives";
  step.title = group.empty() ? step.title_alone : titles::sibling(group);
  return step;
}

std::vector<Step> milder_forms_of(const History& history, size_t index, const ModelSetup& setup) {
  const Step& step = history.steps[index];
  if (step.kind == Step::Kind::update) return narrower_updates(history.steps, index, setup);
  const bool is_late = step.change == Change::late_row || step.change == Change::late_sibling;
  if (is_late && history.scenario == Scenario::random) return {on_time(history.steps, index)};
  return step.kind == Step::Kind::insert ? closer_siblings(history.steps, index, setup) : Steps();
}

/// A story must not seem to need more than it does: a row that is late, or one that changes all over.
Breakage with_milder_steps(Breakage best, const ModelSetup& setup, HistoryRunner& runner) {
  for (size_t index = 0; index < best.history.steps.size(); ++index) {
    for (Step& step : milder_forms_of(best.history, index, setup)) {
      History milder = best.history;
      milder.steps[index] = std::move(step);
      HistoryResult checked = runner.run(milder);
      if (!is_same_fault(checked, milder)) continue;
      best = {std::move(milder), std::move(checked.story)};
      break;
    }
  }
  return best;
}

}  // namespace

Breakage shrink(const Breakage& breakage, const ModelSetup& setup, HistoryRunner& runner) {
  if (setup.schedule.context != std::chrono::days()) return breakage;
  const Breakage shortest = with_fewer_inputs(with_fewer_steps(breakage, setup.schedule, runner), runner);
  return with_milder_steps(shortest, setup, runner);
}

}  // namespace tidemark::verify
