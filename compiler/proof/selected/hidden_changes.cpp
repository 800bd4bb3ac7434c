// A time that moves with every row of its source can still stand still in what is computed from it.

#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/time_roles.h"
#include "compiler/bind/calls.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/selected/selected.h"
#include "compiler/proof/whole/deciding_rows.h"
#include "compiler/proof/words.h"

namespace tidemark {
namespace {

using sql::ExprKind;

/// Whether a part of an expression can stay as it is when `column` rises.
bool can_stand_still(const Value& part, const Value& column) {
  if (is_call_with(part, Function::Trait::least)) return true;
  if (part.is_aggregate() && !part.args.empty())
    return part.filter != nullptr || function_of(part).has(Function::Trait::conditional) ||
           within_model(*part.args[0]).is(ExprKind::case_when);
  if (!part.is_call("coalesce") || !part.args.front()->reads.row) return false;
  // A fallback counts only while the first choice is null. The two sides of a full join take turns.
  const Value& first = *part.args.front();
  if (input_of(first) != column.table) return role_of(first).tracks_arrival();
  return role_of(first).is_business_time() && role_of(part).tracks_arrival();
}

void check_expression(Prover& prover, const Watch& watch) {
  walk({watch.way->window->input}, [&](const Value& part) {
    if (can_stand_still(part, *watch.column))
      prover.doubt(part.site, fmt::format("`{}` may stay as it is when a row changes", part.site.excerpt()));
    return part.kind == Value::Kind::input || part.kind == Value::Kind::subquery ? Next::skip : Next::enter;
  });
}

/// The first window function of a parent by which a new row changes older ones; null if there is none.
const Value* spreading_call(const Value& column) {
  const Value* found = nullptr;
  walk({column.target}, [&](const Value& part) {
    if (part.is_window()) {
      const Fold fold = window_fold_of(part);
      if (!fold.only_looks_back() && !is_decided_by_first_row(part) && !fold.is_settled()) found = &part;
    }
    return found != nullptr || part.kind == Value::Kind::input ? Next::skip : Next::enter;
  });
  return found;
}

/// The input that a parent sums into a column, if its rows arrive by themselves and do not move the parent's
/// clock. Null otherwise.
const Table* unwatched_total(const Value& column, const Value& clock) {
  const Values timed = input_columns_of(*clock.target);
  const Table* found = nullptr;
  walk({column.target}, [&](const Value& part) {
    if (!part.is_aggregate() || !function_of(part).accumulates() || part.table->members.size() != 1)
      return part.kind == Value::Kind::input ? Next::skip : Next::enter;
    walk(*part.table, [&](const Table& input) {
      const bool moves_clock = std::ranges::count(timed, &input, &Value::table) > 0;
      if (input.kind == Table::Kind::scan && !moves_clock && has_own_arrivals(assumptions_about(input)))
        found = &input;
      return Next::enter;
    });
    return Next::skip;
  });
  return found;
}

/// Whether a parent's rows are made of more than one row of one input.
bool combines_rows(const Table& parent) {
  bool combines = false;
  walk(parent, [&](const Table& table) {
    combines |= table.is_aggregated || table.members.size() > 1 || !table.subqueries.empty();
    return Next::enter;
  });
  return combines;
}

bool reads_other_rows(const Binding& parent) {
  return std::ranges::any_of(parent.tables, [](const Table& table) {
    return !table.aggregates.empty() || !table.window_calls.empty();
  });
}

/// No window passes a row for which an outer join in a parent found no time.
void check_null_time(Prover& prover, const Watch& watch) {
  const Value* cause = null_cause_of(*watch.column);
  const bool is_only_way = watch.condition->is_incremental_only && ways_of(*watch.condition).size() == 1;
  if (cause != nullptr && cause->may_be_unmatched && is_only_way && !watch.is_picked &&
      within_model(*watch.way->window->input).kind == Value::Kind::input)
    prover.doubt(
        watch.condition->site,
        fmt::format("`{}` is null where an outer join upstream finds no match, and only a full refresh "
                    "loads such a row",
                    watch.column->name));
}

/// A parent that stamps its rows, or picks the new ones itself, gives a new time to each row that it writes.
void check_parent(Prover& prover, const Feed& feed, const Value& clock) {
  const Table& scan = *feed.scan;
  if (scan.upstream == nullptr || clock.target == nullptr || !clock.target->reads.row) return;
  if (!role_of(clock).tracks_arrival()) return;
  const Table* next_run = prover.model.next_run_of(*scan.node);
  if (next_run != nullptr && !filters_of(*next_run).empty()) return;
  const Value& time = within_model(*clock.target);
  if (time.is_aggregate() && is_decided_by_first_row(time)) {
    return prover.doubt(feed.site,
                        fmt::format("`{}` is the earliest time of a group of `{}`, and stays as it is "
                                    "when the group grows",
                                    clock.name, scan.label));
  }
  const bool may_hide_changes = !time.is_window() && reads_other_rows(*scan.upstream->binding);
  for (const Value* column : may_hide_changes ? prover.used.all() : Values()) {
    if (column->kind != Value::Kind::input || column->table != &scan || column->target == nullptr) continue;
    if (const Table* summed = unwatched_total(*column, clock))
      return prover.doubt(feed.site,
                          fmt::format("`{}` sums `{}` into `{}`, which can so change without a new `{}`",
                                      scan.label, summed->label, column->name, clock.name));
    if (spreading_call(*column) == nullptr) continue;
    return prover.doubt(feed.site,
                        fmt::format("`{}` computes `{}` from other rows, so it can change without a new `{}`",
                                    scan.label, column->name, clock.name));
  }
  if (combines_rows(*scan.upstream))
    prover.assume_that(fmt::format("every change to a row of `{}` moves its `{}`", scan.label, clock.name));
}

}  // namespace

void check_hidden_changes(Prover& prover, const Feed& feed, const Watch& watch) {
  for (const Value* proviso : watch.way->provisos) {
    const bool is_bound = upper_limit_of(*proviso) || is_lower_limit(*proviso) || proviso->reads.stored;
    if (proviso->reads.row && !is_bound)
      prover.doubt(proviso->site, fmt::format("a changed row is selected only if it passes `{}` too",
                                              proviso->site.excerpt()));
  }
  if (watch.by != Watch::By::clock || watch.way->test == nullptr) return;
  if (watch.column->kind != Value::Kind::input && feed.join != nullptr)
    prover.assume_that(fmt::format("`{}`, whose input is not known, moves when a row of `{}` changes",
                                   watch.column->name, label_of(*feed.scan)));
  check_expression(prover, watch);
  check_null_time(prover, watch);
  check_parent(prover, feed, *watch.column);
}

}  // namespace tidemark
