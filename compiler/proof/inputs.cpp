#include "compiler/proof/inputs.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/guesser.h"
#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/bind/meaning_reader.h"
#include "compiler/bind/predicates.h"
#include "compiler/proof/flow/ways.h"
#include "compiler/properties/dependencies.h"

namespace tidemark {
namespace {

/// `date(year, month, 1) > (select max(date(year, month, 1)) from this)`
bool repeats_expression(const Window& window) {
  const Value* read = window.bound.read;
  return read->is_aggregate() && window.limit->target == read &&
         function_of(*read).combines == Function::Combines::greatest &&
         meaning_of_text(read->args[0]->site) == meaning_of_text(window.input->site);
}

bool is_one_period(const Window& window) {
  return window.comparison == Comparison::equal && window.test->args.size() == 2;
}

Overlap overlap_of_watermark(const Window& window) {
  const Bound& bound = window.bound;
  if (bound.shift == Shift::unknown && !repeats_expression(window)) return Overlap::unknown;
  if (bound.shift == Shift::back) return Overlap::lookback;
  if (bound.shift == Shift::forward) return Overlap::none;
  // A stamp of the run's own time is later than every row that it loaded.
  const std::vector<Origin> stored = origins_of(*bound.source);
  const auto is_own_stamp = [](const Origin& origin) { return origin.is_clock() && origin.scan()->is_this; };
  if (std::any_of(stored.begin(), stored.end(), is_own_stamp)) return Overlap::none;
  if (window.comparison != Comparison::after) return Overlap::boundary;
  const std::optional<TimeUnit> input = grain_of(*window.input);
  return input && bound.grain > std::max(*input, TimeUnit::second) ? Overlap::lookback : Overlap::none;
}

}  // namespace

const InputAssumptions& assumptions_about(const Feed& feed) {
  static const InputAssumptions nothing;
  return feed.scan->kind == Table::Kind::scan ? assumptions_about(*feed.scan) : nothing;
}

bool has_own_arrivals(const InputAssumptions& input) {
  return std::any_of(input.clocks.begin(), input.clocks.end(), [](const Clock& clock) {
    return clock.role.tracks_arrival() && clock.role.has_evidence() && !clock.is_stamp;
  });
}

Values input_columns_of(const Value& value) {
  Values columns;
  walk({&value}, [&](const Value& part) {
    if (part.kind == Value::Kind::input && !part.reads.stored) columns.push_back(&part);
    return part.kind == Value::Kind::input || part.kind == Value::Kind::subquery ? Next::skip : Next::enter;
  });
  return columns;
}

const Table* input_of(const Value& value) {
  const Values columns = input_columns_of(value);
  return columns.empty() ? nullptr : columns.front()->table;
}

bool is_computed_from(const Values& values, const Value& source) {
  bool is_found = false;
  walk(values, [&](const Value& value) {
    is_found |= value.meaning == source.meaning;
    return is_found ? Next::skip : Next::enter;
  });
  return is_found;
}

bool differs_by_arm(const Value& value) {
  const Value& column = within_model(value);
  return column.kind == Value::Kind::alternatives && std::ranges::any_of(column.args, [&](const Value* arm) {
           return arm->reads.is_constant() && arm->meaning != column.args.front()->meaning;
         });
}

bool is_unnested(const Value& value) {
  bool is_found = false;
  walk({&value}, [&](const Value& part) {
    is_found |= part.kind == Value::Kind::element;
    return part.kind == Value::Kind::input ? Next::skip : Next::enter;
  });
  return is_found;
}

ColumnChange change_of(const Value& input_column) {
  const InputAssumptions& input = assumptions_about(*input_column.table);
  Assumption changes = input.may_change(input_column.name);
  if (!changes) return {.stays = changes.basis == input.rows_change.basis ? input.rows_change : Assumption()};
  const Clock* clock = input.clock(input_column.name);
  const bool moves_with_row =
      clock != nullptr && clock->role.tracks_arrival() && is_affirmed(input.rows_change);
  if (moves_with_row || is_affirmed(has_trait(input_column, Trait::changes)) ||
      has_trait(input_column, Trait::is_status))
    return {Evidence::shown};
  if (clock != nullptr && clock->role.role == TimeRole::load)
    return {.stays = {true, Basis::none,
                      fmt::format("`{}` keeps each delivery of a row, under its own `{}`", input.scan->label,
                                  input_column.name)}};
  return {.stays = {true, Basis::none,
                    fmt::format("a row of `{}` keeps its `{}` when it changes", input.scan->label,
                                input_column.name)}};
}

bool tests_code(const Value& test) { return is_equality(test) && number_of(*test.args[1]).has_value(); }

bool keeps_newest_of_input(const Condition& condition) {
  const auto is_newest = [](const Window& window) {
    const Value* source = window.bound.source;
    return window.bound.anchor == Anchor::lookup && source->is_aggregate() &&
           source->table->is_single_row() && function_of(*source).combines == Function::Combines::greatest;
  };
  return condition.clause == Clause::where && std::ranges::any_of(windows_of(condition), is_newest);
}

std::vector<std::string> parameters_picking_rows(const Condition& condition) {
  std::vector<std::string> names;
  const Value& test = *condition.test;
  if (!test.reads.parameter || !test.reads.row) return names;
  for (const Window& window : windows_of(condition)) {
    if (window.bound.anchor == Anchor::parameter) names.emplace_back(window.bound.source->name);
  }
  if (!names.empty() || !is_equality(test) || test.args[1]->reads.row) return names;
  const Bound bound = bound_of(*test.args[1]);
  if (bound.anchor == Anchor::parameter) names.emplace_back(bound.source->name);
  return names;
}

Values unplaced_columns_of(const Value& value) {
  Values columns;
  walk({&value}, [&](const Value& part) {
    if (part.kind == Value::Kind::unknown && part.reads.row && !part.name.empty()) columns.push_back(&part);
    const bool is_source = part.kind == Value::Kind::input || part.kind == Value::Kind::subquery ||
                           part.is_aggregate() || part.is_window();
    return is_source ? Next::skip : Next::enter;
  });
  return columns;
}

bool has_known_grain(const Table& table) {
  const Table* at = &table;
  for (size_t models = 0; at != nullptr && models < most_models_upstream;) {
    if (!keys_of(*at).empty()) return true;
    models += at->upstream != nullptr ? 1 : 0;
    at = at->members.size() == 1 ? at->members.front().table : at->upstream;
  }
  return false;
}

bool has_several_rows_for(const Table& table, const Table& within, const Values& values) {
  return has_known_grain(table) && !Dependencies(within, values, &name_guesser()).identify_row(table);
}

bool is_latest_time(const Value& call) {
  return function_of(call).combines == Function::Combines::greatest && is_time(type_of(call).type);
}

bool picks_a_label(const Value& aggregate) {
  if (!function_of(aggregate).picks_a_row() || aggregate.args.empty()) return false;
  const ValueType type = type_of(*aggregate.args.front()).type;
  return type != ValueType::number && !is_time(type);
}

bool names_clock(const Value& test) {
  if (!test.reads.clock || test.kind != Value::Kind::expression) return false;
  return test.args.empty() ||
         std::any_of(test.args.begin(), test.args.end(), [](const Value* arg) { return names_clock(*arg); });
}

bool ends_at_the_clock(const Condition& condition) {
  const std::optional<UpperLimit> upper =
      condition.test != nullptr ? upper_limit_of(*condition.test) : std::nullopt;
  return upper && upper->limit->reads.clock;
}

bool is_limited_by_the_clock(const Origin& time) {
  return std::any_of(time.path.begin(), time.path.end(), [&](const Value* step) {
    return std::any_of(step->table->conditions.begin(), step->table->conditions.end(), ends_at_the_clock);
  });
}

bool lets_unseen_rows_pass(const Condition& condition) {
  const std::vector<Way>& ways = ways_of(condition);
  const auto is_unseen = [](const Way& way) { return way.kind == Way::Kind::unseen && way.provisos.empty(); };
  const auto has_changes = [](const Window& window) {
    const Table* input = input_of(*window.input);
    return input == nullptr || assumptions_about(*input).rows_change;
  };
  const std::vector<Window>& windows = windows_of(condition);
  return std::any_of(ways.begin(), ways.end(), is_unseen) &&
         std::none_of(windows.begin(), windows.end(), has_changes);
}

bool passes_once(const Feed& feed) {
  const auto is_strict = [](const Watch& watch) {
    if (watch.by != Watch::By::clock || watch.is_picked || ways_of(*watch.condition).size() != 1)
      return false;
    const Window& window = *watch.way->window;
    return overlap_of(window) == Overlap::none && !role_of(*window.input).tracks_arrival();
  };
  const auto is_grouping = [](const Fold* fold) { return fold->kind == Fold::Kind::grouping; };
  return std::ranges::none_of(feed.folds, is_grouping) && std::ranges::any_of(feed.watches, is_strict);
}

bool is_gate(const Window& window) {
  const auto keeps_old_rows = [](const Value* step) {
    const Table& input = *step->table;
    return step->kind == Value::Kind::input && input.node &&
           input.binding->graph().resolved(*input.node).is_incremental;
  };
  const auto is_time_of_run = [&](const Origin& origin) {
    return origin.is_clock() && std::ranges::none_of(origin.path, keeps_old_rows);
  };
  if (window.bound.anchor != Anchor::stored || window.comparison != Comparison::after) return false;
  const std::vector<Origin> origins = origins_of(*window.input);
  return !origins.empty() && std::ranges::all_of(origins, is_time_of_run) && is_period(*window.input);
}

bool has_gate(const ModelFacts& model) {
  if (std::ranges::any_of(model.slices, [](const Slice& slice) { return is_gate(*slice.window); }))
    return true;
  return std::ranges::any_of(model.next_run->conditions, [](const Condition* condition) {
    return condition->test != nullptr && condition->table->has_input_rows && condition->test->reads.stored &&
           condition->test->reads.clock && !condition->test->reads.row;
  });
}

Assumption gathers_history() {
  return {true, Basis::shown, "the table gathers its history run by run", {}, "`full_refresh` is false"};
}

Overlap overlap_of(const Window& window) {
  switch (window.bound.anchor) {
    case Anchor::stored: return overlap_of_watermark(window);
    case Anchor::clock: return is_one_period(window) ? Overlap::same_run : Overlap::lookback;
    case Anchor::parameter: return Overlap::same_run;
    default: return Overlap::unknown;
  }
}

}  // namespace tidemark
