// A total may be kept up from the stored one, if every input row goes into it exactly once.

#include <fmt/format.h>

#include <algorithm>

#include "compiler/bind/calls.h"
#include "compiler/bind/predicates.h"
#include "compiler/proof/carries/versions.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/upstream_rows.h"
#include "compiler/proof/words.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

using Cause = MiscountedTotal::Cause;
using Combines = Function::Combines;
using sql::ExprKind;

bool is_only_stored(const Value& value) { return value.reads.stored && !within_model(value).reads.row; }

/// The aggregates and window functions that a value is computed from.
Values folds_in(const Value& value) {
  Values calls;
  walk({&value}, [&](const Value& part) {
    if (part.is_aggregate() || part.is_window()) calls.push_back(&part);
    return part.kind == Value::Kind::input ? Next::skip : Next::enter;
  });
  return calls;
}

/// `count(distinct x)` of two sets of rows is not the sum of theirs.
Combines combination_of(const Value& call) {
  if (function_of(call).is_ranking()) return Combines::additive;
  const Combines combines = function_of(call).combines;
  return combines == Combines::additive && call.expr->is_distinct ? Combines::every_row : combines;
}

/// The kind of aggregate whose results for two sets of rows an operation joins: `+` joins those of `sum`.
std::optional<Combines> combination_by(const Value& operation) {
  if (operation.is(ExprKind::arithmetic) && operation.expr->name == "+") return Combines::additive;
  if (is_call_with(operation, Function::Trait::greatest)) return Combines::greatest;
  if (is_call_with(operation, Function::Trait::least)) return Combines::least;
  return std::nullopt;
}

bool reads_some_rows(const Table& stored) {
  bool has_condition = false;
  walk(stored, [&](const Table& table) {
    has_condition |= !table.conditions.empty();
    return Next::enter;
  });
  return has_condition;
}

/// The stored member that a value is read through; null if there is none.
const Member* stored_member_of(const Value& value) {
  for (const Value* at = &value; at->kind == Value::Kind::reference; at = at->target) {
    if (!at->member->table->has_input_rows) return at->member;
  }
  return nullptr;
}

class ColumnCheck {
 public:
  ColumnCheck(Prover& prover, const Heading& heading, const Value& rebuilt)
      : prover_(prover),
        heading_(heading),
        column_(within_model(*prover.model.output->column(heading))),
        rebuilt_(rebuilt) {}

  /// Whether the way in which the column is carried is understood.
  bool run() {
    if (column_.kind == Value::Kind::alternatives) return is_union_of(column_, rebuilt_);
    if (column_.is_aggregate()) return check_aggregate_of_union();
    return check_joined();
  }

 private:
  bool is_own_column(const Value& value) const {
    const Value& stored = within_model(value);
    return stored.is_stored_column() && stored.name == heading_.name;
  }

  /// New rows as the full query has them, and the table's own values of this column.
  bool is_union_of(const Value& value, const Value& full) const {
    if (value.kind != Value::Kind::alternatives) return false;
    Values fresh;
    for (const Value* arm : value.args) {
      if (!is_own_column(*arm)) fresh.push_back(arm);
    }
    Meaning all = 0;
    for (const Value* arm : fresh) all += mix(arm->meaning, 0);
    return fresh.size() + 1 == value.args.size() &&
           (all == full.meaning || (fresh.size() == 1 && fresh[0]->meaning == full.meaning));
  }

  /// `sum(amount)` over the new rows and the stored totals.
  bool check_aggregate_of_union() {
    const Value& full = within_model(rebuilt_);
    if (!full.is_aggregate() || full.expr->name != column_.expr->name || full.args.size() != 1 ||
        column_.args.size() != 1)
      return false;
    const Value& both = within_model(*column_.args[0]);
    if (!is_union_of(both, *full.args[0])) return false;
    for (const Value* arm : both.args) {
      const Table* stored = is_own_column(*arm) && arm->kind == Value::Kind::reference ? arm->table : nullptr;
      if (stored != nullptr && !stored->conditions.empty()) return false;
    }
    const Combines combines =
        is_call_with(column_, Function::Trait::counts) ? Combines::every_row : combination_of(column_);
    return check_combination(combines, column_, nullptr);
  }

  /// `new_total + coalesce(stored.total, 0)`, and the same with `greatest`, `least` or `coalesce`.
  bool check_joined() {
    const std::optional<Combines> wanted = combination_by(column_);
    if ((!wanted && !column_.is_call("coalesce")) || column_.args.size() != 2) return false;
    const size_t fresh = column_.args[0]->reads.stored ? 1 : 0;
    if (without_fallback(*column_.args[fresh]).meaning != without_fallback(rebuilt_).meaning) return false;
    const Value& given = without_fallback(*column_.args[1 - fresh]);
    const Value& old = beneath_grouping(given);
    const Member* member = stored_member_of(old);
    const Value& call = within_model(without_fallback(*column_.args[fresh]));
    if (member == nullptr || !is_only_stored(old)) return false;
    if (!call.is_aggregate() && !call.is_window()) return keeps_first_value(old, fresh);
    if (!is_own_column(old) && !within_model(old).is_aggregate()) return false;

    const bool skips_null = function_of(column_).nulls == Function::Nulls::skips;
    if (!member->is_optional && !member->table->is_single_row())
      return report(Evidence::always, Cause::drops_new_groups, member->site);
    if (&given == column_.args[1 - fresh] && !skips_null)
      return report(Evidence::always, Cause::null_for_new_groups, old.site);
    if (column_.is_call("coalesce") && (fresh == 0) != (combination_of(call) == Combines::greatest))
      return false;
    // The latest value of the new rows may well take the place of the stored one.
    if (column_.is_call("coalesce") && call.is_window() && !function_of(call).accumulates()) return false;
    const bool fits = combination_of(call) == wanted || column_.is_call("coalesce");
    return check_combination(fits ? combination_of(call) : Combines::every_row, call, member->table);
  }

  /// `max(stored.total)` beside the aggregates of the new rows only carries the joined value through.
  const Value& beneath_grouping(const Value& value) const {
    const bool carries = value.is_aggregate() && value.table == column_.table && value.args.size() == 1 &&
                         value.filter == nullptr && function_of(value).picks_a_row();
    return carries ? *value.args.front() : value;
  }

  static const Value& without_fallback(const Value& value) {
    const Value& inner = within_model(value);
    return inner.is_call("coalesce") && inner.args.size() == 2 && !inner.args[1]->reads.stored
               ? *inner.args[0]
               : value;
  }

  /// `coalesce(stored.first_seen_at, seen_at)`
  bool keeps_first_value(const Value& old, size_t fresh) {
    if (!column_.is_call("coalesce") || fresh != 1 || !is_own_column(old)) return false;
    prover_.assume_that(
        fmt::format("`{}` is meant to keep the value that it was first stored with", heading_.name));
    return true;
  }

  bool check_combination(Combines combines, const Value& call, const Table* stored) {
    if (combines != Combines::additive && combines != Combines::greatest && combines != Combines::least)
      return report(Evidence::always, Cause::cannot_combine, call.site);
    for (const Value* column : input_columns_of(call)) {
      const bool only_rises =
          combines == Combines::greatest && assumptions_about(*column->table).clock(column->name) != nullptr;
      if (!only_rises && change_of(*column).evidence != Evidence::none)
        return report(Evidence::shown, Cause::old_value_stays, call.site);
    }
    for (const Feed& feed : prover_.flow.feeds) {
      if (feed.tie != Feed::Tie::rows || feed.join != nullptr) continue;
      const Assumption& changes = assumptions_about(feed).rows_change;
      if (changes && combines == Combines::additive)
        return report(Evidence::shown, Cause::old_value_stays, call.site);
      if (!changes) assume_unchanged(prover_, feed);
      if (combines == Combines::additive && !is_counted_once(feed, call, stored))
        return !prover_.breaks.miscounted_totals.empty();
    }
    prover_.argue(fmt::format("`{}` combines the stored value with that of the new rows", heading_.name));
    return true;
  }

  /// The batch and what is read back must not overlap.
  bool is_counted_once(const Feed& feed, const Value& call, const Table* stored) {
    const Condition* overlapping = nullptr;
    for (const Watch& watch : feed.watches) {
      const Window* window = watch.way->window;
      if (watch.by == Watch::By::absence) return true;
      if (window == nullptr || overlap_of(*window) == Overlap::unknown) return false;
      if (!watch.is_picked && overlap_of(*window) == Overlap::none) return true;
      if (stored != nullptr && reads_some_rows(*stored)) return ends_where_batch_starts(*stored, *window);
      overlapping = watch.condition;
    }
    report(Evidence::always, Cause::counted_again, call.site, overlapping);
    return false;
  }

  static bool ends_where_batch_starts(const Table& stored, const Window& window) {
    const char* opposite = window.comparison == Comparison::after ? "<=" : "<";
    return std::any_of(stored.conditions.begin(), stored.conditions.end(), [&](const Condition& condition) {
      const Value* test = condition.test;
      return test != nullptr && test->is(ExprKind::compare) && test->expr->name == opposite &&
             test->args[1]->meaning == window.limit->meaning;
    });
  }

  bool report(Evidence evidence, Cause cause, Site site, const Condition* filter = nullptr) {
    prover_.found(prover_.breaks.miscounted_totals, {evidence, cause, heading_.name, site, filter});
    return true;
  }

  Prover& prover_;
  const Heading& heading_;
  const Value& column_;
  const Value& rebuilt_;
};

/// A join to the model's own table that is there neither to look a key up nor to give a bound drops new rows.
void check_stored_joins(Prover& prover) {
  for (const Table* table : prover.used.tables()) {
    for (const Member& member : table->members) {
      const bool is_required =
          !member.is_optional && member.join != sql::JoinKind::anti && !member.table->is_single_row();
      if (table->has_input_rows && member.table->has_stored_rows && !member.table->has_input_rows &&
          is_required && member.table->limit == nullptr && !links_of(member).empty())
        prover.doubt(member.site,
                     "this join to the model's own table keeps only the rows that it has already");
    }
  }
}

}  // namespace

void check_carried_values(Prover& prover) {
  const ModelFacts& model = prover.model;
  if (check_versions(prover)) return;
  if (model.write.combines_values) {
    prover.doubt(model.span_of("incremental_strategy"), "the merge computes values from the stored rows");
    for (const Fold& fold : prover.flows.folds())
      prover.carried.insert(prover.carried.end(), fold.calls.begin(), fold.calls.end());
  }
  check_stored_joins(prover);
  if (!model.carries_stored_rows()) return prover.argue("no value is read back from the table");

  const Table* full = model.rebuild->output;
  bool has_total = false;
  for (const Heading& heading : model.output->headings) {
    const Value& column = *model.output->column(heading);
    if (!column.reads.stored) continue;
    const Values calls = folds_in(column);
    prover.carried.insert(prover.carried.end(), calls.begin(), calls.end());
    has_total |= within_model(column).kind != Value::Kind::alternatives;
    const Value* rebuilt = full != nullptr ? full->column(heading.name) : nullptr;
    if (rebuilt == nullptr || !ColumnCheck(prover, heading, *rebuilt).run())
      prover.doubt_premise(
          heading.site,
          fmt::format("how `{}` follows from the rows that are read back could not be told", heading.name));
  }
  const bool replaces_by_key = model.updates_by_key() || model.write.effect == WriteEffect::replaces_table;
  if (!has_total || !replaces_by_key)
    prover.doubt_premise(model.next_run->own_table_read,
                         "stored rows are written again, and nothing shows that they complete the batch");
}

}  // namespace tidemark
