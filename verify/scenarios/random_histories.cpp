#include "verify/scenarios/random_histories.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <random>
#include <utility>

#include "compiler/source/text.h"
#include "verify/histories/history_builder.h"
#include "verify/scenarios/business_time.h"
#include "verify/scenarios/titles.h"

namespace tidemark::verify {
namespace {

using std::chrono::days;
using std::chrono::minutes;
using Changes = std::span<const PossibleChange>;

constexpr size_t runs_of_one_kind = 2;
constexpr size_t mixed_runs = 4;
/// A run costs far more than a row does.
constexpr size_t most_changes_before_run = 6;
constexpr size_t most_neighbours = 8;
/// So few that values repeat, rise and fall.
constexpr size_t values_of_a_column = 3;
constexpr minutes within_session{10};

/// Whether a row that it belongs to can come first.
bool can_be_absent(const InputTable& table) {
  return std::ranges::none_of(joined_columns(table), [&](Column* column) {
    return column->domain->has_parent && contains(table.keys, InputColumns{column});
  });
}

/// Draws one history.
class RandomHistory {
 public:
  RandomHistory(const ModelSetup& setup, const RowStyle& style, Changes changes, size_t seed)
      : setup_(setup),
        style_(style),
        changes_(changes),
        lateness_(AllowedChanges(setup, style).lateness()),
        builder_(setup, style),
        seed_(seed),
        random_(seed) {}

  History of_each() {
    start();
    for (size_t run = 0; run < runs_of_one_kind; ++run) {
      for (size_t round = 0; round < (style_.is_one_a_day ? 1 : 2); ++round) {
        for (const PossibleChange& change : changes_) make(change);
      }
      end_load(run == 0);
    }
    return builder_.finish(Scenario::random, "");
  }

  History mixed() {
    varying_ = columns_that_vary(setup_);
    start();
    for (size_t run = 0; run < mixed_runs; ++run) {
      for (size_t count = style_.is_one_a_day ? 1 : 1 + below(most_changes_before_run); count > 0; --count)
        make(changes_.empty() || one_in(4) ? PossibleChange() : pick(changes_));
      // Each new time of a run costs a rendering of the project, so the pauses follow three patterns.
      end_load(seed_ % 3 == 0 || (seed_ % 3 == 1 && run % 2 == 0));
    }
    History history = builder_.finish(Scenario::random, "");
    history.needs_effect = false;
    return history;
  }

 private:
  // The standard's distributions differ between libraries; its generator does not.
  size_t below(size_t limit) { return random_() % limit; }
  bool one_in(size_t count) { return below(count) == 0; }
  template <typename Items>
  typename Items::value_type pick(const Items& items) {
    return items[below(items.size())];
  }

  void start() {
    builder_.add_first_rows([this] { return with_drawn_values({}); });
    rows_ = builder_.first_rows();
    favourite_ = below(rows_.size());
    for (size_t count = style_.is_one_a_day ? 0 : below(most_neighbours); count > 0; --count) add_neighbour();
    end_load(false);
  }

  void end_load(bool pauses) {
    builder_.run();
    changes_before_run_ = 0;
    // A model with a period waits for each run anyway. Where old rows drop out of a full refresh on purpose,
    // a day's wait would make them look like stale ones.
    if (pauses && setup_.schedule.period == Duration() && !style_.is_one_a_day &&
        !setup_.comparison.leeway.outlasts_inputs)
      builder_.wait(days(1));
  }

  /// Often the same, so that changes pile up on one group.
  JoinedRows earlier_rows() { return rows_[one_in(2) ? below(rows_.size()) : favourite_]; }

  JoinedRows newest_rows() const {
    return *std::ranges::max_element(rows_, {}, [](const JoinedRows& rows) { return rows.times.business; });
  }

  JoinedRows newest_in_group_of(JoinedRows member, const Group& group) const {
    for (const JoinedRows& other : rows_) {
      const bool is_alike = sharing(other, group.columns).values == sharing(member, group.columns).values;
      if (is_alike && other.times.business > member.times.business) member = other;
    }
    return member;
  }

  /// Seconds apart, so that no two changes tie, and all loaded before the next run.
  Times next_times() {
    constexpr size_t seconds_left = 55;
    return times_at(builder_.next_arrival().change + Duration(std::min(changes_before_run_++, seconds_left)));
  }

  Cell drawn_value(const Column& column) {
    const Domain& domain = *column.domain;
    // An unusual value in a column that is tested may keep the row out.
    if (const std::vector<Cell> unusual = unusual_values(domain);
        !unusual.empty() && one_in(column.is_free ? 4 : 8))
      return pick(unusual);
    if (domain.type == ValueType::boolean && domain.wanted.empty()) return one_in(2) ? "true" : "false";
    return usual_value(domain, 1 + below(values_of_a_column), style_.has_digits_for_text);
  }

  RowRequest with_drawn_values(RowRequest request) {
    for (const Column& column : setup_.inputs.columns) {
      const bool is_drawn = column.is_free || contains(varying_, &column);
      if (is_drawn && column.domain->columns.size() == 1 && !request.drawn.contains(column.domain))
        request.drawn[column.domain] = drawn_value(column);
    }
    return request;
  }

  /// Rows of one group also agree on what describes it, such as the customer's name.
  RowRequest sibling_of(const JoinedRows& earlier, const Group& group) {
    RowRequest request = sharing(earlier, group.columns);
    for (const Column& column : setup_.inputs.columns) {
      if (!group.columns.empty() && !column.is_time() && column.has(Trait::is_attribute) &&
          (column.is_free || contains(varying_, &column)))
        request.drawn[column.domain] = earlier.values[column.domain->index];
    }
    return request;
  }

  void add(const Times& times, const RowRequest& request, Change change, std::string title,
           const InputColumns& decisive = {}) {
    JoinedRows added = builder_.add(times, with_drawn_values(request));
    builder_.name_last_step(change, std::move(title), decisive);
    if (added.has_new_watched_row && request.omitted.empty()) rows_.push_back(std::move(added));
  }

  void make(const PossibleChange& possible) {
    switch (possible.change) {
      case Change::sibling: return add_sibling(possible.group);
      case Change::late_row: return add_late_row(possible.group);
      case Change::update: return update(*possible.table);
      case Change::deletion_mark: return mark_deleted(*possible.table);
      case Change::deletion: return remove(*possible.table);
      case Change::version: return add_version(possible.feed);
      case Change::unmatched_row: return add_unmatched_row(*possible.table, next_times());
      case Change::joined_row: return add_joined_row(*possible.table);
      default: return add_new_row(possible.table);
    }
  }

  /// A first row that lies next to another: in its group or not, or with no match in a joined input.
  void add_neighbour() {
    const JoinedRows earlier = rows_[one_in(2) ? below(builder_.first_rows().size()) : favourite_];
    const Duration apart = minutes(1) + Duration(changes_before_run_++);
    const Times times = times_at(earlier.times.business + (one_in(2) ? apart : -apart));
    const PossibleChange possible = changes_.empty() || one_in(4) ? PossibleChange() : pick(changes_);
    if (possible.change == Change::unmatched_row) return add_unmatched_row(*possible.table, times);
    if (possible.change == Change::joined_row && can_be_absent(*possible.table))
      return add_unmatched_row(*possible.table, times);
    RowRequest request = sibling_of(earlier, possible.group);
    const bool repeats_values = one_in(2);  // So that they are the most frequent of the group.
    for (const Column& column : setup_.inputs.columns) {
      if (repeats_values && column.is_free)
        request.drawn[column.domain] = earlier.values[column.domain->index];
    }
    add(times, request, Change::new_row, "");
  }

  /// In every input, or in this one of those that are watched.
  void add_new_row(const InputTable* table) {
    if (table == nullptr) return add(next_times(), {}, Change::new_row, "a new row arrives");
    RowRequest alone{.omitted = setup_.inputs.watched()};
    std::erase(alone.omitted, table);
    add(next_times(), alone, Change::new_row, fmt::format("only `{}` gets a new row", table->label));
  }

  void add_sibling(const Group& group) {
    const Times times = next_times();
    const JoinedRows earlier = group.lifetime == Lifetime::days ? earlier_rows() : newest_rows();
    if (group.lifetime != Lifetime::days && times.business - earlier.times.business > 2 * within_session)
      return add(times, {}, Change::new_row, "a new row arrives");
    add(times, sibling_of(earlier, group), Change::sibling, titles::sibling(group.columns));
  }

  /// A date does not show that a row is some minutes late.
  bool shows_lateness(const Times& times) const {
    Times on_time = times;
    on_time.business = times.change;
    return std::ranges::any_of(setup_.inputs.columns, [&](const Column& column) {
      return column.is_time() && time_cell(column, times) != time_cell(column, on_time);
    });
  }

  /// It falls next to an earlier row, in time and in its group.
  void add_late_row(Group group) {
    const JoinedRows earlier = lateness_.keeps_order && !group.columns.empty()
                                   ? newest_in_group_of(earlier_rows(), group)
                                   : earlier_rows();
    const Duration apart = group.lifetime == Lifetime::days && one_in(3) ? days(1) : within_session;
    const Duration gap = apart + Duration(rows_.size());
    Times times = next_times();
    times.business = lateness_.may_come_first ? earlier.times.business - gap
                                              : std::min(earlier.times.business + gap, times.business);
    if (lateness_.is_bounded && times.change - times.business > lateness_.most) {
      times.business = times.change - lateness_.most;
      if (group.lifetime != Lifetime::days) group = {};
    }
    if (!group.columns.empty() && !shows_lateness(times))
      return add(times, sibling_of(earlier, group), Change::sibling, titles::sibling(group.columns));
    add(times, sibling_of(earlier, group), group.columns.empty() ? Change::late_row : Change::late_sibling,
        titles::late_row(times, group.columns), times_showing_lateness(setup_.inputs));
    if (!group.columns.empty()) builder_.name_last_step_alone(titles::late_row(times));
  }

  void add_unmatched_row(const InputTable& table, const Times& times) {
    unmatched_.emplace_back(&table, builder_.add(times, with_drawn_values({.omitted = {&table}})));
    builder_.name_last_step(Change::unmatched_row, titles::unmatched_row(table), joined_columns(table));
  }

  void add_joined_row(const InputTable& table) {
    JoinedRows parent = earlier_rows();
    for (const auto& [lacking, rows] : unmatched_) {
      if (lacking == &table && one_in(2)) parent = rows;
    }
    RowRequest request = sharing(parent, joined_columns(table));
    request.multiplied = {&table};
    for (const InputTable& other : setup_.inputs.tables) {
      if (&other != &table) request.omitted.push_back(&other);
    }
    add(next_times(), request, Change::joined_row,
        fmt::format("`{}` gets a row for an earlier {}", table.label, names_of(joined_columns(table))));
  }

  /// A row of the input as it now is; nothing if the one that is drawn is not to be changed again.
  std::optional<InputRow> stored_row(const InputTable& table) {
    const JoinedRows earlier = earlier_rows();
    const InputRow* first = earlier.row_of(table);
    if (first == nullptr) return std::nullopt;
    return latest_.try_emplace(first->id, *first).first->second;
  }

  /// Notes what has become of a row.
  void replace(const InputRow& before, const std::optional<InputRow>& after) {
    for (auto& [first_id, row] : latest_) {
      if (row && row->id == before.id) row = after;
    }
  }

  /// One that takes the row out of its filter or its group, and perhaps into another row's.
  Cell moved_value(const Column& column, const Cell& before) {
    const Cell others = pick(rows_).values[column.domain->index];
    return others != before && one_in(2) ? others : builder_.rows().other_value(*column.domain, before);
  }

  void update(const InputTable& table) {
    const std::optional<InputRow> before = stored_row(table);
    if (!before) return;
    const Times times = next_times();
    InputRow after = builder_.rows().changed(*before, times);
    InputColumns moved;
    for (Column* column : table.columns) {
      Cell& cell = after.cells[column->position];
      if (column->is_free && column->may_change) cell = drawn_value(*column);
      if (column->is_free || !column->may_change || one_in(2)) continue;
      const Cell old = std::exchange(cell, moved_value(*column, cell));
      if (cell != old) moved.push_back(column);
    }
    const InputRow current = builder_.change(*before, after, times);
    // A later update would carry the move with it, and hide the cause in a shrunk story.
    replace(*before, moved.empty() ? std::optional(current) : std::nullopt);
    builder_.name_last_step(Change::update, titles::update(table, moved), moved);
  }

  void mark_deleted(const InputTable& table) {
    const std::optional<InputRow> row = stored_row(table);
    if (!row) return;
    builder_.update(RowMaker::deleted(*row, next_times()));
    builder_.name_last_step(Change::deletion_mark, titles::deletion_mark(table));
    replace(*row, std::nullopt);
  }

  void remove(const InputTable& table) {
    const std::optional<InputRow> row = stored_row(table);
    if (!row) return;
    builder_.remove(*row);
    builder_.name_last_step(Change::deletion, fmt::format("a row of `{}` is deleted", table.label));
    replace(*row, std::nullopt);
  }

  void add_version(const Deduplication& feed) {
    const std::optional<InputRow> before = stored_row(*feed.table);
    if (!before) return;
    const Times times = next_times();
    RowMaker& maker = builder_.rows();
    InputRow changed = maker.next_version(maker.changed(*before, times), feed.key, feed.order);
    for (const Column* column : varying_) {
      if (column->table == feed.table) changed.cells[column->position] = drawn_value(*column);
    }
    const InputRow after = one_in(2) ? RowMaker::deleted(changed, times) : changed;
    const bool deletes = after.cells != changed.cells;
    builder_.insert(after);
    const std::string title =
        deletes ? fmt::format("`{}` gets a record that deletes an earlier row", feed.table->label)
                : fmt::format("`{}` gets a newer row for the same {}", feed.table->label, names_of(feed.key));
    builder_.name_last_step(deletes ? Change::deletion_mark : Change::version, title, feed.key);
    replace(*before, deletes ? std::nullopt : std::optional(after));
  }

  const ModelSetup& setup_;
  const RowStyle& style_;
  Changes changes_;
  Lateness lateness_;
  HistoryBuilder builder_;
  size_t seed_;
  std::mt19937 random_;
  InputColumns varying_;  ///< They are drawn, as the free ones are.

  std::vector<JoinedRows> rows_;  ///< Those that have a row in every input.
  std::vector<std::pair<const InputTable*, JoinedRows>> unmatched_;
  std::map<size_t, std::optional<InputRow>> latest_;  ///< By the id that a row first had.
  size_t favourite_ = 0;
  size_t changes_before_run_ = 0;
};

}  // namespace

History history_of_only(const ModelSetup& setup, const RowStyle& style, Changes changes, size_t seed) {
  return RandomHistory(setup, style, changes, seed).of_each();
}

History mixed_history(const ModelSetup& setup, const RowStyle& style, Changes changes, size_t seed) {
  return RandomHistory(setup, style, changes, seed).mixed();
}

}  // namespace tidemark::verify
