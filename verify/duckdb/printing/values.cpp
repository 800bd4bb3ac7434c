// Names and literals.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "compiler/adapter/batch_time.h"
#include "compiler/assumptions/pseudo_columns.h"
#include "compiler/plan/write_plan.h"
#include "compiler/source/text.h"
#include "verify/duckdb/printing/duckdb_printer.h"
#include "verify/duckdb/printing/literals.h"
#include "verify/skip.h"

namespace tidemark::verify {
namespace {

using sql::Expr;
using sql::ExprKind;

/// A pattern may repeat an argument, so nested calls can double the text again and again.
constexpr size_t max_size = size_t{16} << 20U;

/// Whether a node is of something that DuneSQL has and Trino lacks.
bool is_only_in_dune_sql(const Expr& expr) {
  constexpr std::string_view largest_integer = "0x7fffffffffffffff";
  const Expr& written = as_written(expr);
  const std::string& name = written.name;
  if (written.kind == ExprKind::number)
    return name == "0x" || (name.starts_with("0x") && name.size() > largest_integer.size());
  if (written.kind == ExprKind::call) return name.starts_with("bytearray_") || name.starts_with("varbinary_");
  return written.type != nullptr && is_one_of(written.type->name, {"uint256", "int256"});
}

/// DuckDB would report these columns, which only the engine provides, as the model's mistake. Those that
/// start with `_` say when a row is from, and are made like any other.
bool is_provided_by_engine(std::string_view column) {
  return (is_pseudo_column(column) && !column.starts_with('_')) ||
         column == "column1";  // The first of a `values` list.
}

/// PostgreSQL takes the alias of a table for its whole row.
bool names_whole_row(const Expr& value, const sql::Tree& tree) {
  return value.kind == ExprKind::column && value.qualifiers.empty() &&
         std::ranges::any_of(tree.from_items, [&](const sql::FromItem& item) {
           return item.kind == sql::FromItem::Kind::table && item.alias == value.name &&
                  item.path.back() != value.name;
         });
}

/// DuckDB treats the nulls in a row otherwise, which shows in `(a, b) is null` and `not (a, b) in (…)`.
bool tests_row(const Expr& expr, const sql::Tree& tree) {
  const bool is_negated_in = expr.kind == ExprKind::negation && expr.args.front()->kind == ExprKind::in_query;
  if (!is_negated_in && expr.kind != ExprKind::test && expr.kind != ExprKind::is_null) return false;
  const Expr& test = is_negated_in ? *expr.args.front() : expr;
  return as_written(*test.args.front()).kind == ExprKind::row ||
         (!is_negated_in && names_whole_row(*test.args.front(), tree));
}

/// DuckDB reads no offset after the minutes, as in `2026-01-02 03:04+00`.
std::string with_seconds(std::string text) {
  constexpr size_t minutes_end = 16;
  const bool lacks_them = text.size() > minutes_end && contains(std::string_view("+-"), text[minutes_end]) &&
                          text[minutes_end - 3] == ':' && parse_time(text.substr(0, minutes_end) + ":00");
  return lacks_them ? text.insert(minutes_end, ":00") : text;
}

/// PostgreSQL reads the time in `2026-01-02 03:04.5` as minutes and seconds.
std::string with_hours(std::string text) {
  constexpr size_t time_start = 11;
  constexpr size_t fraction = 16;
  const bool lacks_them =
      text.size() > fraction && text[fraction] == '.' && parse_time(text.substr(0, fraction) + ":00");
  return lacks_them ? text.insert(time_start, "00:") : text;
}

}  // namespace

Untranslatable::Untranslatable(std::string_view piece)
    : Refusal(
          {fmt::format("{} may not mean the same on DuckDB", piece), {}, std::string(help::move_upstream)}),
      piece(piece) {}

void doubt(std::string_view what) { throw Untranslatable(what); }

DuckDbPrinter::DuckDbPrinter(const sql::Tree& tree, SourceDialect& source)
    : Printer(tree), source_(source), differences_(source.differences) {
  if (!tree.gaps.empty()) doubt(fmt::format("`{}`", excerpt(tree.gaps.front().text)));
  if (differences_.may_have_hex_bytes && std::ranges::any_of(tree.exprs, is_only_in_dune_sql))
    source.is_dune_sql = true;
}

std::string DuckDbPrinter::unread(std::string_view text) { doubt(fmt::format("`{}`", excerpt(text))); }

std::string DuckDbPrinter::written_value(const Expr& expr) {
  if (tests_row(expr, tree())) doubt("a comparison of rows");
  if (expr.kind == ExprKind::variable) return aliased_value(*expr.args.front());
  plan_conversions(expr);
  const bool is_escape = expr.kind == ExprKind::suffix && expr.name == "escape";
  std::string text = is_escape ? escape(expr) : Printer::written_value(expr);
  if (text.size() > max_size) throw Refusal({"the SQL grows too long for DuckDB"});
  return text;
}

std::string DuckDbPrinter::name(const sql::Name& name) {
  if (name.text.empty()) doubt("a name with an empty part");
  return name.quote == '\0' && is_plain_name(name.text) ? std::string(name.text) : quoted_name(name.text);
}

std::string DuckDbPrinter::column(const Expr& column) {
  std::string word = to_lower(column.names.back().text);
  if (column.names.back().quote == '\0' && is_provided_by_engine(word))
    doubt(fmt::format("the column `{}`", word));
  std::string own = source_.hints.filled_with_defaults.contains(text_of(column))
                        ? fmt::format("tidemark_or_default({})", path(column.names))
                        : path(column.names);
  if (column.names.size() > 1) return own;

  if (column.names.back().quote == '\0') {
    if (word == "default") return word;
    const Spellings::Patterns& words = source_.spellings.words;
    if (const auto found = words.find(word); found != words.end()) return std::string(found->second);
  }
  const auto alias = hiding_.find(word);
  if (alias == hiding_.end()) return own;
  if (!differences_.aliases_hide_everywhere && !is_in_join_) return aliased_value(*alias->second);
  // Within its own value, the name is the column's again.
  auto hidden = hiding_.extract(alias);
  std::string text = "(" + value(*hidden.mapped()) + ")";
  hiding_.insert(std::move(hidden));
  return text;
}

std::string DuckDbPrinter::aliased_value(const Expr& aliased) {
  Aliases outer = std::exchange(hiding_, {});
  const std::string text = value(aliased);
  hiding_ = std::move(outer);
  return "(" + text + ")";
}

std::optional<std::string> DuckDbPrinter::string_in(const Expr& expr) const {
  const Expr& written = as_written(expr);
  return written.kind == ExprKind::string ? string_value(written.text, source_.syntax) : std::nullopt;
}

std::string DuckDbPrinter::literal(const Expr& literal) {
  if (literal.kind == ExprKind::placeholder) doubt("a value that the template could not know");
  if (literal.kind == ExprKind::number) return number(literal);
  if (literal.kind != ExprKind::string) return Printer::literal(literal);
  const std::optional<std::string> content = string_in(literal);
  if (!content) doubt("a literal of bytes, or a string with a rare escape,");
  return string_literal(with_seconds(differences_.has_postgres_operators ? with_hours(*content) : *content));
}

std::string DuckDbPrinter::number(const Expr& number) {
  const std::string& text = number.name;
  if (!contains(text, 'x')) {
    if (std::isalpha(static_cast<unsigned char>(text.back())) != 0) doubt(fmt::format("`{}`", text));
    return text;
  }
  // Trino itself reads a short one as an integer.
  const bool is_bytes = source_.is_dune_sql && text.starts_with("0x") && text.size() % 2 == 0 &&
                        text.find_first_not_of("0123456789abcdef", 2) == std::string::npos;
  if (!is_bytes) doubt("a hexadecimal literal");
  return fmt::format("unhex('{}')", text.substr(2));
}

std::string DuckDbPrinter::interval(const Expr& interval) {
  const Expr& amount = *interval.args.front();
  const std::string count = value(amount);
  if (interval.text.empty()) return "interval " + replace_all(count, ",", " ");
  if (interval.text.find_first_of(" \t\r\n") != std::string_view::npos) doubt("an interval with two units");
  return string_in(amount) ? fmt::format("interval {} {}", count, interval.text)
                           : fmt::format("interval ({}) {}", count, interval.text);
}

std::string DuckDbPrinter::collection(const Expr& collection) {
  if (collection.kind == ExprKind::row) return Printer::collection(collection);
  // BigQuery's `struct<a int64>(1)`.
  if (collection.name == "()" && collection.type != nullptr && differences_.has_structs)
    return fmt::format("cast(row({}) as {})", value_list(collection.args), type(*collection.type));
  if (collection.name != "[]") doubt("a struct or a map");
  const std::string list = "[" + value_list(collection.args) + "]";
  const bool has_type = collection.type != nullptr && collection.type->element != nullptr;
  return has_type ? fmt::format("cast({} as {})", list, type(*collection.type)) : list;
}

std::string DuckDbPrinter::lambda(const Expr& lambda) {
  if (!differences_.has_lambdas) doubt("a lambda");
  return fmt::format("lambda {}: {}", name_list(lambda.names), value(*lambda.args.front()));
}

}  // namespace tidemark::verify
