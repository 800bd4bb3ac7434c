#include "verify/runs/tested_select.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/source/text.h"
#include "compiler/sql/ast.h"
#include "verify/duckdb/stand_ins.h"

namespace tidemark::verify {
namespace {

using sql::ExprKind;

bool covers(Range outer, Range inner) { return outer.begin <= inner.begin && inner.end <= outer.end; }

bool is_literal(const sql::Expr& expr) {
  if (expr.kind == ExprKind::cast) return is_literal(*expr.args.front());
  return expr.kind == ExprKind::string || expr.kind == ExprKind::number || expr.kind == ExprKind::boolean ||
         expr.kind == ExprKind::null;
}

void add_operand(const sql::Expr* operand, std::vector<const sql::Expr*>& operands) {
  if (operand->kind == ExprKind::row) {
    for (const sql::Expr* part : operand->args) add_operand(part, operands);
    return;
  }
  // Both halves of a `between` have its subject.
  const auto is_same = [&](const sql::Expr* known) { return known->range == operand->range; };
  if (!is_literal(*operand) && std::ranges::none_of(operands, is_same)) operands.push_back(operand);
}

void add_operands(const sql::Expr& test, std::vector<const sql::Expr*>& operands) {
  switch (test.kind) {
    case ExprKind::all_of:
    case ExprKind::any_of:
    case ExprKind::negation:
      for (const sql::Expr* part : test.args) add_operands(*part, operands);
      return;
    case ExprKind::compare:
    case ExprKind::arithmetic:
    case ExprKind::is_null:
    case ExprKind::in_list:
      for (const sql::Expr* side : test.args) add_operand(side, operands);
      return;
    case ExprKind::in_query:
    case ExprKind::compare_all: return add_operand(test.args.front(), operands);
    case ExprKind::exists: return;
    default: return add_operand(&test, operands);
  }
}

bool matches_rows(const sql::Expr& test) {
  return test.kind == ExprKind::compare && test.name == "=" && !is_literal(*test.args.front()) &&
         !is_literal(*test.args.back());
}

/// `1 = 1` and `true` only make room for an `and`.
bool is_always_true(const sql::Expr& test) {
  if (test.kind == ExprKind::boolean) return test.name == "true";
  return test.kind == ExprKind::compare && test.name == "=" && test.args.front()->kind == ExprKind::number &&
         test.args.front()->name == test.args.back()->name;
}

/// Without its tests such a query may never end.
bool is_in_recursion(const sql::Query& query, const sql::Tree& tree) {
  return std::ranges::any_of(tree.queries, [&](const sql::Query& outer) {
    return outer.is_recursive && std::ranges::any_of(outer.ctes, [&](const sql::Cte& cte) {
             return !cte.query->branches.empty() && covers(cte.query->range, query.range);
           });
  });
}

}  // namespace

TestedSelect::TestedSelect(std::string_view select, const SqlSyntax& syntax)
    : parsed_(sql::parse_query(select, syntax)) {
  if (parsed_.tree == nullptr) return;
  for (const sql::Query& query : parsed_.tree->queries) {
    if (query.kind != sql::Query::Kind::select || query.from.empty() || query.items.empty() ||
        is_in_recursion(query, *parsed_.tree))
      continue;
    for (const sql::FromItem* table : query.from) add_tests(query, table);
    for (const sql::Expr* clause : {query.where, query.having, query.qualify})
      add_tests(query, clause, /*is_join=*/false);
  }
  // The test of a subquery is a part of the one that has that subquery, unless it picks the rows of an `in`.
  const std::vector<RowTest> all = tests_;
  std::erase_if(tests_, [&](const RowTest& test) {
    return std::ranges::any_of(all, [&](const RowTest& outer) {
      return outer.query != test.query && outer.expr->kind != ExprKind::in_query &&
             covers(outer.expr->range, test.expr->range);
    });
  });
  std::ranges::stable_sort(tests_, {}, [](const RowTest& test) { return test.expr->range.begin; });
}

void TestedSelect::add_tests(const sql::Query& query, const sql::FromItem* table) {
  if (table == nullptr || table->kind != sql::FromItem::Kind::join) return;
  add_tests(query, table->left);
  add_tests(query, table->right);
  add_tests(query, table->on, /*is_join=*/true);
}

void TestedSelect::add_tests(const sql::Query& query, const sql::Expr* clause, bool is_join) {
  if (clause == nullptr || (is_join && matches_rows(*clause))) return;
  if (clause->kind == ExprKind::all_of && as_written(*clause).kind != ExprKind::between) {
    for (const sql::Expr* part : clause->args) add_tests(query, part, is_join);
    return;
  }
  RowTest test{&query, clause, text_of(*clause)};
  add_operands(*clause, test.operands);
  if (!is_always_true(*clause)) tests_.push_back(std::move(test));
}

std::string TestedSelect::with(const std::function<std::string(const RowTest&)>& rewrite) const {
  std::vector<Replacement> replacements;
  for (const RowTest& test : tests_) {
    if (std::string text = rewrite(test); text != test.text)
      replacements.push_back({test.expr->range, std::move(text)});
  }
  return replaced(parsed_.tree->text, std::move(replacements));
}

std::string TestedSelect::with_clause_for(const sql::Query& query) const {
  std::vector<const sql::Cte*> visible;
  bool is_recursive = false;
  for (const sql::Query& outer : parsed_.tree->queries) {
    if (!covers(outer.range, query.range)) continue;
    is_recursive |= outer.is_recursive;
    for (const sql::Cte& cte : outer.ctes) {
      if (cte.query->range.end <= query.items.front().range.begin) visible.push_back(&cte);
    }
  }
  std::ranges::sort(visible, {}, [](const sql::Cte* cte) { return cte->query->range.end; });
  std::vector<std::string> tables;
  for (const sql::Cte* cte : visible) {
    const std::string columns =
        cte->column_aliases.empty() ? "" : "(" + join(cte->column_aliases, ", ") + ")";
    tables.push_back(fmt::format("{}{} as ({}\n)", cte->range.in(parsed_.tree->text), columns,
                                 cte->query->range.in(parsed_.tree->text)));
  }
  return tables.empty() ? "" : (is_recursive ? "with recursive " : "with ") + join(tables, ",\n") + "\n";
}

std::string TestedSelect::text_without(const RowTest& test, Range range) const {
  std::vector<Replacement> replacements;
  if (covers(range, test.expr->range)) replacements.push_back({test.expr->range, "(1 = 1)"});
  return replaced(range.in(parsed_.tree->text), std::move(replacements), range.begin);
}

std::vector<std::string> TestedSelect::selects_of_operands(const RowTest& test) const {
  const sql::Query& query = *test.query;
  std::string columns;
  for (size_t i = 0; i < test.operands.size(); ++i)
    columns += fmt::format("{} as tidemark_operand_{}, ", text_of(*test.operands[i]), i);
  columns += fmt::format("case when ({0}) then 1 when not ({0}) then 0 end as tidemark_result", test.text);

  const std::string opening = with_clause_for(query) + "select ";
  const uint32_t end_of_list = query.items.back().range.end;
  const Range list{query.items.front().range.begin, end_of_list};
  const std::string beside_list = fmt::format("{}{}, {} {}", opening, list.in(parsed_.tree->text), columns,
                                              text_without(test, {end_of_list, query.range.end}));

  const Range tables{query.from.front()->range.begin, query.from.back()->range.end};
  const bool is_in_where = query.where != nullptr && covers(query.where->range, test.expr->range);
  if (!is_in_where && !covers(tables, test.expr->range)) return {beside_list};
  // The other tests of the `where` are left out too, as a row may fail several.
  return {fmt::format("{}{} from {}", opening, columns, text_without(test, tables)), beside_list};
}

}  // namespace tidemark::verify
