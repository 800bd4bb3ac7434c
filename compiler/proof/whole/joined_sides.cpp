// A filter on the optional side of a join, or in a subquery, must follow from the filter on the rows.

#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/prover.h"
#include "compiler/proof/shifts.h"
#include "compiler/proof/words.h"

namespace tidemark {
namespace {

using Cause = FilteredJoin::Cause;

class SideCheck {
 public:
  SideCheck(Prover& prover, const SideLimit& side)
      : prover_(prover), side_(side), condition_(*side.limit.condition) {}

  void run() {
    if (side_.limit.is_in_full_query()) return;
    if (tests_kept_side()) return check_filter_in_on();
    if (is_also_on_rows() || picks_joined_keys()) return;
    const Window* window = side_.limit.is_direct ? side_.limit.window() : nullptr;

    if (window == nullptr || (side_.member != nullptr && reads_older_rows_too(*side_.member->table)))
      return doubt();
    if ((prover_.flow.limits.empty() && joins_made_up_rows()) || looks_for_later_version()) return doubt();
    if (prover_.flow.limits.empty()) return report(Evidence::always, Cause::unrelated_side, nullptr);
    for (const Limit& limit : prover_.flow.limits) {
      if (follows_from(limit, *window)) return;
    }
    if (unshown_)
      return worst_ || looks_up_earlier_thing() ? doubt() : prover_.assume(same_window(side_.links));
    if (!worst_) return doubt();
    prover_.found(prover_.breaks.filtered_joins, *worst_);
  }

 private:
  /// A series of dates may well start where the window does.
  bool joins_made_up_rows() const {
    return std::any_of(side_.links.begin(), side_.links.end(), [](const Link& link) {
      return input_of(*link.other) == nullptr || link.other->reads.moves();
    });
  }

  /// A join of rows to the later ones of their own input picks the newest, which the run may well have.
  bool looks_for_later_version() const {
    return std::ranges::any_of(side_.links, [](const Link& link) {
      return !link.is_equality && link.own_is_later && link.own->meaning == link.other->meaning;
    });
  }

  /// A refund refers to an order by the order's own id, and may come long after it. Its lines do not.
  bool looks_up_earlier_thing() const {
    const Table* rows = side_.links.size() == 1 ? input_of(*side_.links.front().other) : nullptr;
    if (rows == nullptr) return false;
    const Value& id = within_model(*side_.links.front().own);
    return has_trait(id, Trait::is_key) && !names_parent_of(side_.links.front().other->name, rows->label);
  }

  bool tests_kept_side() const {
    const Window* window = side_.limit.window();
    if (side_.member == nullptr || condition_.optional_member != side_.member || window == nullptr)
      return false;
    const Values columns = columns_in(*window->input);
    return !columns.empty() && std::all_of(columns.begin(), columns.end(), [&](const Value* column) {
      return column->member != nullptr && column->member != side_.member;
    });
  }

  /// It is harmless where the rows have passed the same test elsewhere.
  void check_filter_in_on() {
    const Window& window = *side_.limit.window();
    const auto is_as_narrow = [&](const Limit& limit) {
      return limit.window() != nullptr && !reaches_further_back(limit.window()->bound, window.bound);
    };
    if (std::none_of(prover_.flow.limits.begin(), prover_.flow.limits.end(), is_as_narrow))
      report(Evidence::always, Cause::filter_in_on, nullptr);
  }

  /// One filtered CTE that is joined to itself, by columns whose rows pass the filter together.
  bool is_also_on_rows() {
    const auto is_same = [&](const Limit& limit) { return limit.condition == &condition_; };
    if (std::none_of(prover_.flow.limits.begin(), prover_.flow.limits.end(), is_same)) return false;
    Values joined;
    for (const Link& link : side_.links) {
      if (link.is_equality && link.own->meaning == link.other->meaning) joined.push_back(link.own);
    }
    // Where the side is grouped, the cut groups are judged as such.
    if (side_.links.empty() || (joined.size() == side_.links.size() && !side_.limit.picks.empty()))
      return true;
    const auto is_shifted = [](const Link& link) { return shift_of(*link.own) != shift_of(*link.other); };
    if (std::any_of(side_.links.begin(), side_.links.end(), is_shifted)) return false;
    const Table& select = side_.member != nullptr ? *side_.member->owner : *condition_.table;
    const Alignment alignment = alignment_of(side_.limit, select, as_groups(joined));
    prover_.assume(alignment.assumptions);
    return alignment.kind == Alignment::Kind::whole;
  }

  /// `where order_id in (select order_id from new_orders)`, joined on `order_id`.
  bool picks_joined_keys() {
    if (side_.limit.is_direct && !side_.limit.has_only(Way::Kind::picks)) return false;
    const Alignment alignment =
        alignment_of(side_.limit, *condition_.table, as_groups(equal_values(side_.links)));
    if (alignment.kind != Alignment::Kind::whole || !is_picked_like_the_rows()) return false;
    prover_.assume(alignment.assumptions);
    return true;
  }

  /// The keys come from a query that has one of the filters that the rows have.
  bool is_picked_like_the_rows() const {
    const auto tests_of = [&](const Limit& limit) {
      std::vector<Meaning> tests;
      if (limit.condition->test != nullptr) tests.push_back(limit.condition->test->meaning);
      for (const Way& way : limit.ways()) {
        for (const Filter& filter :
             way.kind == Way::Kind::picks ? filters_of(*way.searched) : std::vector<Filter>()) {
          if (filter.condition->test != nullptr) tests.push_back(filter.condition->test->meaning);
        }
      }
      return tests;
    };
    const std::vector<Meaning> ours = tests_of(side_.limit);
    return std::any_of(prover_.flow.limits.begin(), prover_.flow.limits.end(), [&](const Limit& limit) {
      const std::vector<Meaning> theirs = tests_of(limit);
      return std::find_first_of(ours.begin(), ours.end(), theirs.begin(), theirs.end()) != ours.end();
    });
  }

  bool follows_from(const Limit& limit, const Window& ours) {
    const Window* theirs = limit.is_direct && limit.has_only(Way::Kind::window) ? limit.window() : nullptr;
    if (theirs == nullptr) return false;
    if (lies_inside(limit, side_.limit) && !ties_in_time(side_.links, *ours.input)) return assume_margin();
    const std::optional<Assumptions> tied =
        has_later_link(ours) ? Assumptions() : ties_in_time(side_.links, *ours.input);
    if (!tied && (side_.links.empty() || outlasts_windows(side_.links, *ours.input, *theirs->input))) {
      if (!side_.links.empty()) keep(Evidence::shown, Cause::unrelated_side, limit);
      return false;
    }
    if (reaches_further_back(theirs->bound, ours.bound)) {
      keep(tied ? Evidence::always : Evidence::shown, Cause::narrower_side, limit);
      return false;
    }
    if (!tied) {
      unshown_ = true;
      return false;
    }
    prover_.assume(*tied);
    if (ours.limit != nullptr && theirs->limit != nullptr && ours.limit->meaning != theirs->limit->meaning &&
        !lies_inside(limit, side_.limit)) {
      prover_.assume_that(fmt::format("the window on `{}` starts no later than that on `{}`",
                                      describe(filtered_column(ours)), describe(filtered_column(*theirs))));
    }
    prover_.argue("the window on each joined input follows from the window on the rows");
    return true;
  }

  /// The join only takes rows that are later than the row's own time.
  bool has_later_link(const Window& ours) const {
    return std::any_of(side_.links.begin(), side_.links.end(), [&](const Link& link) {
      const bool reaches_back = shift_of(*link.other).value_or(0) < shift_of(*link.own).value_or(0);
      return !link.is_equality && link.own_is_later && !reaches_back && is_same_clock(*link.own, *ours.input);
    });
  }

  bool assume_margin() {
    prover_.assume_that(
        fmt::format("no row is joined to a row of `{}` from before the margin that the model reads",
                    side_.join.excerpt()));
    return true;
  }

  void keep(Evidence evidence, Cause cause, const Limit& limit) {
    if (!worst_) worst_ = FilteredJoin{evidence, cause, &condition_, side_.join, limit.condition};
  }

  void report(Evidence evidence, Cause cause, const Condition* other) {
    prover_.found(prover_.breaks.filtered_joins, {evidence, cause, &condition_, side_.join, other});
  }

  void doubt() {
    prover_.doubt(place_of(prover_.model, condition_),
                  "nothing shows that this filter on a joined input follows from the filter on the rows");
  }

  Prover& prover_;
  const SideLimit& side_;
  const Condition& condition_;
  std::optional<FilteredJoin> worst_;
  bool unshown_ = false;  ///< Nothing shows either way whether it follows from some limit.
};

/// The one limit beneath a member, if that is a window of incremental runs; null otherwise.
const Limit* only_window_of(Prover& prover, const Member& member) {
  const std::vector<Limit>& limits = prover.flows.of(*member.table).limits;
  const bool is_window =
      limits.size() == 1 && limits.front().has_only(Way::Kind::window) && !limits.front().is_in_full_query();
  return is_window ? &limits.front() : nullptr;
}

/// A full join gives the rows of its wider side, with blanks where the narrower one has been cut off.
void check_full_join(Prover& prover, const Join& join) {
  if (join.kind != sql::JoinKind::full || join.left.size() != 1 || join.right.size() != 1) return;
  const Limit* narrow = only_window_of(prover, *join.left.front());
  const Limit* wide = only_window_of(prover, *join.right.front());
  const auto joins_same_time = [](const Link& link) {
    return link.is_equality && is_time(type_of(*link.own).type) &&
           shift_of(*link.own) == shift_of(*link.other);
  };
  if (narrow == nullptr || wide == nullptr ||
      std::ranges::none_of(links_of(*join.right.front()), joins_same_time))
    return;
  if (reaches_further_back(narrow->window()->bound, wide->window()->bound)) std::swap(narrow, wide);
  const auto trims = [&](const Limit& later) {
    return later.condition != narrow->condition && later.condition != wide->condition;
  };
  if (reaches_further_back(wide->window()->bound, narrow->window()->bound) &&
      std::ranges::none_of(prover.flow.limits, trims))
    prover.found(prover.breaks.filtered_joins,
                 {Evidence::shown, Cause::narrower_side, narrow->condition, join.site, wide->condition});
}

}  // namespace

void check_joined_sides(Prover& prover) {
  for (const Table* table : prover.used.tables()) {
    for (const Join& join : table->joins) check_full_join(prover, join);
  }
  for (const SideLimit& side : prover.flow.side_limits) {
    // What is read back from the table may well stand in for the rows that the side lacks.
    if (prover.model.carries_stored_rows()) {
      prover.doubt(side.join, "a filtered input is joined to rows that are read back from the table");
    } else {
      SideCheck(prover, side).run();
    }
  }
}

}  // namespace tidemark
