#include "verify/search/telling.h"

#include <algorithm>
#include <set>
#include <span>

#include "compiler/bind/declared.h"
#include "compiler/source/text.h"
#include "verify/histories/history_builder.h"
#include "verify/inputs/folds.h"
#include "verify/runs/compare.h"
#include "verify/scenarios/business_time.h"
#include "verify/search/causes.h"
#include "verify/search/method.h"

namespace tidemark::verify {
namespace {

constexpr size_t most_sources_shown = 3;

template <typename T>
void add_once(std::vector<T>& items, const T& item) {
  if (!contains(items, item)) items.push_back(item);
}

std::span<Column* const> first_few(const InputColumns& columns) {
  return std::span(columns).first(std::min(columns.size(), most_sources_shown));
}

/// What a history whose steps have no titles is about.
Change change_of(Scenario scenario) {
  switch (scenario) {
    case Scenario::empty_start: return Change::empty_start;
    case Scenario::new_row: return Change::new_row;
    case Scenario::update: return Change::update;
    case Scenario::late_row: return Change::late_row;
    case Scenario::tie: return Change::tie;
    case Scenario::null_key: return Change::null_key;
    case Scenario::duplicate_delivery: return Change::redelivery;
    case Scenario::soft_delete: return Change::deletion_mark;
    default: return Change::rerun;
  }
}

/// Whether it is worth telling even of a row that comes before the first run.
bool is_out_of_the_ordinary(Change change) {
  return change == Change::unmatched_row || change == Change::unusual_row || change == Change::late_row ||
         change == Change::late_sibling;
}

bool is_same_kind(Change one, Change other) {
  const auto is_late = [](Change change) {
    return change == Change::late_row || change == Change::late_sibling;
  };
  return one == other || (is_late(one) && is_late(other));
}

/// One step for each kind of change, in their order: the first that follows a run, if any does.
std::vector<const Step*> telling_steps(const History& history) {
  std::vector<const Step*> steps;
  const auto add = [&](const Step& step) {
    const auto is_like_it = [&](const Step* known) { return is_same_kind(known->change, step.change); };
    if (!step.title.empty() && std::ranges::none_of(steps, is_like_it)) steps.push_back(&step);
  };
  const auto first_run = std::ranges::find_if(history.steps, is_run);
  std::for_each(first_run, history.steps.end(), add);
  for (const Step& step : std::span(history.steps.begin(), first_run)) {
    if (is_out_of_the_ordinary(step.change)) add(step);
  }
  std::ranges::sort(steps);
  return steps;
}

/// Whether a row before the step has all the values that it was given, other than its times.
bool has_earlier_sibling(const Step& step, const History& history) {
  const auto is_shared = [&](const Domain* domain, const Step& earlier) {
    const Column& column = *domain->columns.front();
    const auto own = std::ranges::find(step.rows, column.table, &InputRow::table);
    return domain->is_time() || own == step.rows.end() ||
           std::ranges::any_of(earlier.rows, [&](const InputRow& row) {
             return row.table == column.table && row.cells[column.position] == own->cells[column.position];
           });
  };
  return std::any_of(history.steps.data(), &step, [&](const Step& earlier) {
    return !is_run(earlier) &&
           std::ranges::all_of(step.chosen, [&](const Domain* domain) { return is_shared(domain, earlier); });
  });
}

std::string title_of_whole(const History& history) {
  const auto is_in_group = [&](const Step& step) {
    return !step.chosen.empty() && has_earlier_sibling(step, history);
  };
  if (!history.title_without_group.empty() && std::ranges::none_of(history.steps, is_in_group))
    return history.title_without_group;
  return history.title.empty() ? "it runs again on the same rows" : history.title;
}

void give_title(Story& story, const History& history) {
  std::vector<std::string> titles;
  for (const Step* step : telling_steps(history)) {
    const bool is_alone = !step->title_alone.empty() && !has_earlier_sibling(*step, history);
    titles.push_back(is_alone ? step->title_alone : step->title);
    story.changes.push_back(step->change);
  }
  const std::vector<Step>& steps = history.steps;
  const bool ends_with_rerun = steps.size() > 1 && is_run(steps[steps.size() - 2]);
  if (titles.empty()) {
    story.changes = {change_of(history.scenario)};
    titles = {title_of_whole(history)};
  } else if (ends_with_rerun) {
    titles.emplace_back("it then runs twice");
  }
  if (std::ranges::any_of(story.events, &Event::is_backfill)) titles.emplace_back("its date is run again");
  if (ends_with_rerun) add_once(story.changes, Change::rerun);
  story.title = join(titles, ", and ");
}

/// Those from which the first wrong value of a stale row is computed, or by which that row is picked.
InputColumns sources_of_stale_value(const Story& story, const ModelSetup& setup) {
  const std::string wrong = story.difference.first_wrong_column();
  if (wrong.empty()) return {};
  InputColumns sources = setup.inputs.feeding({setup.chain.output().column(to_lower(wrong))});
  for (const Value* ranking : rankings_of(setup.model)) {
    for (Column* column : setup.inputs.feeding(ranking->order)) add_once(sources, column);
  }
  return sources;
}

/// The inputs that the model watches, that a step is about, from which a wrong value comes, or that multiply
/// the rows. If none of them says which row of the model is meant, those of the key are added.
std::set<std::string> leading_inputs(const Story& story, const History& history, const ModelSetup& setup) {
  std::set<std::string> labels;
  for (const InputTable* table : setup.inputs.watched()) labels.insert(table->label);
  const auto is_watched = [](const InputRow& row) { return row.table->is_watched; };
  for (const Step& step : history.steps) {
    if (step.change == Change::unusual_row) labels.insert(step.chosen.front()->columns.front()->table->label);
    if (step.kind == Step::Kind::insert && std::ranges::any_of(step.rows, is_watched)) continue;
    for (const InputRow& row : step.rows) labels.insert(row.table->label);
  }
  // A value that a union of many lookups may give is not explained by showing them all.
  const size_t most = labels.size() + most_sources_shown;
  for (const Column* column : sources_of_stale_value(story, setup)) {
    if (labels.size() < most) labels.insert(column->table->label);
  }
  for (const Table& select : setup.model.next_run->tables) {
    if (story.difference.missing == 0 || !has_cross_join(select)) continue;
    for (const Join& join : select.joins) {
      if (join.kind != sql::JoinKind::cross || join.right.empty()) continue;
      for (const Table* scan : setup.chain.inputs_beneath(*join.right.front()->table))
        labels.insert(scan->label);
    }
  }
  const InputColumns key = setup.inputs.feeding(setup.model.key_values());
  if (std::ranges::none_of(key, [&](const Column* part) { return labels.contains(part->table->label); })) {
    for (const Column* part : key) labels.insert(part->table->label);
  }
  return labels;
}

std::vector<std::string> null_parts_of_key(const Difference& difference, const ModelSetup& setup) {
  std::vector<std::string> parts = setup.comparison.key;
  std::erase_if(parts, [&](const std::string& part) {
    const std::optional<size_t> position = position_of(difference.columns, part);
    return !position || std::ranges::all_of(difference.lines, [&](const Difference::Line& line) {
      return line.row[*position].has_value();
    });
  });
  return parts;
}

/// A table has room for only a few, so no one kind may take it all.
void find_decisive_columns(Story& story, const History& history, const ModelSetup& setup,
                           const std::set<std::string>& leading) {
  constexpr size_t first_sources = 2;
  const auto add = [&](const Column* column) { add_once(story.decisive, column->path()); };
  for (const Column& column : setup.inputs.columns) {
    if (column.is_filtered || (column.marks_deletion() && contains(story.changes, Change::deletion_mark)))
      add(&column);
  }
  InputColumns changed = changed_columns(history);
  std::erase_if(changed, [](const Column* column) { return column->is_time(); });
  std::ranges::for_each(first_few(changed), add);
  const InputColumns sources = sources_of_stale_value(story, setup);
  std::ranges::for_each(std::span(sources).first(std::min(sources.size(), first_sources)), add);
  for (const Step& step : history.steps) {
    const Column* clock =
        step.kind == Step::Kind::update ? arrival_time_of(*step.rows.front().table) : nullptr;
    if (clock != nullptr) add(clock);
    for (const Domain* domain : step.chosen) std::ranges::for_each(domain->columns, add);
  }
  std::ranges::for_each(sources, add);
  std::ranges::for_each(setup.inputs.feeding(setup.model.key_values()), add);
  for (const Column& column : setup.inputs.columns) {
    const auto links_it = [&](const Column* other) {
      return other->table != column.table && leading.contains(other->table->label);
    };
    if (leading.contains(column.table->label) && std::ranges::any_of(column.domain->columns, links_it))
      add(&column);
  }
}

/// The second element of a list may account for rows that seem to come from nowhere.
bool hides_list_elements(const Story& story, const Inputs& inputs, const std::set<std::string>& shown) {
  return story.difference.full_refresh_rows > 1 &&
         std::ranges::any_of(inputs.columns, [&](const Column& column) {
           return column.is_element() && shown.contains(column.table->label);
         });
}

}  // namespace

Story told(const Breakage& breakage, const ModelSetup& setup, const Explanation& explanation) {
  Story story = breakage.story;
  give_title(story, breakage.history);
  if (const std::string cause = hidden_cause(story, setup.inputs); !cause.empty()) {
    story.title += ", as " + cause;
  } else if (outlives_window(story, setup.model)) {
    story.title = "that row grows too old for a filter that a full refresh has too";
  }
  story.premises = premises_of(story, setup.inputs, setup.schedule);
  story.why = explanation.why;
  story.notes = explanation.notes;
  for (const std::string& note : notes_on_config(story, setup.inputs)) add_once(story.notes, note);

  std::set<std::string> leading = leading_inputs(story, breakage.history, setup);
  for (const Column* column : first_few(explanation.deciding)) {
    leading.insert(column->table->label);
    add_once(story.decisive, column->path());
  }
  for (const std::string& column : null_parts_of_key(story.difference, setup))
    add_once(story.decisive, column);
  if (setup.model.write.effect == WriteEffect::replaces_partitions) {
    for (const Setting& partition : setup.model.partitions)
      add_once(story.decisive, plain_name(partition.configured.text));
  }
  for (const std::string& column : explanation.stored_columns) add_once(story.decisive, column);
  find_decisive_columns(story, breakage.history, setup, leading);
  // A deletion mark that a full refresh passes on is an update like any other.
  if (explanation.keeps_old_version && story.changes == std::vector{Change::deletion_mark})
    story.changes = {Change::update};
  for (Event& event : story.events)
    event.is_aside = event.kind == Event::Kind::insert && !leading.contains(event.input);
  if (hides_list_elements(story, setup.inputs, leading))
    story.notes.emplace_back("each list in an input row has two elements, and only the first is shown");
  if (std::ranges::count(story.events, Event::Kind::run, &Event::kind) > 1)
    story.method = method_of(setup.model);
  return story;
}

}  // namespace tidemark::verify
