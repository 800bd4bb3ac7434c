// Which of a row's times each time column holds, and what the rows of each input may do.

#include <algorithm>

#include "compiler/assumptions/arrival_time.h"
#include "compiler/assumptions/declarations.h"
#include "compiler/assumptions/input.h"
#include "compiler/bind/predicates.h"
#include "compiler/facts/margins.h"
#include "compiler/source/text.h"
#include "verify/inputs/passes.h"

namespace tidemark::verify {
namespace {

void give_role(Column& column, const std::vector<Origin>& origins) {
  column.role = role_of(origins);
  column.role.is_sure &= column.role.role != TimeRole::unknown;
  column.role_assumption = origins.empty() ? Assumption() : role_assumption(origins.front());
  // Freshness is often measured on the event's own time, and rows are made as if it were that.
  if (!column.role.is_sure && column.role.basis == Basis::loaded_at_field) {
    column.role = role_by_name(origins.front().name());
    column.role_assumption = {};
  }
}

/// `%Y%m` holds no day.
TimeUnit grain_of_format(std::string_view format) {
  const auto has = [&](std::string_view letters) {
    return std::ranges::any_of(letters,
                               [&](char letter) { return format.find(letter) != std::string_view::npos; });
  };
  if (has("dejFsHI")) return TimeUnit::none;
  return has("mbB") ? TimeUnit::month : TimeUnit::year;
}

TimeUnit grain_of(const Column& column) {
  switch (column.domain->numbering) {
    case Numbering::unix_time: return TimeUnit::none;
    case Numbering::year: return TimeUnit::year;
    case Numbering::month: return TimeUnit::month;
    case Numbering::day:
    case Numbering::day_number: return TimeUnit::day;
    case Numbering::none: break;
  }
  TimeUnit grain =
      column.value != nullptr ? tidemark::grain_of(*column.value).value_or(TimeUnit::none) : TimeUnit::none;
  if (grain_by_name(column.name) != TimeUnit::day) grain = std::max(grain, grain_by_name(column.name));
  if (!column.format.empty()) grain = std::max(grain, grain_of_format(column.format));
  // Midnights are right for a date and for a timestamp.
  const bool is_daily = column.domain->type == ValueType::date || column.domain->type == ValueType::some_time;
  return is_daily ? std::max(grain, TimeUnit::day) : grain;
}

std::optional<ArrivalTime> arrival_beside(const Column& column) {
  for (const Origin& origin : origins_of(*column.value)) {
    for (const TimeRole role : {TimeRole::load, TimeRole::change}) {
      std::optional<ArrivalTime> arrival = arrival_time_beside(origin, role);
      if (!arrival) continue;
      const Role named = role_by_name(arrival->name);
      if (!named.is_business_time() || !named.is_sure) return arrival;
    }
  }
  return std::nullopt;
}

void read_time(Column& column) {
  column.grain = grain_of(column);
  column.lies_ahead = !column.is_filtered && column.has(Trait::lies_ahead);
  if (column.value == nullptr) {
    column.role = {.role = role_by_name(column.name).role};
    return;
  }
  const std::vector<Origin> origins = origins_of(*column.value);
  give_role(column, origins);
  column.is_stamp =
      std::any_of(origins.begin(), origins.end(), [](const Origin& origin) { return origin.is_clock(); });
  if (column.is_filtered && !column.table->arrival_upstream)
    column.table->arrival_upstream = arrival_beside(column);
}

/// A name or a declaration on the way to the model's filter or output may explain a column.
void read_later_names(Inputs& inputs) {
  const Chain& chain = inputs.chain();
  Values uses;
  for (const Heading& heading : chain.output().headings) uses.push_back(chain.output().column(heading));
  for (const Window* window : windows_of(chain.model())) uses.push_back(window->input);
  for (const Value* use : uses) {
    for (const Origin& origin : origins_of(*use)) {
      Column* column = inputs.column_at(*origin.value);
      if (column != nullptr && column->is_time() && (role_of(origin).is_sure || !column->role.is_sure))
        give_role(*column, {origin});
    }
  }
}

/// The period that a value cuts a row's time to.
TimeUnit cut_of(const Value& side) {
  const Value& value = within_model(side);
  if (!value.reads.row || value.reads.stored) return TimeUnit::none;
  if (value.is(sql::ExprKind::date_trunc)) return value.expr->unit;
  return value.is(sql::ExprKind::cast) && value.expr->name == "date" ? TimeUnit::day : TimeUnit::none;
}

/// Only midnights pass `day = date_trunc('day', at)`.
void read_required_grains(Inputs& inputs) {
  for (const Table* table : inputs.chain().tables()) {
    for (const Condition& condition : table->conditions) {
      if (condition.test == nullptr || !is_equality(*condition.test)) continue;
      const Values& sides = condition.test->args;
      for (const auto& [time, cut] : {std::pair{sides[0], sides[1]}, {sides[1], sides[0]}}) {
        if (time->reads.stored || cut_of(*time) != TimeUnit::none) continue;
        for (Column* column : inputs.passed_on_by(*time, Inputs::Through::choices))
          column->grain = std::max(column->grain, cut_of(*cut));
      }
    }
  }
}

bool takes_hour(const Value& value) {
  if (!value.is(sql::ExprKind::call) || value.args.empty()) return false;
  const bool names_unit = is_one_of(value.expr->name, {"extract", "date_part", "datepart"});
  return (names_unit ? value.expr->args.front()->name : value.expr->name) == "hour";
}

/// Nobody takes the hour out of a date, so an `order_date` whose hour is read has a time of day.
void read_times_of_day(Inputs& inputs) {
  for (const Value* value : inputs.chain().values()) {
    if (!takes_hour(*value)) continue;
    for (Column* column : inputs.passed_on_by(*value->args.back(), Inputs::Through::choices)) {
      if (column->grain != TimeUnit::day || column->is_joined || !column->format.empty() ||
          column->value == nullptr || stated_grain_of(*column->value) != TimeUnit::none)
        continue;
      column->grain = TimeUnit::none;
      column->domain->type = ValueType::timestamp;
      column->type = "timestamp";
    }
  }
}

/// Whether each run of a model has a bound that only a backfill could take back.
bool moves_by_itself(const Window& window) {
  const Bound& bound = window.bound;
  const bool follows_clock = bound.anchor == Anchor::clock && window.comparison != Comparison::equal &&
                             (bound.shift == Shift::back || window.comparison == Comparison::from);
  return bound.seconds && *bound.seconds <= 0 && !bound.is_per_group &&
         (bound.anchor == Anchor::stored || follows_clock);
}

std::optional<Gate> gate_on(const Origin& time, const Column& column, const ModelFacts& model) {
  for (const Value* step : time.path) {
    if (step->kind != Value::Kind::input || step->table->is_this || !step->table->node) continue;
    const Table* run = model.next_run_of(*step->table->node);
    const Window* window = run != nullptr ? window_on(time, *run) : nullptr;
    if (window == nullptr || !moves_by_itself(*window) || origins_of(*window->input).size() != 1) continue;
    const TimeUnit grain = tidemark::grain_of(*window->input).value_or(TimeUnit::none);
    // Where the column is cut after the window, a later row of the same period passes.
    return Gate{step->table->label, window, std::max(grain, column.grain),
                window->comparison == Comparison::after && grain >= column.grain};
  }
  return std::nullopt;
}

void find_gate(Column& column, const ModelFacts& model) {
  const std::vector<Origin> origins = origins_of(*column.value);
  // An aggregate such as `min(at)` keeps an old time in a row that is written anew.
  if (origins.size() == 1 && !origins.front().is_aggregated)
    column.gate = gate_on(origins.front(), column, model);
}

void read_assumptions(InputTable& table) {
  const InputAssumptions& assumed = assumptions_about(*table.scan);
  table.rows_change = assumed.rows_change;
  table.rows_come_late = assumed.rows_come_late;
  table.rows_are_deleted = assumed.rows_are_deleted;
  // Rows are made as if a doubtful `loaded_at_field` were the time of the event, so it shows no lateness.
  const Clock* load = assumed.clock(TimeRole::load);
  if (load != nullptr && load->role.basis == Basis::loaded_at_field && !table.surely_has(TimeRole::load) &&
      !table.rows_come_late.is_declared())
    table.rows_come_late = {};
  if (table.rows_change.is_declared()) return;
  // Only an update that moves a time can be asked of a model. A later name may show such a time.
  table.rows_change.holds =
      table.surely_has(TimeRole::change) || (assumed.rows_change && table.surely_tracks_arrival());
}

/// What is declared of a view, or on the model itself, holds for the inputs that give it rows.
void read_declarations_downstream(Inputs& inputs) {
  const Chain& chain = inputs.chain();
  for (const Table* scan : chain.tables()) {
    if (scan->kind != Table::Kind::scan || scan->is_this || chain.is_input(*scan)) continue;
    const InputAssumptions& assumed = assumptions_about(*scan);
    for (const Table* beneath : chain.inputs_beneath(*scan)) {
      InputTable& table = *inputs.table_of(*beneath);
      if (is_denied(assumed.rows_change) && !table.rows_change.is_declared())
        table.rows_change = assumed.rows_change;
      if (is_denied(assumed.rows_come_late) && !table.rows_come_late.is_declared())
        table.rows_come_late = assumed.rows_come_late;
    }
  }
}

}  // namespace

void find_times(Inputs& inputs) {
  for (Column& column : inputs.columns) {
    if (column.is_time()) read_time(column);
  }
  read_later_names(inputs);
  read_times_of_day(inputs);
  read_required_grains(inputs);
  for (InputTable& table : inputs.tables) read_assumptions(table);
  read_declarations_downstream(inputs);
  for (Column& column : inputs.columns) {
    if (column.is_time() && column.value != nullptr && column.table->is_watched)
      find_gate(column, inputs.chain().model());
  }
}

}  // namespace tidemark::verify
