// Each column of an incremental run must be there, and be computed as in a full refresh.

#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/pseudo_columns.h"
#include "compiler/bind/calls.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/prover.h"
#include "compiler/properties/certain_columns.h"

namespace tidemark {
namespace {

const Value& without_except(const Value& column) {
  const Value& inner = within_model(column);
  return inner.kind == Value::Kind::alternatives && inner.args.size() == 1 ? *inner.args.front() : column;
}

/// What no row decides may differ from run to run, unless it is fixed and tells the rows apart.
bool is_label_of_run(const ModelFacts& model, const Value& column) {
  if (!column.reads.is_constant()) return !column.reads.row;
  return std::ranges::count(model.key_values(), column.meaning, &Value::meaning) == 0;
}

/// Whether a value holds a row's time against the clock, as `current_date - due_date` does.
bool measures_age(const Value& column) {
  bool does = false;
  walk({&column}, [&](const Value& part) {
    const bool relates = part.is(sql::ExprKind::compare) || is_call_with(part, Function::Trait::difference) ||
                         (part.is(sql::ExprKind::arithmetic) && part.expr->name == "-");
    does |= relates && part.reads.row && names_clock(part);
    return part.kind == Value::Kind::input || part.kind == Value::Kind::subquery ? Next::skip : Next::enter;
  });
  return does;
}

/// `(select max(id) from this) + row_number() over ()`. A series that starts at the watermark is a filter.
void check_value_from_table(Prover& prover, const Heading& heading) {
  const Value& column = *prover.model.output->column(heading);
  // Neither an element of a stored list nor a stored time adds up from run to run.
  const bool can_add_up = !is_unnested(column) && !is_time(type_of(column).type);
  if (can_add_up && prover.flow.limits.empty() && !prover.model.only_inserts())
    return prover.doubt(heading.site,
                        fmt::format("each run computes `{}` anew from the stored rows", heading.name));
  prover.assume_that(fmt::format(
      "`{}` goes on from the stored rows, and need not be what a full refresh gives", heading.name));
}

void check_columns(Prover& prover, const Table& full) {
  const Table& output = *prover.model.output;
  for (const Heading& heading : output.headings) {
    const Value& column = without_except(*output.column(heading));
    if (column.reads.stored && !prover.model.carries_stored_rows()) check_value_from_table(prover, heading);
    if (heading.name.empty() || column.reads.stored) continue;
    if (column.reads.random)
      prover.assume_that(
          fmt::format("`{}` is random, and need not be what a full refresh gives", heading.name));
    const Value* rebuilt = full.column(heading.name);
    if (is_label_of_run(prover.model, column) && (rebuilt == nullptr || !rebuilt->reads.row)) continue;
    if (rebuilt == nullptr || (rebuilt->meaning != column.meaning && !column.reads.random)) {
      return prover.doubt(
          heading.site,
          fmt::format("an incremental run computes `{}` in another way than a full refresh", heading.name));
    }
    if (!column.reads.clock || prover.flow.limits.empty() || prover.keeps_history()) continue;
    if (measures_age(column))
      prover.doubt(heading.site,
                   fmt::format("`{}` changes with the clock, also in the rows that a run does not select",
                               heading.name));
    else
      prover.assume_that(
          fmt::format("`{}`, which reads the clock, may keep the value of its last run", heading.name));
  }
}

/// A `*` over a join to the model's own table gives each column twice, which most engines cannot store.
void doubt_own_columns_in_star(Prover& prover) {
  const Table& output = *prover.model.output;
  const auto is_stored_too = [&](const Heading& heading) {
    return heading.value != nullptr && heading.value->is_starred && heading.value->reads.stored &&
           std::ranges::count(output.headings, heading.name, &Heading::name) > 1;
  };
  const auto is_of_own_table = [&](const OpenStar& star) {
    return star.member != nullptr && star.member->table->is_this && output.stars.size() > 1;
  };
  if (std::ranges::any_of(output.headings, is_stored_too) ||
      std::ranges::any_of(output.stars, is_of_own_table))
    prover.doubt(output.site,
                 "`*` also takes the columns of the model's own table, which most engines refuse");
}

/// The engine fails, or takes the name from the outer query. Either way the filter is not what it seems.
void doubt_missing_watermark(Prover& prover) {
  for (const Value* column : prover.model.next_run->missing) {
    if (column->reads.stored && has_certain_columns(*column->table))
      prover.doubt_premise(column->site, fmt::format("the model's own table has no `{}`", column->name));
  }
}

void doubt_missing_columns(Prover& prover) {
  for (const Value* column : prover.model.next_run->missing) {
    const bool is_certain = column->table != nullptr && has_certain_columns(*column->table) &&
                            !may_be_pseudo_column(column->name);
    if (is_certain && !column->reads.stored && prover.used.has(*column))
      return prover.doubt(column->site,
                          fmt::format("no input is seen to have the column `{}`", column->name));
  }
}

}  // namespace

void check_columns_agree(Prover& prover) {
  const Table* full = prover.model.rebuild->output;
  if (full == nullptr) return;
  check_columns(prover, *full);
  doubt_missing_watermark(prover);
  doubt_missing_columns(prover);
  doubt_own_columns_in_star(prover);
}

}  // namespace tidemark
