// Where the config itself says which range a run replaces, the filter must select that very range.

#include <algorithm>
#include <set>

#include "compiler/assumptions/time_roles.h"
#include "compiler/functions/units.h"
#include "compiler/proof/whole/units.h"

namespace tidemark {
namespace {

using Replaced = PartialOverwrite::Replaced;

/// How many days before today a value is; empty if it is not a whole day on the clock.
std::optional<double> days_back(const Bound& bound) {
  if (bound.anchor != Anchor::clock || !bound.seconds || bound.grain != TimeUnit::day) return std::nullopt;
  return -*bound.seconds / seconds_in(TimeUnit::day);
}

std::optional<std::set<double>> days_of(const Values& values) {
  std::set<double> days;
  for (const Value* value : values) {
    const std::optional<double> day = value != nullptr ? days_back(bound_of(*value)) : std::nullopt;
    if (!day) return std::nullopt;
    days.insert(*day);
  }
  return days;
}

std::set<Meaning> meanings_of(const Values& values) {
  std::set<Meaning> meanings;
  for (const Value* value : values) meanings.insert(value != nullptr ? value->meaning : 0);
  return meanings;
}

void check_listed_days(Prover& prover, const Values& listed, const Limit& limit, Span setting) {
  const Window& window = *limit.window();
  const Values named = window.test->is(sql::ExprKind::in_list)
                           ? Values(window.test->args.begin() + 1, window.test->args.end())
                           : Values{window.limit};
  if (window.comparison == Comparison::equal && meanings_of(named) == meanings_of(listed)) return;
  const std::optional<std::set<double>> replaced = days_of(listed);
  const std::optional<std::set<double>> selected = days_of(named);
  if (!replaced || !selected || prover.model.partitions.front().configured.grain != TimeUnit::day)
    return prover.doubt(setting, "nothing shows that the filter selects just the listed partitions");
  const bool starts_a_day_later =
      window.comparison == Comparison::after && grain_of(*window.input) >= TimeUnit::day;
  const double oldest = *selected->rbegin() - (starts_a_day_later ? 1 : 0);
  if (window.comparison == Comparison::equal ? *selected == *replaced : oldest == *replaced->rbegin()) return;
  prover.found(prover.breaks.partial_overwrites, {.evidence = Evidence::always,
                                                  .unit = Replaced::listed_partitions,
                                                  .setting = setting,
                                                  .filter = limit.condition,
                                                  .window = &window,
                                                  .selects_more = oldest > *replaced->rbegin()});
}

}  // namespace

void check_listed_partitions(Prover& prover) {
  const Span setting = prover.model.span_of("partitions");
  const Value& partition = *prover.model.partitions.front().value;
  if (prover.model.filters.empty() && partition.reads.row)
    return prover.found(prover.breaks.partial_overwrites,
                        {Evidence::always, Replaced::listed_partitions, setting});
  Values listed;
  for (const Setting& partition : prover.model.static_partitions) listed.push_back(partition.value);
  if (meanings_of(listed) == meanings_of({&partition})) return;
  std::vector<const Limit*> limits;
  for (const Limit& limit : prover.flow.limits) {
    if (limit.window() != nullptr && limit.window()->test != nullptr) limits.push_back(&limit);
  }
  const auto is_alike = [&](const Limit* limit) {
    return limit->window()->limit->meaning == limits.front()->window()->limit->meaning;
  };
  if (limits.empty() || !std::all_of(limits.begin(), limits.end(), is_alike))
    return prover.doubt(setting, "nothing shows that the filter selects just the listed partitions");
  check_listed_days(prover, listed, *limits.front(), setting);
}

void check_cleared_window(Prover& prover, const Window& cleared, Span setting) {
  for (const Limit& limit : prover.flow.limits) {
    const Window* window = limit.window();
    if (window == nullptr || window->limit == nullptr) continue;
    if (is_same_clock(*cleared.input, *window->input) && reaches_further_back(cleared.bound, window->bound))
      return prover.found(prover.breaks.partial_overwrites,
                          {Evidence::always, Replaced::window, setting, limit.condition, window});
    const bool is_covered = cleared.limit->meaning == window->limit->meaning ||
                            reaches_further_back(window->bound, cleared.bound);
    if (!is_covered || !is_same_clock(*cleared.input, *window->input))
      prover.doubt(setting, "nothing shows that the filter selects all the rows that are deleted here");
  }
}

}  // namespace tidemark
