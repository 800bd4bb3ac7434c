#include "compiler/sql/tsql/values.h"

#include <algorithm>
#include <charconv>

#include "compiler/functions/catalogue.h"
#include "compiler/source/text.h"
#include "compiler/sql/tree/times.h"
#include "compiler/sql/vocabulary.h"

namespace tidemark::sql::tsql {
namespace {

using Form = Function::Form;

bool is_number(const Expr* expr, std::string_view digits) {
  return expr->kind == ExprKind::number && expr->name == digits;
}

bool is_call(const Expr* expr, std::string_view name, size_t arguments) {
  return expr->kind == ExprKind::call && expr->name == name && expr->args.size() == arguments;
}

/// How a style prints a time, letter for letter. Empty for one that is not known, or that prints no date.
std::string_view format_of_style(std::string_view style) {
  static constexpr std::pair<std::string_view, std::string_view> formats[] = {
      {"20", "YYYY-MM-DD HH:MI:SS"},
      {"21", "YYYY-MM-DD HH:MI:SS.FF3"},
      {"23", "YYYY-MM-DD"},
      {"101", "MM/DD/YYYY"},
      {"102", "YYYY.MM.DD"},
      {"103", "DD/MM/YYYY"},
      {"104", "DD.MM.YYYY"},
      {"105", "DD-MM-YYYY"},
      {"110", "MM-DD-YYYY"},
      {"111", "YYYY/MM/DD"},
      {"112", "YYYYMMDD"},
      {"120", "YYYY-MM-DD HH:MI:SS"},
      {"121", "YYYY-MM-DD HH:MI:SS.FF3"},
      {"126", "YYYY-MM-DDTHH:MI:SS.FF3"}};
  for (const auto& [number, format] : formats) {
    if (number == style) return format;
  }
  return {};
}

/// The 10 of `varchar(10)`.
size_t length_of(const Expr& type) {
  size_t length = std::string_view::npos;
  if (type.args.size() != 1) return length;
  const std::string& digits = type.args[0]->name;
  std::from_chars(digits.data(), digits.data() + digits.size(), length);
  return length;
}

std::string_view full_unit(std::string_view word) {
  if (word == "m") return "month";
  if (word == "n") return "minute";
  if (word == "mcs") return "microsecond";
  if (is_one_of(word, {"y", "dy"})) return "dayofyear";
  if (is_one_of(word, {"w", "dw"})) return "weekday";
  return is_one_of(word, {"iso_week", "isowk", "isoww"}) ? "isoweek" : word;
}

/// Day 0 is 1 January 1900, a Monday.
bool is_day_zero(const Expr* time) {
  return is_number(time, "0") ||
         (time->kind == ExprKind::string && is_one_of(time->name, {"19000101", "1900-01-01"}));
}

/// The `x` of `datediff(unit, 0, x)`; null for any other value.
const Expr* time_counted_in(TimeUnit unit, const Expr* count) {
  const bool counts = is_call(count, "datediff", 3) && is_day_zero(count->args[1]);
  return counts && unit_named(count->args[0]->name) == unit ? count->args[2] : nullptr;
}

bool reduce_count_from_zero(Call call) {
  const TimeUnit unit = unit_named(call.arg(0)->name);
  // `datediff` counts weeks from Sundays, so a Sunday would be cut to the day after it.
  if (unit == TimeUnit::none || unit == TimeUnit::week) return false;
  // A count of days is itself a time, so it may come last.
  const bool count_is_last = unit == TimeUnit::day && is_number(call.arg(1), "0");
  if (!count_is_last && !is_day_zero(call.arg(2))) return false;
  const Expr* count = call.arg(count_is_last ? 2 : 1);
  if (const Expr* time = time_counted_in(unit, count)) {
    become_truncation(call, time, unit);
    return true;
  }

  // `datediff(month, 0, x) - 1`
  const bool is_shifted =
      count->kind == ExprKind::arithmetic && count->args.size() == 2 && is_one_of(count->name, {"+", "-"});
  const Expr* time = is_shifted ? time_counted_in(unit, count->args[0]) : nullptr;
  if (time == nullptr) return false;
  Expr* cut = add_expr(call.tree, ExprKind::date_trunc, call.expr.range, {time});
  cut->unit = unit;
  become_date_add(call.tree, call.expr, cut, count->args[1], unit, count->name == "-");
  return true;
}

bool reduce_date_from_parts(Call call) {
  if (!is_call(call.arg(0), "year", 1)) return false;
  const Expr* time = call.arg(0)->args[0];
  const auto is_part = [&](size_t index, std::string_view part) {
    return is_call(call.arg(index), part, 1) &&
           equals_ignoring_case(call.arg(index)->args[0]->range.in(call.tree.text),
                                time->range.in(call.tree.text));
  };
  const bool has_month = is_part(1, "month");
  if (!is_number(call.arg(2), "1") || (!has_month && !is_number(call.arg(1), "1"))) return false;
  become_truncation(call, time, has_month ? TimeUnit::month : TimeUnit::year);
  return true;
}

/// It formats numbers too, whose patterns have no year.
bool reduce_format(Call call) {
  if (call.count() < 2 || call.arg(1)->kind != ExprKind::string) return false;
  if (call.arg(1)->name.find("yy") == std::string::npos) return false;
  call.become(ExprKind::call, {call.arg(0), call.arg(1)}, "to_char");
  return true;
}

bool is_text(const Expr* value) {
  if (value->kind == ExprKind::string) return true;
  if (value->kind == ExprKind::cast) return value->name == "text";
  if (value->kind == ExprKind::arithmetic) return value->name == "||";
  if (value->kind == ExprKind::case_when) return is_text(value->args[1]);
  if (value->kind != ExprKind::call || !value->qualifiers.empty()) return false;
  // The default of a time is often a string too, but never an empty one.
  if (value->name == "coalesce") {
    const Expr* last = value->args.empty() ? value : value->args.back();
    return last->kind == ExprKind::string && last->name.find_first_of("0123456789") == std::string::npos;
  }
  const Function function = find_function("", value->name, value->args.size());
  const bool keeps_type = function.gives == Function::Gives::same_type;
  return (keeps_type ? function.parameter(0).type : function.type) == ValueType::text;
}

bool is_sum(const Expr& value) {
  return value.kind == ExprKind::arithmetic && value.name == "+" && value.args.size() == 2;
}

/// Beside a number, text is read as a number.
void become_joined(Expr& sum, Tree& tree) {
  if (std::ranges::any_of(sum.args, [](const Expr* arg) { return arg->kind == ExprKind::number; })) return;
  become(tree, sum, ExprKind::arithmetic, sum.args, "||");
  for (const Expr* part : sum.args) {
    if (is_sum(*part)) become_joined(const_cast<Expr&>(*part), tree);  // The tree is still being built.
  }
}

}  // namespace

void reduce_styled_convert(Call call) {
  const Expr& type = *call.arg(0);
  const Expr* operand = call.arg(1);
  const std::string_view style = call.arg(2)->name;
  const bool gives_text = type_called(type.name) == ValueType::text;
  call.has_word(0);
  if (const std::string_view format = format_of_style(style); gives_text && !format.empty()) {
    const std::string shown = replace_all(format.substr(0, length_of(type)), "HH", "HH24");
    const Expr* pattern = add_expr(call.tree, ExprKind::string, call.arg(2)->range, {}, shown);
    call.become(ExprKind::call, {operand, pattern}, "to_char");
  } else if (!gives_text || is_one_of(style, {"1", "2"})) {  // These two print bytes in hexadecimal.
    call.become(ExprKind::cast, {operand}, reduced_type(type.name));
    call.expr.is_safe = call.function.nulls == Function::Nulls::makes;
  } else {
    call.become(ExprKind::call, {operand, call.arg(2)}, "convert");
  }
}

void spell_unit(Call call) {
  const Form form = call.function.form;
  const bool starts_with_unit = form == Form::date_add || form == Form::date_trunc ||
                                form == Form::takes_unit || form == Form::unit_difference;
  if (!starts_with_unit || call.count() < 2 || call.arg(0)->kind != ExprKind::column) return;
  std::string_view unit = full_unit(call.arg(0)->name);
  const bool gives_part = is_one_of(call.expr.name, {"datepart", "datename"});
  if (!gives_part && is_one_of(unit, {"dayofyear", "weekday"})) unit = "day";
  if (!is_date_part(unit) && !gives_part) return;
  const Expr* word = add_expr(call.tree, ExprKind::string, call.arg(0)->range, {}, std::string(unit));
  call.has_word(0);
  call.expr.args[0] = word;
}

bool reduce_time_idiom(Call call) {
  if (call.expr.name == "format") return reduce_format(call);
  if (call.count() != 3) return false;
  if (call.expr.name == "dateadd") return reduce_count_from_zero(call);
  return call.expr.name == "datefromparts" && reduce_date_from_parts(call);
}

void reduce_plus(Expr& arithmetic, Tree& tree) {
  if (is_sum(arithmetic) && std::ranges::any_of(arithmetic.args, is_text)) become_joined(arithmetic, tree);
}

}  // namespace tidemark::sql::tsql
