#include "compiler/properties/nullability.h"

#include <algorithm>

#include "compiler/bind/binding.h"
#include "compiler/bind/calls.h"
#include "compiler/bind/declared.h"
#include "compiler/bind/predicates.h"
#include "compiler/properties/window.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

using sql::ExprKind;

struct Verdict {
  Nulls nulls = Nulls::unknown;
  const Value* cause = nullptr;  ///< Null if the value itself makes the null.
};

constexpr Verdict never{Nulls::never};
constexpr Verdict made_here{Nulls::possible};

Verdict verdict_on(const Value& value);

const NullBehaviour& engine_of(const Value& value) { return value.table->binding->graph().adapter().nulls; }

bool any_has(const Values& values, Nulls nulls) {
  return std::any_of(values.begin(), values.end(),
                     [&](const Value* value) { return nulls_of(*value) == nulls; });
}

Verdict null_if_any_is(const Values& values) {
  for (const Value* value : values) {
    if (const Verdict verdict = verdict_on(*value); verdict.nulls == Nulls::possible) return verdict;
  }
  return any_has(values, Nulls::unknown) ? Verdict() : never;
}

/// Nulls from different causes need not meet in one row, as with the two sides of a full join.
Verdict null_if_all_are(const Values& values) {
  if (any_has(values, Nulls::never)) return never;
  if (values.empty() || any_has(values, Nulls::unknown)) return {};
  const Value* cause = null_cause_of(*values.front());
  const bool is_one_cause = std::all_of(values.begin(), values.end(), [&](const Value* value) {
    return value->is(ExprKind::null) || null_cause_of(*value) == cause ||
           (cause->member != nullptr && null_cause_of(*value)->member == cause->member);
  });
  return is_one_cause ? Verdict{Nulls::possible, cause} : Verdict();
}

bool tests(const Table& select, const Value& column) {
  return std::any_of(select.conditions.begin(), select.conditions.end(), [&](const Condition& condition) {
    if (condition.test == nullptr || condition.clause == Clause::on || !windows_of(condition).empty())
      return false;
    const Values tested = columns_in(*condition.test);
    return std::any_of(tested.begin(), tested.end(),
                       [&](const Value* other) { return other->meaning == column.meaning; });
  });
}

/// Whether the model chooses or limits the values of a column, and so may rule a null out.
bool is_constrained(const Value& value) {
  for (const Value* column : columns_in(value)) {
    for (const Value* at = column; at->kind == Value::Kind::reference; at = at->target) {
      if (tests(*at->table, *at)) return true;
    }
    const Value& source = underlying(*column);
    const bool is_chosen =
        source.is(ExprKind::case_when) ||
        (source.kind == Value::Kind::alternatives && underlying(*source.args[0]).reads.is_constant());
    if (is_chosen && value.is(ExprKind::case_when)) return true;
  }
  return false;
}

bool has_no_rows(const Table& select) {
  return std::any_of(select.conditions.begin(), select.conditions.end(), [](const Condition& condition) {
    return condition.test != nullptr && condition.clause == Clause::where && keeps_no_rows(*condition.test);
  });
}

Verdict made_unless_constrained(const Value& value) { return is_constrained(value) ? Verdict() : made_here; }

/// `when x is null then null` makes no null of its own.
ptrdiff_t nulls_passed_on(const Value& case_when) {
  ptrdiff_t count = 0;
  for (size_t i = 0; i + 1 < case_when.args.size(); i += 2) {
    const Value& test = *case_when.args[i];
    const bool passes_on = test.is(ExprKind::is_null) && nulls_of(*test.args[0]) != Nulls::possible;
    count += passes_on && case_when.args[i + 1]->is(ExprKind::null) ? 1 : 0;
  }
  return count;
}

Verdict nulls_of_case(const Value& value) {
  const Values results = results_of(value);
  const auto is_null = [](const Value* result) { return result->is(ExprKind::null); };
  if (value.args.size() % 2 == 0 || std::ranges::count_if(results, is_null) > nulls_passed_on(value)) {
    return made_unless_constrained(value);
  }
  // A condition may guard a result that can be null.
  return null_if_any_is(results).nulls == Nulls::never ? never : Verdict();
}

bool has_own_row(const sql::Frame& frame) {
  using Bound = sql::FrameBound::Kind;
  return frame.start.kind <= Bound::current_row && frame.end.kind >= Bound::current_row &&
         frame.exclusion == sql::Frame::Exclusion::none;
}

/// Whether the group or the frame of an aggregate may have no rows, or none that pass.
bool may_have_no_rows(const Value& call) {
  if (call.filter != nullptr || function_of(call).has(Function::Trait::conditional)) return true;
  if (!call.is_window()) return call.table->is_single_row();
  const std::optional<sql::Frame>& frame = call.expr->window->frame;
  return frame && !has_own_row(*frame);
}

Verdict nulls_of_call(const Value& value) {
  using Treats = Function::Nulls;
  const Function function = function_of(value);
  if (function.nulls == Treats::never) return never;
  if (function.reads_neighbour()) return function.nulls == Treats::makes ? made_here : Verdict();
  if (function.nulls == Treats::makes || value.expr->is_safe) return made_unless_constrained(value);
  if (function.picks_a_row() || function.combines == Function::Combines::additive) {
    const bool has_value = !value.args.empty() && nulls_of(*value.args[0]) == Nulls::never;
    return has_value && !may_have_no_rows(value) ? never : Verdict();
  }
  if (value.is_call("coalesce")) return null_if_all_are(value.args);
  if (function.nulls == Treats::skips && any_has(value.args, Nulls::never)) return never;

  const Verdict of_arguments = null_if_any_is(value.args);
  const bool follows =
      of_arguments.nulls == Nulls::never ? function.adds_no_nulls() : function.passes_nulls();
  return follows ? of_arguments : Verdict();
}

Verdict nulls_of_expression(const Value& value) {
  switch (value.expr->kind) {
    case ExprKind::null: return made_here;
    case ExprKind::boolean:
    case ExprKind::number:
    case ExprKind::string:
    case ExprKind::clock:
    case ExprKind::is_null:
    case ExprKind::exists:
    case ExprKind::row: return never;
    case ExprKind::cast:
      if (value.expr->is_safe && value.expr->name != "text" && value.args[0]->reads.row) {
        return made_unless_constrained(value);
      }
      return null_if_any_is(value.args);
    case ExprKind::arithmetic: return is_null_safe_test(value) ? never : null_if_any_is(value.args);
    case ExprKind::interval:
    case ExprKind::compare:
    case ExprKind::negation:
    case ExprKind::date_add:
    case ExprKind::date_trunc:
    case ExprKind::time_zone: return null_if_any_is(value.args);
    case ExprKind::field:
      return nulls_of(*value.args[0]) == Nulls::possible ? verdict_on(*value.args[0]) : Verdict();
    case ExprKind::case_when: return nulls_of_case(value);
    case ExprKind::call: return nulls_of_call(value);
    default: return {};
  }
}

/// Ids that were picked from a table are all found when that table is joined back on them.
bool always_matches(const Member& member) {
  const std::list<Condition>& conditions = member.owner->conditions;
  const auto is_read_from_it = [&](const Value* side) {
    while (side->kind == Value::Kind::reference && side->member->table != member.table) side = side->target;
    return side->kind == Value::Kind::reference;
  };
  bool has_condition = false;
  for (const Condition& condition : conditions) {
    if (condition.optional_member != &member) continue;
    const Value& test = *condition.test;
    if (!is_equality(test) || test.args[0]->meaning != test.args[1]->meaning) return false;
    if (member.table->kind != Table::Kind::scan && !std::ranges::all_of(test.args, is_read_from_it))
      return false;
    has_condition = true;
  }
  return has_condition && member.join == sql::JoinKind::left;
}

Verdict nulls_of_input(const Value& column) {
  const ColumnProperties* declared = declared_column(*column.table, column.name);
  if (declared != nullptr && declared->not_null) return never;
  return column.target != nullptr && !column.table->is_this ? verdict_on(*column.target) : Verdict();
}

Verdict nulls_before_filters(const Value& value) {
  if (value.kind == Value::Kind::expression) return nulls_of_expression(value);
  if (value.kind == Value::Kind::alternatives) return null_if_any_is(value.args);
  if (value.may_be_unmatched && !always_matches(*value.member))
    return engine_of(value).outer_join_gives_nulls ? made_here : Verdict();
  return verdict_on(*value.target);
}

/// What a select's `from` and `where` rule out.
struct RuledOut {
  std::vector<Meaning> not_null;
  std::vector<const Member*> matched;  ///< Optional members beneath it whose unmatched rows it drops.
};

RuledOut ruled_out_by(const Table& select) {
  RuledOut out;
  for (const Join& join : select.joins) {
    if (join.kind != sql::JoinKind::inner && join.kind != sql::JoinKind::semi) continue;
    for (const auto& [ours, theirs] : join.using_columns)
      out.not_null.insert(out.not_null.end(), {ours->meaning, theirs->meaning});
  }
  for (const Condition& condition : select.conditions) {
    const bool is_early = condition.clause == Clause::where || condition.clause == Clause::on;
    if (!is_early || condition.test == nullptr || condition.optional_member != nullptr) continue;
    for (const Value* value : kept_from_null(*condition.test)) {
      out.not_null.push_back(value->meaning);
      const Value* cause = null_cause_of(*value);
      if (cause != nullptr && cause->member != nullptr) out.matched.push_back(cause->member);
    }
  }
  return out;
}

Verdict nulls_after_filters(const Value& value) {
  const Table& select = *value.table;
  if (value.precedes_where || (select.conditions.empty() && select.joins.empty()))
    return nulls_before_filters(value);
  const auto& out = select.binding->remember<RuledOut>(&select, [&] { return ruled_out_by(select); });
  if (contains(out.not_null, value.meaning)) return never;
  const Verdict verdict = nulls_before_filters(value);
  if (verdict.nulls != Nulls::possible) return verdict;
  const bool is_matched = verdict.cause != nullptr && contains(out.matched, verdict.cause->member);
  return is_matched || has_no_rows(select) ? Verdict() : verdict;
}

Verdict work_out(const Value& value) {
  const Verdict verdict =
      value.kind == Value::Kind::input ? nulls_of_input(value) : nulls_after_filters(value);
  if (verdict.nulls != Nulls::possible) return {verdict.nulls};
  return {Nulls::possible, verdict.cause != nullptr ? verdict.cause : &value};
}

Verdict verdict_on(const Value& value) {
  if (value.is_rolled_up) return {Nulls::possible, &value};
  if (value.is_merged) return {};
  if (value.is_column() || value.kind == Value::Kind::expression || value.kind == Value::Kind::alternatives)
    return value.table->binding->remember<Verdict>(&value, [&] { return work_out(value); });
  const bool is_sequence = value.kind == Value::Kind::unknown && value.args.empty() && value.reads.random;
  return is_sequence ? never : Verdict();
}

}  // namespace

Nulls nulls_of(const Value& value) { return verdict_on(value).nulls; }

const Value* null_cause_of(const Value& value) { return verdict_on(value).cause; }

}  // namespace tidemark
