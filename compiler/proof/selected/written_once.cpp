// A key that is written once and never again is right only while its input rows stand still.

#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/selected/selected.h"
#include "compiler/proof/upstream_rows.h"
#include "compiler/proof/whole/deciding_rows.h"
#include "compiler/proof/words.h"

namespace tidemark {
namespace {

using Cause = SkippedChanges::Cause;

/// `max(account_id)` over looked-up rows only picks one match. Those inputs are judged by themselves.
bool settles_a_lookup(const Prover& prover, const Value& call) {
  const Values columns = input_columns_of(call);
  const auto is_looked_up = [&](const Value* column) {
    return !is_time(type_of(*column).type) && std::ranges::all_of(prover.flow.feeds, [&](const Feed& feed) {
      return feed.scan != column->table || feed.tie == Feed::Tie::optional;
    });
  };
  return function_of(call).picks_a_row() && !columns.empty() && std::ranges::all_of(columns, is_looked_up);
}

/// The aggregate of a feed that takes another value when its group gains a row; null if there is none.
const Value* growing_aggregate(Prover& prover, const Feed& feed) {
  for (const Fold* fold : feed.folds) {
    const std::optional<Assumptions> settled = fold->is_settled();
    if (settled) prover.assume(*settled);
    if (settled) continue;
    if (fold->kind == Fold::Kind::best_row && !fold->order.empty() && fold->order.front().descending &&
        has_several_rows_for(*feed.scan, *fold->table, fold->groups))
      return fold->order.front().value;
    for (const Value* call : fold->kind == Fold::Kind::grouping ? fold->calls : Values()) {
      const bool is_stored = prover.used.column_of(*call) != nullptr || feed.tie == Feed::Tie::rows;
      if (!is_stored || is_decided_by_first_row(*call)) continue;
      if (settles_a_lookup(prover, *call)) {
        prover.assume_that(
            fmt::format("no later match changes `{}` for a row that is stored", describe(*call)));
        continue;
      }
      if (!prover.is_same_in_group(*call, *fold)) return call;
      // Whoever takes the latest time expects more rows than the name of an id suggests.
      if (is_latest_time(*call) &&
          std::ranges::count(same_in_group(*call, *fold).value(), Basis::name, &Assumption::basis) > 0)
        prover.doubt(call->site, "a later row of a group that is stored would change this");
    }
  }
  return nullptr;
}

/// The row of each group that was loaded first, or its earliest time beside nothing but labels.
bool records_first_sight(const Feed& feed) {
  const auto is_first = [](const Value* call) { return is_decided_by_first_row(*call); };
  return !feed.folds.empty() && std::ranges::all_of(feed.folds, [&](const Fold* fold) {
    if (fold->kind == Fold::Kind::best_row)
      return !fold->order.empty() && !fold->order.front().descending &&
             role_of(*fold->order.front().value).role == TimeRole::load;
    return fold->kind == Fold::Kind::grouping && std::ranges::any_of(fold->calls, is_first) &&
           std::ranges::all_of(fold->calls,
                               [&](const Value* call) { return is_first(call) || picks_a_label(*call); });
  });
}

/// A grouping that only takes `max` of its columns is often there to drop copies, if nothing shows more rows.
bool may_only_deduplicate(const Value& aggregate, const Prover& prover, const Feed& feed) {
  const Fold* fold = aggregate.is_aggregate() ? prover.flows.fold_of(aggregate) : nullptr;
  const auto picks = [](const Value* call) {
    return function_of(*call).picks_a_row() && !is_time(type_of(*call).type);
  };
  return fold != nullptr && std::ranges::all_of(fold->calls, picks) &&
         !has_several_rows_for(*feed.scan, *fold->table, fold->groups);
}

bool waits_for_the_clock(const Prover& prover) {
  const std::vector<const Condition*>& conditions = prover.model.next_run->conditions;
  return std::any_of(conditions.begin(), conditions.end(),
                     [](const Condition* condition) { return use_of(*condition) == Use::upper_limit; });
}

/// A stored column of the feed that is there to change; null if there is none.
const Value* status_of(const Prover& prover, const Feed& feed) {
  const auto found = std::ranges::find_if(prover.used.all(), [&](const Value* value) {
    return value->kind == Value::Kind::input && value->table == feed.scan &&
           prover.used.column_of(*value) != nullptr && has_trait(*value, Trait::is_status);
  });
  return found != prover.used.all().end() ? *found : nullptr;
}

void check_still_rows(Prover& prover, const Feed& feed, Span span) {
  const Value* status = is_denied(assumptions_about(feed).rows_change) ? nullptr : status_of(prover, feed);
  if (status == nullptr) return assume_unchanged(prover, feed);
  prover.doubt(span,
               fmt::format("`{}` is named like a status, and only its first value is stored", status->name));
}

}  // namespace

void check_written_once(Prover& prover, const Feed& feed, Cause cause, Span span) {
  const Assumption& changes = assumptions_about(feed).rows_change;
  std::vector<SkippedChanges>& list = prover.breaks.skipped_changes;
  const Value* aggregate = growing_aggregate(prover, feed);
  if (records_first_sight(feed) && !is_affirmed(changes)) {
    const std::string purpose =
        fmt::format("meant to keep each group of `{}` as it was first seen", label_of(*feed.scan));
    if (aggregate == nullptr) return prover.assume_that("the table is " + purpose);
    prover.doubt(span, fmt::format("a later row can change {}, but the table may be {}",
                                   list_text({aggregate}), purpose));
  } else if (aggregate != nullptr && may_only_deduplicate(*aggregate, prover, feed)) {
    prover.doubt(span, fmt::format("if a group of `{}` gains a row, {} keeps its first value",
                                   label_of(*feed.scan), list_text({aggregate})));
  } else if (aggregate != nullptr) {
    const bool waits = waits_for_the_clock(prover);
    const Evidence evidence = prover.unless_set_by_hook(shown_if(!waits), prover.used.column_of(*aggregate));
    prover.found(list, {evidence, cause, span, feed.scan, aggregate});
    if (waits) prover.assume_that("a group gains no more rows once a run has selected it");
  } else if (!changes) {
    check_still_rows(prover, feed, span);
  } else if (prover.model.updates_by_key() || is_affirmed(changes)) {
    prover.found(list, {Evidence::shown, cause, span, feed.scan});
  } else {
    // A model that only inserts may well be meant to keep each row as it first was.
    prover.found(list, {Evidence::none, cause, span, feed.scan});
    prover.doubt(span, fmt::format("rows of `{}` change, and only their first version is stored",
                                   label_of(*feed.scan)));
  }
}

}  // namespace tidemark
