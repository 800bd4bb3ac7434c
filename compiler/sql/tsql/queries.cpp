#include "compiler/sql/tsql/queries.h"

#include <algorithm>

#include "compiler/source/text.h"
#include "compiler/sql/tree/nodes.h"
#include "compiler/sql/words.h"

namespace tidemark::sql::tsql {
namespace {

bool reads(const FromItem* item, std::string_view table) {
  if (item == nullptr) return false;
  return (item->path.size() == 1 && item->path[0] == table) || reads(item->left, table) ||
         reads(item->right, table);
}

/// Only a branch of a `union all` may.
bool names_itself(const Cte& cte) {
  return std::ranges::any_of(cte.query->branches, [&](const Query* branch) {
    return std::ranges::any_of(branch->from, [&](const FromItem* item) { return reads(item, cte.name); });
  });
}

void reduce_first_of_each(Query& query) {
  if (!query.limit_keeps_ties || query.limit_is_percent || query.is_distinct) return;
  if (query.limit == nullptr || query.limit->name != "1" || query.order_by.size() != 1) return;
  const Expr& key = *query.order_by[0].expr;
  if (key.name != "row_number" || key.window == nullptr || query.order_by[0].descending) return;
  if (key.window->partition_by.empty() || !key.window->unread.empty()) return;

  query.distinct_on = key.window->partition_by;
  query.order_by.clear();
  for (const Expr* part : query.distinct_on) query.order_by.push_back({part});
  query.order_by.insert(query.order_by.end(), key.window->order_by.begin(), key.window->order_by.end());
  query.limit = nullptr;
  query.limit_keeps_ties = false;
}

bool gives_document(const Query& query, const SqlSyntax& syntax) {
  return std::ranges::any_of(query.options, [&](std::string_view option) {
    const std::vector<Word> words = words_of(option, syntax);
    return words.size() > 1 && words[0].is("for") && is_one_of(words[1].text, {"xml", "json"});
  });
}

/// The items become the arguments of one aggregate, which is written as they were.
void gather_items(Query& query, Tree& tree) {
  const Range range = cover(query.items.front().range, query.items.back().range);
  std::vector<const Expr*> values;
  for (const SelectItem& item : query.items) values.push_back(item.expr);
  Expr* document = add_expr(tree, ExprKind::call, range, std::move(values), "string_agg");
  write_as(tree, *document, ExprKind::word, {}).text = range.in(tree.text);
  query.items = {{.expr = document, .range = range}};
}

void reduce_document(Query& query, Tree& tree) {
  const auto is_value = [](const SelectItem& item) { return item.expr != nullptr && !item.is_open; };
  if (!query.items.empty() && query.grouping.empty() && std::ranges::all_of(query.items, is_value))
    return gather_items(query, tree);
  // One select cannot both group its rows and gather the groups.
  query = {.range = query.range, .ctes = std::move(query.ctes), .text = query.range.in(tree.text)};
}

}  // namespace

void reduce_query(Query& query, Tree& tree) {
  query.is_recursive |= std::ranges::any_of(query.ctes, names_itself);
  reduce_first_of_each(query);
  if (gives_document(query, tree.syntax)) reduce_document(query, tree);
}

}  // namespace tidemark::sql::tsql
