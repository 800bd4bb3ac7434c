#include "compiler/facts/finer_grain.h"

#include <algorithm>

#include "compiler/assumptions/attributes.h"
#include "compiler/assumptions/guesser.h"
#include "compiler/assumptions/names.h"
#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/bind/calls.h"
#include "compiler/properties/dependencies.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

/// A longer list is that of `group by all` over values that are only carried along.
constexpr size_t most_extras = 5;

bool reads_from(const Values& values, const Member& member) {
  bool reads = false;
  walk(values, [&](const Value& value) {
    reads |= value.member == &member || value.kind == Value::Kind::unknown;
    return value.kind == Value::Kind::input ? Next::skip : Next::enter;
  });
  return reads;
}

/// The lines are joined to the rows that give the key, or the key is the id of what they are lines of.
bool is_key_of_parent(const Values& key, const Split& lines) {
  if (lines.join != nullptr) return !reads_from(key, *lines.join);
  const Value& column = underlying(*key.front());
  return key.size() == 1 && column.table == lines.table && names_parent_of(column.name, lines.table->label) &&
         !has_trait(column, Trait::is_line);
}

/// A row number can tell any rows apart, and so can an aggregate.
bool has_fold(const Value& part) {
  bool has = false;
  walk({&part}, [&](const Value& value) {
    has |= value.is_window() || value.is_aggregate();
    return value.kind == Value::Kind::input ? Next::skip : Next::enter;
  });
  return has;
}

/// The rows were picked by a join to the greatest or least value for each key, so only a tie leaves two.
bool needs_a_tie(const Split& split, Dependencies& dependencies) {
  const auto is_best_of_key = [&](const Value* side) {
    const Value& value = within_model(*side);
    return value.is_aggregate() && function_of(value).picks_a_row() &&
           dependencies.determine_all(value.table->groups);
  };
  bool does = false;
  walk(*split.table, [&](const Table& table) {
    for (const auto& [left, right] : equalities_of(table))
      does |= is_best_of_key(left) || is_best_of_key(right);
    return Next::enter;
  });
  return does && split.kind == Split::Kind::grouping;
}

/// A test names one key of an input. An id of that input which is no part of it may well be another.
bool may_hold_other_key(const Split& split, const Values& key) {
  return split.kind == Split::Kind::test && std::ranges::any_of(key, [&](const Value* part) {
           const Value& column = within_model(*part);
           return column.kind == Value::Kind::input && column.table == split.table &&
                  names_identifier(column.name) && !contains(split.values, &column);
         });
}

/// People group by a row's attributes only to carry them along.
bool may_depend_on(const Value& extra, const Values& key) {
  // A measure that is grouped by, or a value that is itself computed for a group, is only carried along.
  const Value& inner = within_model(extra);
  return extra.reads.unknown || inner.is_aggregate() || inner.is_window() || follows_from_key(extra, key);
}

/// A parent that unnests a document is most often joined in a way that picks one element, and one that
/// groups by a joined column has most often joined one row. A lookup is often deduplicated by more columns
/// than its rows differ in.
bool is_unclear_in_parent(const ModelFacts& model, const FinerGrain& finer) {
  const Split& split = *finer.split;
  if (split.table->binding == model.next_run.get()) return false;
  if (split.kind == Split::Kind::deduplication && split.join != nullptr && split.join->is_optional)
    return true;
  if (split.kind == Split::Kind::unnest) return model.next_run->scans.size() > 1;
  return std::all_of(finer.extra.begin(), finer.extra.end(), [](const Value* extra) {
    return extra->member != nullptr && extra->member != &extra->member->owner->members.front();
  });
}

}  // namespace

std::optional<FinerGrain> finer_grain(const ModelFacts& model, const Values& key) {
  const auto is_unclear = [](const Value* part) {
    return part->reads.unknown || part->reads.random || has_fold(*part);
  };
  if (splits_of(*model.output).empty() || std::any_of(key.begin(), key.end(), is_unclear))
    return std::nullopt;
  Dependencies dependencies(*model.output, key, &name_guesser());

  std::optional<FinerGrain> found;
  for (const Split& split : splits_of(*model.output)) {
    if (split.table->binding != model.output->binding) dependencies.include(*split.table);
    FinerGrain finer{&split};
    for (const Value* value : split.values) {
      if (!dependencies.determine(*value)) finer.extra.push_back(value);
    }
    const bool is_unnest = split.kind == Split::Kind::unnest;
    const bool is_written_out =
        split.kind == Split::Kind::grouping || split.kind == Split::Kind::deduplication;
    // A key that shares nothing with the split may be another name for the same rows.
    const bool is_related = split.kind == Split::Kind::lines
                                ? is_key_of_parent(key, split)
                                : is_unnest || dependencies.determine_any(split.values);
    if (finer.extra.empty() || !is_related) continue;
    // A test lists a time because the rows differ in it, and not to carry it along.
    const auto may_depend = [&](const Value* extra) {
      const bool dates_versions =
          split.kind == Split::Kind::test && role_by_name(extra->name).tracks_arrival();
      return !dates_versions && may_depend_on(*extra, key);
    };
    // A slip leaves one column out of the key. Several are more often grouped by to carry them along.
    finer.has_unexplained_parts =
        is_written_out && finer.extra.size() <= most_extras &&
        std::ranges::count_if(finer.extra, std::not_fn(may_depend)) > 1 &&
        std::ranges::none_of(finer.extra, [](const Value* extra) { return is_period(*extra); });
    finer.is_doubtful = finer.extra.size() > most_extras || finer.has_unexplained_parts ||
                        is_unclear_in_parent(model, finer) || needs_a_tie(split, dependencies) ||
                        may_hold_other_key(split, key) ||
                        (!is_unnest && std::all_of(finer.extra.begin(), finer.extra.end(), may_depend));
    if (!finer.is_doubtful) return finer;
    found = std::move(finer);
  }
  return found;
}

}  // namespace tidemark
