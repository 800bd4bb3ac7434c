#include "compiler/proof/filtered_parents.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/time_roles.h"
#include "compiler/facts/margins.h"

namespace tidemark {
namespace {

bool passes_all_rows_of(const Window& ours, const Window& theirs) {
  const bool runs_by_itself = theirs.bound.anchor == Anchor::stored || theirs.bound.anchor == Anchor::clock;
  if (!runs_by_itself || !ours.bound.seconds || !theirs.bound.seconds) return false;
  if (theirs.bound.cut > std::max(ours.bound.cut, TimeUnit::day)) return false;
  if (*ours.bound.seconds != *theirs.bound.seconds) return *ours.bound.seconds < *theirs.bound.seconds;
  // A strict test on days misses the rest of the newest day, unless the parent misses that too.
  return ours.comparison != Comparison::after ||
         (theirs.comparison == Comparison::after && grain_of(*theirs.input) >= grain_of(*ours.input));
}

}  // namespace

std::optional<Assumption> shelter_upstream(const ModelFacts& model, const Window& window,
                                           const Origin& time) {
  for (const Value* step : time.path) {
    if (step->kind != Value::Kind::input || step->table->is_this || !step->table->node) continue;
    const Table* run = model.next_run_of(*step->table->node);
    const Window* theirs = run != nullptr ? window_on(time, *run) : nullptr;
    if (theirs == nullptr) continue;
    if (!passes_all_rows_of(window, *theirs)) break;
    return Assumption{.holds = true,
                      .basis = Basis::shown,
                      .claim = fmt::format("`{}` gains or changes no row with an older `{}`",
                                           step->table->label, step->name),
                      .evidence = "its own filter is at least as narrow"};
  }
  return std::nullopt;
}

}  // namespace tidemark
