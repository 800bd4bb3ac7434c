#include "verify/scenarios/possible_changes.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/source/text.h"

namespace tidemark::verify {
namespace {

/// Whether leaving its row out leaves just one row without a match, and no test forbids that.
bool can_be_unmatched(const InputTable& table) {
  const InputColumns link = joined_columns(table);
  const auto is_promised = [](const Column* column) { return column->domain->has_parent; };
  const auto is_specific = [](const Column* column) {
    return !column->is_time() && !column->domain->has_few_values();
  };
  return table.is_optional && std::ranges::any_of(link, is_specific) &&
         std::ranges::none_of(link, is_promised);
}

/// Whether its rows need none of another watched input.
bool stands_alone(const InputTable& table) {
  return std::ranges::none_of(joined_columns(table), [&](const Column* column) {
    return column->is_time() || std::ranges::any_of(column->domain->columns, [&](const Column* other) {
             return other->table != &table && other->table->is_watched;
           });
  });
}

void add_group(Column* column, std::vector<Group>& groups) {
  if (std::ranges::count(groups, InputColumns{column}, &Group::columns) == 0)
    groups.push_back(group_of({column}));
}

/// Where a model watches both orders and customers, a new order may be found only through its new customer.
void add_groups_by_watched_parent(const Inputs& inputs, std::vector<Group>& groups) {
  for (const InputTable* table : inputs.watched()) {
    for (Column* column : joined_columns(*table)) {
      const auto is_key_of_parent = [&](Column* other) {
        return other->table != table && other->table->is_watched &&
               contains(other->table->keys, InputColumns{other});
      };
      if (!column->is_time() && tells_rows_apart(*table, {column}) &&
          std::ranges::any_of(column->domain->columns, is_key_of_parent))
        add_group(column, groups);
    }
  }
}

/// Whether an incremental run reads only a window of an input that an outer join looks rows up in.
bool is_cut_lookup(const InputTable& table, const ModelSetup& setup) {
  const auto is_on_it = [&](const Window& window) {
    return std::ranges::count(setup.inputs.feeding({window.input}), &table, &Column::table) > 0;
  };
  return !table.is_watched && std::ranges::any_of(setup.model.filters, [&](const Filter& filter) {
    return filter.condition->is_incremental_only &&
           std::ranges::any_of(windows_of(*filter.condition), is_on_it);
  });
}

/// A second order of a customer finds that customer only if the window on the customers reaches back so far.
void add_groups_by_cut_lookup(const ModelSetup& setup, std::vector<Group>& groups) {
  for (const InputTable* table : setup.inputs.watched()) {
    for (Column* column : joined_columns(*table)) {
      const auto is_in_lookup = [&](const Column* other) { return is_cut_lookup(*other->table, setup); };
      const bool may_repeat = !table->keys.empty() && !contains(table->keys, InputColumns{column});
      if (!column->is_time() && may_repeat && std::ranges::any_of(column->domain->columns, is_in_lookup))
        add_group(column, groups);
    }
  }
}

class ChangeFinder {
 public:
  ChangeFinder(const ModelSetup& setup, const RowStyle& style)
      : setup_(setup), style_(style), allowed_(setup, style), shown_(columns_in_output(setup)) {}

  std::vector<PossibleChange> find() {
    add_arrivals();
    for (const InputTable& table : setup_.inputs.tables) add_changes_to(table);
    for (const Deduplication& feed : deduplications_of(setup_.inputs)) {
      if (allowed_.gets_versions(feed))
        found_.push_back({.change = Change::version, .table = feed.table, .feed = feed});
    }
    std::ranges::stable_sort(found_, {}, &PossibleChange::change);
    return std::move(found_);
  }

 private:
  /// The scenarios show that a new and a late row reach the output.
  void add_arrivals() {
    std::vector<Group> groups = groups_of(setup_);
    add_groups_by_watched_parent(setup_.inputs, groups);
    add_groups_by_cut_lookup(setup_, groups);
    std::erase_if(groups, [](const Group& group) { return group.lifetime == Lifetime::instant; });
    const bool comes_late = allowed_.lateness().most != Duration() && !style_.is_one_a_day;
    for (const Group& group : groups) {
      found_.push_back({.change = Change::sibling, .group = group});
      if (comes_late) found_.push_back({.change = Change::late_row, .group = group});
    }
    if (comes_late && groups.empty()) found_.push_back({Change::late_row});
  }

  void add_changes_to(const InputTable& table) {
    const auto add = [&](Change change, bool must_reach_output) {
      found_.push_back({.change = change, .table = &table, .must_reach_output = must_reach_output});
    };
    if (allowed_.gets_rows_alone(table)) add(Change::joined_row, false);
    if (&table == style_.omitted) return;
    if (table.is_watched && allowed_.has_several_feeds() && stands_alone(table))
      add(Change::new_row, is_shown(table, [](const Column*) { return true; }));
    if (can_be_unmatched(table)) add(Change::unmatched_row, false);
    if (table.rows_are_deleted) add(Change::deletion, table.is_watched);
    if (allowed_.keeps_first_versions()) return;

    const auto is_updated = [](const Column* column) {
      return column->may_change || column->tracks_arrival();
    };
    if (allowed_.changes_alone(table)) add(Change::update, is_shown(table, is_updated));
    if (table.is_watched && allowed_.can_mark_deleted(table))
      add(Change::deletion_mark,
          is_shown(table, [](const Column* column) { return column->marks_deletion(); }));
  }

  template <typename Test>
  bool is_shown(const InputTable& table, Test test) const {
    return std::ranges::any_of(shown_,
                               [&](const Column* column) { return column->table == &table && test(column); });
  }

  const ModelSetup& setup_;
  const RowStyle& style_;
  AllowedChanges allowed_;
  InputColumns shown_;
  std::vector<PossibleChange> found_;
};

}  // namespace

InputColumns columns_in_output(const ModelSetup& setup) {
  const Table& output = setup.chain.output();
  Values values;
  for (const Heading& heading : output.headings) {
    if (!contains(setup.comparison.leeway.run_columns, heading.name))
      values.push_back(output.column(heading));
  }
  return setup.inputs.feeding(values);
}

std::string PossibleChange::in_words() const {
  switch (change) {
    case Change::sibling: return fmt::format("a second row for one {}", names_of(group.columns));
    case Change::late_row:
      return group.columns.empty() ? "a late row"
                                   : fmt::format("a late row for a known {}", names_of(group.columns));
    case Change::joined_row: return fmt::format("a row of `{}` for an earlier one", table->label);
    case Change::unmatched_row: return fmt::format("a row with no match in `{}`", table->label);
    case Change::update: return fmt::format("an update to `{}`", table->label);
    case Change::version: return fmt::format("a new version in `{}`", table->label);
    case Change::deletion_mark:
    case Change::deletion: return fmt::format("a deletion in `{}`", table->label);
    default: return table != nullptr ? fmt::format("a new row in `{}`", table->label) : "a new row";
  }
}

std::vector<PossibleChange> possible_changes(const ModelSetup& setup, const RowStyle& style) {
  return ChangeFinder(setup, style).find();
}

}  // namespace tidemark::verify
