#include "compiler/proof/whole/deciding_rows.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/bind/calls.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/words.h"

namespace tidemark {
namespace {

using Combines = Function::Combines;
using sql::ExprKind;

/// `max(t)`, also over a window, and `last_value(t) over (order by t)`.
bool gives_greatest(const Value& call) {
  const std::optional<SortKey> order =
      call.is_aggregate() || call.is_window() ? deciding_order(call) : std::nullopt;
  return order && order->descending && order->value->meaning == call.args[0]->meaning;
}

/// Looks through what never turns a later time into an earlier one.
const Value& without_conversions(const Value& value) {
  const Value& inner = within_model(value);
  const bool converts = inner.is(ExprKind::cast) || inner.is(ExprKind::date_trunc) ||
                        inner.is(ExprKind::time_zone) ||
                        (inner.is(ExprKind::date_add) && !inner.args[1]->reads.row) ||
                        (inner.is(ExprKind::call) && !inner.args.empty() &&
                         (function_of(inner).has(Function::Trait::converts_time) || gives_greatest(inner)));
  return converts ? without_conversions(*inner.args[0]) : inner;
}

/// `block_number` of `(coalesce(block_number, -1), tx_index)`
const Value& leading_part(const Value& order) {
  const Value& inner = within_model(order);
  const bool has_parts = (inner.is(ExprKind::row) || inner.is_call("coalesce")) && !inner.args.empty();
  return has_parts ? leading_part(*inner.args.front()) : order;
}

/// The ordering inside `array_agg(x order by t desc limit 1)`.
std::optional<SortKey> inner_order(const Value& call, bool is_indexed) {
  const sql::CallDetails& details = *call.expr->details;
  if (details.order_by.empty() || call.order.empty()) return std::nullopt;
  const bool keeps_one = details.limit != nullptr || function_of(call).picks_a_row() || is_indexed;
  const bool takes_last = function_of(call).looks == Function::Looks::last;
  return keeps_one
             ? std::optional(SortKey{call.order.front(), details.order_by.front().descending != takes_last})
             : std::nullopt;
}

Rise rises_if(std::string claim) {
  return {Rise::Kind::rises, Evidence::none, {{true, Basis::none, std::move(claim)}}};
}

/// The filter is on arrival, and the value is when the thing happened.
Rise rise_of_business_time(const Value& value, const Table& scan) {
  const InputAssumptions& input = assumptions_about(scan);
  if (is_shown(input.rows_come_late) || is_shown(input.rows_change))
    return {Rise::Kind::falls, Evidence::shown};
  if (is_denied(input.rows_come_late))
    return {Rise::Kind::rises, Evidence::none, {input.rows_come_late, input.rows_change}};
  return rises_if(fmt::format("rows of `{}` arrive in the order of `{}`", scan.label, describe(value)));
}

}  // namespace

std::optional<SortKey> deciding_order(const Value& call, bool is_indexed) {
  const Function function = function_of(call);
  if (call.filter != nullptr || function.has(Function::Trait::conditional) || call.args.empty())
    return std::nullopt;
  if (!call.is_window()) {
    if (const std::optional<SortKey> order = inner_order(call, is_indexed)) return order;
  } else if (!call.order.empty() &&
             (function.looks == Function::Looks::first || function.looks == Function::Looks::last)) {
    const bool is_descending = call.expr->window->order_by.front().descending;
    const bool skips_rows = call.expr->details->nulls == sql::NullTreatment::ignore;
    if (skips_rows) return std::nullopt;
    return SortKey{call.order.front(), is_descending == (function.looks == Function::Looks::first)};
  }
  switch (function.combines) {
    case Combines::greatest: return SortKey{call.args[0], true};
    case Combines::least: return SortKey{call.args[0], false};
    case Combines::by_greatest:
    case Combines::by_least:
      if (call.args.size() != 2) return std::nullopt;
      return SortKey{call.args[1], function.combines == Combines::by_greatest};
    default: return std::nullopt;
  }
}

bool is_decided_by_first_row(const Value& call) {
  const std::optional<SortKey> order = deciding_order(call);
  if (!order || order->descending) return false;
  const Value& leading = leading_part(*order->value);
  return is_time(type_of(leading).type) || has_trait(leading, Trait::rises);
}

std::optional<Assumptions> same_in_group(const Value& call, const Fold& fold) {
  const Function function = function_of(call);
  const bool sees_one_value = function.picks_a_row() || (call.expr->is_distinct && call.args.size() == 1);
  if (!sees_one_value || call.args.empty() || call.filter != nullptr) return std::nullopt;
  const Value& argument = *call.args[0];
  if (function.combines == Combines::any_one && call.order.empty())
    return Assumptions{
        {true, Basis::none, fmt::format("any row's `{}` will do for its group", describe(argument))}};
  if (std::ranges::any_of(fold.groups,
                          [&](const Value* group) { return group->meaning == argument.meaning; }))
    return Assumptions();
  if (differs_by_arm(argument)) return std::nullopt;
  return determined_by(*fold.table, as_groups(fold.groups), {&argument});
}

Rise rise_of(const Value& value, const Window& window) {
  const Value& ours = without_conversions(value);
  if (ours.meaning == without_conversions(*window.input).meaning) return {Rise::Kind::rises};
  const std::string name = describe(value);
  const std::string other = describe(filtered_column(window));
  const std::string together = name == other
                                   ? fmt::format("`{}` rises in step in all the inputs that have it", name)
                                   : fmt::format("`{}` rises along with `{}`", name, other);
  const bool is_plain = ours.kind != Value::Kind::expression || ours.is_call("coalesce") ||
                        is_call_with(ours, Function::Trait::greatest);
  const Role role = is_plain ? role_of(value) : Role();
  const Role filtered = role_of(*window.input);
  const Table* scan = input_of(value);
  if (role.is_business_time() && filtered.tracks_arrival() && scan != nullptr)
    return rise_of_business_time(value, *scan);
  if (role.role != TimeRole::unknown || (is_plain && is_time(type_of(value).type))) return rises_if(together);
  if (Assumption rises = has_trait(ours, Trait::rises))
    return {Rise::Kind::rises, Evidence::none, {std::move(rises)}};
  return {};
}

}  // namespace tidemark
