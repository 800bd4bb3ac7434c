// Which inputs the model watches, and which of their columns must hold the same values.

#include <algorithm>

#include "compiler/assumptions/time_roles.h"
#include "compiler/bind/calls.h"
#include "compiler/bind/predicates.h"
#include "compiler/source/text.h"
#include "verify/inputs/passes.h"

namespace tidemark::verify {
namespace {

using sql::ExprKind;
using Through = Inputs::Through;

/// The tables whose rows a table is about: each branch of a union, and the first table of a join.
std::vector<const Table*> drivers_of(const Table& table) {
  if (table.upstream != nullptr) return {table.upstream};
  for (const Member& member : table.members) {
    const bool is_kept = !member.is_optional || member.join == sql::JoinKind::full;
    const bool is_lookup = member.table->is_single_row() && table.members.size() > 1;
    if (member.table->has_input_rows && is_kept && !is_lookup) return {member.table};
  }
  return table.branches;
}

void watch_driving_inputs(Inputs& inputs) {
  std::vector<const Table*> reached = {&inputs.chain().output()};
  for (size_t i = 0; i < reached.size(); ++i) {
    if (InputTable* input = inputs.table_of(*reached[i])) {
      input->is_watched = true;
      continue;
    }
    for (const Table* driver : drivers_of(*reached[i])) {
      if (!driver->is_this && !contains(reached, driver)) reached.push_back(driver);
    }
  }
}

/// Whether every select that names a scan has `where 1 = 0` or the like.
bool is_shut_off(const Table& scan) {
  const auto shuts = [](const Condition& condition) {
    return condition.test != nullptr && keeps_no_rows(*condition.test);
  };
  const auto reads_it = [&](const Table& select) {
    return std::any_of(select.members.begin(), select.members.end(),
                       [&](const Member& member) { return member.table == &scan; }) &&
           std::none_of(select.conditions.begin(), select.conditions.end(), shuts);
  };
  return std::none_of(scan.binding->tables.begin(), scan.binding->tables.end(), reads_it);
}

void find_closed(Inputs& inputs) {
  const Binding& next_run = *inputs.chain().model().next_run;
  if (next_run.output == nullptr) return;
  std::vector<const Binding*> readers = {&next_run};
  for (InputTable& table : inputs.tables) table.is_closed = true;
  for (size_t i = 0; i < readers.size(); ++i) {
    for (const Table* scan : readers[i]->scans) {
      if (is_shut_off(*scan)) continue;
      if (InputTable* input = inputs.table_of(*scan)) {
        input->is_closed = false;
      } else if (scan->upstream != nullptr && !contains(readers, scan->upstream->binding)) {
        readers.push_back(scan->upstream->binding);
      }
    }
  }
}

void find_optional(Inputs& inputs) {
  for (const Table* table : inputs.chain().tables()) {
    for (const Member& member : table->members) {
      const std::vector<const Table*> scans = inputs.chain().inputs_beneath(*member.table);
      if (member.is_optional && scans.size() == 1) inputs.table_of(*scans.front())->is_optional = true;
    }
  }
}

/// The columns that must equal the other side of a join. The arms of a union may be two columns of one row,
/// such as a sender and a receiver, and one of them is enough to find a match.
InputColumns matched_columns(const Value& side, const Inputs& inputs) {
  InputColumns columns = inputs.passed_on_by(side, Through::conversions);
  std::vector<const InputTable*> tables;
  std::erase_if(columns, [&](const Column* column) {
    const bool is_second = contains(tables, column->table);
    tables.push_back(column->table);
    return is_second && inputs.fit() == Fit::eager;
  });
  return columns;
}

/// Whether it gives a time as a period, a number or a text. Times agree without being linked.
bool reshapes_time(const Value& side, const Inputs& inputs) {
  bool does = false;
  walk({&side}, [&](const Value& value) {
    does |= value.is(ExprKind::date_trunc) || is_call_with(value, Function::Trait::formats_time) ||
            (value.is(ExprKind::call) && period_of(*value.expr) != TimeUnit::none);
    return inputs.column_at(value) != nullptr ? Next::skip : Next::enter;
  });
  return does;
}

/// Whether a model upstream takes a column from this other input, so that a join between them finds a row
/// for each value but null.
bool is_taken_from(const Column& column, const Column& other) {
  const std::optional<NodeId> node = other.table->scan->node;
  for (const Value* at = column.value; node && at != nullptr && at->is_column(); at = at->target) {
    if (at != column.value && at->kind == Value::Kind::input && at->table->node == node)
      return at->name == other.name;
  }
  return false;
}

void link_equal(Inputs& inputs, const Value& left, const Value& right) {
  if (left.reads.stored || right.reads.stored) return;
  if (left.is(ExprKind::row) && right.kind == Value::Kind::subquery) {
    const Table& rows = *right.table;
    for (size_t i = 0; i < std::min(left.args.size(), rows.headings.size()); ++i)
      link_equal(inputs, *left.args[i], *rows.column(rows.headings[i]));
    return;
  }
  const InputColumns left_feed = inputs.feeding({&left});
  const InputColumns right_feed = inputs.feeding({&right});
  if (left_feed.empty() || right_feed.empty()) return;
  for (const InputColumns* feed : {&left_feed, &right_feed}) {
    for (Column* column : *feed) column->is_joined = true;
  }

  InputColumns equal = matched_columns(left, inputs);
  const InputColumns others = matched_columns(right, inputs);
  // Where a union is joined to itself, each row finds its own arm.
  if (!equal.empty() && equal == others) return;
  if (!equal.empty() && !others.empty()) {
    equal.insert(equal.end(), others.begin(), others.end());
    return link(equal);
  }
  // Both sides are computed, most often as the same surrogate key of the same parts.
  const bool is_one_time =
      left_feed.size() == 1 && (reshapes_time(left, inputs) || reshapes_time(right, inputs));
  if (left_feed.size() != right_feed.size() || is_one_time) return;
  for (size_t i = 0; i < left_feed.size(); ++i) link({left_feed[i], right_feed[i]});
}

}  // namespace

void link(const InputColumns& columns) {
  for (const Column* column : columns) {
    Domain& kept = *columns.front()->domain;
    Domain& merged = *column->domain;
    if (&kept == &merged) continue;
    for (Column* moved : merged.columns) moved->domain = &kept;
    kept.columns.insert(kept.columns.end(), merged.columns.begin(), merged.columns.end());

    merged.columns.clear();
  }
}

void find_watched(Inputs& inputs) {
  for (const Window* window : windows_of(inputs.chain().model())) {
    for (Column* column : inputs.feeding({window->input}))
      column->is_filtered = column->table->is_watched = true;
  }
  if (inputs.watched().empty()) watch_driving_inputs(inputs);
  // A generated calendar drives the rows, and the inputs are joined to it.
  const bool has_no_driver = inputs.watched().empty();
  for (InputTable& table : inputs.tables) table.is_watched |= has_no_driver;
  find_optional(inputs);
  find_closed(inputs);
  for (InputTable& table : inputs.tables) table.is_watched &= !table.is_closed;
}

void link_joined_columns(Inputs& inputs) {
  for (const Table* table : inputs.chain().tables()) {
    for (const auto& [left, right] : equalities_of(*table)) link_equal(inputs, *left, *right);
  }
  for (const Value* value : inputs.chain().values()) {
    const Value* null_safe = null_safe_equality_in(*value);
    const Value& test = null_safe != nullptr ? *null_safe : *value;
    if (null_safe != nullptr || is_equality(test) || test.is(ExprKind::in_query) ||
        (test.is_call("equal_null") && !test.args.empty()))
      link_equal(inputs, *test.args.front(), *test.args.back());
  }

  for (Domain& domain : inputs.domains) {
    const InputColumns& pair = domain.columns;
    domain.has_parent =
        pair.size() == 2 && (is_taken_from(*pair[0], *pair[1]) || is_taken_from(*pair[1], *pair[0]));
  }
  // A watermark such as a block number counts the same thing wherever it is compared.
  for (const Window* window : windows_of(inputs.chain().model())) {
    if (window->bound.anchor != Anchor::stored || is_time(type_of(*window->input).type)) continue;
    InputColumns counters = inputs.passed_on_by(*window->input, Through::conversions);
    const InputColumns stored = inputs.passed_on_by(*window->bound.source, Through::conversions);
    counters.insert(counters.end(), stored.begin(), stored.end());
    link(counters);
  }
}

}  // namespace tidemark::verify
