#include "verify/inputs/inputs.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/assumptions/declarations.h"
#include "compiler/assumptions/time_roles.h"
#include "compiler/bind/calls.h"
#include "compiler/bind/type_rules.h"
#include "compiler/source/placeholder.h"
#include "compiler/source/text.h"
#include "verify/duckdb/writes/adapter_writers.h"
#include "verify/inputs/passes.h"
#include "verify/skip.h"
#include "verify/sql_text.h"

namespace tidemark::verify {
namespace {

using sql::ExprKind;

/// A table that the SQL spells out, with no `ref` or `source`.
RelationName relation_called(const std::string& label, const Emulation& emulation) {
  const std::vector<std::string_view> parts = split(label, '.');
  if (parts.size() > 3 || label.find('{') != std::string::npos || find_placeholder(label))
    throw Skip(fmt::format("it reads `{}`, a table whose name is only known on the warehouse", label),
               "name the table with `ref` or `source`, or set the variables in its name");
  RelationName relation{.identifier = std::string(parts.back())};
  if (parts.size() > 1) relation.schema = parts[parts.size() - 2];
  if (parts.size() > 2) relation.database = parts[0];
  std::vector<std::string> names;
  for (const std::string_view part : parts) names.push_back(quoted_name(part));
  if (parts.size() > 2 && !emulation.is_duckdb) names.front() = quoted_name(stored_database(parts[0]));
  relation.text = join(names, ".");
  return relation;
}

/// Some engines let a CTE name itself without `recursive`. DuckDB would read a table of that name.
bool is_recursive_cte(const Table& scan) {
  if (scan.input != nullptr) return false;
  for (const Unit& unit : scan.binding->units) {
    if (unit.tree == nullptr) continue;
    for (const sql::Query& query : unit.tree->queries) {
      const auto is_it = [&](const sql::Cte& cte) {
        return cte.name == scan.label && !cte.query->branches.empty();
      };
      if (std::any_of(query.ctes.begin(), query.ctes.end(), is_it)) return true;
    }
  }
  return false;
}

bool is_ambiguous_column(const Value& value) {
  return value.kind == Value::Kind::unknown && value.table != nullptr && !value.name.empty() &&
         value.reads.row;
}

void ask_for_columns(const sql::Expr& expr, const Table& rows) {
  if (expr.kind == ExprKind::column) rows.column(expr.name);
  for (const sql::Expr* arg : expr.args) ask_for_columns(*arg, rows);
}

/// Behind a `*`, the columns that a merge updates, or by which an engine folds the table's rows, are named
/// nowhere else.
void ask_for_stored_keys(const Chain& chain) {
  const Data& config = chain.model().config();
  for (const std::string& column : hudi_columns(config)) chain.output().column(plain_name(column));
  const Write& write = chain.model().write;
  for (const auto* columns : {&write.update_columns, &write.exclude_columns}) {
    for (const ConfiguredColumn& column : *columns) chain.output().column(plain_name(column.text));
  }
  if (!is_folded_by_engine(config)) return;
  for (const std::string_view setting : {"order_by", "partition_by", "engine"}) {
    const sql::Parsed parsed =
        sql::parse_expressions(join(config[setting].strings(), ", "), chain.graph().adapter().syntax);
    if (!parsed.tree) continue;
    for (const sql::SelectItem& item : parsed.tree->root->items) {
      const bool is_bare_engine = setting == "engine" && !item.alias.name.empty();
      if (item.expr != nullptr && !is_bare_engine) ask_for_columns(*item.expr, chain.output());
    }
  }
}

/// The `a` and `b` of `unnest(array[a, b])`.
Values listed_elements(const Value& element) {
  const std::vector<Heading>& headings = element.table->headings;
  const auto heading = std::ranges::find(headings, element.name, &Heading::name);
  const size_t index = element.args.size() == 1 ? 0 : static_cast<size_t>(heading - headings.begin());
  const bool is_listed = index < element.args.size() && element.args[index]->is(ExprKind::row) &&
                         headings.size() <= element.args.size();
  return is_listed && heading != headings.end() ? element.args[index]->args : Values();
}

/// The values that `value` passes on.
Values sources_of(const Value& value, Inputs::Through through) {
  if (value.kind == Value::Kind::element && value.table != nullptr) return listed_elements(value);
  const Function function = function_of(value);
  const bool converts = value.is(ExprKind::cast) || function.has(Function::Trait::respells);
  if (converts && through == Inputs::Through::conversions && !value.args.empty()) return {value.args.front()};
  return function.reads_neighbour() ? Values() : choices_of(value);
}

}  // namespace

std::string Column::sql() const {
  std::string stored = quoted_name(name);
  if (owner != nullptr) {
    const std::string document = owner->is_json() ? owner->sql() : "to_json(" + owner->sql() + ")";
    stored = fmt::format("({} {} {})", document, members().empty() ? "->>" : "->",
                         is_element() ? "0" : literal(key));
  }
  return format.empty() ? stored : fmt::format("try_strptime({}, {})", stored, literal(format));
}

std::string Column::path() const {
  if (owner == nullptr) return name;
  return owner->path() + (is_element() ? "[0]" : "." + key);
}

InputColumns Column::members() const {
  InputColumns own = table->columns;
  std::erase_if(own, [&](const Column* column) { return column->owner != this; });
  return own;
}

Assumption Column::has(Trait trait) const {
  if (value != nullptr && owner == nullptr) return has_trait(*value, trait);
  return has_trait(name, trait);
}

InputColumns joined_columns(const InputTable& table) {
  InputColumns joined = table.columns;
  std::erase_if(joined, [](const Column* column) { return !column->is_joined; });
  return joined;
}

std::string names_of(const InputColumns& columns) {
  std::vector<std::string> names;
  for (const Column* column : columns) {
    if (!contains(names, column->name)) names.push_back(column->name);
  }
  return "`" + join(names, "`, `") + "`";
}

Column* InputTable::find(std::string_view column) const {
  const auto found = std::find_if(columns.begin(), columns.end(), [&](const Column* own) {
    return own->owner == nullptr && own->name == column;
  });
  return found != columns.end() ? *found : nullptr;
}

bool InputTable::surely_has(TimeRole role) const {
  return std::any_of(columns.begin(), columns.end(), [&](const Column* column) {
    return column->is_time() && column->role.role == role && column->role.is_sure && !column->is_stamp;
  });
}

Inputs::Inputs(const Chain& chain, const Emulation& emulation, Fit fit) : chain_(chain), fit_(fit) {
  ask_for_stored_keys(chain);
  for (const Table* scan : chain.tables()) {
    if (!chain.is_input(*scan)) continue;
    if (table_of(*scan) == nullptr) by_order_.push_back(&add_table(*scan, emulation));
    add_known_columns(*scan);
  }
  const Values values = chain.values();
  for (const Value* value : values) {
    InputTable* table = value->kind == Value::Kind::input ? table_of(*value->table) : nullptr;
    if (table != nullptr) add_column(*table, value->name, value);
  }
  for (const Value* value : values) {
    if (is_ambiguous_column(*value)) place_ambiguous_column(*value);
  }
  for (InputTable& table : tables) {
    if (table.columns.empty()) add_column(table, "id", nullptr);
  }

  check_size(*this);
  find_members(*this, emulation);
  find_watched(*this);
  link_joined_columns(*this);
  infer_types(*this, emulation);
  find_numbered_times(*this);
  find_times(*this);
  find_snapshots(*this);
  gather_literals(*this);
  if (fit == Fit::eager) widen_ranges(*this);
  find_deletion_marks(*this);
  find_keys(*this);
  find_changing_columns(*this);
}

InputTable& Inputs::add_table(const Table& scan, const Emulation& emulation) {
  if (is_recursive_cte(scan))
    throw Skip(
        fmt::format("the CTE `{}` reads itself, which DuckDB allows only after `with recursive`", scan.label),
        "write `with recursive`, if your warehouse accepts it");
  InputTable table{.label = scan.label, .scan = &scan};
  table.relation = scan.input != nullptr ? scan.input->relation : relation_called(scan.label, emulation);
  table.name = scan.input != nullptr ? translated_name(emulation, table.relation.text) : table.relation.text;
  return tables.emplace_back(std::move(table));
}

void Inputs::add_known_columns(const Table& scan) {
  InputTable& table = *table_of(scan);
  for (const Heading& heading : scan.headings) add_column(table, heading.name, scan.column(heading));
  if (!scan.node || !scan.is_open) return;
  std::vector<std::string> declared;
  for (const ColumnProperties& column : chain_.graph().properties(*scan.node).columns)
    declared.push_back(column.name);
  declared.push_back(loaded_at_column(scan));
  for (const std::string& name : declared)
    add_column(table, name, name.empty() ? nullptr : scan.column(name));
}

void Inputs::add_column(InputTable& table, std::string_view name, const Value* value) {
  if (!name.empty() && table.find(name) == nullptr) append_column(table, std::string(name), value);
}

Column& Inputs::add_member(Column& owner, const std::vector<std::string>& path, const Value& value) {
  Column* member = &owner;
  for (const std::string& key : path) {
    Column* const document = member;
    const InputColumns& all = owner.table->columns;
    const auto known = std::find_if(all.begin(), all.end(), [&](const Column* other) {
      return other->owner == document && other->key == key;
    });
    member = known != all.end()
                 ? *known
                 : &append_column(*owner.table, key.empty() ? document->name : to_lower(key), &value);
    member->owner = document;
    member->key = key;
  }
  members_.emplace(&value, member);
  return *member;
}

Column& Inputs::append_column(InputTable& table, std::string name, const Value* value) {
  Domain& domain = domains.emplace_back(Domain{.index = domains.size()});
  Column& column = columns.emplace_back(Column{.table = &table,
                                               .name = std::move(name),
                                               .value = value,
                                               .domain = &domain,
                                               .position = table.columns.size()});
  domain.columns.push_back(&column);
  table.columns.push_back(&column);
  return column;
}

/// A bare name over several inputs whose columns are not known goes to the first of them.
void Inputs::place_ambiguous_column(const Value& value) {
  if (column_at(value) != nullptr) return;
  const std::vector<const Table*> scans = chain_.inputs_beneath(*value.table);
  const auto has_shards = [&](const Table* scan) {
    return table_of(*scan)->relation.identifier.ends_with('*');
  };
  if (value.name == "_table_suffix" && std::ranges::count_if(scans, has_shards) == 1) {
    const Table& shards = **std::ranges::find_if(scans, has_shards);
    return add_column(*table_of(shards), value.name, shards.column(value.name));
  }
  for (const Table* scan : scans) {
    if (scan->is_open) return add_column(*table_of(*scan), value.name, nullptr);
  }
}

std::vector<const InputTable*> Inputs::watched() const {
  std::vector<const InputTable*> found;
  for (const InputTable& table : tables) {
    if (table.is_watched) found.push_back(&table);
  }
  return found;
}

InputTable* Inputs::table_of(const Table& scan) const {
  if (!chain_.is_input(scan)) return nullptr;
  for (InputTable* table : by_order_) {
    // Two sources, or a source and a model, can name one table.
    const bool is_same = scan.input != nullptr ? table->relation.text == scan.input->relation.text
                                               : table->label == scan.label;
    if (is_same) return table;
  }
  return nullptr;
}

Column* Inputs::column_at(const Value& value) const {
  if (value.kind == Value::Kind::input) {
    const InputTable* table = table_of(*value.table);
    return table != nullptr ? table->find(value.name) : nullptr;
  }
  if (const auto member = members_.find(&value); member != members_.end()) return member->second;
  if (!is_ambiguous_column(value)) return nullptr;
  for (const Table* scan : chain_.inputs_beneath(*value.table)) {
    // A value of a model beyond the inputs lies over tables that we do not make.
    const InputTable* table = table_of(*scan);
    if (Column* column = table != nullptr ? table->find(value.name) : nullptr) return column;
  }
  return nullptr;
}

InputColumns Inputs::passed_on_by(const Value& value, Through through) const {
  InputColumns found;
  Values reached = {&value};
  for (size_t i = 0; i < reached.size(); ++i) {
    if (Column* column = column_at(*reached[i])) {
      if (!contains(found, column)) found.push_back(column);
      continue;
    }
    for (const Value* choice : sources_of(*reached[i], through)) {
      if (!contains(reached, choice)) reached.push_back(choice);
    }
  }
  return found;
}

InputColumns Inputs::feeding(const Values& values) const {
  InputColumns found;
  walk(values, [&](const Value& value) {
    Column* column = column_at(value);
    if (column != nullptr && !contains(found, column)) found.push_back(column);
    return column != nullptr || value.is_stored_column() ? Next::skip : Next::enter;
  });
  return found;
}

std::vector<std::string> merge_key_of(const Graph& graph, NodeId node) {
  std::vector<std::string> key;
  if (!graph.resolved(node).is_incremental) return key;
  const Write write = graph.write(node);
  if (write.effect != WriteEffect::merges) return key;
  for (const ConfiguredColumn& part : write.key) key.push_back(plain_name(part.text));
  return key;
}

std::vector<const Window*> windows_of(const ModelFacts& model) {
  std::vector<const Window*> windows;
  for (const Slice& slice : model.slices) windows.push_back(slice.window);
  std::vector<Filter> filters = model.filters;
  if (model.batch) filters.push_back(*model.batch);
  for (const Filter& filter : filters) {
    if (filter.condition->clause == Clause::batch) windows.push_back(&windows_of(*filter.condition).front());
  }
  return windows;
}

}  // namespace tidemark::verify
