#include "compiler/facts/margins.h"

#include <algorithm>

#include "compiler/assumptions/alignment.h"
#include "compiler/assumptions/names.h"
#include "compiler/assumptions/traits.h"
#include "compiler/properties/window.h"

namespace tidemark {
namespace {

constexpr double day = 24 * 3600;
constexpr double shortest_retention = 28 * day;
constexpr double longest_lookback = 88 * day;
/// A team that reads this far back has allowed for late rows.
constexpr double ample_lookback = 14 * day;

}  // namespace

bool is_retention(const ModelFacts& model, const Window& window) {
  const auto is_incremental = [](const Slice& slice) { return slice.condition().is_incremental_only; };
  const auto is_same = [&](const Slice& slice) {
    return slice.window->test->meaning == window.test->meaning;
  };
  if (window.comparison == Comparison::equal) return false;
  if (std::ranges::none_of(model.slices, is_incremental))
    return -window.bound.seconds.value_or(0) >= longest_lookback;
  // One that was written for the first run alone is no slip, however short.
  if (std::ranges::none_of(model.slices, is_same)) return true;
  return window.bound.seconds ? -*window.bound.seconds >= shortest_retention
                              : window.bound.shift == Shift::back;
}

bool has_slack(const Window& window, const Condition& condition) {
  const auto looks_back = [&](const Window& other) {
    return other.bound.may_look_back() && is_same_clock(*other.input, *window.input);
  };
  return window.bound.may_look_back() || window.bound.cut > TimeUnit::day ||
         std::ranges::any_of(windows_of(condition), looks_back);
}

bool skips_rest_of_period(const Window& window) {
  return grain_of(*window.input) >= TimeUnit::day && window.comparison == Comparison::after;
}

bool dates_own_rows(const Graph& graph, const Origin& origin, Role role) {
  const auto is_its_event = [&](const Value* step) {
    if (step->kind != Value::Kind::input) return false;
    // A calendar's date is that of the rows which are joined to it.
    const std::optional<NodeId> node = step->table->node;
    return names_event_of(step->name, step->table->label) ||
           (node && has_trait(graph, *node, Trait::is_calendar));
  };
  return role.role == TimeRole::creation || role.basis > Basis::name ||
         std::ranges::any_of(origin.path, is_its_event);
}

const Window* window_on(const Origin& time, const Table& run) {
  const auto is_same_time = [&](const Origin& origin) {
    return origin.value->meaning == time.value->meaning;
  };
  for (const Filter& filter : filters_of(run)) {
    const Condition& condition = *filter.condition;
    const std::vector<Window>& windows = windows_of(condition);
    if (filter.is_optional || !condition.is_incremental_only || windows.size() != 1 ||
        has_other_way(condition))
      continue;
    if (std::ranges::any_of(origins_of(*windows.front().input), is_same_time)) return &windows.front();
  }
  return nullptr;
}

std::optional<ArrivalTime> better_time(const Origin& origin, bool rows_change) {
  std::optional<ArrivalTime> load = arrival_time_beside(origin, TimeRole::load);
  std::optional<ArrivalTime> change = arrival_time_beside(origin, TimeRole::change);
  if (!load || !change || !rows_change) return load ? load : change;
  return load->dropped_by.empty() || !change->dropped_by.empty() ? load : change;
}

bool is_trade_off(const ModelFacts& model, const Window& window, const Condition& condition,
                  const BetterTime& better) {
  const bool is_at_hand = better.time.dropped_by.empty();
  if (!has_slack(window, condition)) {
    // A model that only inserts takes in no change, whatever it filters on.
    const bool has_no_use = model.only_inserts() && better.time.role == TimeRole::change;
    return !skips_rest_of_period(window) &&
           (has_no_use || (!is_at_hand && better.needs_whole_groups && is_period(*window.input)));
  }
  if (better.needs_whole_groups || !is_at_hand || window.limit->reads.parameter) return true;
  const Bound& bound = window.bound;
  const bool is_chosen = bound.anchor == Anchor::clock || bound.seconds.value_or(0) <= -ample_lookback;
  return is_chosen && !better.shows_changes;
}

}  // namespace tidemark
