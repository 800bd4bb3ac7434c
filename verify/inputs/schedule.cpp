#include "verify/inputs/schedule.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/adapter/batch_time.h"
#include "compiler/assumptions/date_parameters.h"
#include "compiler/assumptions/time_roles.h"
#include "compiler/bind/calls.h"
#include "compiler/facts/lookback.h"
#include "compiler/facts/margins.h"
#include "compiler/functions/units.h"
#include "compiler/project/project.h"
#include "compiler/properties/limits.h"
#include "compiler/source/text.h"
#include "verify/inputs/doubt.h"

namespace tidemark::verify {
namespace {

using sql::ExprKind;
using std::chrono::days;

constexpr size_t date_length = 10;
constexpr days usual_oldest_age{45};
constexpr days unknown_lookback{90};
constexpr days longest_context{62};
constexpr days longest_lookback{3660};

bool is_date(const Data& value) { return value.string().size() == date_length && parse_time(value.string()); }

void add_run_date(Schedule& schedule, const RunDate& date) {
  const auto is_same = [&](const RunDate& known) { return known.name == date.name; };
  if (!date.name.empty() && std::none_of(schedule.run_dates.begin(), schedule.run_dates.end(), is_same))
    schedule.run_dates.push_back(date);
}

/// The end of a range of rows, where a var gives it as a date.
struct DatedEnd {
  Bound bound;
  bool covers_day = false;  ///< The rows of that very day are within the range.
};

std::vector<DatedEnd> dated_ends_of(const ModelFacts& model) {
  Values tests;
  for (const Condition* condition : model.next_run->conditions) {
    if (condition->test != nullptr) tests.push_back(condition->test);
  }
  std::vector<DatedEnd> ends;
  walk(tests, [&](const Value& test) {
    if (test.is(ExprKind::all_of)) return Next::enter;
    const std::optional<UpperLimit> upper = upper_limit_of(test);
    if (!upper) return Next::skip;
    const Bound bound = bound_of(*upper->limit);
    if (bound.anchor == Anchor::parameter && holds_date(*model.graph, model.node->id, bound.source->name))
      ends.push_back({bound, test.expr->name.ends_with('=') && grain_of(*upper->input) >= TimeUnit::day});
    return Next::skip;
  });
  return ends;
}

/// A config string keeps no trace of its vars, so the project's own run dates move for every model that names
/// them.
void add_dates_in_config(Schedule& schedule, const ModelFacts& model, const Data& vars) {
  const Result<Span> code = model.graph->project().code(model.node->id);
  for (const Data::Entry& var : vars.entries()) {
    add_dates_in_config(schedule, model, var.value);
    const bool is_named = code && code->text().find(var.key) != std::string_view::npos;
    if (is_named && is_run_date(*model.graph, model.node->id, var.key) && is_date(var.value))
      add_run_date(schedule, {var.key});
  }
}

void find_run_dates(Schedule& schedule, const ModelFacts& model) {
  for (const Window* window : windows_of(model)) {
    const Bound& bound = window->bound;
    if (bound.anchor == Anchor::parameter && holds_date(*model.graph, model.node->id, bound.source->name))
      add_run_date(schedule, {std::string(bound.source->name)});
  }
  if (!schedule.run_dates.empty()) {
    for (const auto& [bound, covers_day] : dated_ends_of(model))
      add_run_date(schedule, {std::string(bound.source->name), !covers_day && bound.shift != Shift::forward});
  }
  if (!model.predicates.empty()) add_dates_in_config(schedule, model, model.graph->project_file()["vars"]);
}

/// Zero if the end lies after the run's date, or is cut to a week or a month.
days lag_of(const DatedEnd& end, const Schedule& schedule) {
  const Bound& bound = end.bound;
  const auto date = std::ranges::find(schedule.run_dates, bound.source->name, &RunDate::name);
  if (date == schedule.run_dates.end() || !bound.seconds || *bound.seconds > 0 || bound.cut > TimeUnit::day)
    return {};
  const days back = std::chrono::floor<days>(std::chrono::duration<double>(-*bound.seconds));
  return back + days(end.covers_day || date->is_exclusive_end ? 0 : 1);
}

/// That of the window which reaches closest to the run's date.
days run_date_lag_of(const ModelFacts& model, const Schedule& schedule) {
  std::set<days> lags;
  for (const DatedEnd& end : dated_ends_of(model)) lags.insert(lag_of(end, schedule));
  for (const Window* window : windows_of(model)) {
    if (window->bound.anchor == Anchor::parameter && window->comparison == Comparison::equal)
      lags.insert(lag_of({window->bound, true}, schedule));
  }
  return lags.empty() ? days() : *lags.begin();
}

std::optional<Duration> lookback_of(const Window& window, const ModelFacts& model) {
  const std::optional<double> seconds = lookback_seconds(model, window);
  if (!seconds) return std::nullopt;
  const double longest = static_cast<double>(Duration(longest_lookback).count());
  return Duration(static_cast<int64_t>(std::min(*seconds, longest)));
}

void find_lookbacks(Schedule& schedule, const ModelFacts& model) {
  bool is_known = true;
  Duration reach{};
  for (const Window* window : windows_of(model)) {
    const std::optional<Duration> lookback = lookback_of(*window, model);
    is_known &= lookback.has_value();
    // A bound that is cut to a month lies up to a month further back.
    const TimeUnit cut = std::max(window->bound.cut, window->bound.grain.value_or(TimeUnit::none));
    reach = std::max(reach,
                     lookback.value_or(unknown_lookback) + Duration(static_cast<int64_t>(seconds_in(cut))));
    if (lookback && !contains(schedule.lookbacks, *lookback)) schedule.lookbacks.push_back(*lookback);
  }
  std::sort(schedule.lookbacks.begin(), schedule.lookbacks.end());
  if (is_known && !schedule.lookbacks.empty()) schedule.shortest_lookback = schedule.lookbacks.front();
  schedule.oldest_age = std::max<Duration>(usual_oldest_age, std::chrono::ceil<days>(reach) + days(15));
}

void find_edges(Schedule& schedule, const ModelFacts& model) {
  std::set<Duration> edges(schedule.lookbacks.begin(), schedule.lookbacks.end());
  for (const Condition* condition : model.rebuild->conditions) {
    for (const Window& window : windows_of(*condition)) {
      if (window.bound.anchor == Anchor::clock && slides(window, *condition))
        edges.insert(lookback_of(window, model).value_or(Duration()));
    }
  }
  schedule.edges.assign(edges.lower_bound(days(1)), edges.end());
}

void find_context(Schedule& schedule, const ModelFacts& model) {
  const Values values = model.next_run->values();
  const auto looks_at_neighbours = [](const Value* value) {
    return value->is_window() && !value->order.empty() && !function_of(*value).is_ranking();
  };
  if (schedule.lookbacks.size() < 2 || std::none_of(values.begin(), values.end(), looks_at_neighbours))
    return;
  const days context = std::chrono::ceil<days>(schedule.lookbacks.back()) + days(2);
  if (context <= longest_context) {
    schedule.context = context;
    return;
  }
  schedule.doubt = Skip(
      fmt::format(
          "its window functions look back over two months, and verify would need a row for each of {} days",
          context.count()),
      help::own_rows);
}

/// The latest date in the past that the project names. Rows before it may be filtered out.
Time latest_fixed_date(const Chain& chain, const Schedule& schedule) {
  Time latest{};
  const auto consider = [&](std::string_view text) {
    const std::optional<Time> time = text.size() >= date_length ? parse_time(text) : std::nullopt;
    if (time && *time <= std::chrono::floor<Duration>(chain.graph().options().now))
      latest = std::max(latest, *time);
  };
  consider(chain.model().config()["begin"].string());
  for (const Value* value : chain.values()) {
    const auto moves = [&](const RunDate& date) { return date.name == value->name; };
    if (value->is(ExprKind::string) && !value->reads.clock &&
        std::none_of(schedule.run_dates.begin(), schedule.run_dates.end(), moves))
      consider(value->expr->name);
  }
  return latest;
}

Time first_run_after(Time earliest) {
  Time run = usual_first_run;
  const auto is_mid_month = [&] {
    const auto day = static_cast<unsigned>(std::chrono::year_month_day(std::chrono::floor<days>(run)).day());
    return day >= 15 && day <= 21;
  };
  while (run < earliest || !is_mid_month()) run += std::chrono::weeks(1);
  return run;
}

/// A model upstream that skips the rest of its newest day gives each day's rows at once.
Duration period_upstream(const Column& column) {
  const std::optional<Gate>& gate = column.gate;
  const bool skips_rest =
      gate && gate->is_strict && gate->grain == TimeUnit::day && !gate->window->bound.looks_back();
  return days(skips_rest && !column.table->rows_come_late.is_declared() ? 1 : 0);
}

Duration period_of(const Column& column) {
  if (!column.is_filtered || !column.is_time() || column.grain == TimeUnit::none) return {};
  const bool may_be_load =
      !column.is_business_time() || !column.role.is_sure || column.domain->type == ValueType::some_time;
  if (column.grain == TimeUnit::day && !may_be_load && !is_denied(column.table->rows_come_late)) return {};
  return std::chrono::ceil<days>(std::chrono::duration<double>(seconds_in(column.grain)));
}

/// Whether it is a date of which nothing shows that its rows come one by one, as with that of a daily report.
bool may_date_deliveries(const Value& date, const Inputs& inputs) {
  const auto is_bare_date = [](const Column* column) {
    const InputTable& table = *column->table;
    return column->is_time() && column->grain >= TimeUnit::day && !table.rows_come_late &&
           !table.surely_tracks_arrival() && !table.arrival_upstream;
  };
  const InputColumns columns = inputs.feeding({&date});
  const std::vector<Origin> origins = origins_of(date);
  return !columns.empty() && std::ranges::all_of(columns, is_bare_date) &&
         std::ranges::none_of(origins, [&](const Origin& origin) {
           return dates_own_rows(inputs.chain().graph(), origin, role_of(origins));
         });
}

/// Whether a run takes only the dates that its table lacks, and each of them may well be loaded at once.
bool takes_whole_dates(const Inputs& inputs) {
  const ModelFacts& model = inputs.chain().model();
  const auto passes_dates = [&](const Slice& slice) {
    const Window& window = *slice.window;
    return window.bound.anchor == Anchor::stored && skips_rest_of_period(window) &&
           !has_slack(window, slice.condition()) && may_date_deliveries(*window.input, inputs);
  };
  const auto skips_stored_dates = [&](const Filter& filter) {
    const Value* test = filter.condition->test;
    return test != nullptr && excludes_stored(*filter.condition) && may_date_deliveries(*test, inputs);
  };
  return std::ranges::any_of(model.slices, passes_dates) ||
         std::ranges::any_of(model.filters, skips_stored_dates);
}

}  // namespace

std::vector<std::string_view> date_vars_in(const Condition& condition) {
  std::vector<std::string_view> names;
  if (condition.test == nullptr || condition.test->reads.stored) return names;
  walk({condition.test}, [&](const Value& value) {
    if (value.is(ExprKind::string) && value.reads.parameter && parse_time(value.expr->name))
      names.push_back(value.name);
    return value.is_column() ? Next::skip : Next::enter;
  });
  return names;
}

std::string format_date(Time time) { return format_time(time).substr(0, date_length); }

std::map<std::string, std::string> Schedule::vars_for(Time day) const {
  std::map<std::string, std::string> vars;
  for (const RunDate& date : run_dates)
    vars[date.name] = format_date(day + days(date.is_exclusive_end ? 1 : 0));
  return vars;
}

Schedule schedule_of(const Inputs& inputs, const std::vector<ControlledBound>& bounds) {
  const ModelFacts& model = inputs.chain().model();
  Schedule schedule{.doubt = doubt_about(inputs, bounds)};
  if (model.write.is_microbatch)
    schedule.batch_size = parse_batch_size(model.config()["batch_size"].string());
  find_run_dates(schedule, model);
  schedule.run_date_lag = run_date_lag_of(model, schedule);
  schedule.longest_lag = std::max(schedule.longest_lag, schedule.run_date_lag);
  find_lookbacks(schedule, model);
  find_edges(schedule, model);
  find_context(schedule, model);
  for (const Window* window : windows_of(model)) {
    const bool is_watermark = window->bound.anchor == Anchor::stored || is_controlled(*window, bounds);
    (is_watermark ? schedule.has_watermark : schedule.follows_clock) = true;
    // It loads one past period, so the current one has to wait.
    if (!is_watermark && window->comparison == Comparison::equal && window->bound.shift == Shift::back) {
      const std::chrono::duration<double> period(seconds_in(window->bound.cut));
      schedule.longest_lag = std::max(schedule.longest_lag, std::chrono::ceil<days>(period));
    }
  }
  for (const Condition* condition : model.next_run->conditions) {
    schedule.follows_clock |=
        condition->test != nullptr && condition->test->reads.clock && !condition->test->reads.stored;
  }
  for (const Column& column : inputs.columns)
    schedule.period = std::max({schedule.period, period_of(column), period_upstream(column)});
  if (takes_whole_dates(inputs)) schedule.period = std::max<Duration>(schedule.period, days(1));
  schedule.first_run =
      first_run_after(latest_fixed_date(inputs.chain(), schedule) + schedule.oldest_age + days(2));
  return schedule;
}

}  // namespace tidemark::verify
