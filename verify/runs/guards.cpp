#include "verify/runs/guards.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/assumptions/pseudo_columns.h"
#include "compiler/bind/declared.h"
#include "compiler/properties/certain_columns.h"
#include "compiler/source/text.h"
#include "verify/duckdb/writes/checks.h"
#include "verify/sql_text.h"

namespace tidemark::verify {
namespace {

using Kind = SqlError::Kind;

bool has_null(const Rows& rows, std::string_view column) {
  const std::optional<size_t> position = position_of(rows.columns, column);
  return position &&
         std::any_of(rows.rows.begin(), rows.rows.end(), [&](const Row& row) { return !row[*position]; });
}

/// As in dbt's test, rows with a null in the key do not count.
bool repeats(const Rows& rows, const std::vector<std::string>& key) {
  std::set<Row> seen;
  for (const Row& row : rows.rows) {
    Row cells;
    for (const std::string& column : key) {
      const std::optional<size_t> position = position_of(rows.columns, column);
      if (!position) return false;
      cells.push_back(row[*position]);
    }
    if (!key.empty() && !contains(cells, std::nullopt) && !seen.insert(cells).second) return true;
  }
  return false;
}

std::string failed_test(const Rows& rows, const Graph& graph, NodeId node) {
  const Properties& tests = graph.properties(node);
  const std::string name = graph.node(node).display_name();
  for (const ColumnProperties& column : tests.columns) {
    if (column.not_null && has_null(rows, column.name))
      return fmt::format("the generated rows fail the `not_null` test of `{}.{}`", name, column.name);
  }
  for (const UniqueColumns& unique : tests.unique) {
    if (repeats(rows, unique.columns))
      return fmt::format("the generated rows fail a `unique` test of `{}`", name);
  }
  return "";
}

bool has_tests(const Properties& properties) {
  const auto is_tested = [](const ColumnProperties& column) { return static_cast<bool>(column.not_null); };
  return !properties.unique.empty() ||
         std::any_of(properties.columns.begin(), properties.columns.end(), is_tested);
}

std::string objection_upstream(Database& database, const Environment& environment, const ModelSetup& setup) {
  const Graph& graph = setup.chain.graph();
  std::vector<std::pair<NodeId, std::string>> tables;
  for (const NodeId view : setup.chain.views())
    tables.emplace_back(view, translated_name(environment.emulation, graph.resolved(view).relation.text));
  for (const InputTable& input : setup.inputs.tables) {
    if (input.scan->node) tables.emplace_back(*input.scan->node, input.name);
  }
  for (const auto& [node, name] : tables) {
    const std::vector<std::string> key = merge_key_of(graph, node);
    if (key.empty() && !has_tests(graph.properties(node))) continue;
    const Rows rows = database.query("select * from " + name);
    if (std::string failed = failed_test(rows, graph, node); !failed.empty()) return failed;
    if (repeats(rows, key))
      return fmt::format("the generated rows repeat the key of `{}`", graph.node(node).display_name());
  }
  return "";
}

/// Whether the model names a column that we may have given to the wrong input, or to none.
bool has_unplaced_column(const ModelSetup& setup) {
  return std::ranges::any_of(setup.inputs.columns,
                             [](const Column& column) { return column.value == nullptr; });
}

bool selects(std::string_view name, const ModelSetup& setup) {
  return std::ranges::any_of(setup.chain.output().headings,
                             [&](const Heading& heading) { return heading.name == name; });
}

bool is_known_name(std::string_view name, const ModelSetup& setup) {
  return selects(name, setup) ||
         std::ranges::any_of(setup.chain.values(), [&](const Value* value) { return value->name == name; });
}

/// The table and the new rows both have the model's columns. A condition over both must say which it means,
/// and can name no others.
bool has_fault_in_match(const Failure& failure, const Emulation& emulation, const ModelSetup& setup) {
  const Write& write = setup.model.write;
  const auto is_at_fault = [&](const NamedColumn& column) {
    if (column.table.empty()) return emulation.resolves_names_alike && selects(column.name, setup);
    const bool is_of_model =
        column.table == to_lower(write.source_alias) || column.table == to_lower(write.target_alias);
    return is_of_model && setup.chain.output().column(column.name) == nullptr;
  };
  return std::ranges::any_of(failure.statements, [&](const std::string& statement) {
    return std::ranges::any_of(columns_of_match(statement, duckdb_syntax()), is_at_fault);
  });
}

/// Whether the plan too finds that a table, all of whose columns are known, has none of that name.
bool is_certainly_missing(std::string_view name, const Values& missing) {
  return !may_be_pseudo_column(name) && std::ranges::any_of(missing, [&](const Value* value) {
    return value != nullptr && value->kind == Value::Kind::missing && value->name == name &&
           value->table != nullptr && has_certain_columns(*value->table);
  });
}

Values missing_in_next_run(const ModelFacts& model) {
  Values missing = model.next_run->missing;
  for (const std::vector<Setting>* settings : {&model.key, &model.partitions}) {
    for (const Setting& setting : *settings) missing.push_back(setting.value);
  }
  return missing;
}

/// After a `using`, some engines take any name that both sides have from the left one, and DuckDB refuses it.
bool may_take_left_column(const Binding& run) {
  const auto has_using = [](const Join& join) { return !join.using_columns.empty(); };
  return std::ranges::any_of(run.conditions, [&](const Condition* condition) {
    return condition->is_incremental_only && std::ranges::any_of(condition->table->joins, has_using);
  });
}

bool is_fault_in_names(const Failure& failure, const Emulation& emulation, const ModelSetup& setup) {
  if (failure.run != Run::Kind::incremental) {
    return failure.error.kind == Kind::missing_column &&
           is_certainly_missing(failure.error.name, setup.model.first_run->missing);
  }
  const bool is_alike = emulation.resolves_names_alike;
  // What a watermark gives whose column only the outer query has.
  if (failure.error.kind == Kind::misplaced) return is_alike || !setup.model.next_run->missing.empty();
  if (failure.error.kind == Kind::missing_column &&
      is_certainly_missing(failure.error.name, missing_in_next_run(setup.model)))
    return true;
  const ConfiguredColumn* updated = unknown_update_column(setup.model);
  if (updated != nullptr &&
      to_lower(failure.error.message).find(plain_name(updated->text)) != std::string::npos)
    return true;
  if (has_unplaced_column(setup)) return false;
  if (failure.error.kind == Kind::missing_column) return is_alike && is_known_name(failure.error.name, setup);
  // A type that we guessed gives this kind too.
  return failure.error.kind == Kind::binding &&
         ((failure.has_fault_in_names && (is_alike || !may_take_left_column(*setup.model.next_run))) ||
          has_fault_in_match(failure, emulation, setup));
}

bool reads_own_table_too_soon(const Failure& failure, const ModelSetup& setup) {
  return failure.run == Run::Kind::first && failure.error.kind == Kind::missing_table &&
         failure.error.name == to_lower(setup.model.resolved->relation.identifier) &&
         (setup.model.first_run->own_table != nullptr ||
          is_emptied_by_hook(failure.error.message, setup.model));
}

}  // namespace

std::string objection_to_rows(ModelRunner& runner, const Environment& environment, const ModelSetup& setup,
                              const History& history, const Rows& full_refresh) {
  const ComparisonRules& comparison = setup.comparison;
  if (!comparison.key_may_repeat && !history.may_repeat_key && repeats(full_refresh, comparison.key))
    return "the generated rows repeat its `unique_key`, which real rows may never do";
  for (const std::string& part : comparison.key) {
    if (!history.may_null_key && !contains(comparison.nullable_key, part) && has_null(full_refresh, part))
      return fmt::format("the generated rows leave `{}` null, which real rows may never do", part);
  }
  const std::string failed = failed_test(full_refresh, setup.chain.graph(), setup.model.node->id);
  return !failed.empty() ? failed : objection_upstream(runner.database(), environment, setup);
}

bool lies_in_stand_ins(const Tables& tables, Tolerance tolerance, const ModelSetup& setup) {
  const std::vector<std::string>& columns = setup.stand_ins.columns;
  if (columns.empty()) return false;
  ComparisonRules rest = setup.comparison;
  rest.leeway.run_columns.insert(rest.leeway.run_columns.end(), columns.begin(), columns.end());
  return without_tolerated(compare(tables.incremental, tables.full_refresh, rest), tolerance).lines.empty();
}

Skip doubt_about_stand_ins(const Difference& difference, const ModelSetup& setup) {
  const std::vector<std::string> stale = difference.stale_columns();
  return {fmt::format("the table differs only in `{}`, for which DuckDB computes a stand-in",
                      join(stale.empty() ? setup.stand_ins.columns : stale, "`, `")),
          help::use_warehouse};
}

bool is_emptied_by_hook(std::string_view failure, const ModelFacts& model) {
  const std::string& table = model.resolved->relation.identifier;
  const auto deletes_first = [](const Deletion& deletion) {
    return deletion.kind == Deletion::Kind::read && deletion.hook == Hook::pre;
  };
  return to_lower(failure).find(to_lower(table) + " does not exist") != std::string::npos &&
         std::ranges::any_of(model.deletions(), deletes_first);
}

const ConfiguredColumn* unknown_update_column(const ModelFacts& model) {
  if (model.output == nullptr || !has_certain_columns(*model.output)) return nullptr;
  const std::vector<ConfiguredColumn>& columns = model.write.update_columns;
  const auto found = std::ranges::find_if(columns, [&](const ConfiguredColumn& column) {
    return model.output->column(plain_name(column.text)) == nullptr;
  });
  return found != columns.end() ? &*found : nullptr;
}

Blame blame_for(const Failure& failure, const Environment& environment, const ModelSetup& setup) {
  const Emulation& emulation = environment.emulation;
  if (failure.is_of_dbt || reads_own_table_too_soon(failure, setup)) return Blame::model;
  if (is_fault_in_names(failure, emulation, setup)) return Blame::model;
  if (failure.error.kind == Kind::syntax) {
    const Binding& sql =
        failure.run == Run::Kind::incremental ? *setup.model.next_run : *setup.model.first_run;
    return emulation.is_duckdb || sql.is_invalid() ? Blame::model : Blame::ours;
  }
  // A template prints `None` for a watermark that it fetched from an empty table.
  const bool reads_none = failure.fetched_null && failure.error.message.find("None") != std::string::npos;
  if (failure.error.kind == Kind::conversion && reads_none) return Blame::rows;
  const bool rejects_rows = failure.error.kind == Kind::rejected_rows;
  return rejects_rows && failure.run == Run::Kind::incremental ? Blame::rows : Blame::ours;
}

}  // namespace tidemark::verify
