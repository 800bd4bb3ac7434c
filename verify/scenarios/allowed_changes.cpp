#include "verify/scenarios/allowed_changes.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/assumptions/time_roles.h"
#include "compiler/bind/calls.h"
#include "compiler/facts/lookback.h"
#include "compiler/facts/margins.h"
#include "compiler/source/text.h"
#include "verify/histories/groups.h"
#include "verify/scenarios/business_time.h"

namespace tidemark::verify {
namespace {

using std::chrono::hours;

template <typename Test>
bool has_column(const InputTable& table, Test test) {
  return std::any_of(table.columns.begin(), table.columns.end(), test);
}

bool has_deletion_mark(const InputTable& table) {
  return has_column(table, [](const Column* column) { return column->marks_deletion(); });
}

/// A change time shows that rows change, not that they appear long after they were made.
bool shows_lateness(const Column& time) {
  const InputTable& table = *time.table;
  if (table.rows_come_late || table.surely_has(TimeRole::load)) return true;
  return (table.surely_has(TimeRole::change) || table.arrival_upstream) &&
         time.role.role != TimeRole::creation;
}

/// With no time of arrival to go by, a model can do no better than a lookback.
bool needs_lookback(const Column* filtered) {
  if (filtered->tracks_arrival()) return false;
  const InputTable& table = *filtered->table;
  return !shows_lateness(*filtered) || (!table.surely_tracks_arrival() && !table.arrival_upstream);
}

/// Whether a filter on arrival would cut the groups or the partitions that a run rebuilds.
bool needs_whole_groups(const ModelSetup& setup) {
  const auto folds = [](const Table& table) {
    const auto is_ranking = [](const Value* call) { return function_of(*call).is_ranking(); };
    return table.has_input_rows &&
           (table.is_aggregated || !std::ranges::all_of(table.window_calls, is_ranking));
  };
  return setup.model.write.effect == WriteEffect::replaces_partitions || setup.comparison.key_may_repeat ||
         std::ranges::any_of(setup.model.next_run->tables, folds);
}

/// Whether a window on a business time accepts that later rows are lost, though the input has a better time.
bool is_chosen_margin(const Slice& slice, const ModelSetup& setup) {
  const Window& window = *slice.window;
  for (const Origin& origin : origins_of(*window.input)) {
    const std::optional<ArrivalTime> better = better_time(origin, /*rows_change=*/true);
    if (role_of(origin).tracks_arrival() || !better) continue;
    const bool shows_changes = arrival_time_beside(origin, TimeRole::change).has_value();
    return is_trade_off(setup.model, window, slice.condition(),
                        {*better, needs_whole_groups(setup), shows_changes});
  }
  return false;
}

/// Whether all its business times say when a row was made, and nothing shows that to be before it comes.
bool comes_as_made(const InputTable* table) {
  return std::ranges::all_of(table->columns, [](const Column* column) {
    return !column->is_business_time() ||
           (column->role.role == TimeRole::creation && !shows_lateness(*column));
  });
}

/// A time that says when its own rows come. A creation time may only repeat that of their parent.
bool has_own_clock(const InputTable& table) {
  return has_column(table, [](const Column* column) {
    return column->is_time() && column->role.is_sure && !column->is_joined && !column->is_stamp &&
           !column->lies_ahead && column->role.role != TimeRole::creation;
  });
}

/// Whether a column is joined to the key of another input, which the model watches. If that has a change
/// time, it is taken to move with each row that belongs to it.
bool refers_to_watched_row(const Column* column) {
  const InputColumns& equals = column->domain->columns;
  return std::any_of(equals.begin(), equals.end(), [&](Column* other) {
    return other->table != column->table && other->table->is_watched &&
           !other->table->surely_has(TimeRole::change) && contains(other->table->keys, InputColumns{other});
  });
}

/// A block may be loaded late, but nothing short of a load time shows that a later one can come before it.
bool comes_block_by_block(const InputTable* table) {
  return !table->rows_come_late.is_declared() && !table->surely_has(TimeRole::load) &&
         has_column(*table, [](const Column* column) {
           return column->domain->numbering == Numbering::unix_time && column->has(Trait::arrives_together);
         });
}

/// Whether an update could move only its times, as the model tells rows apart by all the rest.
bool can_only_be_touched(const InputTable* table) {
  const auto shows_update = [](const Column* column) {
    return column->may_change || column->is_row_hash || column->is_filtered || column->marks_deletion();
  };
  return !has_column(*table, shows_update) &&
         has_column(*table, [](const Column* column) { return column->is_held; });
}

/// A table that is filed by what may be the time of each load is most likely a log of loads.
bool is_filed_by_load(const InputTable& table, const ModelSetup& setup) {
  return std::ranges::any_of(setup.model.partitions, [&](const Setting& part) {
    return std::ranges::any_of(setup.inputs.feeding({part.value}), [&](const Column* column) {
      return column->table == &table && column->is_time() && column->role.role == TimeRole::load &&
             !column->role.is_sure && setup.model.write.effect == WriteEffect::replaces_partitions;
    });
  });
}

/// Whether it is not watched, and a subquery tests or counts its rows.
bool is_asked_about(const InputTable& table, const Inputs& inputs) {
  const auto reads_it = [&](const Value* subquery) {
    return std::ranges::any_of(inputs.chain().inputs_beneath(*subquery->table),
                               [&](const Table* scan) { return inputs.table_of(*scan) == &table; });
  };
  return !table.is_watched && std::ranges::any_of(inputs.chain().tables(), [&](const Table* select) {
    return std::ranges::any_of(select->subqueries, reads_it);
  });
}

}  // namespace

InputColumns AllowedChanges::filtered_columns() const {
  InputColumns columns;
  for (const InputTable* table : setup_.inputs.watched()) {
    for (Column* column : table->columns) {
      if (column->is_filtered) columns.push_back(column);
    }
  }
  return columns;
}

std::string AllowedChanges::doubt_about_filtered_columns() const {
  for (const Column* column : filtered_columns()) {
    if (!column->is_time())
      return fmt::format("verify cannot tell whether `{}` moves when a row changes or is late", column->name);
    if (!column->role.is_sure && !column->tracks_arrival())
      return fmt::format("verify cannot tell whether `{}` is when a row happened or when it arrived",
                         column->name);
  }
  return "";
}

bool AllowedChanges::doubt_hides_updates() const {
  return !doubt_about_filtered_columns().empty() && !keeps_first_versions() &&
         std::ranges::any_of(setup_.inputs.watched(),
                             [&](const InputTable* table) { return shows_updates(*table); });
}

bool AllowedChanges::doubt_hides_late_rows() const {
  return !doubt_about_filtered_columns().empty() &&
         std::ranges::any_of(filtered_columns(), [](const Column* column) {
           return column->is_time() && column->table->rows_come_late.holds;
         });
}

bool AllowedChanges::skips_stored_rows() const {
  const std::vector<Filter>& filters = setup_.model.filters;
  return std::any_of(filters.begin(), filters.end(),
                     [](const Filter& filter) { return excludes_stored(*filter.condition); });
}

bool AllowedChanges::keeps_first_versions() const {
  const auto is_said_to_change = [](const InputTable* table) {
    return table->rows_change && table->rows_change.is_declared();
  };
  const bool takes_no_update =
      setup_.model.only_inserts() || std::ranges::all_of(setup_.inputs.watched(), can_only_be_touched);
  return takes_no_update && skips_stored_rows() &&
         std::ranges::none_of(setup_.inputs.watched(), is_said_to_change);
}

bool AllowedChanges::adds_only_changes() const {
  return setup_.comparison.leeway.stamps_runs &&
         std::ranges::any_of(setup_.model.filters, [](const Filter& filter) {
           const Value* test = filter.condition->test;
           return excludes_stored(*filter.condition) && (test == nullptr || !test->reads.clock);
         });
}

bool AllowedChanges::shows_updates(const InputTable& table) const {
  // With no key, it may be a log that gets a row for each version. A filter on the creation time misses
  // those just the same.
  const bool has_key =
      !table.keys.empty() || !setup_.model.key.empty() || has_column(table, [](const Column* column) {
        return column->is_filtered && column->is_time() && column->role.role == TimeRole::creation;
      });
  if (!table.rows_change.is_declared() && is_filed_by_load(table, setup_)) return false;
  return has_key && &table != style_.omitted && table.rows_change && !table.is_closed;
}

bool AllowedChanges::can_update(const InputTable& table) const {
  return shows_updates(table) && doubt_about_filtered_columns().empty();
}

bool AllowedChanges::changes_alone(const InputTable& table) const {
  return can_update(table) && (table.is_watched || table.rows_change.is_declared() || gets_rows_alone(table));
}

bool AllowedChanges::can_mark_deleted(const InputTable& table) const {
  // A change feed gets a record for a deletion, and keeps those that it has.
  const bool is_feed = has_column(table,
                                  [](const Column* column) {
                                    return column->marks_deletion() && column->has(Trait::is_operation);
                                  }) &&
                       std::ranges::any_of(deduplications_of(setup_.inputs),
                                           [&](const Deduplication& feed) { return feed.table == &table; });
  return has_deletion_mark(table) && !is_feed && !is_denied(table.rows_change) &&
         table.surely_tracks_arrival() && doubt_about_filtered_columns().empty();
}

bool AllowedChanges::gets_versions(const Deduplication& feed) const {
  const InputTable& table = *feed.table;
  const bool shows_changes =
      table.surely_has(TimeRole::change) || has_deletion_mark(table) || tells_rows_apart(table, feed.key);
  return shows_changes && table.surely_tracks_arrival() && !keeps_first_versions() &&
         doubt_about_filtered_columns().empty();
}

Lateness AllowedChanges::lateness() const {
  const Schedule& schedule = setup_.schedule;
  const std::vector<const InputTable*> watched = setup_.inputs.watched();
  if (std::none_of(watched.begin(), watched.end(), has_business_time))
    return {.why_none = "its input has no business time, such as an order date, that could be old"};
  const auto is_punctual = [](const InputTable* table) {
    return has_business_time(table) && is_denied(table->rows_come_late);
  };
  if (std::any_of(watched.begin(), watched.end(), is_punctual))
    return {.why_none = "`rows_come_late` is declared false"};
  if (std::string doubt = doubt_about_filtered_columns(); !doubt.empty())
    return {.why_none = std::move(doubt)};

  const InputColumns filtered = filtered_columns();
  if (!filtered.empty() &&
      std::ranges::all_of(filtered,
                          [](const Column* column) { return column->role.role == TimeRole::change; }) &&
      std::ranges::all_of(watched, comes_as_made))
    return {.why_none =
                "nothing shows that a row comes later than it is made; if it does, declare `rows_come_late: "
                "true`"};
  const bool picks_in_unseen_way = filtered.empty() && !skips_stored_rows() &&
                                   (schedule.follows_clock || setup_.model.next_run->own_table != nullptr);
  if (picks_in_unseen_way && !watched.front()->surely_tracks_arrival())
    return {.why_none = "verify cannot tell how far back its runs look; to try late rows, use `--load`"};

  const auto shows_late_rows = [](const InputTable* table) {
    return table->rows_come_late || table->surely_tracks_arrival();
  };
  const bool is_unshown = std::ranges::none_of(watched, shows_late_rows);
  const bool keeps_first_seen = is_unshown && (skips_stored_rows() || filtered.empty());
  if (is_unshown && filtered.empty() && skips_stored_rows())
    return {.why_none = "nothing shows that rows come late; if they do, declare `rows_come_late: true`"};
  const std::deque<Column>& columns = setup_.inputs.columns;
  const bool may_come_first = !keeps_first_seen && std::ranges::none_of(watched, comes_block_by_block) &&
                              std::none_of(columns.begin(), columns.end(), [](const Column& column) {
                                return column.is_kept && column.is_business_time();
                              });
  const bool keeps_order = std::ranges::any_of(
      filtered, [](const Column* column) { return !column->role.is_sure && !column->table->rows_come_late; });
  const std::optional<Duration> predicate = long_predicate();
  Lateness any{.most = predicate ? *predicate - std::chrono::days(5) : schedule.oldest_age,
               .may_come_first = may_come_first && !keeps_order,
               .keeps_order = keeps_order,
               .is_bounded = predicate.has_value()};
  const bool is_backfilled = schedule.is_run_for_dates() && !schedule.has_watermark;
  if (is_backfilled || (!gives_up_late_rows() && std::ranges::none_of(filtered, needs_lookback))) return any;
  const Duration lookback = schedule.shortest_lookback.value_or(Duration());
  if (lookback >= hours(1) && lookback >= 2 * schedule.period)
    return {.most = lookback / 2,
            .may_come_first = may_come_first,
            .keeps_order = keeps_first_seen,
            .is_bounded = true};
  const auto is_declared_late = [](const Column* column) {
    return column->table->rows_come_late.is_declared();
  };
  if (schedule.shortest_lookback && std::any_of(filtered.begin(), filtered.end(), is_declared_late))
    return any;
  if (gives_up_late_rows())
    return {.why_none =
                "its filter is taken to accept that late rows are lost; if it must not, declare "
                "`rows_come_late: true`"};
  return {.why_none =
              "it has no lookback, and nothing shows that rows come late; if they do, declare "
              "`rows_come_late: true`"};
}

bool AllowedChanges::gives_up_late_rows() const {
  const auto is_declared = [](const InputTable* table) { return table->rows_come_late.is_declared(); };
  return std::ranges::none_of(setup_.inputs.watched(), is_declared) &&
         std::ranges::any_of(setup_.model.slices, [&](const Slice& slice) {
           return slice.window->test != nullptr && is_chosen_margin(slice, setup_);
         });
}

std::optional<Duration> AllowedChanges::long_predicate() const {
  constexpr std::chrono::days month{30};
  for (const Predicate& predicate : setup_.model.predicates) {
    if (predicate.rows == nullptr) continue;
    for (const Condition& condition : predicate.rows->conditions) {
      for (const Window& window : windows_of(condition)) {
        const Duration reach(static_cast<int64_t>(lookback_seconds(setup_.model, window).value_or(0)));
        if (reach >= month && reach <= setup_.schedule.oldest_age + std::chrono::days(5) &&
            role_of(*window.input).is_business_time())
          return reach;
      }
    }
  }
  return std::nullopt;
}

bool AllowedChanges::gets_rows_alone(const InputTable& table) const {
  const InputColumns link = joined_columns(table);
  const auto is_time = [](const Column* column) { return column->is_time(); };
  if (table.is_closed || !has_own_clock(table) || std::any_of(link.begin(), link.end(), is_time) ||
      group_of(link).lifetime != Lifetime::days || !doubt_about_filtered_columns().empty())
    return false;
  if (&table == style_.omitted) return !link.empty();
  if (is_asked_about(table, setup_.inputs) && !link.empty() && tells_rows_apart(table, link)) return true;
  return std::any_of(link.begin(), link.end(), [&](Column* column) {
    return refers_to_watched_row(column) && !contains(table.keys, InputColumns{column});
  });
}

bool AllowedChanges::has_several_feeds() const {
  return setup_.inputs.watched().size() > 1 &&
         std::ranges::any_of(setup_.chain.tables(),
                             [](const Table* table) { return table->branches.size() > 1; });
}

size_t AllowedChanges::row_limit() const {
  constexpr double largest = 1e15;
  double most = 0;
  for (const Table& table : setup_.model.next_run->tables) {
    if (table.limit != nullptr && table.has_input_rows)
      most = std::max(most, number_of(*table.limit).value_or(0));
  }
  return most < 2 ? 0 : static_cast<size_t>(std::min(most, largest));  // `limit 1` picks a value.
}

}  // namespace tidemark::verify
