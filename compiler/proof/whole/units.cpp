// A write that replaces a group, a partition or a table needs all of its rows.

#include "compiler/proof/whole/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compiler/adapter/batch_time.h"
#include "compiler/assumptions/guesser.h"
#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/left_behind/unit_check.h"
#include "compiler/proof/removals.h"
#include "compiler/proof/whole/deciding_rows.h"
#include "compiler/proof/words.h"
#include "compiler/properties/dependencies.h"

namespace tidemark {
namespace {

using Replaced = PartialOverwrite::Replaced;

bool differs_from_full_refresh(const Limit& limit) {
  const auto reads_other_rows = [](const Way& way) {
    return way.kind != Way::Kind::window && way.kind != Way::Kind::other;
  };
  return limit.condition->is_incremental_only || std::ranges::any_of(limit.ways(), reads_other_rows);
}

void check_table(Prover& prover, Replaced unit, Span setting) {
  const std::vector<Limit>& limits = prover.flow.limits;
  const auto limit = std::find_if(limits.begin(), limits.end(), differs_from_full_refresh);
  if (limit != limits.end()) {
    prover.found(prover.breaks.partial_overwrites,
                 {Evidence::always, unit, setting, limit->condition, limit->window()});
  } else if (prover.model.batch) {
    prover.found(prover.breaks.partial_overwrites,
                 {Evidence::always, unit, setting, prover.model.batch->condition});
  }
}

/// Whether a limit that seems to cut units may leave whole all those that a run writes. A unit that is dated
/// by its earliest row lies inside the window, and a second window beside one on the unit is there to prune.
bool may_select_whole_units(const Limit& limit, const std::vector<Group>& groups, bool has_window_on_unit) {
  const Window* window = limit.window();
  if (window == nullptr) return false;
  const Role role = role_of(*window->input);
  if (has_window_on_unit && !(role.tracks_arrival() && role.is_sure)) return true;
  return !limit.is_direct && std::ranges::any_of(groups, [&](const Group& group) {
    const Values sources = sources_of(*group.value);
    return sources.size() == 1 && sources.front()->is_aggregate() &&
           is_decided_by_first_row(*sources.front()) &&
           is_same_clock(*sources.front()->args.front(), *window->input);
  });
}

/// Several arms fill one unit, and a run does not take them from the same bound.
bool mixes_windows_of_arms(const Prover& prover, const std::vector<Group>& groups) {
  const auto is_own_to_arm = [](const Group& group) { return differs_by_arm(*group.value); };
  const auto is_a_period = [](const Group& group) { return is_time(type_of(*group.value).type); };
  if (std::ranges::any_of(groups, is_own_to_arm) || !std::ranges::all_of(groups, is_a_period)) return false;
  std::set<Meaning> bounds;
  for (const Feed& feed : prover.flow.feeds) {
    if (feed.tie != Feed::Tie::rows || feed.join != nullptr || feed.miss) continue;
    const Window* window = feed.watches.empty() ? nullptr : feed.watches.back().way->window;
    if (!feed.watches.empty() && (feed.watches.size() > 1 || feed.watches.back().is_picked ||
                                  window == nullptr || window->limit == nullptr))
      return false;
    bounds.insert(window != nullptr ? window->limit->meaning : 0);
  }
  return bounds.size() > 1;
}

void check_replaced_groups(Prover& prover, const std::vector<Limit>& limits, const std::vector<Group>& groups,
                           Replaced unit, Span setting) {
  const ModelFacts& model = prover.model;
  const std::string what = unit == Replaced::key      ? key_text(model)
                           : unit == Replaced::window ? "batch"
                                                      : "partition";
  std::vector<const Limit*> whole;
  std::vector<std::pair<const Limit*, Alignment>> others;
  for (const Limit& limit : limits) {
    Alignment alignment = alignment_of(limit, *model.output, groups);
    if (!differs_from_full_refresh(limit) && alignment.kind != Alignment::Kind::whole) continue;
    prover.assume(alignment.assumptions);
    if (alignment.kind == Alignment::Kind::whole) {
      whole.push_back(&limit);
    } else {
      others.emplace_back(&limit, std::move(alignment));
    }
  }
  for (const auto& other : others) {
    const Limit& limit = *other.first;
    const Alignment& alignment = other.second;
    // A limit that selects whole groups makes up for a wider one that does not.
    if (std::any_of(whole.begin(), whole.end(),
                    [&](const Limit* narrow) { return lies_inside(*narrow, limit); })) {
      prover.assume_that(
          fmt::format("no selected {} has a row that fails `{}`", what, limit.condition->site.excerpt()));
    } else if (alignment.kind == Alignment::Kind::unknown ||
               may_select_whole_units(limit, groups, !whole.empty())) {
      prover.doubt(place_of(model, *limit.condition),
                   fmt::format("nothing shows that the filter selects all rows of each {}", what));
    } else {
      const Window* window = alignment.window != nullptr ? alignment.window : limit.window();
      return prover.found(prover.breaks.partial_overwrites,
                          {Evidence::always, unit, setting, limit.condition, window, alignment.period});
    }
  }
  if (others.empty() && mixes_windows_of_arms(prover, groups))
    return prover.doubt(setting, fmt::format("the arms of a union start at different times, so a run may "
                                             "replace a {} with the rows of only one",
                                             what));
  if (others.empty() && !whole.empty())
    prover.argue(fmt::format("the filter selects all rows of each {} that it touches", what));
}

/// A run that is repeated for its date selects the same rows, unless a watermark has moved since.
bool is_run_date_of(const ModelFacts& model, const Value& partition) {
  const auto hangs_on_date = [](const Slice& slice) {
    return slice.window->bound.anchor == Anchor::parameter;
  };
  return partition.reads.parameter && !partition.reads.row && model.run_stamp() != nullptr &&
         !model.excludes_stored_rows() && std::ranges::all_of(model.slices, hangs_on_date);
}

void check_partitions(Prover& prover) {
  const ModelFacts& model = prover.model;
  std::vector<Group> groups;
  for (const Setting& partition : model.partitions) {
    if (partition.value == nullptr || partition.value->kind == Value::Kind::missing)
      return prover.doubt(partition.configured.span, "the partition column could not be read");
    if (is_run_date_of(model, *partition.value)) return prover.assume(prover.keeps_history());
    groups.push_back({partition.value, partition.configured.grain});
  }
  if (groups.empty())
    return prover.doubt(model.span_of("incremental_strategy"), "the partitions are not known");
  check_replaced_groups(prover,
                        model.batch ? std::vector<Limit>{{model.batch->condition}} : prover.flow.limits,
                        groups, Replaced::partition, model.partitions.front().configured.span);
  if (!model.static_partitions.empty() && prover.breaks.partial_overwrites.empty())
    check_listed_partitions(prover);
}

/// Each batch of an input must hold just the rows of the model's own batch.
void check_batches(Prover& prover) {
  const ModelFacts& model = prover.model;
  if (!model.batch)
    return prover.doubt(model.span_of("event_time"), "the model's `event_time` could not be read");
  const Condition& batch = *model.batch->condition;
  for (const Limit& limit : prover.flow.limits) {
    const Alignment alignment = alignment_of(limit, *model.output, {{batch.event_time, batch.batch_size}});
    prover.assume(alignment.assumptions);
    const bool is_by_arrival =
        limit.condition->event_time != nullptr && role_of(*limit.condition->event_time).tracks_arrival();
    if (alignment.kind == Alignment::Kind::cuts && is_by_arrival &&
        model.write.effect == WriteEffect::replaces_partitions)
      return prover.found(prover.breaks.partial_overwrites,
                          {Evidence::always, Replaced::partition, model.span_of("event_time"),
                           limit.condition, limit.window()});
    if (alignment.kind != Alignment::Kind::whole)
      prover.doubt(model.span_of("event_time"),
                   "nothing shows that an input's batch holds all rows of the model's batch");
  }
}

void check_replaced_window(Prover& prover) {
  const ModelFacts& model = prover.model;
  if (model.write.is_microbatch) return check_batches(prover);
  for (const Predicate& predicate : model.predicates) {
    if (predicate.rows == nullptr)
      return prover.doubt(predicate.configured.span, "this predicate could not be read");
    for (const Condition& condition : predicate.rows->conditions) {
      if (windows_of(condition).size() == 1) {
        check_cleared_window(prover, windows_of(condition).front(), predicate.configured.span);
      } else if (!upper_limit_of(*condition.test)) {
        prover.doubt(predicate.configured.span, "which rows this predicate deletes could not be told");
      }
    }
  }
}

void check_hooks(Prover& prover) {
  for (const Deletion& deletion : prover.model.deletions()) {
    if (deletion.rows == nullptr) continue;
    const Span span = deletion.rows->site.span();
    const auto refills = [](const Limit& limit) {
      return limit.has_only(Way::Kind::unseen) ||
             (limit.window() != nullptr && limit.window()->bound.anchor == Anchor::stored);
    };
    if (std::all_of(prover.flow.limits.begin(), prover.flow.limits.end(), refills) &&
        (empties_table(deletion) || cleared_window(deletion) != nullptr))
      continue;
    if (empties_table(deletion)) check_table(prover, Replaced::table, span);
    if (const Window* window = cleared_window(deletion)) check_cleared_window(prover, *window, span);
  }
}

/// A filter takes all the elements of a row, or none.
bool is_key_of_unnested_row(const ModelFacts& model) {
  const Values key = model.key_values();
  const std::optional<FinerGrain> finer = finer_grain(model, key);
  const auto is_time_part = [](const Value* part) { return is_time(type_of(*part).type); };
  return finer && finer->split->kind == Split::Kind::unnest && std::ranges::none_of(key, is_time_part) &&
         !model.excludes_stored_rows();
}

bool is_declared_group(const Value& part) {
  const Values columns = input_columns_of(part);
  return std::any_of(columns.begin(), columns.end(),
                     [](const Value* column) { return is_denied(has_trait(*column, Trait::is_key)); });
}

}  // namespace

static bool finds_group_key(const ModelFacts& model) {
  const Values key = model.key_values();
  if (key.empty() || model.has_unique_test_on_key()) return false;
  if (const std::optional<FinerGrain> finer = finer_grain(model, key)) return !finer->is_doubtful;
  if (key.size() != 1 || Dependencies(*model.output, key, &name_guesser()).identify_row(*model.output))
    return false;
  if (is_declared_group(*key[0])) return true;
  bool is_grouped = false;
  walk(*model.output, [&](const Table& table) {
    is_grouped |= table.kind == Table::Kind::select && !keys_of(table).empty();
    return Next::enter;
  });
  const std::vector<Origin> origins = origins_of(*key[0]);
  if (is_grouped || origins.size() != 1 || origins[0].scan() == nullptr) return false;
  const bool has_finer_key = !model.properties->unique.empty() || !keys_of(*origins[0].scan()).empty();
  if (grain_of(*key[0]) >= TimeUnit::day) return has_finer_key || origins[0].cut >= TimeUnit::day;
  return has_finer_key && names_parent_of(origins[0].name(), origins[0].scan()->label);
}

// Each joined input asks.
bool is_group_key(const ModelFacts& model) {
  return model.next_run->remember<bool>(model.output, [&] { return finds_group_key(model); });
}

void check_units_are_whole(Prover& prover) {
  const ModelFacts& model = prover.model;
  // The stored rows may be the rest of each unit. `check_carried_values` says whether they are.
  if (model.carries_stored_rows()) return;
  check_hooks(prover);
  if (replaces_all_rows(model))
    return check_table(prover, Replaced::table, model.span_of("incremental_strategy"));
  switch (model.write.effect) {
    case WriteEffect::replaces_partitions:
      if (model.batch) check_batches(prover);
      return check_partitions(prover);
    case WriteEffect::replaces_window: return check_replaced_window(prover);
    case WriteEffect::replaces_groups:
      if (!is_group_key(model)) return;
      if (is_key_of_unnested_row(model))
        return prover.assume_that(
            fmt::format("the rows of one {} are the elements of one input row", key_text(model)));
      return check_replaced_groups(prover, prover.flow.limits, as_groups(model.key_values()), Replaced::key,
                                   model.span_of("unique_key"));
    case WriteEffect::merges:
      for (const MergeClause& clause : model.write.merge.not_matched_by_source) {
        if (clause.condition.text.empty() && clause.action != MergeClause::Action::skip)
          return check_table(prover, Replaced::unmatched_rows, clause.span);
        prover.doubt(clause.span, "the merge changes some of the stored rows that a run does not select");
      }
      return;
    default: return;
  }
}

}  // namespace tidemark
