#include "verify/histories/history_builder.h"

#include <algorithm>

namespace tidemark::verify {

using std::chrono::days;
using std::chrono::hours;
using std::chrono::minutes;

namespace {

/// Asks for rows that differ from these only in what identifies them.
RowRequest twin_of(const JoinedRows& joined_rows, const Inputs& inputs, RowRequest request) {
  for (const Column& column : inputs.columns) {
    if (!column.is_time()) request.drawn[column.domain] = joined_rows.values[column.domain->index];
  }
  for (const InputTable* table : inputs.watched()) {
    for (const InputColumns& key : table->keys) request.drawn.erase(key.back()->domain);
  }
  return request;
}

}  // namespace

HistoryBuilder::HistoryBuilder(const ModelSetup& setup, const RowStyle& style)
    : inputs_(setup.inputs),
      schedule_(setup.schedule),
      period_(std::max<Duration>(schedule_.period, days(style.is_one_a_day ? 1 : 0))),
      makes_pairs_(style.comes_in_pairs),
      maker_(setup.inputs, style),
      last_run_(schedule_.first_run) {}

void HistoryBuilder::add_first_rows(const std::function<RowRequest()>& request) {
  std::vector<Duration> ages = {schedule_.oldest_age + hours(2), days(5) + hours(3), days(1) + hours(2)};
  if (schedule_.context != days()) {
    ages.resize(1);
    for (days age = schedule_.context; age > days(); --age) ages.emplace_back(age + hours(2));
  }
  // A second row of the day, which a lookback of some hours does not reach.
  if (period_ == Duration()) ages.emplace_back(hours(12));
  ages.emplace_back(minutes(5));
  for (const Duration age : ages)
    first_rows_.push_back(add(times_at(schedule_.first_run - age), request ? request() : RowRequest()));
}

void HistoryBuilder::drop_first_rows_of(Time day) {
  for (size_t i = first_rows_.size(); i-- > 0;) {
    if (std::chrono::floor<days>(first_rows_[i].times.business) != std::chrono::floor<days>(day)) continue;
    first_rows_.erase(first_rows_.begin() + static_cast<ptrdiff_t>(i));
    steps_.erase(steps_.begin() + static_cast<ptrdiff_t>(i));
  }
}

JoinedRows HistoryBuilder::add(const Times& times, const RowRequest& request) {
  RowRequest whole = request;
  for (const InputTable& table : inputs_.tables) {
    if (table.is_closed && has_run_) whole.omitted.push_back(&table);
  }
  JoinedRows joined_rows = maker_.make(times, whole);
  steps_.push_back({Step::Kind::insert, joined_rows.rows});
  for (const auto& [domain, value] : request.values) steps_.back().chosen.push_back(domain);
  if (makes_pairs_) {
    for (InputRow& row : maker_.make(times, twin_of(joined_rows, inputs_, whole)).rows)
      steps_.back().rows.push_back(std::move(row));
  }
  return joined_rows;
}

void HistoryBuilder::add_many(size_t count, const Times& times) {
  Step all{Step::Kind::insert};
  for (; count > 0; --count) {
    add(times);
    all.rows.insert(all.rows.end(), steps_.back().rows.begin(), steps_.back().rows.end());
    steps_.pop_back();
  }
  steps_.push_back(std::move(all));
}

void HistoryBuilder::insert(const InputRow& row) { steps_.push_back({Step::Kind::insert, {row}}); }

void HistoryBuilder::update(const InputRow& row) { steps_.push_back({Step::Kind::update, {row}}); }

InputRow HistoryBuilder::change(const InputRow& before, const InputRow& after, const Times& times) {
  const InputTable& table = *before.table;
  if (table.valid_to == nullptr) {
    update(after);
    return after;
  }
  InputRow closed = before;
  closed.cells[table.valid_to->position] = time_cell(*table.valid_to, times);
  InputRow opened = maker_.next_version(after, {}, {});
  steps_.push_back(
      {.kind = Step::Kind::update, .rows = {closed, opened}, .chosen = {table.valid_to->domain}});
  return opened;
}

void HistoryBuilder::remove(const InputRow& row) { steps_.push_back({Step::Kind::remove, {row}}); }

void HistoryBuilder::name_last_step(Change change, std::string title, const InputColumns& decisive) {
  Step& step = steps_.back();
  step.change = change;
  step.title = std::move(title);
  for (const Column* column : decisive) step.chosen.push_back(column->domain);
}

void HistoryBuilder::run() {
  if (has_run_) last_run_ += minutes(5);
  has_run_ = true;
  is_in_new_period_ = false;
  steps_.push_back({.kind = Step::Kind::run, .time = last_run_});
}

void HistoryBuilder::rerun() {
  run();
  make_last_step_optional();
}

void HistoryBuilder::run_uncompared() {
  run();
  steps_.back().is_compared = false;
}

Times HistoryBuilder::next_arrival() {
  if (!is_in_new_period_) wait(period_);
  is_in_new_period_ = true;
  return times_at(last_run_ + minutes(2));
}

Times HistoryBuilder::just_before_first_run() const { return times_at(schedule_.first_run - minutes(3)); }

History HistoryBuilder::finish(Scenario scenario, std::string title) {
  return {.scenario = scenario, .title = std::move(title), .steps = std::move(steps_)};
}

InputColumns changed_columns(const History& history) {
  InputColumns changed;
  std::map<size_t, const Row*> first_versions;
  for (const Step& step : history.steps) {
    for (const InputRow& row : step.rows) {
      const Row& first = *first_versions.try_emplace(row.id, &row.cells).first->second;
      for (Column* column : row.table->columns) {
        if (first[column->position] != row.cells[column->position]) changed.push_back(column);
      }
    }
  }
  return changed;
}

RowRequest sharing(const JoinedRows& joined_rows, const InputColumns& columns) {
  RowRequest request;
  for (const Column* column : columns) {
    if (!column->is_time()) request.values[column->domain] = joined_rows.values[column->domain->index];
  }
  return request;
}

}  // namespace tidemark::verify
