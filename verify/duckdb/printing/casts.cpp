// Types, casts and typed literals.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include "compiler/source/text.h"
#include "compiler/sql/parser.h"
#include "verify/duckdb/printing/duckdb_printer.h"

namespace tidemark::verify {
namespace {

/// The first parameter, if it is a number.
std::string_view size_of(const sql::Type& type) {
  const std::string_view first = type.parameters.empty() ? "" : type.parameters.front();
  return first.find_first_not_of("0123456789") == std::string_view::npos ? first : "";
}

/// The most characters that a type of text holds; empty if it has no limit.
std::string_view length_of(const sql::Type& type) {
  return type.parameters.empty() && is_one_of(type.name, {"char", "character"}) ? "1" : size_of(type);
}

int number_in(std::string_view digits) {
  int number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

/// It rounds as the engine's does, has room for any generated number, and is no wider than DuckDB allows.
std::string decimal_for(std::string_view precision, std::string_view scale) {
  constexpr int widest = 38;
  constexpr int whole_digits = 6;
  if (scale.find_first_not_of("0123456789") != std::string_view::npos)
    return fmt::format("decimal({}, {})", precision, scale);
  const int fraction = std::min(number_in(scale), number_in(precision) > widest ? widest / 2 : widest);
  return fmt::format("decimal({}, {})",
                     std::min(std::max(number_in(precision), fraction + whole_digits), widest), fraction);
}

[[noreturn]] void doubt_type(const sql::Type& type) {
  doubt(fmt::format("the type `{}`", to_lower(type.text)));
}

}  // namespace

std::string DuckDbPrinter::type(const sql::Type& type) {
  if (!type.options.empty()) return unread(type.options);
  if (type.element != nullptr) return this->type(*type.element) + "[]";
  if (is_one_of(type.name, {"struct", "row"}) && !type.parameters.empty()) return record_type(type);
  // These two of ClickHouse say how a type is stored.
  if (is_one_of(type.name, {"nullable", "lowcardinality"}) && type.parameters.size() == 1)
    return type_in(type.parameters.front());
  const auto found = source_.spellings.types.find(replace_all(type.name, " ", "_"));
  if (found == source_.spellings.types.end()) doubt_type(type);

  const std::string_view own = found->second;
  const std::string_view size = size_of(type);
  if (own.starts_with("decimal") && !size.empty())
    return decimal_for(size, type.parameters.size() == 2 ? type.parameters.back() : "0");
  // Some engines round to so few digits, and some cut.
  if (own.starts_with("time") && is_one_of(size, {"0", "1", "2"})) doubt_type(type);
  return std::string(own);
}

std::string DuckDbPrinter::type_in(std::string_view text) {
  const sql::Parsed parsed = sql::parse_type(text, source_.syntax);
  const bool is_one = parsed.tree && parsed.tree->root->items.size() == 1;
  const sql::Expr* cast = is_one ? parsed.tree->root->items.front().expr : nullptr;
  return cast != nullptr && as_written(*cast).type != nullptr ? type(*as_written(*cast).type) : unread(text);
}

std::string DuckDbPrinter::before_cast(std::string_view function, const std::string& operand,
                                       const std::string& type) const {
  const Spellings& spellings = source_.spellings;
  const bool has_own = function == "try_cast" && spellings.try_casts.contains(type);
  const Spellings::Patterns& patterns = has_own ? spellings.try_casts : spellings.casts;
  const auto found = patterns.find(type);
  return found != patterns.end() ? expand(found->second, function, {operand}) : operand;
}

std::string DuckDbPrinter::cast(const sql::Expr& cast) {
  const char* function = cast.is_safe ? "try_cast" : "cast";
  const std::string target = type(*cast.type);
  if (cast.args.front()->kind == sql::ExprKind::null) return fmt::format("cast(null as {})", target);

  const std::string operand = before_cast(function, converted_value(*cast.args.front()), target);
  if (differences_.cast_cuts_text && target == "varchar" && !length_of(*cast.type).empty())
    return fmt::format("left({}({} as varchar), {})", function, operand, length_of(*cast.type));
  if (differences_.cast_cuts_fractions && is_one_of(target, {"tinyint", "smallint", "integer", "bigint"}))
    return fmt::format("{0}(trunc({0}({1} as decimal(38, 18))) as {2})", function, operand, target);
  return fmt::format("{}({} as {})", function, operand, target);
}

std::string DuckDbPrinter::typed_literal(const sql::Expr& literal) {
  const std::string target = type(*literal.type);
  const std::string text = value(*literal.args.front());
  // Its digits give such a literal its scale.
  if (target.starts_with("decimal")) return fmt::format("cast({} as decimal(38, 9))", text);
  // Only PostgreSQL ignores a zone in the text, as DuckDB does.
  const bool reads_zone = target == "timestamp" && !differences_.has_postgres_operators;
  const bool may_have_zone = text.size() > std::string_view("'2026-01-02 03:04:05'").size();
  return reads_zone && may_have_zone ? fmt::format("cast(timestamptz {} as timestamp)", text)
                                     : target + " " + text;
}

}  // namespace tidemark::verify
