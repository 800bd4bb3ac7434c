#include "compiler/properties/keys.h"

#include "compiler/bind/binding.h"
#include "compiler/bind/calls.h"
#include "compiler/bind/declared.h"
#include "compiler/properties/row_facts.h"
#include "compiler/properties/snapshot_rows.h"
#include "compiler/properties/window.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

using sql::ExprKind;

/// The ranking of which a test keeps the first row; null if it is no such test.
const Value* ranking_kept_by(const Value& condition) {
  const Value& test = within_model(condition);
  if (!test.is(ExprKind::compare)) return nullptr;
  const bool is_mirrored = number_of(*test.args[0]).has_value();
  const Value& rank = within_model(*test.args[is_mirrored ? 1 : 0]);
  const std::optional<double> limit = number_of(*test.args[is_mirrored ? 0 : 1]);
  const std::string& op = test.expr->name;
  const bool is_upper_limit = op == "=" || (op != "<>" && op.starts_with(is_mirrored ? '>' : '<'));
  const bool keeps_first = is_upper_limit && limit == (op.ends_with('=') ? 1 : 2);
  return keeps_first && rank.is_window() && function_of(rank).is_ranking() ? &rank : nullptr;
}

std::vector<Values> keys_of_select(const Table& select) {
  std::vector<Values> keys;
  if (select.is_aggregated) keys.push_back(select.groups);
  for (const Value* ranking : rankings_kept_by(select)) {
    if (sets_grain(*ranking, select)) keys.push_back(ranking->partition);
  }
  if (!keys.empty() && !unnested_items(select).empty()) keys.clear();
  if (!select.distinct_on.empty()) {
    keys.push_back(select.distinct_on);
  } else if (select.is_distinct && !select.is_open) {
    Values& columns = keys.emplace_back();
    for (const Heading& heading : select.headings) columns.push_back(select.column(heading));
  }
  return keys;
}

std::vector<Equality> find_equalities(const Table& select) {
  std::vector<Equality> equalities;
  for (const Join& join : select.joins)
    equalities.insert(equalities.end(), join.using_columns.begin(), join.using_columns.end());
  for (const Condition& condition : select.conditions) {
    const bool is_early = condition.clause == Clause::where || condition.clause == Clause::on;
    if (is_early && condition.test != nullptr && is_equality(*condition.test) &&
        windows_of(condition).empty())
      equalities.emplace_back(condition.test->args[0], condition.test->args[1]);
  }
  return equalities;
}

}  // namespace

Values rankings_kept_by(const Table& select) {
  Values rankings;
  for (const Condition& condition : select.conditions) {
    if (condition.test == nullptr || condition.limits_optional_side()) continue;
    if (const Value* ranking = ranking_kept_by(*condition.test)) rankings.push_back(ranking);
  }
  return rankings;
}

bool sets_grain(const Value& ranking, const Table& select) {
  return ranking.table == &select || select.members.size() == 1;
}

Values unnested_items(const Table& select) {
  Values items;
  for (const Heading& heading : select.headings) {
    if (heading.value == nullptr || heading.value->is_column()) continue;
    for (const Value* column : columns_in(*heading.value)) {
      if (column->kind == Value::Kind::element && column->table == &select) items.push_back(column);
    }
  }
  return items;
}

std::vector<TestedKey> tested_keys_of(const Table& scan) {
  return scan.node && !scan.is_this ? tested_keys_of(scan, *scan.node) : std::vector<TestedKey>();
}

std::vector<TestedKey> tested_keys_of(const Table& rows, NodeId node) {
  std::vector<TestedKey> keys;
  for (const UniqueColumns& unique : rows.binding->graph().properties(node).unique) {
    Values columns;
    for (const std::string& name : unique.columns) columns.push_back(rows.column(name));
    if (!contains(columns, nullptr)) keys.push_back({std::move(columns), unique.span});
  }
  return keys;
}

Values unique_key_of(const Table& scan) {
  if (!scan.node || scan.is_this || !scan.binding->graph().resolved(*scan.node).is_incremental) return {};
  Values key;
  for (const ConfiguredColumn& part : scan.binding->graph().write(*scan.node).key)
    key.push_back(scan.column(plain_name(part.text)));
  return contains(key, nullptr) ? Values() : key;
}

const std::vector<Values>& keys_of(const Table& table) {
  return table.binding->remember<std::vector<Values>>(&table, [&] {
    if (table.kind == Table::Kind::select) return keys_of_select(table);
    std::vector<Values> keys = version_keys_of(table);
    for (TestedKey& key : tested_keys_of(table)) keys.push_back(std::move(key.columns));
    return keys;
  });
}

const Value* deduplication_of(const Table& table) {
  const Values rankings = rankings_kept_by(table);
  return rankings.empty() ? nullptr : rankings.back();
}

const std::vector<Equality>& equalities_of(const Table& table) {
  static const std::vector<Equality> none;
  if (table.conditions.empty() && table.joins.empty()) return none;
  return table.binding->remember<std::vector<Equality>>(&table, [&] { return find_equalities(table); });
}

}  // namespace tidemark
