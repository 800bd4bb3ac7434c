// What identifies a row of an input, and what may change in it.

#include <algorithm>

#include <set>
#include "compiler/assumptions/names.h"
#include "compiler/bind/calls.h"
#include "compiler/bind/predicates.h"
#include "compiler/properties/keys.h"
#include "compiler/source/text.h"
#include "compiler/source/word_set.h"
#include "verify/inputs/passes.h"

namespace tidemark::verify {
namespace {

/// A key over some rows is a key of the input, if all its parts are that input's own columns.
void add_key(Inputs& inputs, const Values& columns) {
  InputColumns key;
  for (const Value* value : columns) {
    const InputColumns parts =
        value != nullptr ? inputs.passed_on_by(*value, Inputs::Through::conversions) : InputColumns();
    if (parts.size() != 1 || (!key.empty() && parts[0]->table != key[0]->table)) return;
    key.push_back(parts[0]);
  }
  if (!key.empty()) key[0]->table->tested_keys.push_back(key);
}

void add_tested_keys(Inputs& inputs, const Table& rows, NodeId node) {
  for (const TestedKey& key : tested_keys_of(rows, node)) add_key(inputs, key.columns);
}

bool keeps_every_row(const Binding& view) {
  return std::none_of(view.tables.begin(), view.tables.end(), [](const Table& table) {
    return table.kind == Table::Kind::select && !keys_of(table).empty();
  });
}

/// A model that is not run has the grain that its SQL gives it.
void add_keys_of_parent(Inputs& inputs, const Table& scan) {
  const Table& rows = *scan.upstream;
  const ResolvedNode& parent = inputs.chain().graph().resolved(*scan.node);
  if (parent.is_incremental || rows.kind != Table::Kind::select) return;
  for (const Values& key : keys_of(rows)) {
    Values columns;
    for (const Value* part : key) {
      const auto is_it = [&](const Heading& heading) {
        return rows.column(heading)->meaning == part->meaning;
      };
      const auto heading = std::ranges::find_if(rows.headings, is_it);
      columns.push_back(heading != rows.headings.end() ? scan.column(heading->name) : nullptr);
    }
    add_key(inputs, columns);
  }
}

void add_keys_of_input(Inputs& inputs, InputTable& table) {
  const Table& scan = *table.scan;
  if (!scan.node) return;
  add_tested_keys(inputs, scan, *scan.node);
  Values merge_key;
  for (const std::string& name : merge_key_of(inputs.chain().graph(), *scan.node))
    merge_key.push_back(scan.column(name));
  add_key(inputs, merge_key);
  if (scan.upstream != nullptr) add_keys_of_parent(inputs, scan);
}

/// Whether the SQL gathers several rows of the input by this column alone, other than to drop all but one.
bool has_many_rows_for(const Inputs& inputs, Column& column) {
  const auto gathers = [&](const Table& select, const Values& values) {
    // What only an incremental run gathers is picked, as keys are.
    const ModelFacts& model = inputs.chain().model();
    const bool is_in_full_query =
        select.binding != model.next_run.get() || model.first_run->output == nullptr;
    return is_in_full_query && inputs.chain().inputs_beneath(select).size() == 1 &&
           inputs.feeding(values) == InputColumns{&column};
  };
  const Values values = inputs.chain().values();
  const std::vector<const Table*> tables = inputs.chain().tables();
  const auto partitions = [&](const Value* value) {
    return value->is_window() && !function_of(*value).is_ranking() &&
           gathers(*value->table, value->partition);
  };
  return std::any_of(values.begin(), values.end(), partitions) ||
         std::any_of(tables.begin(), tables.end(), [&](const Table* table) {
           return !table->groups.empty() && gathers(*table, table->groups);
         });
}

bool is_named_as_key(const Column& column) {
  if (column.value == nullptr || column.owner != nullptr)
    return names_key_of(column.name, column.table->label);
  return column.has(Trait::is_key).holds;
}

void add_named_keys(const Inputs& inputs, InputTable& table) {
  for (Column* column : table.columns) {
    if (is_named_as_key(*column) && !has_many_rows_for(inputs, *column)) table.keys.push_back({column});
  }
}

/// The domains of columns that one row gives to different arms of a union, as a match gives its winner and
/// its loser.
std::set<const Domain*> domains_of_counterparts(const Inputs& inputs) {
  std::set<const Domain*> domains;
  for (const Value* value : inputs.chain().values()) {
    if (value->kind != Value::Kind::alternatives) continue;
    const InputColumns arms = inputs.passed_on_by(*value, Inputs::Through::conversions);
    for (const Column* column : arms) {
      if (std::ranges::count(arms, column->table, &Column::table) > 1) domains.insert(column->domain);
    }
  }
  return domains;
}

/// Values of different things must not meet by chance, as in the key of a union.
void rank_domains(Inputs& inputs) {
  size_t identifiers = 0;
  std::map<std::string_view, size_t> seen;
  const std::set<const Domain*> counterparts = domains_of_counterparts(inputs);
  for (Domain& domain : inputs.domains) {
    if (domain.columns.empty()) continue;
    const auto identifies = [](const Column* column) {
      return (column->is_joined || names_identifier(column->name)) &&
             column->type.find("tiny") == std::string::npos;
    };
    if (std::any_of(domain.columns.begin(), domain.columns.end(), identifies)) domain.rank = ++identifiers;
    // A text is made of the last word of its name.
    const std::string& name = domain.columns.front()->name;
    const std::vector<std::string_view> words = words_of(name);
    const bool goes_by_word = (inputs.fit() == Fit::eager || counterparts.contains(&domain)) &&
                              domain.type != ValueType::number && !words.empty();
    domain.namesakes = seen[goes_by_word ? words.back() : std::string_view(name)]++;
  }
}

/// Each column that an input is joined on, with the times that it is joined on too.
void add_lookups(InputTable& table) {
  InputColumns times;
  for (Column* column : table.columns) {
    if (column->is_joined && column->is_time()) times.push_back(column);
  }
  for (Column* column : table.columns) {
    if (!column->is_joined || column->is_time() || column->domain->has_few_values()) continue;
    table.lookups.push_back(times);
    table.lookups.back().push_back(column);
  }
  if (table.lookups.empty()) table.lookups.push_back(times);
}

/// Whether `where` turns the cross join with an input into an ordinary one.
bool is_matched_in_where(const InputTable& table, const Table& select, const Inputs& inputs) {
  return std::ranges::any_of(select.conditions, [&](const Condition& condition) {
    return condition.clause == Clause::where &&
           std::ranges::any_of(inputs.feeding({condition.test}), [&](const Column* column) {
             return column->table == &table && column->is_joined;
           });
  });
}

/// Nothing shows that a list with no time, by which a cross join multiplies the rows, ever grows.
void add_lookups_by_cross_join(const Table& select, const Inputs& inputs) {
  for (const Join& join : select.joins) {
    const auto unnests = [](const Member* member) { return !member->table->arrays.empty(); };
    if (join.kind != sql::JoinKind::cross || join.left.empty() || join.right.empty() ||
        std::ranges::any_of(join.right, unnests))
      continue;
    for (const Member* member : {join.left.front(), join.right.front()}) {
      const std::vector<const Table*> scans = inputs.chain().inputs_beneath(*member->table);
      InputTable* table = scans.size() == 1 ? inputs.table_of(*scans.front()) : nullptr;
      const bool is_crossed = member == join.right.front() || join.left.size() == 1;
      if (table != nullptr && is_crossed && !table->is_watched &&
          std::ranges::none_of(table->columns, &Column::is_time) &&
          !is_matched_in_where(*table, select, inputs))
        table->lookups.emplace_back();
    }
  }
}

/// A subquery that gives one value finds one row.
void add_lookups_by_subquery(const Inputs& inputs) {
  const Values values = inputs.chain().values();
  for (const Value* value : values) {
    const Table* rows = value->kind == Value::Kind::subquery ? value->table : nullptr;
    if (rows == nullptr || rows->is_aggregated || rows->is_limited() || rows->conditions.empty()) continue;
    const auto takes_all_rows = [&](const Value* user) {
      return user->kind == Value::Kind::expression && contains(user->args, value) &&
             (user->expr->query != nullptr || user->expr->details->holds_query);
    };
    const std::vector<const Table*> scans = inputs.chain().inputs_beneath(*rows);
    if (scans.size() != 1 || std::ranges::any_of(values, takes_all_rows)) continue;
    InputTable& table = *inputs.table_of(*scans.front());
    Values tests;
    for (const Condition& condition : rows->conditions) tests.push_back(condition.test);
    InputColumns key = inputs.feeding(tests);
    std::erase_if(key, [&](const Column* column) { return column->table != &table; });
    if (!table.is_watched) table.lookups.push_back(std::move(key));
  }
}

void append(Values& values, const Values& more) { values.insert(values.end(), more.begin(), more.end()); }

/// What the model keeps at its first value on purpose.
Values kept_values(const Chain& chain) {
  Values values;
  for (const Heading& heading : chain.output().headings) {
    const Value& column = within_model(*chain.output().column(heading));
    const bool prefers_stored = column.is_call("coalesce") && column.args.front()->reads.stored;
    if (prefers_stored || chain.model().keeps_first_value(heading.name)) values.push_back(&column);
  }
  return values;
}

/// The hashes that a model compares with those in its table, to tell which rows have changed.
InputColumns row_hashes(const Inputs& inputs) {
  InputColumns hashes;
  for (const Value* test : inputs.chain().model().next_run->values()) {
    const bool differs =
        (test->is(sql::ExprKind::compare) && test->expr->name == "<>") || is_null_safe_test(*test);
    if (!differs || !test->reads.stored) continue;
    for (const Value* side : test->args) {
      if (side->reads.stored) continue;
      for (Column* column : inputs.passed_on_by(*side, Inputs::Through::conversions)) {
        const auto has = [&](std::string_view word) { return column->name.find(word) != std::string::npos; };
        if ((has("hash") || has("checksum")) && !column->is_joined) hashes.push_back(column);
      }
    }
  }
  return hashes;
}

/// What says where a row belongs.
Values placing_values(const Chain& chain) {
  Values values;
  const ModelFacts& model = chain.model();
  for (const std::vector<Setting>* settings : {&model.key, &model.partitions}) {
    for (const Setting& setting : *settings) values.push_back(setting.value);
  }

  for (const Table* table : chain.tables()) {
    append(values, table->groups);
    for (const Split& split : splits_of(*table)) {
      if (split.kind != Split::Kind::unnest) append(values, split.values);
    }
    for (const Condition& condition : table->conditions) values.push_back(condition.test);
  }
  for (const Value* value : chain.values()) {
    append(values, value->partition);
    append(values, value->order);
  }
  return values;
}

/// Those by which the model's key says which thing a row is, unlike those by which it sorts rows into groups.
InputColumns identifying_in_key(const Inputs& inputs) {
  const Chain& chain = inputs.chain();
  const bool has_groups =
      std::ranges::any_of(chain.tables(), [](const Table* table) { return !table->groups.empty(); });
  return has_groups || !chain.model().updates_by_key() ? InputColumns()
                                                       : inputs.feeding(chain.model().key_values());
}

}  // namespace

void find_keys(Inputs& inputs) {
  for (InputTable& table : inputs.tables) {
    add_keys_of_input(inputs, table);
    if (!table.is_watched) add_lookups(table);
  }
  add_lookups_by_subquery(inputs);
  for (const Table* select : inputs.chain().tables()) add_lookups_by_cross_join(*select, inputs);
  for (const Binding* binding : inputs.chain().bindings()) {
    const bool is_upstream = binding->model != inputs.chain().model().node->id;
    if (is_upstream && binding->output != nullptr && binding->scans.size() == 1 && keeps_every_row(*binding))
      add_tested_keys(inputs, *binding->output, binding->model);
  }
  for (InputTable& table : inputs.tables) {
    table.keys = table.tested_keys;
    add_named_keys(inputs, table);
  }
  rank_domains(inputs);
}

void find_changing_columns(Inputs& inputs) {
  const InputColumns placing = inputs.feeding(placing_values(inputs.chain()));
  const InputColumns in_key = identifying_in_key(inputs);
  const InputColumns kept = inputs.feeding(kept_values(inputs.chain()));
  for (Column& column : inputs.columns) {
    const std::vector<InputColumns>& keys = column.table->keys;
    const bool is_in_key = std::any_of(keys.begin(), keys.end(),
                                       [&](const InputColumns& key) { return contains(key, &column); });
    const bool identifies = is_in_key || column.is_joined || names_identifier(column.name);
    const bool is_attribute = column.value != nullptr && !column.is_time() &&
                              column.domain->type != ValueType::document && !column.marks_deletion() &&
                              !identifies;
    column.is_kept = contains(kept, &column);
    column.is_free = is_attribute && !contains(placing, &column) && !column.is_kept;
    column.is_held = is_attribute && !column.is_filtered && !column.is_free;
    const Assumption declared = column.has(Trait::changes);
    // Whoever puts a status in the key most likely wants a row for each.
    const bool names_row = contains(in_key, &column) && !column.table->rows_change.is_declared();
    const bool moves_row = column.is_held && !column.is_kept && !names_row && column.has(Trait::is_status);
    column.may_change =
        declared.is_declared() ? declared.holds && !column.is_time() : column.is_free || moves_row;
  }
  for (Column* hash : row_hashes(inputs)) {
    hash->is_row_hash = true;
    hash->is_free = hash->is_held = hash->may_change = false;
  }
}

}  // namespace tidemark::verify
