#include "verify/runs/last_run.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/adapter/batch_time.h"
#include "compiler/bind/types.h"
#include "compiler/properties/window.h"
#include "compiler/source/placeholder.h"
#include "compiler/source/text.h"
#include "compiler/sql/ast.h"
#include "verify/quoted_sql.h"

namespace tidemark::verify {
namespace {

/// The common tables of the query that a value is in.
std::string with_clause_of(const Value& value) {
  const sql::Tree& tree = *value.site.unit->tree;
  std::vector<std::string> tables;
  for (const sql::Cte& cte : tree.root->ctes)
    tables.push_back(fmt::format("{} as ({})", cte.range.in(tree.text), cte.query->range.in(tree.text)));
  return tables.empty() ? "" : "with " + join(tables, ",\n") + "\n";
}

/// With those on the optional side of a join, which leave values out and no rows.
Values moving_tests_of(const ModelFacts& model) {
  Values tests;
  for (const Slice& slice : model.slices) tests.push_back(slice.window->test);
  for (const Condition* condition : model.next_run->conditions) {
    if (!condition->is_incremental_only || !condition->table->has_input_rows) continue;
    for (const Window& window : windows_of(*condition)) {
      if (!contains(tests, window.test)) tests.push_back(window.test);
    }
  }
  return tests;
}

std::optional<Cell> value_of(const Value& bound, Database& database) {
  const std::string select = fmt::format("select {} as bound", bound.site.text());
  Result<QueryResult> result = database.fetch(select);
  if (!result) result = database.fetch(with_clause_of(bound) + select);
  if (!result || result->rows.size() != 1) return std::nullopt;
  Cell cell = result->rows.front().front();
  // All times of a story are in UTC.
  constexpr std::string_view zone = "+00";
  if (cell && cell->ends_with(zone)) cell->resize(cell->size() - zone.size());
  return cell;
}

/// Why a comparison that looks harmless lets next to nothing pass.
std::string_view remark_on(const Value& test, const Value& subject, const Cell& bound) {
  if (!bound) return " (its bound is null, so it is never true)";
  const bool is_date = bound->size() == std::string_view("2026-06-17").size() && parse_time(*bound);
  const bool needs_midnight =
      test.expr->name == "=" && is_date && inferred_type(subject).type == ValueType::timestamp;
  return needs_midnight ? " (a time equals a date only at midnight)" : "";
}

}  // namespace

std::vector<std::string> filters_with_values(const ModelFacts& model, Database& database) {
  constexpr size_t most_filters = 2;
  std::vector<std::string> filters;
  std::vector<std::string> with_nulls;
  for (const Value* test : moving_tests_of(model)) {
    if (test == nullptr || !test->is(sql::ExprKind::compare) || filters.size() == most_filters) continue;
    // The template learns this bound from a query, and what that gave is not kept.
    if (find_placeholder(test->site.text())) continue;
    const bool is_bound_first = test->args[1]->reads.row;
    const Value& subject = *test->args[is_bound_first ? 1 : 0];
    const std::optional<Cell> bound = value_of(*test->args[is_bound_first ? 0 : 1], database);
    if (!bound) continue;
    std::string left = shortest_sql(subject.site, model);
    std::string right = bound->value_or("NULL");
    if (is_bound_first) std::swap(left, right);
    const std::string filter =
        fmt::format("`{} {} {}`{}", left, test->expr->name, right, remark_on(*test, subject, *bound));
    std::vector<std::string>& list = bound->has_value() ? filters : with_nulls;
    if (!contains(list, filter) && list.size() < most_filters) list.push_back(filter);
  }
  // Beside one with a value, a null most likely belongs to an arm of a union that the story leaves empty.
  return filters.empty() ? with_nulls : filters;
}

}  // namespace tidemark::verify
