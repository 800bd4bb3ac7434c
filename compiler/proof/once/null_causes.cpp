// SQL that can make a null shows more or less that one will come.

#include <algorithm>

#include "compiler/assumptions/traits.h"
#include "compiler/bind/predicates.h"
#include "compiler/bind/type_rules.h"
#include "compiler/proof/flow/links.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/once/once.h"

namespace tidemark {
namespace {

using sql::ExprKind;

/// A `case` with no `else` sorts rows into kinds, and cleans nothing.
bool is_guard(const Value& value) {
  return value.is(ExprKind::call) || (value.is(ExprKind::cast) && value.expr->is_safe) ||
         (value.is(ExprKind::case_when) && value.args.size() == 3 && value.args[1]->is(ExprKind::null));
}

bool has_same_guard(const Value& value, const Value& guard) {
  if (value.kind != Value::Kind::expression) return false;
  if (is_guard(value) && value.is(guard.expr->kind) &&
      (!value.is(ExprKind::call) || value.is_call(guard.expr->name)))
    return true;
  return std::ranges::any_of(value.args, [&](const Value* arg) { return has_same_guard(*arg, guard); });
}

/// A query that puts `safe_cast` or `nullif` around several columns shows nothing about any one of them.
bool is_habit(const Value& cause) {
  if (!is_guard(cause)) return false;
  if (is_written_in_macro(cause)) return true;
  const auto is_guarded = [&](const Heading& heading) {
    return heading.value != nullptr && has_same_guard(*heading.value, cause);
  };
  return std::ranges::count_if(cause.table->headings, is_guarded) > 1;
}

/// The select that converts a column with care also compares it, so it has only rows that can be converted.
bool is_compared_too(const Value& cause) {
  const Values converted = cause.is(ExprKind::cast) ? columns_in(cause) : Values();
  return converted.size() == 1 &&
         std::ranges::any_of(cause.table->conditions, [&](const Condition& condition) {
           return condition.clause == Clause::where && condition.test->is(ExprKind::compare) &&
                  std::ranges::count(columns_in(*condition.test), converted.front()->meaning,
                                     &Value::meaning) > 0;
         });
}

/// Dates are parsed with care as a matter of style, and seldom because some are malformed.
bool parses_time(const Value& cause) {
  const bool is_conversion = cause.is(ExprKind::cast) || (cause.is(ExprKind::call) && !cause.is_window());
  return is_conversion && is_time(fixed_type(cause));
}

/// `nullif(id, '')` cleans a column that its table cannot do without.
bool guards_own_key(const Value& cause) {
  const Values columns = input_columns_of(cause);
  return is_guard(cause) && columns.size() == 1 && has_trait(*columns.front(), Trait::is_key);
}

/// A left join that follows an id to the row with that id is a lookup, which misses only in broken data.
bool is_lookup_by_id(const Value& cause) {
  if (!cause.may_be_unmatched || cause.member->join != sql::JoinKind::left) return false;
  const std::vector<Link> links = links_of(*cause.member);
  if (links.size() != 1 || !links.front().is_equality || nulls_of(*links.front().other) == Nulls::possible)
    return false;
  const Value& own = within_model(*links.front().own);
  return own.kind == Value::Kind::input && has_trait(own, Trait::is_key) &&
         cause.member->table->conditions.empty();
}

/// A left join to rows that were made from its own left side, and not filtered since, is there to add to
/// them.
bool joins_own_rows(const Value& cause) {
  if (!cause.may_be_unmatched || !cause.member->table->conditions.empty()) return false;
  const std::vector<Link> links = links_of(*cause.member);
  return !links.empty() && std::ranges::all_of(links, [](const Link& link) {
    return link.is_equality && link.own->meaning == link.other->meaning;
  });
}

/// An outer join in a parent that the model only looks rows up in. The rows without a match may well be those
/// that nothing refers to.
bool is_made_in_lookup(const Prover& prover, const Value& part, const Value& cause) {
  if (!cause.may_be_unmatched || cause.table->binding == prover.model.output->binding) return false;
  return std::ranges::any_of(input_columns_of(part), [&](const Value* column) {
    return null_cause_of(*column) == &cause && std::ranges::all_of(prover.flow.feeds, [&](const Feed& feed) {
             return feed.scan != column->table || feed.join != nullptr;
           });
  });
}

/// A null that is made beyond the model's parents passes filters on its way, and any of them may drop its
/// row.
bool is_made_far_upstream(const Value& part, const Value& cause) {
  const auto is_in_parent = [&](const Value* column) {
    const Table* parent = column->table->upstream;
    return parent != nullptr && parent->binding == cause.table->binding;
  };
  return cause.table->binding != part.table->binding &&
         std::ranges::none_of(input_columns_of(part), is_in_parent) && !is_guard(cause);
}

/// The `where` tests something that is computed from the side of an outer join, and may so drop its nulls.
bool is_tested_indirectly(const Value& cause) {
  if (!cause.may_be_unmatched) return false;
  return std::ranges::any_of(cause.member->owner->conditions, [&](const Condition& condition) {
    const Values kept = condition.clause == Clause::where ? kept_from_null(*condition.test) : Values();
    return std::ranges::any_of(kept, [&](const Value* value) { return reads_member(*value, *cause.member); });
  });
}

/// `left join settings on true` misses only if that table is empty.
bool joins_every_row(const Value& cause) {
  if (!cause.may_be_unmatched || cause.member->table->kind != Table::Kind::select) return false;
  bool is_joined = false;
  for (const Condition& condition : cause.member->owner->conditions) {
    if (condition.optional_member != cause.member) continue;
    if (!keeps_all_rows(*condition.test)) return false;
    is_joined = true;
  }
  return is_joined && cause.member->table->conditions.empty();
}

/// A `not_null` test on another column of the same outer join shows that it always finds a match.
bool has_tested_sibling(const ModelFacts& model, const Value& cause) {
  return cause.may_be_unmatched &&
         std::ranges::any_of(model.properties->columns, [&](const ColumnProperties& tested) {
           const Value* column = tested.not_null ? model.output->column(tested.name) : nullptr;
           const Value* other = column != nullptr ? null_cause_of(*column) : nullptr;
           return other != nullptr && other->member == cause.member;
         });
}

/// A filter on the constant that marks the arms of a union may drop the one that has the null.
bool may_drop_arm(const ModelFacts& model, const Value& cause) {
  const auto marks_its_arm = [&](const Value* column) {
    const Value& arms = within_model(*column);
    return arms.kind == Value::Kind::alternatives && std::ranges::any_of(arms.args, [&](const Value* arm) {
             return arm->reads.is_constant() && within_model(*arm).table == cause.table;
           });
  };
  return std::ranges::any_of(model.next_run->conditions, [&](const Condition* condition) {
    return condition->test != nullptr && condition->clause == Clause::where &&
           !condition->test->reads.moves() &&
           std::ranges::any_of(columns_in(*condition->test), marks_its_arm);
  });
}

}  // namespace

bool is_written_in_macro(const Value& value) {
  const Span written = value.site.written();
  return written && written.file != value.site.span().file;
}

bool is_only_precaution(const ModelFacts& model, const Value& cause) {
  return is_habit(cause) || is_compared_too(cause) || guards_own_key(cause) || is_lookup_by_id(cause) ||
         joins_every_row(cause) || has_tested_sibling(model, cause) || may_drop_arm(model, cause);
}

bool may_not_reach_model(const Prover& prover, const Value& part) {
  const Value& cause = *null_cause_of(part);
  return parses_time(cause) || joins_own_rows(cause) || is_made_in_lookup(prover, part, cause) ||
         is_made_far_upstream(part, cause) || is_tested_indirectly(cause);
}

}  // namespace tidemark
