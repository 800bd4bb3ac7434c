#include "verify/histories/groups.h"

#include <algorithm>

#include "compiler/bind/predicates.h"
#include "compiler/source/text.h"

namespace tidemark::verify {
namespace {

/// Shortens a group's lifetime to what `ask` says of one of its columns.
template <typename Ask>
void shorten(Group& group, Ask ask) {
  for (const auto& [trait, lifetime] : {std::pair{Trait::arrives_together, Lifetime::instant},
                                        {Trait::is_calendar_part, Lifetime::period},
                                        {Trait::is_session, Lifetime::session}}) {
    Assumption guess = ask(trait);
    if (!guess || lifetime >= group.lifetime) continue;
    group.lifetime = lifetime;
    group.guess = std::move(guess);
  }
}

/// A select that keeps one row for each value of `key`: the first by `order`.
struct Choice {
  const Table* table = nullptr;
  Values key;
  Values order;
};

std::vector<Choice> choices_in(const Chain& chain) {
  std::vector<Choice> choices;
  for (const Table* table : chain.tables()) {
    if (const Value* ranking = deduplication_of(*table))
      choices.push_back({table, ranking->partition, ranking->order});
    if (table->distinct_on.empty()) continue;
    Choice& choice = choices.emplace_back(Choice{table, table->distinct_on});
    for (const SortKey& key : table->order) choice.order.push_back(key.value);
  }
  return choices;
}

bool is_tested_key(Column* column) { return contains(column->table->tested_keys, InputColumns{column}); }

/// The columns that rank the rows of one key.
InputColumns ranking_columns(const Inputs& inputs, const Choice& choice) {
  const InputColumns key = inputs.feeding(choice.key);
  InputColumns order;
  for (const Value* part : choice.order) {
    for (Column* column : inputs.feeding({part})) {
      if (!contains(key, column)) order.push_back(column);
    }
  }
  return order;
}

/// Keeping the first, the latest or the largest of several events is an aggregate. Any other choice drops
/// copies or old versions.
bool picks_among_events(const Inputs& inputs, const Choice& choice) {
  const InputColumns order = ranking_columns(inputs, choice);
  if (order.empty()) return false;
  const Column& first = *order.front();
  if (first.is_business_time()) return true;
  const bool dates_versions = first.is_time() || first.has(Trait::rises) || first.has(Trait::is_version);
  return !dates_versions && tells_rows_apart(*first.table, inputs.feeding(choice.key));
}

InputColumns joined_to_itself(const Inputs& inputs) {
  InputColumns columns;
  for (const InputTable* table : inputs.watched()) {
    for (Column* column : joined_columns(*table)) {
      if (column->domain->columns.size() == 1 && tells_rows_apart(*table, {column}))
        columns.push_back(column);
    }
  }
  return columns;
}

std::vector<Values> groupings_in(const ModelSetup& setup) {
  const Inputs& inputs = setup.inputs;
  std::vector<Values> groupings;
  Values rankings;
  for (const Table* table : inputs.chain().tables()) {
    if (table->has_input_rows) groupings.push_back(table->groups);
    rankings.push_back(deduplication_of(*table));
  }
  if (setup.model.write.effect == WriteEffect::replaces_partitions) {
    Values& partition = groupings.emplace_back();
    for (const Setting& part : setup.model.partitions) partition.push_back(part.value);
  }
  for (const Value* value : inputs.chain().values()) {
    if (value->is_window() && !contains(rankings, value)) groupings.push_back(value->partition);
  }
  for (const Choice& choice : choices_in(inputs.chain())) {
    if (!picks_among_events(inputs, choice)) continue;
    Values& group = groupings.emplace_back(choice.key);
    // The rest of the key is most likely the same for all the rows of which one is kept.
    for (const Value* part : setup.model.key_values()) {
      if (std::ranges::none_of(inputs.feeding({part}), is_tested_key)) group.push_back(part);
    }
  }
  // An input that is matched with itself, as where new rows pick their customers' old ones.
  for (Column* column : joined_to_itself(inputs)) groupings.push_back({column->value});
  return groupings;
}

/// The creation time that its rows share to the instant, so that no new row can join them; null if none.
const Column* shared_instant_of(const Values& grouping, const Inputs& inputs) {
  for (const Value* part : grouping) {
    const InputColumns times =
        part != nullptr ? inputs.passed_on_by(*part, Inputs::Through::choices) : InputColumns();
    if (times.size() == 1 && inputs.column_at(within_model(*part)) == times[0] && times[0]->is_time() &&
        times[0]->grain == TimeUnit::none && times[0]->role.role == TimeRole::creation)
      return times[0];
  }
  return nullptr;
}

/// Null if it reads several.
const InputTable* only_input_beneath(const Inputs& inputs, const Table& table) {
  const InputTable* only = nullptr;
  for (const Table* scan : inputs.chain().inputs_beneath(table)) {
    if (only != nullptr && only != inputs.table_of(*scan)) return nullptr;
    only = inputs.table_of(*scan);
  }
  return only;
}

/// The values by which a run looks for a row in the model's own table.
Values matched_with_stored(const ModelFacts& model) {
  Values matched;
  for (const Value* test : model.next_run->values()) {
    if (!test->reads.stored || (!is_equality(*test) && !test->is(sql::ExprKind::in_query))) continue;
    std::ranges::copy_if(test->args, std::back_inserter(matched),
                         [](const Value* side) { return !side->reads.stored; });
  }
  return matched;
}

}  // namespace

bool tells_rows_apart(const InputTable& table, const InputColumns& columns) {
  const auto is_within = [&](const InputColumns& key) {
    return std::ranges::all_of(key, [&](Column* part) { return contains(columns, part); });
  };
  return !table.tested_keys.empty() && std::ranges::none_of(table.keys, is_within);
}

Group group_of(InputColumns columns) {
  std::erase_if(columns, [](const Column* column) { return column->is_time(); });
  Group group{.columns = std::move(columns)};
  for (const Column* column : group.columns) {
    for (const Column* equal : column->domain->columns) {
      if (equal->is_filtered) group.lifetime = Lifetime::instant;
      shorten(group, [&](Trait trait) { return equal->has(trait); });
    }
  }
  return group;
}

std::vector<const Column*> shared_instants(const ModelSetup& setup) {
  std::vector<const Column*> times;
  for (const Values& grouping : groupings_in(setup)) {
    if (const Column* time = shared_instant_of(grouping, setup.inputs)) times.push_back(time);
  }
  return times;
}

std::vector<Group> groups_of(const ModelSetup& setup) {
  std::vector<Group> groups;
  // A model that reads context says itself how far apart the rows of a group can be.
  if (setup.schedule.context != std::chrono::days()) return groups;
  for (const Values& grouping : groupings_in(setup)) {
    if (shared_instant_of(grouping, setup.inputs) != nullptr) continue;
    Group group = group_of(setup.inputs.feeding(grouping));
    // A model on the way may have given a column a more telling name, or declared what it is.
    for (const Value* part : grouping) {
      if (part == nullptr || group_of(setup.inputs.feeding({part})).columns.empty()) continue;
      shorten(group, [&](Trait trait) { return has_trait(*part, trait); });
    }
    const auto is_same = [&](const Group& known) { return known.columns == group.columns; };
    if (!group.columns.empty() && std::none_of(groups.begin(), groups.end(), is_same))
      groups.push_back(std::move(group));
  }
  return groups;
}

std::vector<Deduplication> deduplications_of(const Inputs& inputs) {
  std::vector<Deduplication> found;
  for (const Choice& choice : choices_in(inputs.chain())) {
    const auto sets_grain = [&](const Split& split) {
      return split.kind == Split::Kind::deduplication && split.table == choice.table;
    };
    if (std::ranges::none_of(splits_of(*choice.table), sets_grain)) continue;
    // Over a join, it more likely drops the matches that the join makes.
    const InputTable* input = only_input_beneath(inputs, *choice.table);
    const auto is_same = [&](const Deduplication& known) { return known.table == input; };
    if (input != nullptr && input->is_watched && std::ranges::none_of(found, is_same))
      found.push_back({input, inputs.feeding(choice.key), ranking_columns(inputs, choice)});
  }
  return found;
}

InputColumns columns_that_vary(const ModelSetup& setup) {
  const Chain& chain = setup.chain;
  Values placing = setup.model.key_values();
  for (const Values& grouping : groupings_in(setup))
    placing.insert(placing.end(), grouping.begin(), grouping.end());
  for (const Choice& choice : choices_in(chain))
    placing.insert(placing.end(), choice.key.begin(), choice.key.end());
  // With no key, these are what identifies a row.
  if (setup.model.key.empty())
    std::ranges::copy(matched_with_stored(setup.model), std::back_inserter(placing));
  InputColumns fixed = setup.inputs.feeding(placing);
  for (const Choice& choice : choices_in(chain)) {
    if (picks_among_events(setup.inputs, choice)) continue;
    for (Column* column : ranking_columns(setup.inputs, choice)) fixed.push_back(column);
  }

  InputColumns varying;
  for (const InputTable& table : setup.inputs.tables) {
    for (Column* column : table.columns) {
      if (column->is_held && !column->is_kept && !contains(fixed, column) && !column->has(Trait::rises))
        varying.push_back(column);
    }
  }
  return varying;
}

}  // namespace tidemark::verify
