// A column that a merge leaves out of its update must never change for its key.

#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/bind/declared.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/prover.h"
#include "compiler/proof/upstream_rows.h"
#include "compiler/proof/whole/deciding_rows.h"

namespace tidemark {
namespace {

/// The aggregate that a column is computed from, if more rows can change it; null otherwise.
const Value* growing_aggregate(Prover& prover, const Value& column) {
  const Value* found = nullptr;
  walk({&column}, [&](const Value& value) {
    if (found != nullptr || value.kind == Value::Kind::input) return Next::skip;
    const Fold* fold = value.is_aggregate() ? prover.flows.fold_of(value) : nullptr;
    if (fold != nullptr && !is_decided_by_first_row(value) && !prover.is_same_in_group(value, *fold))
      found = &value;
    return value.is_aggregate() ? Next::skip : Next::enter;
  });
  return found;
}

/// The `max` of what is neither a number nor a time is most often there only because SQL wants an aggregate.
bool may_carry_label(const Value& aggregate) {
  return picks_a_label(aggregate) && aggregate.args.size() == 1 && aggregate.args.front()->is_column();
}

bool is_part_of_key(const ModelFacts& model, const Value& column) {
  bool is_part = false;
  walk(model.key_values(), [&](const Value& value) {
    is_part |= value.meaning == column.meaning;
    return value.kind == Value::Kind::input ? Next::skip : Next::enter;
  });
  return is_part;
}

bool is_own_stamp(const Value& stored) {
  const std::vector<Origin> origins = origins_of(stored);
  return !origins.empty() && std::ranges::all_of(origins, [](const Origin& origin) {
    return origin.is_clock() && origin.scan() != nullptr && origin.scan()->is_this;
  });
}

bool updates_only_key(const ModelFacts& model) {
  const auto is_key = [&](const ConfiguredColumn& column) {
    return std::ranges::count(model.write.key, column.text, &ConfiguredColumn::text) > 0;
  };
  return !model.write.update_columns.empty() && std::ranges::all_of(model.write.update_columns, is_key);
}

/// An event or creation time is the same in every version of a row, and so is any time of a row that never
/// changes.
const Value* frozen_watermark(const ModelFacts& model) {
  for (const Slice& slice : model.slices) {
    const Bound& bound = slice.window->bound;
    if (bound.anchor != Anchor::stored || !model.keeps_first_value(bound.source->name)) continue;
    const Value* column = model.output->column(bound.source->name);
    if ((column != nullptr && is_part_of_key(model, *column)) || model.is_set_by_hook(bound.source->name))
      continue;
    const Table* input = input_of(*slice.window->input);
    if (input != nullptr && is_denied(assumptions_about(*input).rows_change)) continue;
    // A stamp of the first insert only makes a run read more, and a merge that updates nothing is meant to.
    if (is_own_stamp(*bound.source) || updates_only_key(model)) continue;
    if (role_of(*bound.source).tracks_arrival()) return bound.read;
  }
  return nullptr;
}

/// Whoever lists an input's column for the update expects it to change. A copy may keep its first
/// value on purpose, as may what is made from a time.
bool is_updated(const ModelFacts& model, const Value& source) {
  if (is_time(type_of(source).type) || is_part_of_key(model, source) ||
      is_denied(assumptions_about(*source.table).rows_change))
    return false;
  return std::ranges::any_of(model.write.update_columns, [&](const ConfiguredColumn& listed) {
    const Value* column = model.output->column(plain_name(listed.text));
    return column != nullptr && column->meaning == source.meaning;
  });
}

void check_column(Prover& prover, const Heading& heading) {
  const ModelFacts& model = prover.model;
  const Value& column = *model.output->column(heading);
  if (!column.reads.row || model.is_set_by_hook(heading.name)) return;
  const Assumption on_purpose = has_trait(*model.graph, model.node->id, heading.name, Trait::keeps_first);
  if (on_purpose) return prover.assume(on_purpose);
  const Value* aggregate = growing_aggregate(prover, column);
  if (aggregate != nullptr && may_carry_label(*aggregate))
    return prover.doubt(
        aggregate->site,
        fmt::format("the merge never updates `{}`, which a later row may change", heading.name));
  if (aggregate != nullptr)
    return prover.found(prover.breaks.frozen_columns, {Evidence::shown, heading.name, aggregate});
  if (within_model(column).is_aggregate())
    return prover.assume_that(
        fmt::format("no later row changes `{}` for a key that is stored", heading.name));
  for (const Value* source : input_columns_of(column)) {
    const ColumnChange change = change_of(*source);
    if (change.evidence != Evidence::none ||
        (within_model(column).is(sql::ExprKind::arithmetic) && is_updated(model, *source)))
      return prover.found(prover.breaks.frozen_columns, {Evidence::shown, heading.name, &column});
    if (why_rewritten(*source->table).empty() && !column.may_be_unmatched) {
      prover.assume(change.stays);
    } else {
      prover.assume_that(fmt::format("`{}` never changes for a key that is stored", heading.name));
    }
  }
}

}  // namespace

void check_frozen_columns(Prover& prover) {
  const ModelFacts& model = prover.model;
  const Write& write = model.write;
  if (write.effect != WriteEffect::merges || (write.update_columns.empty() && write.exclude_columns.empty()))
    return;
  if (const Value* read = frozen_watermark(model))
    return prover.found(prover.breaks.frozen_columns,
                        {Evidence::shown, bound_of(*read).source->name, read, true});
  if (model.output->is_open)
    prover.assume_that("the columns that the merge does not update never change for a key");
  for (const Heading& heading : model.output->headings) {
    if (model.keeps_first_value(heading.name) && !is_part_of_key(model, *model.output->column(heading)))
      check_column(prover, heading);
  }
}

}  // namespace tidemark
