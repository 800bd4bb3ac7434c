// What the allowed changes take on trust, in words.

#include <fmt/core.h>

#include <algorithm>

#include "compiler/source/text.h"
#include "verify/histories/groups.h"
#include "verify/scenarios/allowed_changes.h"
#include "verify/scenarios/business_time.h"
#include "verify/scenarios/possible_changes.h"
#include "verify/scenarios/titles.h"

namespace tidemark::verify {
namespace {

/// "rows of `a`, `b` and 4 more"
std::string rows_of(const std::vector<const InputTable*>& tables) {
  constexpr size_t most_named = 3;
  std::vector<std::string> names;
  for (size_t i = 0; i < std::min(tables.size(), most_named); ++i)
    names.push_back("`" + tables[i]->label + "`");
  const size_t others = tables.size() - names.size();
  return "rows of " + join(names, ", ") + (others > 0 ? fmt::format(" and {} more", others) : "");
}

/// The columns that count, and that no update touches because of what they are called or how they are used.
InputColumns fixed_columns(const InputTable& table, const ModelSetup& setup) {
  InputColumns counting = columns_in_output(setup);
  for (const Group& group : groups_of(setup))
    counting.insert(counting.end(), group.columns.begin(), group.columns.end());
  InputColumns fixed;
  for (Column* column : table.columns) {
    const auto has_it = [&](const InputColumns& key) { return contains(key, column); };
    const bool counts =
        column->is_joined || column->is_filtered || column->is_held || contains(counting, column);
    const bool is_settled = column->may_change || column->tracks_arrival() || column->marks_deletion() ||
                            column->is_row_hash || column == table.valid_to || !column->members().empty() ||
                            column->has(Trait::changes).is_declared() ||
                            std::ranges::any_of(table.keys, has_it);
    if (counts && !is_settled) fixed.push_back(column);
  }
  return fixed;
}

/// The keys that no test states. No made-up row repeats one.
std::vector<std::string> keys_by_name(const Inputs& inputs) {
  std::vector<std::string> names;
  for (const InputTable& table : inputs.tables) {
    for (const InputColumns& key : table.keys) {
      if (!contains(table.tested_keys, key) && key.front()->has(Trait::is_key).basis <= Basis::name)
        names.push_back(fmt::format("`{}.{}`", table.label, key.front()->name));
    }
  }
  return names;
}

/// Whether a run replaces the rows of each `key`, an input is tested unique on something else, and yet no
/// made-up rows share one.
bool is_taken_for_second_key(const InputColumns& key, const ModelSetup& setup) {
  return setup.model.write.effect == WriteEffect::replaces_groups && !setup.comparison.key_may_repeat &&
         !setup.model.has_unique_test_on_key() && !key.empty() && tells_rows_apart(*key.front()->table, key);
}

/// The parts of a key that could be null for all that is known, though its other parts are tested.
std::vector<std::string> unproven_parts_of_key(const ModelSetup& setup) {
  const ModelFacts& model = setup.model;
  const auto is_tested = [&](const Setting& part) { return model.not_null_test(part.configured) != nullptr; };
  std::vector<std::string> parts;
  if (setup.comparison.key.empty() || std::ranges::none_of(model.key, is_tested)) return parts;
  for (const Setting& part : model.key) {
    if (!is_tested(part) && nulls_of(*part.value) == Nulls::unknown) parts.push_back(part.configured.text);
  }
  return parts;
}

/// What the names of a column have decided about the rows that were made.
Assumptions guesses_about(const Column& column, bool has_groups) {
  Assumptions guesses;
  if (column.is_filtered) guesses.push_back(column.role_assumption);
  if (column.lies_ahead && column.table->is_watched) guesses.push_back(column.has(Trait::lies_ahead));
  if (has_groups && column.is_free && column.table->is_watched)
    guesses.push_back(column.has(Trait::is_attribute));
  if (column.is_held) guesses.push_back(column.has(Trait::rises));
  if (column.is_row_hash) {
    guesses.push_back(
        {true, Basis::name,
         fmt::format("every change to a row of `{}` shows in `{}`", column.table->label, column.name)});
  }
  return guesses;
}

}  // namespace

std::vector<std::string> AllowedChanges::assumptions() const {
  std::vector<std::string> texts;
  const auto add = [&](const std::string& text) {
    if (!contains(texts, text)) texts.push_back(text);
  };
  const auto add_guess = [&](const Assumption& guess) {
    if (guess && guess.basis == Basis::name) add(guess.text());
  };
  const std::vector<Group> groups = groups_of(setup_);
  for (const Column& column : setup_.inputs.columns)
    std::ranges::for_each(guesses_about(column, !groups.empty()), add_guess);
  for (const Group& group : groups) add_guess(group.guess);
  for (const Column* time : shared_instants(setup_))
    add(fmt::format("the rows of `{}` with one `{}` arrive together", time->table->label, time->name));
  if (const std::vector<std::string> keys = keys_by_name(setup_.inputs); !keys.empty()) {
    add(join(keys, ", ") + (keys.size() == 1 ? " identifies a row (guessed from its name)"
                                             : " each identify a row (guessed from their names)"));
  }
  if (const InputColumns key = setup_.inputs.feeding(setup_.model.key_values());
      groups.empty() && is_taken_for_second_key(key, setup_))
    add(fmt::format("no two rows share {}, as its name does not say that several do", names_of(key)));
  for (const std::string& part : unproven_parts_of_key(setup_)) add(fmt::format("`{}` is never null", part));
  add_guess(setup_.comparison.leeway.history_guess);
  for (const Assumption& excuse : setup_.comparison.leeway.excuses) add(excuse.text());

  std::vector<const InputTable*> unchanging;
  std::vector<const InputTable*> lookups;
  for (const InputTable& table : setup_.inputs.tables) {
    if (changes_alone(table)) {
      const InputColumns fixed = fixed_columns(table, setup_);
      if (!fixed.empty()) add(fmt::format("no update to `{}` changes {}", table.label, names_of(fixed)));
    } else {
      (table.is_watched || gets_rows_alone(table) ? unchanging : lookups).push_back(&table);
      if (!table.is_watched && contains(table.lookups, InputColumns()))
        add(fmt::format("`{}` gains no rows", table.label));
    }
  }
  if (!unchanging.empty()) add(rows_of(unchanging) + " never change");
  if (!lookups.empty())
    add(rows_of(lookups) + " arrive and change only together with the rows that they are joined to");

  const std::vector<const InputTable*> watched = setup_.inputs.watched();
  const Lateness late = lateness();
  if (late.is_bounded) {
    add(fmt::format("{} come at most {} late", rows_of(watched), titles::in_words(late.most)));
  } else if (late.most == Duration() && std::any_of(watched.begin(), watched.end(), has_business_time)) {
    add(rows_of(watched) + " never come late");
  } else if (late.most != Duration() && setup_.schedule.is_run_for_dates()) {
    add("you run it again for each past date that gets a late row");
  }
  if (late.keeps_order) {
    add("a late row is still the newest of its group");
  } else if (!late.may_come_first) {
    add("a late row is never the earliest of a group that the table has");
  }
  if (setup_.schedule.context != std::chrono::days()) add("its input has a row for every day");
  if (setup_.schedule.period != Duration()) add("the rows of one load date, week or month arrive at once");
  return texts;
}

}  // namespace tidemark::verify
