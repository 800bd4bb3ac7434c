// A change that does not get past a limit costs more or less, by why it does not.

#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/left_behind/unit_check.h"
#include "compiler/proof/selected/selected.h"
#include "compiler/proof/whole/deciding_rows.h"
#include "compiler/proof/whole/units.h"
#include "compiler/proof/words.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

/// `amount / (select sum(amount) from orders)`: the total of all the rows that the filter is on.
const Value* total_of_own_rows(const Prover& prover, const Feed& feed) {
  const auto is_filtered = [&](const Feed& other) {
    return other.scan == feed.scan && other.tie == Feed::Tie::rows && other.join == nullptr && !other.miss;
  };
  if (std::none_of(prover.flow.feeds.begin(), prover.flow.feeds.end(), is_filtered)) return nullptr;
  for (const Fold* fold : feed.folds) {
    for (const Value* call :
         fold->kind == Fold::Kind::grouping && fold->groups.empty() ? fold->calls : Values()) {
      if (function_of(*call).accumulates() && prover.used.column_of(*call) != nullptr) return call;
    }
  }
  return nullptr;
}

/// A test on the next row's value may keep the last row out until there is a next.
bool is_held_back(const ModelFacts& model, const Value& call) {
  return function_of(call).reads_neighbour() &&
         std::ranges::any_of(model.next_run->conditions, [&](const Condition* condition) {
           return use_of(*condition) == Use::fixed && contains(sources_of(*condition->test), &call);
         });
}

void check_other_rows(Prover& prover, const Feed& feed) {
  const Miss& miss = *feed.miss;
  const Fold* fold = prover.flows.fold_of(*miss.call);
  const InputAssumptions& input = assumptions_about(feed);
  const std::string label = label_of(*feed.scan);
  if (const std::optional<Assumptions> settled = fold != nullptr ? fold->is_settled() : std::nullopt)
    return prover.assume(*settled);
  if (fold != nullptr && is_decided_by_first_row(*miss.call) && fold->keeps_first_row() &&
      !input.rows_come_late)
    return prover.assume_that(
        fmt::format("no later row changes `{}` for a row that is stored", describe(*miss.call)));
  if (fold != nullptr && fold->only_looks_back() && !input.rows_come_late && !input.rows_change) {
    return prover.assume_that(fmt::format("rows of `{}` arrive in the order of `{}`, and never change", label,
                                          describe(*fold->order.front().value)));
  }
  if (prover.model.run_stamp() != nullptr) return prover.assume(prover.keeps_history());
  // A lookback may be there to cover the next row, or the length of a session. So may a margin.
  const auto has_margin = [&](const Cut& cut) { return cut.fold == fold && cut.trimmed_by != nullptr; };
  const bool may_be_covered =
      (has_lookback(*miss.condition) &&
       (miss.call->is_aggregate() || function_of(*miss.call).reads_neighbour())) ||
      (std::ranges::any_of(prover.flow.cuts, has_margin) && !function_of(*miss.call).accumulates());
  const Span span = place_of(prover.model, *miss.condition);
  if (feed.tie != Feed::Tie::rows)
    return prover.doubt(span, fmt::format("a new row of `{}` can change `{}` for the rows that looked it up",
                                          label, describe(*miss.call)));
  if (is_held_back(prover.model, *miss.call))
    return prover.doubt(
        span, fmt::format("nothing shows that a row waits until its `{}` is final", describe(*miss.call)));
  const Evidence evidence =
      prover.unless_set_by_hook(shown_if(!may_be_covered), prover.used.column_of(*miss.call));
  prover.found(prover.breaks.skipped_changes,
               {evidence, SkippedChanges::Cause::other_rows, span, feed.scan, miss.call});
  if (may_be_covered)
    prover.doubt(span, fmt::format("a new row can change `{}` further back than the filter reads",
                                   describe(*miss.call)));
}

/// An `unpivot` or the like hides whose column it gives.
bool is_behind_unread_table(Prover& prover, const Condition& filter) {
  const auto is_unread = [](const Table* table) {
    return table != nullptr && table->kind == Table::Kind::opaque && !table->members.empty();
  };
  bool is_hidden = false;
  for (const Window& window : windows_of(filter)) {
    walk({window.input}, [&](const Value& value) {
      is_hidden |= is_unread(value.member != nullptr ? value.member->table : value.table);
      return value.kind == Value::Kind::input ? Next::skip : Next::enter;
    });
  }
  // It may also stand between the filter and the join that the filtered rows pick others by.
  return is_hidden || std::ranges::any_of(prover.used.tables(), [&](const Table* table) {
           return is_unread(table) &&
                  std::ranges::count(prover.flows.of(*table).limits, &filter, &Limit::condition) > 0;
         });
}

/// The lines of an order come with it. A pool and its swaps, or a rental's two ends, can lie any time apart.
bool joins_lines_to_header(const std::vector<Link>& links) {
  const auto is_of_header = [](const Value* id) {
    const Table* lines = input_of(*id);
    return lines != nullptr && names_parent_of(id->name, lines->label);
  };
  return std::ranges::any_of(
      links, [&](const Link& link) { return is_of_header(link.own) || is_of_header(link.other); });
}

void check_both_filtered(Prover& prover, const Feed& feed, const Watch& own) {
  const Miss& miss = *feed.miss;
  const Member* join = feed.join != nullptr ? feed.join : miss.join;
  const std::vector<Window>& windows = windows_of(*miss.condition);
  const bool is_narrower = reaches_further_back(windows.front().bound, own.way->window->bound);
  const std::vector<Link> links = join != nullptr ? links_of(*join) : std::vector<Link>();
  const auto makes_it_earlier = [&](const Link& link) {
    return !link.is_equality && link.own_is_later != (join == feed.join);
  };
  // The earlier side of the join is the one that needs a margin.
  const bool has_margin = reaches_further_back(own.way->window->bound, windows.front().bound) &&
                          std::ranges::any_of(links, makes_it_earlier);
  if (is_narrower || has_margin) {
    prover.assume_that(fmt::format("a new row of `{}` is only joined to rows inside the {} window",
                                   label_of(*feed.scan), is_narrower ? "wider" : "narrower"));
    return check_clocks(prover, feed);
  }
  const Value* ours = own.way->window->input;
  const Value* theirs = windows.front().input;
  if (join != feed.join) std::swap(ours, theirs);
  if (prover.model.carries_stored_rows())
    return prover.doubt(miss.condition->site,
                        "a filtered input is joined to rows that are read back from the table");
  if (join != nullptr && reads_older_rows_too(*join->table))
    return prover.doubt(miss.condition->site,
                        "nothing shows that the older rows which the join reads are enough");
  if (outlasts_windows(links, *ours, *theirs)) {
    return prover.found(prover.breaks.filtered_joins, {Evidence::shown, FilteredJoin::Cause::both_filtered,
                                                       miss.condition, join->site, own.condition});
  }
  if (!joins_lines_to_header(links))
    return prover.doubt(miss.condition->site, "nothing shows that the windows of these joined inputs agree");
  prover.assume(same_window(links));
  check_clocks(prover, feed);
}

}  // namespace

bool has_lookback(const Condition& filter) {
  const std::vector<Window>& windows = windows_of(filter);
  return !windows.empty() && windows.front().bound.may_look_back();
}

const Watch* own_window(const Feed& feed) {
  const auto found = std::find_if(feed.watches.begin(), feed.watches.end(), [](const Watch& watch) {
    return watch.by == Watch::By::clock && !watch.is_picked && watch.condition->is_incremental_only;
  });
  return found != feed.watches.end() ? &*found : nullptr;
}

void check_miss(Prover& prover, const Feed& feed) {
  const Miss& miss = *feed.miss;
  if (is_behind_unread_table(prover, *miss.condition))
    return prover.doubt(miss.condition->site, "which input this filter's time comes from could not be told");
  if (miss.why == Miss::Why::other_rows) return check_other_rows(prover, feed);
  if (miss.why == Miss::Why::unmatched) {
    // With a window on both sides, the second is there to prune a table that has a match for every row.
    if (own_window(feed) != nullptr && miss.join->join == sql::JoinKind::left)
      return prover.doubt(miss.condition->site,
                          "nothing shows that every row has a match in this outer join");
    return prover.found(prover.breaks.filtered_joins, {Evidence::shown, FilteredJoin::Cause::drops_unmatched,
                                                       miss.condition, miss.join->site});
  }
  if (const Value* total = prover.keeps_history() ? nullptr : total_of_own_rows(prover, feed)) {
    return prover.found(prover.breaks.skipped_changes,
                        {Evidence::shown, SkippedChanges::Cause::other_rows,
                         place_of(prover.model, *miss.condition), feed.scan, total});
  }
  const Watch* own = own_window(feed);
  const bool is_joined_by_window =
      own != nullptr && feed.tie == Feed::Tie::rows && !windows_of(*miss.condition).empty();
  if (is_joined_by_window) return check_both_filtered(prover, feed, *own);
  check_unwatched(prover, feed);
  if (feed.tie == Feed::Tie::rows) check_clocks(prover, feed);
}

}  // namespace tidemark
