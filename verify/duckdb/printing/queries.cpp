// Selects and their tables.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/plan/write_plan.h"
#include "compiler/source/text.h"
#include "compiler/sql/words.h"
#include "verify/duckdb/printing/duckdb_printer.h"
#include "verify/duckdb/printing/literals.h"

namespace tidemark::verify {
namespace {

using sql::Expr;
using sql::ExprKind;
using sql::FromItem;
using sql::Query;

/// The name that PostgreSQL gives an item with no alias: that of its column or function, through any casts.
const sql::Name* implicit_name(const Expr& item) {
  const Expr* expr = &as_written(item);
  while (expr->kind == ExprKind::cast) expr = &as_written(*expr->args.front());
  const bool has_name = expr->kind == ExprKind::column || expr->kind == ExprKind::call;
  return has_name && !expr->names.empty() ? &expr->names.back() : nullptr;
}

bool has_subquery(const Expr& expr) {
  return expr.query != nullptr ||
         std::ranges::any_of(expr.args, [](const Expr* arg) { return has_subquery(*arg); });
}

std::map<std::string, const Expr*> aliases_of(const Query& query) {
  std::map<std::string, const Expr*> aliases;
  for (const sql::SelectItem& item : query.items) {
    // In `group by`, a number would be read as a position.
    if (item.expr != nullptr && !item.alias.is_implied && item.expr->kind != ExprKind::number &&
        item.expr->kind != ExprKind::string) {
      aliases.emplace(item.alias.name, item.expr);
    }
  }
  return aliases;
}

}  // namespace

std::string DuckDbPrinter::query(const Query& query) {
  Aliases outer = std::exchange(hiding_, {});
  const bool was_ungrouped = std::exchange(is_ungrouped_, query.grouping.empty() && !query.groups_by_all);
  Query plain = query;
  plain.variables.clear();  // Each is written out where it is used.
  plain.prewhere = nullptr;
  plain.is_limit_1_by = false;
  plain.distribution.clear();
  std::erase_if(plain.options, [](std::string_view option) {
    return is_one_of(sql::verb_of(option), {"settings", "option"});
  });
  if (differences_.aliases_hide_everywhere) hiding_ = aliases_of(query);
  std::string text = Printer::query(plain);
  hiding_ = std::move(outer);
  is_ungrouped_ = was_ungrouped;
  return text;
}

/// One that nothing reads may hold anything.
std::string DuckDbPrinter::common_table(const sql::Cte& cte) {
  try {
    return Printer::common_table(cte);
  } catch (const Untranslatable&) {
    const auto names_it = [&](const FromItem& table) { return table.path == std::vector{cte.name}; };
    if (tree().root->from.empty() || std::ranges::any_of(tree().from_items, names_it)) throw;
    return name(cte.spelling) + " as (select 1)";
  }
}

std::string DuckDbPrinter::set_operator(const Query& query) {
  const std::string& words = query.operator_words;
  const size_t start = words.find("union");
  if (!query.by_name || start == std::string::npos) return replace_all(words, "minus", "except");
  // DuckDB keeps the columns of both sides, as BigQuery does after `full` or `outer`.
  const bool keeps_all_columns = is_one_of(words.substr(0, start), {"", "full ", "outer ", "full outer "});
  if (!keeps_all_columns || (!words.ends_with("by name") && !words.ends_with("corresponding")))
    doubt(fmt::format("`{}`", words));
  return query.keeps_duplicates ? "union all by name" : "union by name";
}

std::string DuckDbPrinter::select(const Query& query) {
  if (query.select_as == "struct")
    return replace_all(Printer::select(query), " as struct struct_pack(", " struct_pack(");
  if (!query.select_as.empty()) doubt(fmt::format("`select as {}`", query.select_as));
  return Printer::select(query);
}

std::string DuckDbPrinter::item(const sql::SelectItem& item) {
  if (item.expr == nullptr) return Printer::item(item);
  auto own_alias = hiding_.extract(item.alias.is_implied ? "" : item.alias.name);
  std::string text = Printer::item(item);
  hiding_.insert(std::move(own_alias));
  // It may no longer be written as a bare column.
  if (item.alias.is_implied && text.ends_with(')')) return text + " as " + quoted_name(item.alias.written);
  const bool needs_name = differences_.names_bare_items && item.alias.name.empty();
  const sql::Name* implied = needs_name ? implicit_name(*item.expr) : nullptr;
  return implied != nullptr ? text + " as " + quoted_name(to_lower(implied->text)) : text;
}

std::string DuckDbPrinter::star(const sql::SelectItem& star) {
  const bool is_plain = star.excluded.empty() && star.replaced.empty() && star.renamed.empty();
  // The engines that lack the one lack the other.
  if (!is_plain && !source_.syntax.has_qualify)
    throw Refusal({"DuckDB would accept `* exclude` and its like, which the adapter's engine does not"});
  sql::SelectItem respelled = star;
  respelled.says_except = false;
  return Printer::star(respelled);
}

std::string DuckDbPrinter::from(const Query& query) {
  if (differences_.aliases_hide_everywhere || source_.hints.aliases_in_joins.empty())
    return Printer::from(query);
  hiding_ = aliases_of(query);
  std::erase_if(hiding_,
                [&](const auto& alias) { return !source_.hints.aliases_in_joins.contains(alias.first); });
  const bool was_in_join = std::exchange(is_in_join_, true);
  std::string text = Printer::from(query);
  is_in_join_ = was_in_join;
  hiding_.clear();
  return text;
}

/// Here an alias counts only as a whole key.
std::string DuckDbPrinter::group_by(const Query& query) {
  const bool has_plain_keys = !query.grouping.empty() && query.grouping_options.empty();
  if (!differences_.aliases_hide_columns || !has_plain_keys) return Printer::group_by(query);
  const Aliases aliases = aliases_of(query);
  std::vector<std::string> keys;
  for (const Expr* key : query.grouping) {
    const bool is_bare = key->kind == ExprKind::column && key->qualifiers.empty();
    const auto alias = is_bare ? aliases.find(key->name) : aliases.end();
    keys.push_back(alias != aliases.end() ? aliased_value(*alias->second) : value(*key));
  }
  return "\ngroup by " + tidemark::join(keys, ", ");
}

std::string DuckDbPrinter::having_and_qualify(const Query& query) {
  if (differences_.aliases_hide_columns) hiding_ = aliases_of(query);
  std::string text = Printer::having_and_qualify(query);
  if (!differences_.aliases_hide_everywhere) hiding_.clear();
  return text;
}

std::string DuckDbPrinter::limit(const Query& query) {
  if (query.limit_keeps_ties) doubt("`with ties`");
  if (query.limit_is_percent) doubt("a limit in percent");
  return Printer::limit(query);
}

std::string DuckDbPrinter::table_source(const FromItem& table) {
  if (table.form == FromItem::Form::lateral_view) doubt("this `lateral view`");
  if (table.form == FromItem::Form::unpivot) doubt("`unpivot`");
  if (!table.position_words.empty() && table.position_words != "with ordinality")
    doubt(fmt::format("`{}`", table.position_words));
  const bool is_named = table.kind == FromItem::Kind::table && table.text.empty();
  if (is_named && table.names.size() == 2 &&
      equals_ignoring_case(table.names[0].text, source_.hints.database))
    return quoted_name(source_.hints.database) + "." + path(table.names);
  if (is_named && table.names.size() == 3) {
    const std::string database = stored_database(table.names.front().text);
    if (database != table.names.front().text) return quoted_name(database) + "." + path(table.names.last(2));
  }
  return table.call != nullptr && table.text.empty() ? call(*table.call) : Printer::table_source(table);
}

/// An engine's alias for a function of one column names that column too. On DuckDB it would stand for a
/// struct.
std::string DuckDbPrinter::table_alias(const FromItem& table) {
  const bool has_one_column = table.call != nullptr && table.position_words.empty() &&
                              (table.call->name != "unnest" || table.args.size() == 1);
  if (!has_one_column || !table.column_names.empty()) return Printer::table_alias(table);
  const std::string alias = table.alias.empty() ? quoted_name(table.call->name) : name(table.alias_name);
  return fmt::format(" as {0} ({0})", alias);
}

/// DuckDB takes no subquery in the condition of an outer join, but does in a lateral table.
std::string DuckDbPrinter::lateral_join(const FromItem& join) {
  const FromItem& right = *join.right;
  if (right.alias.empty() && right.names.empty()) doubt("a subquery in the condition of this join");
  return fmt::format("{}\nleft join lateral (select * from {} where {}) as {} on true", table(*join.left),
                     table(right), value(*join.on),
                     name(right.alias.empty() ? right.names.back() : right.alias_name));
}

std::string DuckDbPrinter::join(const FromItem& join) {
  const bool is_left = join.join == sql::JoinKind::left;
  if (is_left && join.on != nullptr && has_subquery(*join.on)) return lateral_join(join);
  const FromItem::Form form = join.right->form;
  if (form == FromItem::Form::lateral_view || form == FromItem::Form::array_join ||
      join.join_words.ends_with("apply")) {
    return fmt::format("{}\n{} join {} on true", table(*join.left), is_left ? "left" : "inner",
                       table(*join.right));
  }
  // BigQuery joins an array with no condition.
  const bool lacks_condition = join.right->kind == FromItem::Kind::unnest && join.on == nullptr &&
                               join.using_columns.empty() && !join.is_natural &&
                               join.join_words.ends_with("join") && join.join_words != "cross join";
  return Printer::join(join) + (lacks_condition ? " on true" : "");
}

std::string DuckDbPrinter::join_words(const FromItem& join) {
  const std::string& words = join.join_words;
  if (words == "left semi join" || words == "left anti join") return words.substr(words.find(' ') + 1);
  if (join.picks_one_match) doubt(fmt::format("`{}`", words));
  // These say how it is done.
  std::string plain = words;
  for (const std::string_view hint : {"global ", "hash ", "loop ", "merge "})
    plain = replace_all(plain, hint, "");
  return plain;
}

}  // namespace tidemark::verify
