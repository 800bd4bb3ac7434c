// The first run must be the full query, and a table that is empty must fill.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compiler/assumptions/alignment.h"
#include "compiler/bind/predicates.h"
#include "compiler/facts/hooks.h"
#include "compiler/facts/margins.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/prover.h"
#include "compiler/proof/removals.h"
#include "compiler/properties/coverage.h"

namespace tidemark {
namespace {

void check_empty_table(Prover& prover) {
  std::set<const Value*> seen;
  bool has_watermark = false;
  for (const Condition* condition : prover.model.next_run->conditions) {
    if (windows_of(*condition).empty() || !condition->test->reads.stored) continue;
    has_watermark = true;
    const OnEmptyTable outcome = on_empty_table(*condition);
    if (outcome == OnEmptyTable::unknown_or_passes) {
      if (condition->test->reads.unknown)
        prover.assume_that("the part of the filter that could not be read lets an empty table fill");
      continue;
    }
    for (const Window& window : windows_of(*condition)) {
      if (window.bound.anchor == Anchor::stored && seen.insert(window.bound.read).second)
        prover.found(prover.breaks.unguarded_watermarks, {Evidence::shown, condition, &window, outcome});
    }
  }
  if (has_watermark && seen.empty()) prover.argue("on an empty table, the filter passes every row");
}

/// Otherwise the window defines a measure, such as the users active in the last 30 days, not a history.
bool dates_the_rows(const Table& output, const Window& window) {
  return output.is_open ||
         std::any_of(output.headings.begin(), output.headings.end(), [&](const Heading& heading) {
           return is_same_clock(*window.input, *output.column(heading));
         });
}

/// A scheduler runs such a model once for each date, and rebuilds it in the same way.
bool loads_one_date(const Window& window) {
  return window.bound.anchor == Anchor::parameter && window.comparison == Comparison::equal;
}

/// A hook that deletes the rows before a moving limit keeps the table to a window too.
bool is_trimmed_by_hook(const ModelFacts& model) {
  return std::ranges::any_of(model.deletions(), [&](const Deletion& deletion) {
    return deletion.rows != nullptr && std::ranges::any_of(deletion.rows->conditions, ends_at_the_clock);
  });
}

/// A pre-hook that writes rows into the table may bring its history back, and a post-hook may leave none.
bool is_history_up_to_hook(const ModelFacts& model) {
  return std::ranges::any_of(model.deletions(), may_sweep_stale_rows) ||
         std::ranges::any_of(model.edits(), [](const HookEdit& edit) {
           return edit.hook == Hook::pre && edit.columns.empty();
         });
}

/// `where 1 = 0` only gives the table its columns.
bool gives_no_rows(const Table& query) {
  const auto is_false = [](const Condition& condition) {
    return condition.test != nullptr && condition.clause == Clause::where && keeps_no_rows(*condition.test);
  };
  if (query.is_single_row()) return false;
  return std::ranges::any_of(query.conditions, is_false) ||
         (query.members.size() == 1 && gives_no_rows(*query.members.front().table));
}

void check_rebuild(Prover& prover) {
  const ModelFacts& model = prover.model;
  const Table* output = model.rebuild->output;
  if (output == nullptr || model.write.is_microbatch || model.write.effect == WriteEffect::replaces_table)
    return;
  if (std::ranges::any_of(model.deletions(), empties_table)) return;
  for (const Filter& filter : filters_of(*output)) {
    const Window* window = moving_window(filter);
    if (window == nullptr || model.run_stamp() != nullptr) continue;
    if (model.refuses_full_refresh()) return prover.assume(gathers_history());
    const auto is_moving = [](const Filter& any) { return moving_window(any) != nullptr; };
    const bool is_history =
        dates_the_rows(*output, *window) && unlimited_input(*output, is_moving) == nullptr;
    if (is_history && (is_retention(model, *window) || is_trimmed_by_hook(model))) {
      prover.found(prover.breaks.windows_on_rebuild, {Evidence::none, window});
      return prover.assume_that(fmt::format("a full refresh is meant to drop the rows that fail `{}`",
                                            window->test->site.excerpt()));
    }
    // Projects keep their development builds small in just this way.
    const bool may_be_for_development = model.rebuild->rendering.reads_target;
    const bool is_certain =
        is_history && !may_be_for_development && !loads_one_date(*window) && !is_history_up_to_hook(model);
    if (is_history) prover.found(prover.breaks.windows_on_rebuild, {shown_if(is_certain), window});
    if (!is_certain)
      prover.doubt(window->test->site,
                   "this window moves, so a full refresh drops rows that the table keeps");
    if (is_history) return;
  }
}

}  // namespace

void check_table_starts(Prover& prover) {
  if (const Site read = prover.model.rebuild->own_table_read; read.unit != nullptr)
    prover.doubt(read, "a full refresh reads the model's own table too");
  if (const Table* full = prover.model.rebuild->output; full != nullptr && gives_no_rows(*full))
    prover.doubt(full->site, "a full refresh gives no row, so it loses whatever else fills the table");
  if (deletes_before_first_run(prover.model))
    prover.doubt(prover.model.span_of("pre_hook"),
                 "the pre-hook deletes from the table on the first run too, and fails unless something else "
                 "has made it");
  check_empty_table(prover);
  check_rebuild(prover);
}

}  // namespace tidemark
