// `incremental_predicates` hide stored rows from the write. The filter must select none of those again.

#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/functions/units.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/once/once.h"
#include "compiler/proof/prover.h"
#include "compiler/proof/words.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

using Cause = HiddenCopy::Cause;

/// How one limit stands to a predicate.
struct Verdict {
  enum class Kind { covered, assumed, unknown, hidden };
  Kind kind = Kind::covered;
  Cause cause = Cause::no_filter;
};

class PredicateCheck {
 public:
  PredicateCheck(Prover& prover, const Predicate& predicate, const Window& visible)
      : prover_(prover),
        model_(prover.model),
        predicate_(predicate),
        visible_(visible),
        column_(filtered_column(visible)) {}

  void run() {
    if (changes_with_row()) return report(Cause::column_changes, nullptr);
    for (const Feed& feed : prover_.flow.feeds) {
      if (feed.tie != Feed::Tie::rows || feed.join != nullptr) continue;
      if (!feed.is_limited() && prover_.flow.limits.empty() && model_.filters.empty() && !model_.batch)
        return report(Cause::no_filter, nullptr);
      if (!check_feed(feed)) return;
    }
  }

 private:
  bool changes_with_row() const {
    const Values key = model_.key_values();
    if (std::any_of(key.begin(), key.end(),
                    [&](const Value* part) { return part->meaning == column_.meaning; }))
      return false;
    if (follows_latest_row()) return true;
    const Role role = role_of(column_);
    const Table* input = input_of(column_);
    const Assumption changes = input != nullptr ? assumptions_about(*input).rows_change : Assumption();
    return role.is_sure &&
           (role.role == TimeRole::change ? !is_denied(changes)
                                          : role.role == TimeRole::load && is_affirmed(changes));
  }

  /// The column is the latest time of a group that lasts, such as the transfers of one token.
  bool follows_latest_row() const {
    return std::ranges::any_of(prover_.flow.cuts, [&](const Cut& cut) {
      const Fold& fold = *cut.fold;
      const bool lasts = cut.alignment.kind == Alignment::Kind::cuts &&
                         cut.alignment.period == TimeUnit::none && !fold.is_settled();
      const bool gives_it = within_model(column_).is_aggregate()
                                ? contains(fold.calls, &within_model(column_))
                                : !fold.order.empty() && orders_events(*fold.order.front().value);
      return lasts && gives_it && is_displaced(fold, column_) &&
             determined_by(*model_.output, as_groups(fold.groups), model_.key_values());
    });
  }

  /// An order by the load time is most often there to drop copies.
  static bool orders_events(const Value& order) {
    return role_of(order).is_business_time() || has_trait(order, Trait::rises);
  }

  /// A row is selected only if it passes all limits, so the best one counts. False once it has reported.
  bool check_feed(const Feed& feed) {
    Verdict best{Verdict::Kind::unknown};
    const Watch* chosen = nullptr;
    // Its groups are picked by the changes of another input.
    if (feed.watches.empty() && feed.miss && Limit{feed.miss->condition}.has_only(Way::Kind::picks))
      best = judge_picked(visible_);
    for (const Watch& watch : feed.watches) {
      const Verdict verdict = judge(feed, watch);
      if (chosen != nullptr && verdict.kind >= best.kind) continue;
      best = verdict;
      chosen = &watch;
    }
    switch (best.kind) {
      case Verdict::Kind::covered:
        prover_.argue("the predicate shows the write every stored row that the filter can select");
        break;
      case Verdict::Kind::assumed:
        prover_.assume_that(fmt::format(
            "no row is selected again once its `{}` has left the predicate's window", describe(column_)));
        break;
      case Verdict::Kind::unknown:
        prover_.doubt(predicate_.configured.span,
                      "nothing shows that the predicate covers the rows that the filter selects");
        break;
      case Verdict::Kind::hidden: report(best.cause, chosen);
    }
    return best.kind != Verdict::Kind::hidden;
  }

  Verdict judge(const Feed& feed, const Watch& watch) const {
    if (watch.by == Watch::By::absence) return {};
    if (watch.by == Watch::By::clock && picks_old_rows_too(*watch.condition))
      return {Verdict::Kind::hidden, Cause::picked_groups};
    if (watch.by == Watch::By::comparison || !Limit{watch.condition}.has_only(Way::Kind::window))
      return {Verdict::Kind::unknown};
    const Window& window = *watch.way->window;
    const InputAssumptions& input = assumptions_about(feed);
    if (watch.is_picked) return judge_picked(window);
    if (overlap_of(window) == Overlap::none && is_denied(input.rows_change)) return {};
    if (is_same_clock(*window.input, column_)) return judge_bounds(window);
    const Role filtered = role_of(*window.input);
    const bool is_by_arrival = filtered.tracks_arrival() && filtered.is_sure;
    if (is_by_arrival && role_of(column_).is_business_time())
      return {Verdict::Kind::hidden, Cause::other_time};
    return {Verdict::Kind::assumed};
  }

  /// One side of an `or` picks groups that span time, whatever the other selects.
  static bool picks_old_rows_too(const Condition& condition) {
    const auto is_a_time = [](const Value* value) { return is_time(type_of(*value).type); };
    return ways_of(condition).size() > 1 && std::ranges::any_of(ways_of(condition), [&](const Way& way) {
             const Values picked = way.own_values();
             return way.kind == Way::Kind::picks && way.provisos.empty() && !picked.empty() &&
                    std::ranges::none_of(picked, is_a_time) && !Fold{.groups = picked}.is_settled();
           });
  }

  /// A pick brings back the old rows of its group, unless the group is a period or arrives at once.
  Verdict judge_picked(const Window& window) const {
    for (const Limit& limit : prover_.flow.limits) {
      std::vector<Values> picks = limit.picks;
      for (const Way& way : limit.ways()) picks.push_back(way.own_values());
      for (const Values& picked : picks) {
        const auto is_time_too = [&](const Value* value) { return is_same_clock(*value, column_); };
        if (std::any_of(picked.begin(), picked.end(), is_time_too) && !is_same_clock(*window.input, column_))
          break;
        if (std::any_of(picked.begin(), picked.end(), is_time_too) ||
            (!picked.empty() && Fold{.groups = picked}.is_settled()))
          return {Verdict::Kind::assumed};
      }
    }
    return {Verdict::Kind::hidden, Cause::picked_groups};
  }

  Verdict judge_bounds(const Window& window) const {
    const Bound& ours = visible_.bound;
    const Bound& theirs = window.bound;
    if (reaches_further_back(theirs, ours)) return {Verdict::Kind::hidden, Cause::wider_filter};
    if (!ours.seconds || !theirs.seconds) {
      const bool is_same = window.limit != nullptr && window.limit->meaning == visible_.limit->meaning;
      return {is_same && grain_of(column_) <= grain_of(*window.input) ? Verdict::Kind::covered
                                                                      : Verdict::Kind::assumed};
    }
    // A watermark is never later than the clock, so the same distance from it reaches further back.
    if (theirs.anchor != ours.anchor) {
      // A long weekend without a new row is nothing unusual.
      const bool has_no_slack =
          theirs.anchor == Anchor::stored && *theirs.seconds - *ours.seconds <= 3 * seconds_in(TimeUnit::day);
      return has_no_slack ? Verdict{Verdict::Kind::hidden, Cause::watermark}
                          : Verdict{Verdict::Kind::assumed};
    }
    // The first of a month falls out of a window of days long before the month's rows do.
    const TimeUnit period = grain_of(column_).value_or(TimeUnit::none);
    const TimeUnit selected =
        std::max(theirs.grain.value_or(period), grain_of(*window.input).value_or(period));
    const bool is_covered =
        period <= selected || ours.cut >= period || *ours.seconds <= *theirs.seconds - seconds_in(period);
    return is_covered ? Verdict() : Verdict{Verdict::Kind::hidden, Cause::coarser_column};
  }

  void report(Cause cause, const Watch* watch) {
    prover_.found(prover_.breaks.hidden_copies, {Evidence::shown, cause, &predicate_, &visible_,
                                                 watch != nullptr ? watch->condition : nullptr,
                                                 watch != nullptr ? watch->way->window : nullptr});
  }

  Prover& prover_;
  const ModelFacts& model_;
  const Predicate& predicate_;
  const Window& visible_;
  const Value& column_;
};

/// The predicate hides stored rows by a value of their own, such as a status, and such a row can change.
bool tests_what_changes(const Condition& predicate) {
  if (predicate.test->reads.moves()) return false;
  return std::ranges::any_of(input_columns_of(*predicate.test), [](const Value* column) {
    return change_of(*column).evidence != Evidence::none;
  });
}

bool moves(const Window& window) {
  const Bound& bound = window.bound;
  return bound.anchor == Anchor::clock || bound.anchor == Anchor::stored ||
         (bound.anchor == Anchor::parameter && bound.looks_back());
}

}  // namespace

void check_predicates(Prover& prover) {
  if (!prover.model.updates_by_key()) return;
  for (const Predicate& predicate : prover.model.predicates) {
    if (predicate.rows == nullptr) {
      prover.doubt(predicate.configured.span, "this predicate could not be read");
      continue;
    }
    for (const Condition& condition : predicate.rows->conditions) {
      const std::vector<Window>& windows = windows_of(condition);
      if (windows.size() == 1 && !has_other_way(condition) && moves(windows.front())) {
        PredicateCheck(prover, predicate, windows.front()).run();
      } else if (tests_what_changes(condition)) {
        prover.doubt(predicate.configured.span,
                     "a stored row that fails this predicate is stored again if it changes");
      } else {
        prover.assume_that(
            fmt::format("the stored copy of each selected row passes `{}`", condition.site.excerpt()));
      }
    }
  }
}

}  // namespace tidemark
