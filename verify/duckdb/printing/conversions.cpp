// The conversions that an engine makes unasked, and DuckDB does not. The types are those of the model's plan.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/functions/catalogue.h"
#include "compiler/functions/units.h"
#include "compiler/source/text.h"
#include "compiler/sql/case_results.h"
#include "verify/duckdb/printing/duckdb_printer.h"

namespace tidemark::verify {
namespace {

using sql::Expr;
using sql::ExprKind;

/// The parts of a value that must have one type.
std::vector<const Expr*> peers_in(const Expr& expr) {
  if (expr.kind == ExprKind::case_when) return sql::case_results(expr.args);
  const bool are_all = expr.kind == ExprKind::compare || expr.kind == ExprKind::between ||
                       (expr.kind == ExprKind::call &&
                        find_function("", expr.name, expr.args.size()).gives == Function::Gives::any);
  return are_all ? expr.args : std::vector<const Expr*>();
}

bool is_string(const Expr* expr) { return expr->kind == ExprKind::string; }

}  // namespace

std::string_view DuckDbPrinter::text_of(const Expr& expr) const { return expr.range.in(tree().text); }

ValueType DuckDbPrinter::type_of(const Expr& expr) const {
  if (expr.kind == ExprKind::number) return ValueType::number;
  if (expr.kind == ExprKind::arithmetic && expr.name == "||" && source_.syntax.plus_joins_text)
    return ValueType::text;
  if (expr.kind == ExprKind::cast) return type_called(expr.name);
  if (is_string(&expr) ||
      (expr.kind == ExprKind::case_when && std::ranges::all_of(sql::case_results(expr.args), is_string)))
    return ValueType::text;
  const auto found = source_.hints.types.find(text_of(expr));
  if (found != source_.hints.types.end()) return found->second;
  if (expr.kind == ExprKind::clock)
    return expr.unit == TimeUnit::day ? ValueType::date : ValueType::timestamp;
  return expr.kind == ExprKind::call ? find_function(differences_.adapter, expr.name, expr.args.size()).type
                                     : ValueType::unknown;
}

/// Notes which of its parts the engine converts, for when they are printed.
void DuckDbPrinter::plan_conversions(const Expr& expr) {
  const std::vector<const Expr*> peers = peers_in(expr);
  for (const Expr* peer : peers) {
    const ValueType type = type_of(*peer);
    if (!is_time(type) && type != ValueType::number) continue;
    for (const Expr* other : peers) plan_conversion(*other, type);
  }
  const bool is_product = expr.kind == ExprKind::arithmetic && is_one_of(expr.name, {"*", "/", "%"});
  const bool is_match = expr.kind == ExprKind::arithmetic && is_one_of(expr.name, {"like", "ilike"});
  const Function function = expr.kind == ExprKind::call
                                ? find_function(differences_.adapter, expr.name, expr.args.size())
                                : Function();
  for (size_t index = 0; index < expr.args.size(); ++index) {
    plan_conversion(*expr.args[index], is_product ? ValueType::number
                                       : is_match ? ValueType::text
                                                  : function.parameter(index).type);
  }
}

void DuckDbPrinter::plan_conversion(const Expr& expr, ValueType wanted) {
  // DuckDB converts a literal itself.
  if (is_string(&expr) || expr.kind == ExprKind::word) return;
  const ValueType type = type_of(expr);
  if (type == ValueType::text && is_time(wanted)) conversions_[&expr] = "timestamp";
  if (type == ValueType::text && wanted == ValueType::number) conversions_[&expr] = "double";
  if (wanted == ValueType::text && (is_time(type) || type == ValueType::number))
    conversions_[&expr] = "varchar";
}

std::string DuckDbPrinter::value(const Expr& expr) {
  const Expr& written = as_written(expr);
  const bool is_styled =
      written.kind == ExprKind::call && written.name.ends_with("convert") && written.args.size() == 3;
  const std::string text = is_styled ? styled_conversion(expr) : Printer::value(expr);
  const auto conversion = conversions_.find(&expr);
  return conversion != conversions_.end() ? fmt::format("cast({} as {})", text, conversion->second) : text;
}

/// The `+` of T-SQL and Redshift. Beside a number, text is read as a number.
bool DuckDbPrinter::joins_text(const Expr& sum) const {
  const auto has = [&](ValueType type) {
    return std::ranges::any_of(sum.args, [&](const Expr* side) { return type_of(*side) == type; });
  };
  return differences_.plus_joins_text && has(ValueType::text) && !has(ValueType::number);
}

/// `loaded_at - 3`; empty if the sum is of another kind.
std::string DuckDbPrinter::time_and_number(const Expr& sum) {
  const TimeUnit unit = differences_.numbers_count;
  const ValueType left = type_of(*sum.args[0]);
  // To a date, every engine adds days.
  if (unit == TimeUnit::none || !is_time(left) || left == ValueType::date ||
      type_of(*sum.args[1]) != ValueType::number) {
    return "";
  }
  return fmt::format(
      "cast_to_type(({0}) {1} to_seconds(({2}) * case when typeof({0}) = 'DATE' then 86400 else {3} end), "
      "{0})",
      value(*sum.args[0]), sum.name, value(*sum.args[1]), seconds_in(unit));
}

}  // namespace tidemark::verify
