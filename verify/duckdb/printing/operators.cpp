// Operators.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/source/text.h"
#include "compiler/sql/tree/quantifier.h"
#include "verify/duckdb/printing/duckdb_printer.h"
#include "verify/duckdb/printing/literals.h"

namespace tidemark::verify {
namespace {

using sql::Expr;
using sql::ExprKind;

bool is_row(const Expr* expr) { return as_written(*expr).kind == ExprKind::row; }

/// On DuckDB, such an interval makes a timestamp of a date.
bool counts_days_or_more(const Expr& expr) {
  return expr.kind == ExprKind::interval && expr.unit >= TimeUnit::day;
}

}  // namespace

std::string DuckDbPrinter::operation(const Expr& operation) {
  if (operation.kind == ExprKind::time_zone) return time_zone(operation);
  if (std::ranges::any_of(operation.args, is_row)) return comparison_of_rows(operation);
  return operation.kind == ExprKind::compare ? Printer::operation(operation) : arithmetic(operation);
}

std::string DuckDbPrinter::arithmetic(const Expr& operation) {
  const std::string& symbol = operation.name;
  const bool is_sign = symbol == "+" || symbol == "-";
  if (operation.args.size() == 2) {
    // DuckDB would not know which type the text has.
    if (is_sign && operation.args[0]->kind == ExprKind::string &&
        operation.args[1]->kind == ExprKind::interval)
      return fmt::format("(timestamp {} {} {})", value(*operation.args[0]), symbol,
                         value(*operation.args[1]));
    if (is_sign && differences_.intervals_keep_dates && counts_days_or_more(*operation.args[1]))
      return date_sum(operation);
    if (std::string sum = is_sign ? time_and_number(operation) : ""; !sum.empty()) return sum;
    if (symbol == "+" && joins_text(operation))
      return fmt::format("({} || {})", value(*operation.args[0]), value(*operation.args[1]));
    if (is_one_of(symbol, {"like", "ilike"})) return like(operation);
    if (is_one_of(symbol, {"rlike", "regexp"})) {
      const std::vector<Argument> sides = {{operation.args[0], value(*operation.args[0])},
                                           {operation.args[1], value(*operation.args[1])}};
      return fmt::format("({}{})", operation.is_negated ? "not " : "",
                         spelled_call("regexp_like", sides, ""));
    }
    if (symbol == "<=>")
      return fmt::format("({} is not distinct from {})", value(*operation.args[0]),
                         value(*operation.args[1]));
    if (differences_.has_json_arrows && is_one_of(symbol, {"->", "->>"})) return json_arrow(operation);
    if (differences_.has_postgres_operators && is_one_of(symbol, {"~", "~*", "!~", "!~*"}))
      return pattern_match(operation);
  }
  const bool is_alike =
      is_sign || is_one_of(symbol, {"*", "/", "%", "||", "is distinct from"}) ||
      (differences_.has_postgres_operators && is_one_of(symbol, {"^", "&", "|", "<<", ">>"}));
  if (!is_alike) doubt(fmt::format("the operator `{}`", symbol));
  return Printer::operation(operation);
}

std::string DuckDbPrinter::date_sum(const Expr& sum) {
  return fmt::format("cast_to_type({0} {1} {2}, {0})", value(*sum.args[0]), sum.name, value(*sum.args[1]));
}

/// DuckDB compares rows as structs, in which one null equals another.
std::string DuckDbPrinter::comparison_of_rows(const Expr& comparison) {
  if (comparison.name != "=" || !std::ranges::all_of(comparison.args, is_row)) doubt("a comparison of rows");
  const std::vector<const Expr*>& lefts = comparison.args[0]->args;
  const std::vector<const Expr*>& rights = comparison.args[1]->args;
  if (lefts.size() != rights.size()) doubt("a comparison of rows");
  std::vector<std::string> pairs;
  for (size_t index = 0; index < lefts.size(); ++index)
    pairs.push_back(fmt::format("({}) = ({})", value(*lefts[index]), value(*rights[index])));
  return "(" + tidemark::join(pairs, " and ") + ")";
}

std::string DuckDbPrinter::membership(const Expr& test) {
  // A row `in` a query is true for the same rows as elsewhere. It is null for some where it should be false.
  if (is_row(test.args.front()) && (test.kind != ExprKind::in_query || test.is_negated))
    doubt("a comparison of rows");
  if (test.kind != ExprKind::in_set || test.args[1]->kind != ExprKind::call) return Printer::membership(test);
  return fmt::format("{} {} (select {})", value(*test.args[0]), test.is_negated ? "not in" : "in",
                     value(*test.args[1]));
}

std::string DuckDbPrinter::like(const Expr& test) {
  const Expr& pattern = *test.args[1];
  if (sql::is_quantifier(pattern)) return like_each(test);
  if (differences_.like_has_classes && contains(string_in(pattern).value_or(""), '['))
    doubt("a `like` with `[`");
  const bool needs_escape =
      differences_.like_escapes_by_backslash && contains(string_in(pattern).value_or(""), '\\');
  return Printer::operation(test) + (needs_escape ? " escape '\\'" : "");
}

/// `a like any ('b%', 'c%')`
std::string DuckDbPrinter::like_each(const Expr& test) {
  const Expr& list = *test.args[1];
  const bool is_array = list.args.size() == 1 && list.args.front()->kind == ExprKind::row;
  std::vector<std::string> tests;
  for (const Expr* pattern : is_array ? list.args.front()->args : list.args) {
    if (!string_in(*pattern) || test.is_negated) doubt(fmt::format("`{} {}`", test.name, list.name));
    Expr single = test;
    single.args[1] = pattern;
    tests.push_back(like(single));
  }
  return "(" + tidemark::join(tests, list.name == "all" ? " and " : " or ") + ")";
}

std::string DuckDbPrinter::escape(const Expr& suffix) {
  const std::optional<std::string> mark =
      string_value(trim(suffix.text.substr(suffix.name.size())), source_.syntax);
  if (!mark) return unread(suffix.text);
  return value(*suffix.args.front()) + " escape " + string_literal(*mark);
}

/// DuckDB's `~` must match the whole text.
std::string DuckDbPrinter::pattern_match(const Expr& test) {
  const std::optional<std::string> pattern = string_in(*test.args[1]);
  if (!pattern || !is_portable_regex(*pattern)) doubt(fmt::format("the pattern after `{}`", test.name));
  return fmt::format("({}regexp_matches({}, {}, '{}'))", test.name.starts_with('!') ? "not " : "",
                     value(*test.args[0]), string_literal(*pattern), test.name.ends_with('*') ? "is" : "s");
}

std::string DuckDbPrinter::time_zone(const Expr& conversion) {
  const std::string zone = to_lower(string_in(*conversion.args[1]).value_or(""));
  if (!differences_.has_postgres_operators && zone != "utc") doubt("`at time zone`");
  // PostgreSQL reads an offset here as POSIX does, with the sign turned round.
  if (zone.find_first_of("0123456789") != std::string::npos) doubt("a zone's offset");
  return Printer::operation(conversion);
}

}  // namespace tidemark::verify
