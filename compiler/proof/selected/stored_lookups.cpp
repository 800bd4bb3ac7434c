// A filter that looks each row up in the table sees a change only if it compares what changed.

#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/time_roles.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/removals.h"
#include "compiler/proof/selected/selected.h"
#include "compiler/proof/version_tests.h"
#include "compiler/proof/words.h"
#include "compiler/properties/dependencies.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

using Cause = SkippedChanges::Cause;

/// Those that must be equal, and a time that the stored one must have reached.
Values values_held_against_table(const Way& way) {
  Values values = way.own_values();
  const bool is_not_exists =
      way.kind == Way::Kind::unseen && way.test != nullptr && way.test->is(sql::ExprKind::negation);
  for (const Link& link : is_not_exists ? links_of(*way.test->args[0]) : std::vector<Link>()) {
    if (!link.is_equality && link.own_is_later) values.push_back(link.other);
  }
  return values;
}

/// Whether the values that are looked up in the table change whenever the row does.
bool tells_versions_apart(const Way& way, const Feed& feed) {
  const InputAssumptions& input = assumptions_about(feed);
  for (const Value* value : values_held_against_table(way)) {
    for (const Value* column : input_columns_of(*value)) {
      const Clock* clock = column->table == feed.scan ? input.clock(column->name) : nullptr;
      if (clock != nullptr && clock->role.tracks_arrival()) return true;
    }
  }
  return false;
}

/// A value that is made of more columns than a key has, here or in a parent.
bool is_digest_of_row(const Value* value) {
  const Value& digest = underlying(*value);
  return digest.kind == Value::Kind::expression && input_columns_of(digest).size() > most_parts_of_a_key;
}

/// A hash, here or in a parent, of all that the model stores of a feed, times aside.
bool is_digest_of_stored(const Prover& prover, const Value& value, const Feed& feed) {
  const Value& digest = underlying(value);
  const Values parts = digest.kind == Value::Kind::expression ? input_columns_of(digest) : Values();
  const auto is_covered = [&](const Value* column) {
    if (column->kind != Value::Kind::input || column->table != feed.scan || is_time(type_of(*column).type))
      return true;
    const Value& source = underlying(*column);
    return std::ranges::all_of(input_columns_of(source),
                               [&](const Value* part) { return contains(parts, part); });
  };
  return parts.size() > 1 && !prover.model.output->is_open &&
         std::ranges::all_of(prover.used.all(), is_covered);
}

/// A stored column that is not among the several of which the model compares a hash; null if there is none.
const Value* left_out_of_digest(const Prover& prover, const Way& way, const Feed& feed) {
  const auto is_hash = [](const Value* value) { return input_columns_of(*value).size() > 1; };
  if (way.kind != Way::Kind::unseen || std::ranges::none_of(way.own_values(), is_hash) ||
      tells_versions_apart(way, feed))
    return nullptr;
  const auto found = std::ranges::find_if(prover.used.all(), [&](const Value* column) {
    return column->kind == Value::Kind::input && column->table == feed.scan &&
           prover.used.column_of(*column) != nullptr && column->target == nullptr &&
           !is_time(type_of(*column).type) && !is_computed_from(way.own_values(), *column);
  });
  return found != prover.used.all().end() ? *found : nullptr;
}

/// The comparison covers more than the key, so it is there to notice changes.
bool compares_values(const Prover& prover, const Way& way, const Feed& feed) {
  const auto is_digest = [&](const Value* value) {
    return is_digest_of_row(value) || is_digest_of_stored(prover, *value, feed);
  };
  if (way.kind == Way::Kind::differs || std::ranges::any_of(way.own_values(), is_digest)) return true;
  const Values key = prover.model.key_values();
  const bool keeps_versions =
      std::any_of(key.begin(), key.end(), [](const Value* part) { return part->reads.clock; });
  if (key.empty() || keeps_versions) return keeps_versions;
  return !determined_by(*prover.model.output, as_groups(key), way.own_values()) ||
         way.compared.size() > key.size();
}

/// A new row changes its group's aggregates, but none of the values that it is grouped by.
bool looks_up_groups(const Way& way, const Feed& feed) {
  return way.kind == Way::Kind::unseen && std::ranges::any_of(feed.folds, [&](const Fold* fold) {
           const auto is_group = [&](const Value* value) {
             return std::ranges::count(fold->groups, within_model(*value).meaning,
                                       [](const Value* group) { return within_model(*group).meaning; }) > 0;
           };
           return fold->kind == Fold::Kind::grouping && !fold->calls.empty() &&
                  std::ranges::all_of(way.own_values(), is_group);
         });
}

/// Whether a column is one of those that a lookup compares or hashes, or is made of them alone.
bool is_compared(const Value& column, const Way& way) {
  const Values parts = input_columns_of(underlying(column));
  return std::ranges::all_of(parts, [&](const Value* part) {
    const bool is_hashed = std::ranges::any_of(way.own_values(), [&](const Value* value) {
      return !is_time(type_of(*value).type) && is_computed_from({value}, *part);
    });
    return is_hashed || std::ranges::count(way.own_values(), part->meaning, &Value::meaning) > 0;
  });
}

/// The model stores nothing of a feed but the values that it looks up and the time of their load, so a
/// changed row is a new one.
bool stores_only_compared(const Prover& prover, const Way& way, const Feed& feed) {
  return !prover.model.output->is_open && std::ranges::all_of(prover.used.all(), [&](const Value* value) {
    if (value->kind != Value::Kind::input || value->table != feed.scan)
      return !value->is_aggregate() && !value->is_window();
    return role_of(*value).role == TimeRole::load || is_compared(*value, way);
  });
}

/// Another arm of a union takes the feed's rows that the table has already.
bool has_arm_for_known_keys(const Prover& prover, const Feed& feed) {
  return std::ranges::any_of(prover.flow.feeds, [&](const Feed& other) {
    const Value* test = other.miss ? other.miss->condition->test : nullptr;
    return other.scan == feed.scan && test != nullptr && test->reads.stored && is_search(*test);
  });
}

/// A stored window function by which a new row changes older ones; null if there is none.
const Value* call_that_looks_ahead(const Prover& prover, const Feed& feed) {
  for (const Fold* fold : feed.folds) {
    if (fold->kind != Fold::Kind::window || fold->order.empty() || fold->only_looks_back() ||
        fold->is_settled())
      continue;
    if (prover.used.column_of(*fold->calls.front()) != nullptr) return fold->calls.front();
  }
  return nullptr;
}

/// The lookup is one of several arms that pick the groups to rebuild, and another finds changes by a clock.
bool is_one_of_several_picks(const Watch& watch) {
  if (!watch.is_picked) return false;
  return std::ranges::any_of(watch.condition->table->binding->tables, [&](const Table& table) {
    return table.branches.size() > 1 && contains(table.branches, watch.condition->table) &&
           std::ranges::any_of(table.branches, [](const Table* arm) { return !arm->has_stored_rows; });
  });
}

/// The rows that the table lacks pick others by another value, so stored rows are selected too.
bool picks_wider_groups(const Prover& prover, const Watch& watch) {
  const Meaning sought = watch.way->own_values().front()->meaning;
  const auto is_wider = [&](const Way& way) {
    return way.kind == Way::Kind::picks && std::ranges::count(way.own_values(), sought, &Value::meaning) == 0;
  };
  return watch.is_picked && std::ranges::any_of(prover.flow.limits, [&](const Limit& limit) {
           return std::ranges::any_of(limit.ways(), is_wider);
         });
}

/// The `lag` by which a feed keeps a value that comes back, if the lookup takes it for one that is stored.
const Value* test_of_returning_value(const Prover& prover, const Way& way, const Feed& feed) {
  const Fold* fold = way.kind == Way::Kind::unseen ? version_test_of(feed) : nullptr;
  if (fold == nullptr || prover.used.column_of(*fold->calls.front()) != nullptr) return nullptr;
  const bool searches_all = way.searched != nullptr && !sees_only_latest(way);
  return searches_all && compares_payload_alone(way, *fold) ? fold->calls.front() : nullptr;
}

bool has_other_stored_way(const Watch& watch) {
  const std::vector<Way>& ways = ways_of(*watch.condition);
  return std::any_of(ways.begin(), ways.end(), [&](const Way& way) {
    return &way != watch.way && (way.test->reads.stored || way.kind == Way::Kind::picks);
  });
}

void assume_nothing_is_added(Prover& prover, const Feed& feed, const Way& way) {
  prover.assume_that(fmt::format("no new row of `{}` adds anything to a {} that the table has",
                                 label_of(*feed.scan), list_text(way.own_values())));
}

/// The lookup skips a new row too, if an earlier one had the same values.
void check_new_rows_of_known_keys(Prover& prover, const Feed& feed, const Watch& watch) {
  const Values values = watch.way->own_values();
  const Table& output = *prover.model.output;
  if (Dependencies(output, values).identify_row(*feed.scan)) return;
  const std::string label = label_of(*feed.scan);
  const bool copies_rows = feed.folds.empty() && feed.join == nullptr && !Fold{.groups = values}.is_settled();
  if (copies_rows && has_several_rows_for(*feed.scan, output, values))
    return prover.doubt(watch.condition->site,
                        fmt::format("`{}` can have several rows for each {}, and a later one is never loaded",
                                    label, list_text(values)));
  assume_nothing_is_added(prover, feed, *watch.way);
}

}  // namespace

void check_stored_lookup(Prover& prover, const Feed& feed, const Watch& watch) {
  const std::string label = label_of(*feed.scan);
  const std::string values = list_text(watch.way->own_values());
  if (const Value* call = watch.is_picked ? nullptr : call_that_looks_ahead(prover, feed);
      call != nullptr && !prover.keeps_history())
    prover.doubt(call->site, "a new row can change this for rows that the table has already");
  if (watch.way->compared.empty()) {
    prover.doubt(watch.condition->site, "which values the filter looks up in the table could not be told");
  } else if (const Value* lag = test_of_returning_value(prover, *watch.way, feed)) {
    prover.found(prover.breaks.skipped_changes,
                 {Evidence::shown, Cause::value_returns, watch.condition->site.span(), feed.scan, lag});
  } else if (tells_versions_apart(*watch.way, feed) ||
             (compares_values(prover, *watch.way, feed) && !looks_up_groups(*watch.way, feed))) {
    prover.argue(
        fmt::format("a row of `{}` is selected when the table has no copy with the same {}", label, values));
    prover.assume_that(fmt::format("every change to a row of `{}` shows in {}", label, values));
    if (watch.way->kind == Way::Kind::unseen && !tells_versions_apart(*watch.way, feed))
      assume_nothing_is_added(prover, feed, *watch.way);
    if (const Value* column = left_out_of_digest(prover, *watch.way, feed))
      prover.doubt(
          watch.condition->site,
          fmt::format("`{}` is stored, but the hash that shows a change leaves it out", column->name));
    if (prover.model.only_inserts() && !is_denied(assumptions_about(feed).rows_change))
      prover.assume_that(
          fmt::format("the table is meant to keep the old version of a row of `{}` that changes", label));
  } else if (has_other_stored_way(watch) && (!feed.folds.empty() || assumptions_about(feed).rows_change)) {
    prover.doubt(watch.condition->site,
                 "nothing shows that the other side of this `or` selects every changed row");
  } else if (stores_only_compared(prover, *watch.way, feed)) {
    prover.argue(fmt::format("a row of `{}` gives only its {}, and is selected when the table lacks that",
                             label, values));
    prover.assume_that(
        fmt::format("no {} ever leaves `{}`, or counts as new when it is loaded again", values, label));
  } else if (has_hook_that_reads(prover.model, *feed.scan)) {
    prover.doubt(watch.condition->site,
                 "nothing shows that the hook deletes every stored row that must be selected again");
  } else if (picks_wider_groups(prover, watch) && assumptions_about(feed).rows_change) {
    prover.doubt(watch.condition->site,
                 "nothing shows that each change comes with a new row that picks its group");
  } else if (is_read_in_other_arm(prover, feed) || has_arm_for_known_keys(prover, feed) ||
             is_one_of_several_picks(watch)) {
    prover.doubt(watch.condition->site,
                 "nothing shows that the other arm of the union selects every changed row");
  } else {
    prover.argue(fmt::format("a row of `{}` is selected when the table lacks its {}", label, values));
    check_new_rows_of_known_keys(prover, feed, watch);
    check_written_once(prover, feed, Cause::known_keys, watch.condition->site.span());
  }
}

}  // namespace tidemark
