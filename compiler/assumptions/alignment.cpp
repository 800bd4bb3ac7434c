#include "compiler/assumptions/alignment.h"

#include <fmt/core.h>
#include <algorithm>
#include <memory>
#include <unordered_map>

#include "compiler/assumptions/guesser.h"
#include "compiler/assumptions/origin_memo.h"
#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/bind/binding.h"
#include "compiler/bind/declared.h"
#include "compiler/functions/units.h"
#include "compiler/properties/dependencies.h"
#include "compiler/properties/keys.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

using Kind = Alignment::Kind;

/// Whether each start of an `outer` period is also the start of an `inner` one.
bool falls_on(TimeUnit outer, TimeUnit inner) {
  return outer >= inner && (inner != TimeUnit::week || outer == inner);
}

enum class Relation { none, doubtful, same_clock, same_value };

/// What is needed to compare a value with a time.
struct Lineage {
  std::vector<Meaning> sources;  ///< One for each origin, sorted.
  const Value* first_source = nullptr;
  Meaning first_zone = 0;
  Role role;
  bool is_time = false;

  bool has_source(Meaning source) const { return std::binary_search(sources.begin(), sources.end(), source); }
};

Lineage lineage_from(const std::vector<Origin>& origins) {
  if (origins.empty()) return {};
  Lineage lineage{.first_source = origins.front().value, .first_zone = origins.front().zone};
  for (const Origin& origin : origins) lineage.sources.push_back(origin.value->meaning);
  std::sort(lineage.sources.begin(), lineage.sources.end());
  lineage.is_time = std::any_of(origins.begin(), origins.end(), [](const Origin& origin) {
    return !origin.is_clock() &&
           (is_time(type_by_name(origin.name())) || is_time(type_of(*origin.value).type));
  });
  lineage.role = role_of(origins);
  return lineage;
}

const Lineage& lineage_of(const Value& value) {
  static const Lineage constant;
  if (value.table == nullptr) return constant;
  // The memo of a value that has a table keeps it alive.
  return *ask_of_origins(value, [](const std::vector<Origin>& origins) {
    return std::make_shared<const Lineage>(lineage_from(origins));
  });
}

/// `received_at` is an instant of its own, whereas `partition_date` may well be the day of the event.
bool is_arrival(const Lineage& time) {
  return time.role.tracks_arrival() &&
         (time.role.has_evidence() || grain_of(*time.first_source) == TimeUnit::none);
}

/// A table often holds one moment twice, as `block_time` and `block_date`, with no SQL that says so.
Relation relation_between(const Lineage& input, const Lineage& group) {
  const auto is_shared = [&](Meaning source) { return group.has_source(source); };
  if (std::any_of(input.sources.begin(), input.sources.end(), is_shared)) return Relation::same_value;
  if (!group.is_time) return Relation::none;
  const Role ours = input.role;
  const Role theirs = group.role;
  if (ours.role == theirs.role || (ours.is_business_time() && theirs.is_business_time())) {
    return ours.role == TimeRole::unknown ? Relation::doubtful : Relation::same_clock;
  }
  return (ours.has_evidence() || is_arrival(input)) && theirs.has_evidence() ? Relation::none
                                                                             : Relation::doubtful;
}

Kind alignment_with_period(const Window& window, std::optional<TimeUnit> period) {
  if (!period) return Kind::unknown;
  const std::optional<TimeUnit> input = grain_of(*window.input);
  if (*period == TimeUnit::none || (input && falls_on(*input, *period))) return Kind::whole;
  if (!window.bound.grain || (!input && *period <= TimeUnit::day)) return Kind::unknown;
  if (!falls_on(*window.bound.grain, *period)) return Kind::cuts;
  // Past the start of a period, a timestamp loses one instant, but a date a whole day.
  return window.comparison != Comparison::from && input >= TimeUnit::day ? Kind::cuts : Kind::whole;
}

/// Local days start at another instant than the days that the filter counts in.
bool is_in_other_zone(const Window& window, const Lineage& input, const Lineage& group) {
  return input.sources.size() == 1 && input.sources == group.sources && input.first_zone == 0 &&
         group.first_zone != 0 && window.bound.zone == 0;
}

/// Whether groups may follow an input's time in a way that we cannot see.
class Follower {
 public:
  explicit Follower(const Lineage& input) : input_(input), is_by_arrival_(is_arrival(input)) {}

  bool may_follow(const Values& groups) {
    bool may = false;
    walk(groups, [&](const Value& part) {
      if (!may)
        may = part.kind == Value::Kind::alternatives ? follows_in_all_arms(part) : follows_itself(part);
      return may || part.kind == Value::Kind::alternatives ? Next::skip : Next::enter;
    });
    return may;
  }

 private:
  /// One arm of a union in which it does not is enough to cut a group.
  bool follows_in_all_arms(const Value& column) {
    if (const auto known = unions_.find(&column); known != unions_.end()) return known->second;
    return unions_[&column] =
               std::all_of(column.args.begin(), column.args.end(),
                           [&](const Value* arm) { return arm->reads.is_constant() || may_follow({arm}); }) &&
               !column.reads.is_constant();
  }

  bool follows_itself(const Value& part) const {
    if (part.reads.random || part.is_window() || part.kind == Value::Kind::missing ||
        input_.has_source(part.meaning) || (part.reads.unknown && part.kind != Value::Kind::reference))
      return true;
    if (part.kind == Value::Kind::expression) return false;
    // A declaration is found at the input that has it, so a reference needs no search unless its name fits.
    const auto has = [&](Trait trait) {
      return (part.kind == Value::Kind::input || name_suggests(part.name, trait)) && has_trait(part, trait);
    };
    return has(Trait::arrives_together) ||
           (!is_by_arrival_ && (has(Trait::is_calendar_part) || is_time(type_by_name(part.name))));
  }

  const Lineage& input_;
  bool is_by_arrival_;
  std::unordered_map<const Value*, bool> unions_;
};

Alignment whole_if(Assumptions assumptions) {
  return {.kind = Kind::whole, .assumptions = std::move(assumptions)};
}

/// What it rests on that a window passes whole periods of a group that is a time.
Assumptions period_assumptions(const Window& window, const Value& group, Relation relation) {
  Guesses guesses = window.bound.guesses;
  const std::optional<TimeUnit> grain = grain_of(*window.input);
  if (grain > stated_grain_of(*window.input))
    guesses.push_back({Guess::Kind::holds_period, window.input, *grain});
  Assumptions assumptions = assumptions_of(guesses);
  if (relation == Relation::same_clock) {
    const std::string claim =
        fmt::format("`{}` and `{}` are the same moment", describe(group), describe(*window.input));
    assumptions.push_back({true, Basis::name, claim});
  }
  return assumptions;
}

Alignment alignment_by_time(const Window& window, const std::vector<Group>& groups) {
  const Lineage& input = lineage_of(*window.input);
  Alignment result{Kind::cuts, &window};
  Values others;
  for (const Group& group : groups) {
    const Lineage& lineage = lineage_of(*group.value);
    // A column that a table is partitioned by in periods is a time, whatever it is called.
    const bool is_unnamed_time = group.grain != TimeUnit::none && !lineage.is_time && !is_arrival(input);
    const Relation related = relation_between(input, lineage);
    const Relation relation = related == Relation::none && is_unnamed_time ? Relation::doubtful : related;
    if (relation == Relation::none) {
      others.push_back(group.value);
      continue;
    }
    std::optional<TimeUnit> period = grain_of(*group.value);
    if (group.grain != TimeUnit::none) period = std::max(period.value_or(group.grain), group.grain);
    Kind kind = relation == Relation::doubtful ? Kind::unknown : alignment_with_period(window, period);
    if (kind == Kind::whole && period == TimeUnit::day && is_in_other_zone(window, input, lineage))
      kind = Kind::cuts;
    if (kind == Kind::whole) return whole_if(period_assumptions(window, *group.value, relation));
    if (kind == Kind::unknown) result.kind = Kind::unknown;
    if (kind == Kind::cuts)
      result.period = result.period == TimeUnit::none ? *period : std::min(result.period, *period);
  }
  for (const Value* other : others) {
    Assumption together = has_trait(*other, Trait::arrives_together);
    if (together) return whole_if({std::move(together)});
  }
  std::erase_if(others,
                [](const Value* other) { return has_trait(*other, Trait::arrives_together).is_declared(); });
  if (Follower(input).may_follow(others)) result.kind = Kind::unknown;
  return result;
}

/// A parent that stamps its rows writes all those of one key in one run, and so with one stamp.
std::optional<Assumptions> written_together(const Value& time, const Table& table,
                                            const std::vector<Group>& groups) {
  const Value& stamp = within_model(time);
  if (stamp.kind != Value::Kind::input || stamp.target == nullptr || stamp.reads.stored) return std::nullopt;
  if (!stamp.target->reads.clock || stamp.target->reads.row) return std::nullopt;
  const Values key = unique_key_of(*stamp.table);
  return key.empty() ? std::nullopt : determined_by(table, groups, key);
}

}  // namespace

bool is_same_clock(const Value& a, const Value& b) {
  return relation_between(lineage_of(a), lineage_of(b)) >= Relation::same_clock;
}

std::vector<Group> as_groups(const Values& values) {
  std::vector<Group> groups;
  for (const Value* value : values) groups.push_back({value});
  return groups;
}

std::optional<Assumptions> determined_by(const Table& table, const std::vector<Group>& groups,
                                         const Values& values) {
  Values exact;
  for (const Group& group : groups) {
    if (group.grain == TimeUnit::none || grain_of(*group.value) >= group.grain) exact.push_back(group.value);
  }
  const std::optional<Guesses> guesses =
      needed_guesses(table, exact, name_guesser(),
                     [&](Dependencies& dependencies) { return dependencies.determine_all(values); });
  return guesses ? std::optional(assumptions_of(*guesses)) : std::nullopt;
}

Alignment alignment_of(const Window& window, const Table& table, const std::vector<Group>& groups) {
  std::optional<Assumptions> assumed = determined_by(table, groups, {window.input});
  // `max(t) over (partition by customer)` is the same in all the rows of a customer.
  if (const Value& call = within_model(*window.input);
      !assumed && call.is_window() && call.order.empty() && !call.expr->window->frame)
    assumed = determined_by(table, groups, call.partition);
  if (!assumed) assumed = written_together(*window.input, table, groups);
  return assumed ? whole_if(std::move(*assumed)) : alignment_by_time(window, groups);
}

}  // namespace tidemark
