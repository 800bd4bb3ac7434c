// Histories in which new rows arrive: on time, late, or level with the watermark.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/source/text.h"
#include "verify/histories/groups.h"
#include "verify/scenarios/business_time.h"
#include "verify/scenarios/scenarios.h"
#include "verify/scenarios/titles.h"

namespace tidemark::verify {
namespace {

using std::chrono::days;
using std::chrono::hours;
using std::chrono::minutes;

constexpr size_t most_unusual_rows = 12;
constexpr size_t most_rows_at_once = 2000;
constexpr days into_last_month{22};

/// The times of a row that is newer than the first rows and older than the last run, and is loaded after it.
Times straggling_arrival(HistoryBuilder& builder) {
  Times times = builder.next_arrival();
  times.business = times.change = builder.first_rows().back().times.change + minutes(1);
  return times;
}

bool is_of_kind(const InputTable& feed, NodeKind kind, const Inputs& inputs) {
  return feed.scan->node && inputs.chain().graph().node(*feed.scan->node).kind == kind;
}

/// Inputs that count in the same blocks are written by one loader, block by block, and a seed by none.
bool keeps_pace(const InputTable& feed, const Inputs& inputs) {
  return is_of_kind(feed, NodeKind::seed, inputs) ||
         std::ranges::any_of(feed.columns, [](const Column* column) {
           return column->is_filtered && column->has(Trait::arrives_together);
         });
}

/// Nothing shows that of a model which cannot be read or reads no table. It may only define columns.
bool surely_gets_rows(const InputTable& feed, const Inputs& inputs) {
  const Table* rows = feed.scan->upstream;
  return !is_of_kind(feed, NodeKind::model, inputs) ||
         (rows != nullptr && rows->kind != Table::Kind::opaque && rows->has_input_rows);
}

}  // namespace

Histories Scenarios::new_rows() const {
  std::vector<History> histories;
  InputColumns days_filtered = allowed_.filtered_columns();
  std::erase_if(days_filtered, [](const Column* column) { return column->grain < TimeUnit::day; });
  for (const bool is_next_day : {true, false}) {
    HistoryBuilder builder = after_first_run();
    if (is_next_day && schedule_.period == Duration()) builder.wait(days(1));
    builder.add(builder.next_arrival());
    if (!is_next_day && !days_filtered.empty())
      builder.name_last_step(Change::same_day,
                             "a second row arrives for the newest " + names_of(days_filtered));
    builder.run();
    histories.push_back(builder.finish(
        Scenario::new_row, is_next_day ? "a new row arrives" : "a new row arrives on the same day"));
    if (schedule_.period != Duration() || style_.is_one_a_day) break;
  }
  if (histories.size() > 1 && schedule_.has_watermark) histories.push_back(straggler());
  for (const Group& group : groups_with({Lifetime::days})) add_siblings(group, histories);
  for (const Group& group : groups_with({Lifetime::session, Lifetime::period}))
    add_siblings(group, histories);
  add_shared_key(Scenario::new_row, histories);
  if (HistoryBuilder builder = after_first_run();
      add_unusual_rows(builder, [&] { return builder.next_arrival(); })) {
    builder.run();
    builder.rerun();
    histories.push_back(builder.finish(Scenario::new_row, ""));
  }
  if (schedule_.period == Duration() && schedule_.has_watermark && allowed_.has_several_feeds())
    add_lagging_feeds(histories);

  const size_t limit = allowed_.row_limit();
  if (limit > most_rows_at_once) {
    return {histories, fmt::format("it has `limit {}`, which the generated rows do not reach", limit),
            "give it more rows than that with `--load`"};
  }
  if (limit > 0) histories.push_back(burst(limit));
  return {histories};
}

/// A second run gives a model that loads in steps the chance to catch up.
History Scenarios::burst(size_t limit) const {
  HistoryBuilder builder = after_first_run();
  builder.add_many(limit + 1, builder.next_arrival());
  builder.name_last_step(Change::burst, fmt::format("one load has more rows than its `limit {}`", limit));
  builder.run_uncompared();
  builder.run();
  History history = builder.finish(Scenario::new_row, "");
  history.is_required = true;
  return history;
}

History Scenarios::straggler() const {
  HistoryBuilder builder = started();
  // A watermark that is taken from a joined input is then ahead of it.
  for (const InputRow& row : builder.first_rows().back().rows) {
    if (row.table->is_watched || !allowed_.can_update(*row.table)) continue;
    builder.update(builder.rows().changed(row, builder.just_before_first_run()));
    builder.make_last_step_optional();
  }
  builder.run();
  builder.add(straggling_arrival(builder));
  builder.name_last_step(Change::straggler, "a row from just before a run is loaded just after it");
  builder.run();
  return builder.finish(Scenario::new_row, "");
}

void Scenarios::add_siblings(const Group& group, std::vector<History>& histories) const {
  const bool is_brief = group.lifetime != Lifetime::days;
  if (is_brief && schedule_.period != Duration()) return;
  // A run that picks a group's old rows may leave out those of other groups on the same day.
  for (const bool has_stranger : {false, true}) {
    if (has_stranger && (is_brief || style_.is_one_a_day)) break;
    HistoryBuilder builder = started();
    if (has_stranger) builder.add(times_at(builder.first_rows().front().times.business + minutes(1)));
    builder.run();
    bool has_sibling = false;
    for (const JoinedRows& earlier : builder.first_rows()) {
      if (is_brief && &earlier != &builder.first_rows().back()) continue;
      has_sibling |= builder.add(builder.next_arrival(), sharing(earlier, group.columns)).has_new_watched_row;
      builder.name_last_step(Change::sibling, titles::sibling(group.columns));
    }
    builder.run();
    if (has_sibling) histories.push_back(builder.finish(Scenario::new_row, ""));
  }
}

bool Scenarios::add_unusual_rows(HistoryBuilder& builder, const std::function<Times()>& times) const {
  // Those of the key belong to `null-key`.
  const InputColumns key = inputs_.feeding(setup_.model.key_values());
  size_t count = 0;
  for (const Domain& domain : inputs_.domains) {
    if (std::any_of(key.begin(), key.end(), [&](const Column* part) { return part->domain == &domain; }))
      continue;
    for (const Cell& value : unusual_values(domain)) {
      if (count++ >= most_unusual_rows) continue;
      builder.add(times(), {.values = {{&domain, value}}});
      const Column& column = *domain.columns.front();
      builder.name_last_step(value == column.deletion_mark ? Change::deletion_mark : Change::unusual_row,
                             titles::row_with(column, value));
    }
  }
  return count > 0;
}

/// Each feed's own times move forward, but one feed is behind the others.
void Scenarios::add_lagging_feeds(std::vector<History>& histories) const {
  const std::vector<const InputTable*> feeds = inputs_.watched();
  const auto gets_rows = [&](const InputTable* feed) { return surely_gets_rows(*feed, inputs_); };
  for (size_t i = 0; i < std::min(feeds.size(), most_inputs_tried); ++i) {
    RowRequest alone{.omitted = feeds};
    std::erase(alone.omitted, feeds[i]);
    HistoryBuilder builder = started();
    builder.add(builder.just_before_first_run(), {.omitted = {feeds[i]}});
    builder.run();
    builder.add(straggling_arrival(builder), alone);
    builder.name_last_step(Change::straggler,
                           fmt::format("`{}` is behind the other inputs", feeds[i]->label));
    builder.run();
    histories.push_back(builder.finish(Scenario::new_row, ""));
    if (keeps_pace(*feeds[i], inputs_) || !gets_rows(feeds[i]) ||
        std::ranges::none_of(alone.omitted, gets_rows))
      histories.back().limit = "an input that lags behind the others loses rows";
  }
}

void Scenarios::add_late_row(HistoryBuilder& builder, Duration delay) const {
  Times times = builder.next_arrival();
  times.business = std::chrono::floor<minutes>(schedule_.first_run - delay);
  // At the instant of a stored row it would share that row's block.
  const auto is_at_once = [&](const JoinedRows& rows) { return rows.times.business == times.business; };
  if (std::ranges::any_of(builder.first_rows(), is_at_once)) times.business += minutes(1);
  builder.add(times);
  builder.name_last_step(Change::late_row, titles::late_row(times), times_showing_lateness(inputs_));
}

Histories Scenarios::late_rows() const {
  const Lateness lateness = allowed_.lateness();
  if (lateness.most == Duration())
    return {.why_none = lateness.why_none, .help = allowed_.doubt_hides_late_rows() ? declare_time_role : ""};
  // The mildest comes last, so that a story is no more far-fetched than it need be.
  std::set<Duration, std::greater<>> delays = {lateness.most, into_last_month, days(3), days(1)};
  if (!schedule_.lookbacks.empty() && schedule_.lookbacks.back() >= days(1))
    delays.insert(schedule_.lookbacks.back() + days(2));
  std::erase_if(delays, [&](Duration delay) { return delay > lateness.most; });

  HistoryBuilder builder = started();
  for (const Duration delay : delays) {
    if (style_.is_one_a_day) builder.drop_first_rows_of(schedule_.first_run - delay);
  }
  builder.run();
  for (const Duration delay : delays) {
    add_late_row(builder, delay);
  }
  builder.run();
  return {{builder.finish(Scenario::late_row, "")}};
}

Histories Scenarios::ties() const {
  const InputColumns filtered = allowed_.filtered_columns();
  const auto is_time = [](const Column* column) { return column->is_time(); };
  if (!schedule_.has_watermark || filtered.empty() || !std::all_of(filtered.begin(), filtered.end(), is_time))
    return {.why_none = "it has no watermark on a time"};

  HistoryBuilder builder = after_first_run();
  const Times newest = builder.first_rows().back().times;
  Times times = builder.next_arrival();
  times.business = newest.business;
  bool is_fair = schedule_.period == Duration() && !style_.is_one_a_day;
  for (const Column* column : filtered) {
    if (column->role.role == TimeRole::change) times.change = newest.change;
    if (column->role.role == TimeRole::load) times = newest;
    is_fair &= column->is_business_time() && column->role.is_sure &&
               !is_denied(column->table->rows_come_late) &&
               (column->grain >= TimeUnit::day || column->table->surely_tracks_arrival());
  }
  builder.add(times);
  builder.run();
  History history = builder.finish(
      Scenario::tie, fmt::format("a new row has the same {} as the newest in the table", names_of(filtered)));
  if (!is_fair)
    history.limit =
        fmt::format("a row that arrives with the same {} as the newest one is lost", names_of(filtered));
  return {{history}};
}

}  // namespace tidemark::verify
