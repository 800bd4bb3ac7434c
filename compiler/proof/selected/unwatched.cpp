// An input that the filter does not watch is harmless only as long as it stands still.

#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/removals.h"
#include "compiler/proof/selected/selected.h"
#include "compiler/proof/upstream_rows.h"
#include "compiler/proof/whole/units.h"
#include "compiler/proof/words.h"

namespace tidemark {
namespace {

using Gives = UnwatchedInput::Gives;

const Member* tying_join(const Feed& feed) {
  return feed.join != nullptr || !feed.miss ? feed.first_join : feed.miss->join;
}

/// The values of a feed's rows by which they are tied to the filtered ones. Nothing if a range ties them.
std::optional<Values> tying_values(const Feed& feed) {
  const Member* member = tying_join(feed);
  if (member == nullptr && feed.search == nullptr) return std::nullopt;
  Values values;
  for (const Link& link : feed.search != nullptr ? links_of(*feed.search) : links_of(*member)) {
    if (!link.is_equality) return std::nullopt;
    values.insert(values.end(), {link.own, link.other});
  }
  return values.empty() ? std::nullopt : std::optional(values);
}

/// The model's key is made of the feed's columns, and not of those that it is joined by.
bool gives_key(const ModelFacts& model, const Feed& feed, const Values& tying) {
  const Values key = model.updates_by_key() ? model.key_values() : Values();
  const auto is_own = [&](const Value* part) {
    return input_of(*part) == feed.scan && !determined_by(*model.output, as_groups(tying), {part});
  };
  return !key.empty() && std::all_of(key.begin(), key.end(), is_own);
}

/// Whether each new row of the feed changes an aggregate.
bool is_summed(const Feed& feed) {
  return std::any_of(feed.folds.begin(), feed.folds.end(), [&](const Fold* fold) {
    return fold->kind == Fold::Kind::grouping &&
           std::any_of(fold->calls.begin(), fold->calls.end(), [&](const Value* call) {
             const Table* input = input_of(*call);
             const bool is_its_own = input != nullptr ? input == feed.scan : fold->table->members.size() == 1;
             return (is_its_own && function_of(*call).accumulates()) ||
                    (input == feed.scan && is_latest_time(*call));
           });
  });
}

bool is_grouped_before_join(const Feed& feed) {
  const Table* grouped = feed.folds.front()->table;
  bool is_beneath = feed.join == nullptr;
  if (feed.join != nullptr) {
    walk(*feed.join->table, [&](const Table& table) {
      is_beneath |= &table == grouped;
      return Next::enter;
    });
  }
  return is_beneath && grouped->members.size() == 1;
}

/// Many rows that are joined to many are more likely a lookup by a key that no test names.
bool is_looked_up(const ModelFacts& model, const Feed& feed, const Values& tying) {
  return feed.tie == Feed::Tie::optional && std::ranges::any_of(tying, [&](const Value* value) {
           const Table* input = input_of(*value);
           return input != nullptr && input != feed.scan &&
                  has_several_rows_for(*input, *model.output, tying);
         });
}

/// The rows are grouped by a date of the feed's own, so each new day of it makes new ones.
bool gives_days(const Feed& feed, const Values& tying) {
  const auto is_own_day = [&](const Value* group) {
    const auto is_tied = [&](const Value* value) { return is_same_clock(*value, *group); };
    return input_of(*group) == feed.scan && (is_period(*group) || type_of(*group).type == ValueType::date) &&
           role_of(*group).role == TimeRole::event && std::ranges::none_of(tying, is_tied);
  };
  return feed.join != nullptr && std::ranges::any_of(feed.folds, [&](const Fold* fold) {
           return fold->kind == Fold::Kind::grouping && fold->table == feed.first_join->owner &&
                  std::ranges::any_of(fold->groups, is_own_day);
         });
}

/// `payments.paid_at >= invoices.sent_at`: the join asks for rows that come after the one that is loaded.
/// A lookup of the valid version compares the start of that version too.
bool is_joined_to_what_follows(const Feed& feed) {
  if (feed.join == nullptr || feed.join != feed.first_join || feed.tie > Feed::Tie::optional) return false;
  const std::vector<Link> links = links_of(*feed.join);
  const auto later = std::ranges::find_if(links, [&](const Link& link) {
    return !link.is_equality && link.own_is_later && input_of(*link.own) == feed.scan &&
           role_of(*link.own).is_business_time() && !has_trait(*link.own, Trait::lies_ahead);
  });
  return later != links.end() && std::ranges::all_of(links, [&](const Link& link) {
           return link.is_equality || link.own->meaning == later->own->meaning;
         });
}

Gives what_it_gives(const ModelFacts& model, const Feed& feed) {
  if (is_joined_to_what_follows(feed) && is_summed(feed)) return Gives::totals;
  // What is joined to a lookup is one too.
  const bool is_joined_again =
      feed.join != nullptr && (feed.join != feed.first_join || feed.search != nullptr);
  if (is_joined_again && feed.join->is_optional) return Gives::attributes;
  if (feed.tie == Feed::Tie::excluded) return Gives::exclusions;
  const std::optional<Values> tying = tying_values(feed);
  if (!tying || is_joined_again) return Gives::attributes;
  const auto picks_one = [](const Fold* fold) {
    return fold->kind == Fold::Kind::best_row || (!fold->calls.empty() && fold->keeps_first_row());
  };
  if (std::any_of(feed.folds.begin(), feed.folds.end(), picks_one))
    return gives_key(model, feed, *tying) ? Gives::rows : Gives::attributes;
  const Table& within = feed.search != nullptr ? *feed.scan : *model.output;
  const bool has_several = has_several_rows_for(*feed.scan, within, *tying);
  if (has_several && gives_days(feed, *tying)) return Gives::days;
  if (is_summed(feed) && (has_several || is_grouped_before_join(feed))) return Gives::totals;
  // A join that a key from elsewhere survives finds one row at most, whatever the SQL shows.
  const bool may_add_rows = feed.search != nullptr || ((!model.updates_by_key() || is_group_key(model)) &&
                                                       !is_looked_up(model, feed, *tying));
  return (has_several && may_add_rows) || gives_key(model, feed, *tying) ? Gives::rows : Gives::attributes;
}

/// A model that keeps history, and whose filter picks only the dates to write, stores its inputs as they are.
bool takes_snapshots(const Prover& prover, const Condition& filter) {
  const std::vector<Window>& windows = windows_of(filter);
  if (windows.empty() || filter.clause == Clause::batch) return false;
  if (prover.keeps_history() || !filter.is_incremental_only) return true;
  const Table* dates = input_of(*windows.front().input);
  return dates != nullptr && dates->node &&
         has_trait(*prover.model.graph, *dates->node, Trait::is_calendar) && !prover.model.updates_by_key();
}

/// The query that picks the rows to rebuild reads the feed's new rows in several ways, as it does to find
/// both a row and its parent. Or it reads all of them.
bool is_read_by_picker(Prover& prover, const Feed& feed) {
  const auto is_same_input = [&](const Feed& other) {
    return other.scan == feed.scan && !other.watches.empty();
  };
  const auto reads_all_of_it = [&](const Feed& other) {
    return other.scan == feed.scan && !other.is_limited();
  };
  return std::ranges::any_of(ways_of(*feed.miss->condition), [&](const Way& way) {
    return way.kind == Way::Kind::picks &&
           (std::ranges::count_if(prover.flows.of(*way.searched).feeds, is_same_input) > 1 ||
            std::ranges::any_of(prover.flows.of(*way.searched).feeds, reads_all_of_it));
  });
}

/// `>=` on a date reads that day again, and so takes in the rows of other inputs that come a little later.
bool reads_rows_again(const Condition& filter) {
  const std::vector<Window>& windows = windows_of(filter);
  return has_lookback(filter) || (!windows.empty() && windows.front().comparison == Comparison::from &&
                                  grain_of(*windows.front().input) >= TimeUnit::day);
}

/// The totals are of something that many of the model's rows refer to, such as their product, and not of each
/// row's own children.
bool are_shared_totals(const ModelFacts& model, const Feed& feed) {
  const std::optional<Values> tying = tying_values(feed);
  return tying && is_looked_up(model, feed, *tying);
}

/// The feed is grouped by the very key of the model, so it holds that row's own children or versions.
bool picks_among_children(const ModelFacts& model, const Feed& feed) {
  const std::optional<Values> tying = feed.folds.empty() ? std::nullopt : tying_values(feed);
  const Values key = model.key_values();
  return tying && !key.empty() && is_grouped_before_join(feed) &&
         determined_by(*model.output, as_groups(*tying), key);
}

/// A subquery that only decides which rows are kept, over an input that is still being loaded.
bool may_admit_old_rows(const Feed& feed, const UnwatchedInput& fault) {
  const auto is_load = [](const Clock& clock) { return clock.role.role == TimeRole::load; };
  const InputAssumptions& input = assumptions_about(feed);
  return feed.tie == Feed::Tie::searched && fault.column == nullptr && !is_denied(input.rows_change) &&
         std::ranges::any_of(input.clocks, is_load);
}

/// Two models that take the same source rows apart, and both pass their time on, get their rows together.
bool is_made_of_filtered_rows(const Feed& feed, const Condition& filter) {
  const Window* window = Limit{&filter}.window();
  if (window == nullptr || input_of(*window->input) == feed.scan) return false;
  const std::vector<Origin> filtered = origins_of(*window->input);
  const auto is_filtered = [&](const Origin& own) {
    const auto is_same = [&](const Origin& other) { return other.value->meaning == own.value->meaning; };
    return !own.is_aggregated && !own.is_clock() && std::ranges::any_of(filtered, is_same);
  };
  return std::ranges::any_of(assumptions_about(feed).clocks, [&](const Clock& clock) {
    return std::ranges::any_of(origins_of(*clock.column), is_filtered);
  });
}

/// The filtered rows come from the same input, so a new row selects the one key that it adds to.
bool is_also_filtered_input(const Prover& prover, const Feed& feed) {
  const auto is_watched = [&](const Feed& other) {
    return other.scan == feed.scan && own_window(other) != nullptr;
  };
  return std::ranges::any_of(prover.flow.feeds, is_watched) && picks_among_children(prover.model, feed);
}

/// Why an input that moves by itself may be covered after all; empty if it is not.
std::string possible_cover(Prover& prover, const Feed& feed, const UnwatchedInput& fault) {
  const std::string label = label_of(*feed.scan);
  if (own_window(feed) != nullptr)
    return fmt::format("nothing shows that this passes the rows that the window on `{}` selects", label);
  if (is_read_by_picker(prover, feed) || is_read_in_other_arm(prover, feed) ||
      is_also_filtered_input(prover, feed))
    return fmt::format("nothing shows that this picks every row that a change to `{}` affects", label);
  if (is_made_of_filtered_rows(feed, *fault.filter))
    return fmt::format("nothing shows that rows of `{}` come with those that they are joined to", label);
  if (fault.gives != Gives::totals || is_affirmed(assumptions_about(feed).rows_change)) return "";
  if (reads_rows_again(*fault.filter))
    return fmt::format("nothing shows that new rows of `{}` come inside the lookback", label);
  if (are_shared_totals(prover.model, feed))
    return fmt::format("a stored row keeps the totals of `{}` that it was loaded with, which may be meant",
                       label);
  return "";
}

void assume_it_stands_still(Prover& prover, const Feed& feed) {
  const Assumption& changes = assumptions_about(feed).rows_change;
  const std::string label = label_of(*feed.scan);
  const std::string why = changes ? "its rows change" : why_rewritten(*feed.scan);
  if (why.empty() && !is_denied(changes))
    return prover.assume_that(fmt::format(
        "rows of `{}` never change, and it gains none that belongs to a row that the filter has passed",
        label));
  if (why.empty()) {
    prover.assume(changes);
  } else {
    prover.assume(
        Assumption{.holds = true,
                   .basis = Basis::shown,
                   .claim = fmt::format("a stored row may keep what `{}` held when it was loaded", label),
                   .evidence = why + ", but it is only looked up"});
  }
  // A row that needs a match is not stored at all without one.
  if (why.empty() || feed.tie != Feed::Tie::optional)
    prover.assume_that(
        fmt::format("`{}` gains no row that belongs to one that the filter has passed", label));
}

/// Each of its rows is joined to all of the filtered ones, as a customer is to every day of a calendar.
bool is_crossed_with_filtered_rows(const Feed& feed) {
  const Member* join = tying_join(feed);
  return feed.tie == Feed::Tie::rows && feed.folds.empty() && join != nullptr && links_of(*join).empty();
}

bool is_known_to_stand_still(const ModelFacts& model, const Feed& feed) {
  const bool is_seed = feed.scan->node && model.graph->node(*feed.scan->node).kind == NodeKind::seed;
  return is_seed || is_denied(assumptions_about(feed).rows_change);
}

/// Nothing shows that the input's changes do harm.
void doubt_or_assume(Prover& prover, const Feed& feed, const UnwatchedInput& fault) {
  const InputAssumptions& input = assumptions_about(feed);
  const std::string label = label_of(*feed.scan);
  if (feed.join == nullptr && feed.tie == Feed::Tie::rows && feed.miss->join == nullptr)
    return prover.doubt(fault.filter->site,
                        fmt::format("nothing ties this filter to new rows of `{}`", label));
  if (has_own_arrivals(input) && is_crossed_with_filtered_rows(feed))
    return prover.doubt(
        feed.site,
        fmt::format("a new row of `{}` is joined only to the rows that the filter selects", label));
  if (may_admit_old_rows(feed, fault))
    return prover.doubt(
        feed.site,
        fmt::format("a new row of `{}` may be the first match of a row that the filter has passed", label));
  if (!input.clocks.empty() && !is_denied(input.rows_change) && picks_among_children(prover.model, feed))
    return prover.doubt(
        feed.site,
        fmt::format("`{}` gets rows by itself, and one may change a row that the filter has passed", label));
  const bool is_counted = feed.tie == Feed::Tie::optional && !input.clocks.empty() && is_summed(feed);
  if ((fault.gives != Gives::attributes || is_counted) && !is_known_to_stand_still(prover.model, feed))
    return prover.doubt(feed.site,
                        fmt::format("a new row of `{}` may change a row that the filter has passed", label));
  assume_it_stands_still(prover, feed);
}

}  // namespace

void check_unwatched(Prover& prover, const Feed& feed) {
  const ModelFacts& model = prover.model;
  const InputAssumptions& input = assumptions_about(feed);
  UnwatchedInput fault{.gives = what_it_gives(model, feed),
                       .input = feed.scan,
                       .site = feed.site,
                       .filter = feed.miss->condition,
                       .column = prover.used.column_from(*feed.scan)};
  if (takes_snapshots(prover, *fault.filter))
    return prover.assume_that(
        fmt::format("each run is meant to store `{}` as it is at that time", label_of(*feed.scan)));
  if (fault.gives == Gives::exclusions && has_hook_that_reads(model, *feed.scan))
    return prover.assume_that(fmt::format(
        "the hook deletes every row that `{}` excludes, and none comes back", label_of(*feed.scan)));
  const bool is_lookup = fault.gives == Gives::attributes;
  const bool moves = is_affirmed(input.rows_change) || fault.gives == Gives::days ||
                     (!is_lookup && (has_own_arrivals(input) || is_joined_to_what_follows(feed)));
  if (std::string cover = moves ? possible_cover(prover, feed, fault) : ""; !cover.empty())
    return prover.doubt(fault.filter->site, std::move(cover));
  fault.evidence = prover.unless_set_by_hook(shown_if(moves), fault.column);
  if (fault.evidence == Evidence::none) doubt_or_assume(prover, feed, fault);
  const bool is_worth_advice = fault.column != nullptr && !is_known_to_stand_still(model, feed);
  if (is_worth_advice || fault.evidence != Evidence::none)
    prover.found(prover.breaks.unwatched_inputs, fault);
}

void check_partner(Prover& prover, const Feed& feed, const Watch& partner) {
  // A join to a version ties its rows to that version's start, however long they go on coming.
  const bool is_joined_to_version = has_trait(filtered_column(*partner.way->window), Trait::is_version).holds;
  const std::optional<Values> tying = is_joined_to_version ? tying_values(feed) : std::nullopt;
  if (tying && gives_days(feed, *tying))
    return prover.found(prover.breaks.unwatched_inputs,
                        {Evidence::shown, Gives::days, feed.scan, feed.site, partner.condition});
  prover.assume_that(fmt::format(
      "no row of `{}` arrives or changes once the filter has passed the rows that it is joined to",
      label_of(*feed.scan)));
}

}  // namespace tidemark
