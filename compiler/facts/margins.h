#pragma once

#include "compiler/assumptions/arrival_time.h"
#include "compiler/facts/facts.h"

/// Windows whose losses their author has chosen. The proof assumes that of them, and verify excuses the same.
namespace tidemark {

/// Whether a moving window on a rebuild says how much history to keep: it is long, or incremental runs have a
/// filter of their own.
bool is_retention(const ModelFacts& model, const Window& window);

/// A bound that is cut to the month reads the whole month again, as a lookback would. The other side of an
/// `or` may have the lookback.
bool has_slack(const Window& window, const Condition& condition);

/// Whether a later row of the newest day, week or month fails it.
bool skips_rest_of_period(const Window& window);

/// Whether a time says when each row's own thing happened, unlike the date of a report or of a delivery.
bool dates_own_rows(const Graph& graph, const Origin& origin, Role role);

/// The window by which an incremental run picks its rows, if that is on `time`; null otherwise.
const Window* window_on(const Origin& time, const Table& run);

/// The load time beside a time, unless rows change and only their change time is at hand.
std::optional<ArrivalTime> better_time(const Origin& origin, bool rows_change);

/// What a filter on a business time could be on instead.
struct BetterTime {
  ArrivalTime time;
  bool needs_whole_groups = false;  ///< A filter on it would cut groups or partitions.
  bool shows_changes = false;       ///< The input has a change time.
};

/// A lookback says how late its author lets a row be. It is a slip only where the better time could simply
/// take the filter's place, and then not if it was given some thought.
bool is_trade_off(const ModelFacts& model, const Window& window, const Condition& condition,
                  const BetterTime& better);

}  // namespace tidemark
