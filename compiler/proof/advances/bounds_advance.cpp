// A bound must move on with the runs, and never past a row that is not loaded.

#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/guesser.h"
#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/bind/calls.h"
#include "compiler/bind/predicates.h"
#include "compiler/functions/units.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/prover.h"
#include "compiler/proof/shifts.h"
#include "compiler/proof/whole/deciding_rows.h"
#include "compiler/proof/words.h"
#include "compiler/properties/snapshot_rows.h"
#include "compiler/source/id_set.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

using Cause = StuckFilter::Cause;
using sql::ExprKind;

const Value* future_fallback(const Value& limit) {
  const Value* found = nullptr;
  walk({&limit}, [&](const Value& value) {
    if (value.is_call("coalesce") && value.args.front()->reads.stored && is_future_date(*value.args.back()))
      found = value.args.back();
    return value.kind == Value::Kind::input ? Next::skip : Next::enter;
  });
  return found;
}

/// The `valid_to` of a snapshot, if a value is its open end for each current version.
const Value* open_end_in(const Value& value) {
  const Value* found = nullptr;
  Values pending = {&value};
  IdSet seen;
  while (found == nullptr && !pending.empty()) {
    const Value& source = underlying(*pending.back());
    pending.pop_back();
    if (!seen.insert(&source)) continue;
    if (source.is_stored_column() && source.target != nullptr) {
      pending.push_back(source.target);
    } else if (version_part(source) == VersionPart::valid_to) {
      if (!snapshot_of(*source.table)->open_end.empty()) found = &source;
    } else if (source.is(ExprKind::cast) || source.is_call("coalesce")) {
      pending.push_back(source.args.front());
    } else if (is_call_with(source, Function::Trait::greatest)) {
      pending.insert(pending.end(), source.args.begin(), source.args.end());
    }
  }
  return found;
}

/// Whether a condition may keep the current versions out of the table, or out of the watermark.
bool may_drop_open_end(const ModelFacts& model, const Value& end) {
  return std::ranges::any_of(model.next_run->conditions, [&](const Condition* condition) {
    if (condition->test == nullptr || !windows_of(*condition).empty() || current_end_in(*condition))
      return false;
    return std::ranges::any_of(columns_in(*condition->test), [&](const Value* column) {
      const Value* tested = open_end_in(*column);
      return tested != nullptr && tested->name == end.name;
    });
  });
}

void report(Prover& prover, Evidence evidence, Cause cause, Site site, const Value& time) {
  prover.found(prover.breaks.stuck_filters, {evidence, cause, site, &time});
}

/// A watermark that is read from the recent rows alone is gone once there are none.
void assume_table_keeps_up(Prover& prover, const Bound& bound) {
  if (!bound.read->is_aggregate()) return;
  for (const Condition& condition : bound.read->table->conditions) {
    if (condition.test != nullptr && is_lower_limit(*condition.test) && condition.test->reads.clock)
      prover.assume_that(
          fmt::format("the table always has a row that passes `{}`", condition.site.excerpt()));
  }
}

/// A series of dates that ends after today.
bool runs_ahead_of_clock(const Value& time) {
  const Value& element = within_model(time);
  bool does = false;
  walk(element.kind == Value::Kind::element ? element.args : Values(), [&](const Value& part) {
    does |= part.is(ExprKind::date_add) && part.reads.clock && !part.reads.row &&
            bound_of(part).shift == Shift::forward;
    return Next::enter;
  });
  return does;
}

void check_open_end(Prover& prover, const Window& window, const Value& end) {
  if (!may_drop_open_end(prover.model, end))
    return report(prover, Evidence::shown, Cause::open_end, window.limit->site, end);
  prover.assume_that(fmt::format("the open end of `{}` never reaches the watermark", end.name));
}

void check_watermark(Prover& prover, const Window& window) {
  const Bound& bound = window.bound;
  if (const Value* fallback = future_fallback(*window.limit))
    report(prover, Evidence::shown, Cause::future_fallback, fallback->site, *window.input);
  if (const Value* end = open_end_in(*bound.source)) check_open_end(prover, window, *end);
  assume_table_keeps_up(prover, bound);
  if (runs_ahead_of_clock(*window.input))
    prover.doubt(window.test->site, "the dates reach into the future, and so does their watermark");
  if (bound.shift == Shift::unknown)
    prover.assume_that(fmt::format("`{}` is never later than the table's newest `{}`",
                                   window.limit->site.excerpt(), bound.source->name));
  if (bound.shift != Shift::forward) return;
  const Value* stored = prover.model.output->column(bound.source->name);
  const bool is_stored_as_read = stored != nullptr && shift_of(*stored) == shift_of(*window.input);
  if (window.comparison == Comparison::after && type_of(*window.input).type == ValueType::number &&
      is_stored_as_read)
    return report(prover, Evidence::shown, Cause::skips_ahead, window.test->site, *window.input);
  const std::optional<TimeUnit> input = grain_of(*window.input);
  if (!input || !bound.seconds)
    return prover.assume_that(
        fmt::format("no row falls between the watermark and `{}`", window.limit->site.excerpt()));
  // One step on from a whole period is the start of the next.
  const double step =
      seconds_in(std::max({*input, grain_of(*bound.source).value_or(*input), TimeUnit::second}));
  if (*bound.seconds > step ||
      (*bound.seconds == step && window.comparison == Comparison::after && *input >= TimeUnit::day))
    report(prover, Evidence::always, Cause::skips_ahead, window.test->site, *window.input);
}

/// Whether a whole batch has the input's newest time: a period, or the time at which a parent was built.
bool is_shared_by_batch(const Value& filtered, const Value& newest) {
  const Reads reads = underlying(newest).reads;
  return (reads.clock && !reads.row) ||
         (grain_of(filtered) != TimeUnit::none && grain_of(filtered) == grain_of(newest));
}

/// The bound comes from a table other than the model's own.
void check_lookup(Prover& prover, const Way& way, bool is_only_way) {
  const Window& window = *way.window;
  const Value& source = *window.bound.source;
  const std::optional<SortKey> order = source.is_aggregate() ? deciding_order(source) : std::nullopt;
  const bool is_of_input = order && order->value->meaning == filtered_column(window).meaning;
  if (way.searched != nullptr && order && !order->descending && window.comparison == Comparison::from) {
    if (window.bound.may_look_back())
      prover.assume_that(fmt::format("no run needs a row from before `{}`", window.limit->site.excerpt()));
    return prover.argue("the bound is the earliest time among the rows that have changed");
  }
  if (!is_of_input || !order->descending || way.searched != nullptr)
    return prover.doubt(window.limit->site,
                        "the bound is read from another table, and nothing shows when that moves");
  const bool is_whole_input = source.table->conditions.empty() && source.table->members.size() == 1;
  const bool takes_newest_period =
      window.comparison != Comparison::after && is_shared_by_batch(*window.input, *order->value);
  if (is_only_way && is_whole_input && !window.bound.may_look_back() && !takes_newest_period &&
      window.bound.cut == TimeUnit::none)
    return report(prover, Evidence::always, Cause::read_from_input, window.limit->site, *window.input);
  prover.assume_that(fmt::format("the model runs before the newest `{}` of its input moves past the window",
                                 describe(*order->value)));
}

/// The period of which a window on the clock holds only the current one; `none` if it holds more.
/// A date is its own midnight, so `day >= now() - interval 1 day` leaves out yesterday.
TimeUnit only_open_period(const Window& window) {
  const Bound& bound = window.bound;
  if (bound.seconds == 0 && bound.grain >= TimeUnit::hour) return *bound.grain;
  const bool misses_yesterday = grain_of(*window.input) == TimeUnit::day && bound.seconds &&
                                -*bound.seconds <= seconds_in(TimeUnit::day) &&
                                (bound.grain == TimeUnit::none || window.comparison == Comparison::after);
  return misses_yesterday ? TimeUnit::day : TimeUnit::none;
}

void check_clock(Prover& prover, const Window& window) {
  if (window.comparison == Comparison::equal && grain_of(*window.input) == TimeUnit::none)
    return report(prover, Evidence::always, Cause::equals_start, window.test->site, *window.input);
  prover.argue("the window moves with the clock");
  if (const TimeUnit period = only_open_period(window); period != TimeUnit::none)
    prover.assume_that(
        fmt::format("no row arrives between the last run of each {} and its end", name_of(period)));
  // `=` selects one period, however far back it lies.
  const std::string reach = window.comparison == Comparison::equal ? "" : reach_text(window.bound);
  prover.assume_that(
      fmt::format("the model runs before a new or changed row has left the window{}, and is rebuilt if its "
                  "table is emptied",
                  reach.empty() ? "" : " of " + reach));
}

/// The month or the hour of a time, as a number.
bool starts_again(const Value& part) {
  const Value& inner = within_model(part);
  if (inner.is(ExprKind::cast)) return starts_again(*inner.args[0]);
  if (!inner.is(ExprKind::call) || function_of(inner).type != ValueType::number) return false;
  const bool names_unit = inner.args.size() == 2 && inner.args[0]->is(ExprKind::string);
  const TimeUnit period =
      names_unit ? unit_spelled_out(to_lower(inner.args[0]->expr->name)) : period_of(*inner.expr);
  return period != TimeUnit::none && period < TimeUnit::year &&
         !function_of(inner).has(Function::Trait::keeps_order);
}

void check_way(Prover& prover, const Way& way, bool is_only_way) {
  const Window& window = *way.window;
  prover.assume(assumptions_of(window.guesses));
  if (is_only_way && window.comparison != Comparison::equal && starts_again(*window.input))
    return report(prover, Evidence::always, Cause::wraps_round, window.test->site, *window.input);
  if (is_only_way && window.comparison == Comparison::equal && window.bound.shift == Shift::back &&
      window.test->args.size() == 2)
    prover.assume_that(
        fmt::format("a row that is newer than `{}` waits for a later run", window.limit->site.excerpt()));
  switch (window.bound.anchor) {
    case Anchor::stored: return check_watermark(prover, window);
    case Anchor::lookup: return check_lookup(prover, way, is_only_way);
    case Anchor::clock: return check_clock(prover, window);
    case Anchor::batch: return prover.assume_that("every batch is run, also after an outage");
    case Anchor::parameter:
      return prover.assume_that(
          fmt::format("the model is run for every value of `{}`, in order", window.bound.source->name));
    default: return prover.doubt(window.limit->site, "where this bound comes from could not be told");
  }
}

/// Whether a lower limit beside an upper one makes the two a window.
bool has_lower_limit(const Prover& prover, const Value& time) {
  return std::any_of(prover.model.slices.begin(), prover.model.slices.end(),
                     [&](const Slice& slice) { return is_same_clock(*slice.window->input, time); });
}

/// The filter on one arm of a union does nothing for the input of another.
bool has_other_filter(const Prover& prover, const Value& time) {
  const auto is_unfiltered = [&](const Feed& feed) {
    return feed.scan == input_of(time) && feed.tie == Feed::Tie::rows && !feed.is_limited();
  };
  const auto is_on_its_input = [&](const Slice& slice) {
    return input_of(*slice.window->input) == input_of(time);
  };
  const bool is_arm_of_its_own = std::ranges::any_of(prover.flow.feeds, is_unfiltered) &&
                                 std::ranges::none_of(prover.model.slices, is_on_its_input);
  return !prover.model.slices.empty() && !is_arm_of_its_own;
}

void check_upper_limit(Prover& prover, const Condition& condition) {
  const UpperLimit upper = *upper_limit_of(*condition.test);
  const Bound bound = bound_of(*upper.limit);
  const auto closes_range = [&](const Condition& other) {
    return other.test != nullptr && is_lower_limit(*other.test) &&
           other.test->args[0]->meaning == upper.input->meaning;
  };
  const std::list<Condition>& siblings = condition.table->conditions;
  const bool is_only_filter = std::none_of(siblings.begin(), siblings.end(), closes_range) &&
                              condition.is_incremental_only && !has_other_filter(prover, *upper.input) &&
                              !prover.model.batch;
  if (bound.anchor == Anchor::clock && is_only_filter && bound.shift == Shift::back && bound.seconds &&
      *bound.seconds < -seconds_in(TimeUnit::day))
    return report(prover, Evidence::shown, Cause::wrong_way, condition.site, *upper.input);
  if (bound.anchor != Anchor::stored) {
    return prover.assume_that(fmt::format("a row that fails `{}` waits for a later run, and is selected then",
                                          condition.site.excerpt()));
  }
  const bool is_alone = prover.flow.limits.empty() && !has_lower_limit(prover, *upper.input) &&
                        !prover.model.carries_stored_rows();
  const bool is_newest = bound.shift == Shift::none || bound.shift == Shift::back;
  if (is_alone && is_newest)
    return report(prover, Evidence::always, Cause::wrong_way, condition.site, *upper.input);
  prover.doubt(condition.site, "this upper limit hangs on the table, so a gap in the input can stall it");
}

/// The other sides of an `or` may all be about other inputs.
bool is_only_way_of_input(const Way& way, const Condition& condition) {
  const Table* input = input_of(*way.window->input);
  const std::vector<Way>& ways = ways_of(condition);
  return std::all_of(ways.begin(), ways.end(), [&](const Way& other) {
    return &other == &way || (other.window != nullptr && input_of(*other.window->input) != input);
  });
}

void check_condition(Prover& prover, const Condition& condition) {
  switch (use_of(condition)) {
    case Use::upper_limit: return check_upper_limit(prover, condition);
    case Use::fixed_start:
      if (!is_future_date(*condition.test->args[1])) return;
      return report(prover, Evidence::shown, Cause::future_fallback, condition.test->args[1]->site,
                    *condition.test->args[0]);
    case Use::limit:
      if (lets_unseen_rows_pass(condition))
        return prover.argue("a row that the table lacks passes any bound");
      for (const Way& way : ways_of(condition)) {
        if (way.window != nullptr) check_way(prover, way, is_only_way_of_input(way, condition));
      }
      return;
    default: return;
  }
}

/// Each run then starts just where the last one stopped.
bool pages_by_key(const Table& table, const Window& window) {
  if (table.order.empty() || table.order.front().descending) return false;
  return table.order.front().value->meaning == window.input->meaning &&
         has_trait(within_model(*window.input), Trait::is_key);
}

/// A `limit` lets a run stop part of the way through its rows.
void check_row_limit(Prover& prover, const Table& table) {
  const std::vector<Limit>& limits = prover.flows.of(table).limits;
  if (limits.empty() && &table != prover.model.output) return;
  if (&table != prover.model.output && number_of(*table.limit) == 1)
    return prover.doubt(table.limit->site, "`limit` picks one row, out of only those that the run selects");
  const auto has_limit = [](const Table& other) { return other.limit != nullptr && other.has_input_rows; };
  const std::list<Table>& full = prover.model.rebuild->tables;
  const auto is_watermark = [](const Limit& limit) {
    return limit.has_only(Way::Kind::window) && limit.window()->bound.anchor == Anchor::stored;
  };
  const auto watermark = std::find_if(limits.begin(), limits.end(), is_watermark);
  if (watermark != limits.end() && pages_by_key(table, *watermark->window()))
    return prover.doubt(table.limit->site, "`limit` leaves rows for later runs, which may never catch up");
  if (watermark != limits.end())
    return report(prover, Evidence::shown, Cause::limit, table.limit->site, *watermark->window()->input);
  const bool takes_unseen = !limits.empty() && limits.front().has_only(Way::Kind::unseen);
  if (takes_unseen || std::any_of(full.begin(), full.end(), has_limit))
    return prover.doubt(table.limit->site, "`limit` keeps some rows of each run, and which is not known");
  report(prover, Evidence::shown, Cause::limit, table.limit->site, *table.limit);
}

}  // namespace

void check_bounds_advance(Prover& prover) {
  for (const Condition* condition : prover.model.next_run->conditions) {
    if (condition->table->has_input_rows) check_condition(prover, *condition);
  }
  if (prover.model.batch) prover.assume_that("every batch is run, also after an outage");
  for (const Table* table : prover.used.tables()) {
    if (table->limit != nullptr && table->has_input_rows) check_row_limit(prover, *table);
  }
}

}  // namespace tidemark
