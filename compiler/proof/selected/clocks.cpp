// A window passes a new or changed row only if the filtered time is new too.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "compiler/assumptions/declarations.h"
#include "compiler/assumptions/snapshots.h"
#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/facts/margins.h"
#include "compiler/proof/filtered_parents.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/selected/selected.h"
#include "compiler/proof/upstream_rows.h"
#include "compiler/proof/whole/units.h"
#include "compiler/proof/words.h"
#include "compiler/properties/snapshot_rows.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

/// What can still happen to the input's rows, after the user's declarations.
struct Risks {
  bool rows_change = true;
  bool rows_come_late = true;
};

Risks risks_of(const ModelFacts& model, const Origin& origin) {
  Risks risks;
  const auto consult = [&](NodeId node) {
    risks.rows_change &= !denies(*model.graph, node, "rows_change");
    risks.rows_come_late &= !denies(*model.graph, node, "rows_come_late");
  };
  consult(model.node->id);
  for (const Value* step : origin.path) {
    if (step->kind == Value::Kind::input && step->table->node) consult(*step->table->node);
  }
  return risks;
}

/// Where a window's time comes from in one input, for each arm of a union upstream.
std::vector<std::vector<Origin>> origins_by_arm(const Window& window, const Feed& feed) {
  std::map<size_t, std::vector<Origin>> arms;
  for (Origin& origin : origins_of(*window.input)) {
    const auto is_of_feed = [&](const Value* step) { return step->table == feed.scan; };
    if (origin.scan() == nullptr || std::any_of(origin.path.begin(), origin.path.end(), is_of_feed))
      arms[origin.branch].push_back(std::move(origin));
  }
  std::vector<std::vector<Origin>> list;
  for (auto& arm : arms) list.push_back(std::move(arm.second));
  return list;
}

/// A date that is held against the newest load time is the load's own date, or else a mismatch.
bool hangs_on_arrival(const Window& window) {
  if (window.bound.anchor != Anchor::stored || !role_of(*window.bound.source).tracks_arrival()) return false;
  // One arm of a union may store the very time that it filters on, beside the load times of the others.
  const std::vector<Origin> stored = origins_of(*window.bound.source);
  return std::ranges::none_of(origins_of(*window.input), [&](const Origin& own) {
    return std::ranges::count(stored, own.value->meaning,
                              [](const Origin& other) { return other.value->meaning; }) > 0;
  });
}

/// An input with a change time and a plain `record_date` most often holds an extract for each such day.
bool may_be_day_of_load(const BusinessTimeFilter& fault) {
  return fault.better->role == TimeRole::change && role_of(fault.origin).basis == Basis::name &&
         names_plain_day(to_lower(fault.origin.name()));
}

class ClockCheck {
 public:
  ClockCheck(Prover& prover, const Feed& feed, const Watch& watch)
      : prover_(prover),
        feed_(feed),
        watch_(watch),
        window_(*watch.way->window),
        input_(assumptions_about(feed)),
        label_(label_of(*feed.scan)),
        name_(describe(filtered_column(window_))) {}

  void run() {
    const std::vector<std::vector<Origin>> arms = origins_by_arm(window_, feed_);
    const auto tracks_arrival = [](const std::vector<Origin>& origins) {
      return role_of(origins).tracks_arrival();
    };
    const Assumption calendar = feed_.scan->node
                                    ? has_trait(*prover_.model.graph, *feed_.scan->node, Trait::is_calendar)
                                    : Assumption();
    if (calendar && !dates_other_inputs()) {
      prover_.assume(calendar);
    } else if (arms.empty()) {
      assume_in_order(Risks());
    } else if (std::none_of(arms.begin(), arms.end(), tracks_arrival)) {
      std::vector<Origin> all;
      for (const std::vector<Origin>& origins : arms) all.insert(all.end(), origins.begin(), origins.end());
      judge_other_time(all);
    } else {
      for (const std::vector<Origin>& origins : arms)
        tracks_arrival(origins) ? accept_arrival(origins) : judge_other_time(origins);
    }
    check_running_order();
    check_closed_versions();
  }

 private:
  /// Rows of another input are joined by the filtered date, and those can come late.
  bool dates_other_inputs() const {
    return std::any_of(prover_.flow.feeds.begin(), prover_.flow.feeds.end(), [&](const Feed& other) {
      const auto is_partner = [&](const Watch& watch) {
        return watch.by == Watch::By::partner && watch.condition == watch_.condition;
      };
      return std::any_of(other.watches.begin(), other.watches.end(), is_partner);
    });
  }

  void accept_arrival(const std::vector<Origin>& origins) {
    const auto tracks = [](const Origin& origin) { return role_of(origin).tracks_arrival(); };
    prover_.assume(role_assumption(*std::find_if(origins.begin(), origins.end(), tracks)));
    prover_.argue(fmt::format("a new or changed row of `{}` has a new `{}`, which {}", label_, name_,
                              watch_.is_picked ? "picks its whole group" : "passes the filter"));
  }

  void judge_other_time(const std::vector<Origin>& origins) {
    const Risks risks = risks_of(prover_.model, origins.front());
    const Role role = role_of(origins);
    const Anchor anchor = window_.bound.anchor;
    const bool runs_by_itself =
        anchor == Anchor::stored || anchor == Anchor::clock || anchor == Anchor::batch;
    if (!runs_by_itself || (!risks.rows_change && !risks.rows_come_late) || is_only_retention())
      return assume_in_order(risks);

    BusinessTimeFilter fault{Evidence::none, &window_, origins.front(), role.role,
                             better_time(origins.front(), risks.rows_change)};
    fault.needs_whole_groups = needs_whole_groups();
    fault.evidence = shown_if(has_evidence(fault, role, risks) && can_lose_rows());
    if (fault.evidence != Evidence::none && is_sheltered(origins)) return;
    if (const Value* other = open_branch_of(*watch_.condition);
        other != nullptr && fault.evidence != Evidence::none)
      return prover_.doubt(
          other->site,
          fmt::format("nothing shows that this selects the rows that the filter on `{}` misses", name_));
    if (fault.evidence == Evidence::none) assume_in_order(risks);
    if (fault.evidence == Evidence::none && role.is_business_time() && can_lose_rows() &&
        shows_changes(fault.origin, risks) && !is_sheltered(origins))
      prover_.doubt(
          place_of(prover_.model, *watch_.condition),
          fmt::format("rows of `{}` change, and nothing shows that they do so only inside the window",
                      label_));
    if (fault.evidence == Evidence::none && may_skip_late_rows(fault, risks) && !is_sheltered(origins))
      prover_.doubt(
          place_of(prover_.model, *watch_.condition),
          fmt::format("`{}` has the load time `{}`, and nothing shows that `{}` rises along with it", label_,
                      fault.better->name, name_));
    const bool is_worth_advice = role.is_business_time() && anchor != Anchor::batch;
    const auto is_same = [&](const BusinessTimeFilter& other) {
      return filtered_column(*other.window).meaning == filtered_column(window_).meaning &&
             other.evidence >= fault.evidence;
    };
    std::vector<BusinessTimeFilter>& list = prover_.breaks.business_time_filters;
    if ((is_worth_advice || fault.evidence != Evidence::none) &&
        std::none_of(list.begin(), list.end(), is_same))
      prover_.found(list, std::move(fault));
  }

  /// A time that may lag, beside a load time, under a window that leaves no room for a late row.
  bool may_skip_late_rows(const BusinessTimeFilter& fault, const Risks& risks) const {
    const bool has_load_time = fault.better && fault.better->role == TimeRole::load;
    return has_load_time && risks.rows_come_late && can_lose_rows() &&
           type_of(*window_.input).type == ValueType::timestamp && !has_slack(window_, *watch_.condition);
  }

  bool can_lose_rows() const {
    // A full refresh that has the same window drops the same rows.
    const bool is_in_full_query = Limit{watch_.condition}.is_in_full_query();
    // What a filter on a lookup costs is for the join to say.
    return !is_in_full_query && !has_arrival_filter() && feed_.tie != Feed::Tie::optional;
  }

  bool is_sheltered(const std::vector<Origin>& origins) {
    Assumptions shelters;
    for (const Origin& origin : origins) {
      std::optional<Assumption> shelter = shelter_upstream(prover_.model, window_, origin);
      if (!shelter) return false;
      shelters.push_back(std::move(*shelter));
    }
    prover_.assume(shelters);
    prover_.argue(fmt::format("`{}` loads no row that the filter on `{}` has passed", label_, name_));
    return true;
  }

  bool has_evidence(const BusinessTimeFilter& fault, Role role, const Risks& risks) const {
    if (is_affirmed(input_.rows_change)) return true;
    // An id or a block number may well rise with each new row, and a backfill can bring in a late batch.
    if (!role.is_business_time() || window_.bound.anchor == Anchor::batch) {
      const std::optional<ArrivalTime> change = arrival_time_beside(fault.origin, TimeRole::change);
      const auto is_filtered = [&](const InputKey& key) { return key.columns == Values{watch_.column}; };
      const bool stays_put =
          role.is_business_time() || std::any_of(input_.keys.begin(), input_.keys.end(), is_filtered);
      return risks.rows_change && change && stays_put;
    }
    if (is_affirmed(input_.rows_come_late)) return true;
    if (fault.better && may_be_day_of_load(fault)) return false;
    if (fault.better)
      return !is_trade_off(prover_.model, window_, *watch_.condition,
                           {*fault.better, fault.needs_whole_groups, shows_changes(fault.origin, risks)});
    if (!role.is_sure || has_slack(window_, *watch_.condition) || watch_.is_picked) return false;
    const bool dates_rows = dates_own_rows(*prover_.model.graph, fault.origin, role);
    // In a table that is only added to, a row is made when it is loaded.
    const bool may_be_load = role.role == TimeRole::creation && prover_.model.only_inserts();
    return (risks.rows_come_late && dates_rows && !may_be_load && skips_rest_of_period(window_)) ||
           (risks.rows_change && prover_.model.updates_by_key() &&
            ((dates_rows && has_status()) || is_meant_to_move()));
  }

  /// A table that is named for its status has a row for each one, and not one that changes.
  bool has_status() const {
    return std::ranges::any_of(prover_.used.all(), [&](const Value* value) {
      return value->kind == Value::Kind::input && value->table == feed_.scan &&
             has_trait(*value, Trait::is_status) && label_.find(value->name) == std::string::npos;
    });
  }

  /// The model names the time as one that moves with a change, or it does so in another arm of a union.
  bool is_meant_to_move() const {
    return role_of(*window_.input).tracks_arrival() ||
           role_by_name(filtered_column(window_).name).tracks_arrival();
  }

  static bool shows_changes(const Origin& origin, const Risks& risks) {
    return risks.rows_change && arrival_time_beside(origin, TimeRole::change);
  }

  bool needs_whole_groups() const {
    const auto is_not_best_row = [](const Fold* fold) { return fold->kind != Fold::Kind::best_row; };
    const WriteEffect effect = prover_.model.write.effect;
    return std::any_of(feed_.folds.begin(), feed_.folds.end(), is_not_best_row) ||
           effect == WriteEffect::replaces_partitions ||
           (effect == WriteEffect::replaces_groups && is_group_key(prover_.model));
  }

  /// Beside an incremental filter, a window on every run only limits how much history is kept.
  bool is_only_retention() const {
    if (watch_.condition->is_incremental_only) return false;
    const auto is_incremental = [](const Watch& other) { return other.condition->is_incremental_only; };
    return prover_.keeps_history() || std::any_of(feed_.watches.begin(), feed_.watches.end(), is_incremental);
  }

  /// Beside a filter on arrival, a business time is there to prune partitions.
  bool has_arrival_filter() const {
    return std::any_of(feed_.watches.begin(), feed_.watches.end(), [&](const Watch& other) {
      const Window* window = other.way->window;
      if (window == nullptr) return false;
      if (window == &window_) return hangs_on_arrival(*window) && !role_of(*window->input).tracks_arrival();
      return role_of(*window->input).tracks_arrival();
    });
  }

  void assume_in_order(const Risks& risks) {
    prover_.argue(fmt::format("a new row of `{}` is inside the window on `{}`", label_, name_));
    const std::string reach = reach_text(window_.bound);
    const char* what = !risks.rows_come_late ? "changes"
                       : !risks.rows_change  ? "arrives"
                                             : "arrives or changes";
    if (!risks.rows_change) prover_.assume(input_.rows_change);
    if (!risks.rows_come_late) prover_.assume(input_.rows_come_late);
    if (!risks.rows_change && !risks.rows_come_late) return;
    const std::string when = window_.bound.anchor == Anchor::batch ? "after the last run of its batch"
                             : window_.bound.anchor == Anchor::parameter
                                 ? "after the last run for its `" + name_ + "`"
                             : reach.empty() ? "once the filter has passed its `" + name_ + "`"
                                             : "more than " + reach + " after its `" + name_ + "`";
    prover_.assume_that(fmt::format("no row of `{}` {} {}", label_, what, when));
  }

  /// A changed row takes a new place in the order, and the rows after its old place are not selected.
  void check_running_order() {
    if (watch_.running == nullptr) return;
    if (!input_.rows_change) return assume_unchanged(prover_, feed_);
    if (!role_of(*watch_.column).tracks_arrival()) return;  // Such a filter misses the change itself.
    prover_.found(prover_.breaks.skipped_changes,
                  {Evidence::shown, SkippedChanges::Cause::other_rows, watch_.condition->site.span(),
                   feed_.scan, watch_.running});
  }

  /// A snapshot closes a version without moving the time at which it was updated.
  void check_closed_versions() {
    const auto is_end_of_version = [](const Value* value) { return closes_versions(*value).holds; };
    const auto reads_end = [&](const Condition* condition) {
      const Values columns = condition->test != nullptr ? input_columns_of(*condition->test) : Values();
      return std::any_of(columns.begin(), columns.end(), is_end_of_version);
    };
    const Values& used = prover_.used.all();
    const auto end = std::find_if(used.begin(), used.end(), [&](const Value* value) {
      return value->kind == Value::Kind::input && value->table == feed_.scan && is_end_of_version(value);
    });
    const std::vector<const Condition*>& conditions = prover_.model.next_run->conditions;
    if (end == used.end() || watch_.is_picked || std::any_of(conditions.begin(), conditions.end(), reads_end))
      return;
    const auto picks_latest = [](const Fold* fold) { return fold->kind != Fold::Kind::window; };
    // The latest version is an open one, unless a delete has closed it.
    const Snapshot* snapshot = snapshot_of(*underlying(**end).table);
    const bool ends_on_delete = snapshot != nullptr && snapshot->deletes == Snapshot::Deletes::closed;
    if (!ends_on_delete && std::any_of(feed_.folds.begin(), feed_.folds.end(), picks_latest)) return;
    prover_.assume(closes_versions(**end));
    const Evidence evidence = prover_.unless_set_by_hook(Evidence::shown, prover_.used.column_of(**end));
    prover_.found(prover_.breaks.skipped_changes, {evidence, SkippedChanges::Cause::closed_versions,
                                                   watch_.condition->site.span(), feed_.scan, *end});
  }

  Prover& prover_;
  const Feed& feed_;
  const Watch& watch_;
  const Window& window_;
  const InputAssumptions& input_;
  std::string label_;
  std::string name_;
};

}  // namespace

void check_clocks(Prover& prover, const Feed& feed) {
  for (const Watch& watch : feed.watches) {
    if (watch.by == Watch::By::clock) ClockCheck(prover, feed, watch).run();
  }
}

}  // namespace tidemark
