#include "compiler/proof/flow/watching.h"

#include <algorithm>

#include "compiler/assumptions/time_roles.h"
#include "compiler/bind/binding.h"
#include "compiler/bind/predicates.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/whole/deciding_rows.h"
#include "compiler/source/id_set.h"

namespace tidemark {
namespace {

/// The column of an input that a value is computed from.
struct Trace {
  const Value* column = nullptr;
  const Value* call =
      nullptr;  ///< An aggregate or a window function on the way that a new row need not raise.
};

bool hides_new_rows(const Value& value) {
  const bool is_over_whole_group = value.is_aggregate() || (value.is_window() && value.order.empty());
  if (is_over_whole_group) return function_of(value).combines != Function::Combines::greatest;
  return value.is_window();
}

/// A bare name among several inputs whose columns are not known may be any of theirs.
bool may_be_column_of(const Value& value, const Table& scan) {
  if (value.kind == Value::Kind::input) return value.table == &scan;
  const bool is_unplaced = value.kind == Value::Kind::unknown || value.kind == Value::Kind::missing;
  if (!is_unplaced || !value.args.empty() || value.table == nullptr) return false;
  bool is_beneath = false;
  walk(*value.table, [&](const Table& table) {
    is_beneath |= &table == &scan;
    return Next::enter;
  });
  return is_beneath && (scan.is_open || value.kind == Value::Kind::missing);
}

Trace trace(const Values& roots, const Table& scan) {
  // Every feed asks about every link, and most are a plain column.
  if (roots.size() == 1 && within_model(*roots[0]).kind == Value::Kind::input) {
    const Value& input = within_model(*roots[0]);
    return {input.table == &scan ? &input : nullptr};
  }
  Trace found;
  Values hiding;
  walk(roots, [&](const Value& value) {
    if (found.column != nullptr || value.kind == Value::Kind::subquery) return Next::skip;
    if (may_be_column_of(value, scan)) found.column = &value;
    if (hides_new_rows(value)) hiding.push_back(&value);
    return value.kind == Value::Kind::input || hides_new_rows(value) ? Next::skip : Next::enter;
  });
  for (const Value* call : hiding) {
    // Over all rows, it only says where a series of dates starts.
    const bool is_of_all_rows = call->is_aggregate() && call->table->groups.empty();
    if (found.column == nullptr && !is_of_all_rows) found = {trace(call->args, scan).column, call};
  }
  return found;
}

/// The same, by way of one member of the select alone: a table may be joined to itself.
Trace trace_through(const Value& value, const Entry& entry, const Table& scan) {
  const Values columns = columns_in(value);
  const bool is_of_others = std::all_of(columns.begin(), columns.end(), [&](const Value* column) {
    return column->member != nullptr && column->member != entry.member &&
           column->member->table->has_input_rows;
  });
  return is_of_others ? Trace() : trace({&value}, scan);
}

std::vector<Link> links_of(const Entry& entry) {
  return entry.member != nullptr ? links_of(*entry.member) : links_of(*entry.subquery);
}

/// A join is written at the later of its two tables.
std::vector<Link> links_between(const Entry& entry, const Member* other) {
  if (entry.member == nullptr || other == nullptr) return links_of(entry);
  const bool is_other_later = other->site.range.begin > entry.member->site.range.begin;
  return links_of(is_other_later ? *other : *entry.member);
}

/// Those of the nearest joins at and beneath a select, each once.
std::vector<Link> nearest_links(const Table& select) {
  constexpr size_t most_tables = 200;
  std::vector<Link> links;
  IdSet seen;
  size_t tables = 0;
  walk(select, [&](const Table& table) {
    for (const Member& member : table.members) {
      for (const Link& link : table.members.size() > 1 ? links_of(member) : std::vector<Link>()) {
        if (seen.insert(mix(mix(link.own->meaning, link.is_equality), link.other->meaning)))
          links.push_back(link);
      }
    }
    return ++tables < most_tables ? Next::enter : Next::skip;
  });
  return links;
}

/// Those of them that name a column of the input. Every feed asks, once for each limit.
const std::vector<Link>& links_beneath(const Table& select, const Table& scan) {
  const Binding& binding = *select.binding;
  return binding.remember<std::vector<Link>>(&select, std::hash<const Table*>()(&scan), [&] {
    const auto& nearest = binding.remember<std::vector<Link>>(&select, [&] { return nearest_links(select); });
    std::vector<Link> links;
    std::ranges::copy_if(nearest, std::back_inserter(links),
                         [&](const Link& link) { return trace({link.own}, scan).column != nullptr; });
    return links;
  });
}

/// A row that is joined to the dates from its own on, as a version is to a calendar, affects no earlier one.
bool starts_a_range(const std::vector<Link>& links, const Value& time) {
  return std::any_of(links.begin(), links.end(), [&](const Link& link) {
    return !link.is_equality && !link.own_is_later && is_time(type_of(*link.own).type) &&
           input_of(*link.other) == input_of(time);
  });
}

/// Whether a changed row that is found on one side leads to itself on the other, and not to its parent or the
/// like.
bool finds_same_row(const Value& ours, const Value& theirs, const Table& scan) {
  const Value* own = trace({&ours}, scan).column;
  const Value* other = trace({&theirs}, scan).column;
  return own == nullptr || other == nullptr || own == other;
}

/// The feed of `picker` through which a change to the same input picks the rows to rebuild; null if none
/// does.
const Feed* picking_feed(const Feed& feed, const Flow& picker, const std::vector<Equality>& compared) {
  const auto leads_back = [&](const Equality& pair) {
    return finds_same_row(*pair.first, *pair.second, *feed.scan);
  };
  if (std::none_of(compared.begin(), compared.end(), leads_back)) return nullptr;
  const auto found = std::find_if(picker.feeds.begin(), picker.feeds.end(), [&](const Feed& other) {
    return other.scan == feed.scan && !other.miss && other.tie <= Feed::Tie::optional;
  });
  return found != picker.feeds.end() ? &*found : nullptr;
}

std::vector<Watch> picked(const Feed& picker) {
  std::vector<Watch> watches = picker.watches;
  for (Watch& watch : watches) watch.is_picked = true;
  return watches;
}

bool is_read_through(const Value* value, const Member& side) {
  bool is_read = false;
  walk({value}, [&](const Value& part) {
    is_read |= part.member == &side;
    return part.kind == Value::Kind::reference || part.kind == Value::Kind::alternatives ? Next::enter
                                                                                         : Next::skip;
  });
  return is_read;
}

/// Whether only a condition of incremental runs drops the rows in which an outer join found no match.
bool drops_unmatched_rows(const Member& side) {
  if (side.join != sql::JoinKind::left && side.join != sql::JoinKind::full) return false;
  return std::ranges::none_of(side.owner->binding->conditions, [&](const Condition* condition) {
    const bool is_its_join = condition->table == side.owner && condition->optional_member != nullptr;
    if (condition->test == nullptr || condition->is_incremental_only || is_its_join) return false;
    return std::ranges::any_of(kept_from_null(*condition->test), [&](const Value* value) {
      const Member* optional = condition->optional_member;
      return is_read_through(value, side) && (optional == nullptr || value->member == optional);
    });
  });
}

/// `coalesce(loaded_at, now())` passes any window where it has no time.
bool falls_back_on_the_clock(const Value& time) {
  const Value& inner = within_model(time);
  return inner.is_call("coalesce") && inner.args.back()->reads.clock && !inner.args.back()->reads.row;
}

/// The one member whose columns a value reads; null if there are more.
const Member* only_member_of(const Value& value) {
  const Values columns = columns_in(value);
  const auto is_of_first = [&](const Value* column) { return column->member == columns.front()->member; };
  return !columns.empty() && std::all_of(columns.begin(), columns.end(), is_of_first)
             ? columns.front()->member
             : nullptr;
}

void add_watches(Feed& feed, const std::vector<Watch>& watches) {
  for (const Watch& watch : watches) {
    const auto is_same = [&](const Watch& other) {
      return other.way == watch.way && other.by == watch.by && other.column == watch.column &&
             other.is_picked == watch.is_picked;
    };
    if (std::none_of(feed.watches.begin(), feed.watches.end(), is_same)) feed.watches.push_back(watch);
  }
}

/// One feed meeting one limit. A row passes if any way lets it, so the best way counts.
class Meeting {
 public:
  Meeting(Feed& feed, const Entry& entry, const Limit& limit, Flows& flows)
      : feed_(feed), entry_(entry), limit_(limit), flows_(flows), miss_{.condition = limit.condition} {}

  /// `beneath` is the other member that has the limit; null if the select itself has it.
  void run(const Member* beneath) {
    miss_.join = beneath;
    for (const Way& way : limit_.ways()) {
      if (way.searched != nullptr && way.kind != Way::Kind::unseen) try_pick(way);
      if (way.kind == Way::Kind::window && limit_.is_direct) try_window(way, beneath);
      if (way.kind == Way::Kind::unseen || way.kind == Way::Kind::differs) try_stored(way, beneath);
    }
    if (!best_.empty()) {
      add_watches(feed_, best_);
    } else if (!feed_.miss ||
               (limit_.condition->is_incremental_only && Limit{feed_.miss->condition}.is_in_full_query())) {
      // A window that every run has only says how much history is kept.
      feed_.miss = miss_;
    }
  }

 private:
  int rank(const Watch& watch) const {
    switch (watch.by) {
      case Watch::By::clock: return role_of(*watch.column).tracks_arrival() ? 5 : 3;
      case Watch::By::comparison: return 4;
      case Watch::By::partner: return 2;
      case Watch::By::absence: break;
    }
    // A row that never changes needs to be found only once.
    return feed_.folds.empty() && !assumptions_about(feed_).rows_change ? 4 : 1;
  }

  void offer(std::vector<Watch> watches) {
    if (best_.empty() || (!watches.empty() && rank(watches.front()) > rank(best_.front())))
      best_ = std::move(watches);
  }

  void try_pick(const Way& way) {
    const Feed* picker = picking_feed(feed_, flows_.of(*way.searched), way.compared);
    if (picker != nullptr && reaches_affected_rows(nullptr)) offer(picked(*picker));
  }

  void try_window(const Way& way, const Member* beneath) {
    const Value& time = *way.window->input;
    const Trace own = beneath == nullptr ? trace_through(time, entry_, *feed_.scan) : Trace();
    if (own.column != nullptr) {
      Watch watch{Watch::By::clock, limit_.condition, &way, own.column};
      if (way.searched == nullptr && passes_call(own.call, watch) && reaches_affected_rows(&watch))
        offer({watch});
      return;
    }
    const Member* side = beneath != nullptr ? beneath : only_member_of(time);
    if (beneath == nullptr && side != nullptr && feed_.tie == Feed::Tie::rows &&
        !falls_back_on_the_clock(time) && drops_unmatched_rows(*side)) {
      miss_ = {Miss::Why::unmatched, limit_.condition, side};
    } else if (std::optional<Assumptions> tied = tie_to(time, side)) {
      offer({{.by = Watch::By::partner,
              .condition = limit_.condition,
              .way = &way,
              .assumptions = std::move(*tied)}});
    } else if (miss_.join == nullptr) {
      miss_.join = side;
    }
  }

  std::optional<Assumptions> tie_to(const Value& time, const Member* side) const {
    if (std::optional<Assumptions> tied = ties_in_time(links_between(entry_, side), time)) return tied;
    if (entry_.member == nullptr) return std::nullopt;
    const std::vector<Link>& links = links_beneath(*entry_.member->owner, *feed_.scan);
    // A range that is filtered too loses the versions that started before its window.
    if (feed_.watches.empty() && starts_a_range(links, time)) return Assumptions();
    return ties_in_time(links, time);
  }

  void try_stored(const Way& way, const Member* beneath) {
    const Values values = way.own_values();
    const bool is_own =
        beneath == nullptr && (feed_.join == nullptr || trace(values, *feed_.scan).column != nullptr);
    if (is_own || !feed_.watches.empty())
      offer({{way.kind == Way::Kind::unseen ? Watch::By::absence : Watch::By::comparison, limit_.condition,
              &way}});
  }

  /// Nothing else is computed from several of the feed's rows.
  bool is_alone(const Fold& fold) const {
    return std::all_of(feed_.folds.begin(), feed_.folds.end(),
                       [&](const Fold* other) { return other == &fold; });
  }

  /// A filter on a session's start misses its later events, unless a group's rows all come at once.
  bool passes_call(const Value* call, Watch& watch) {
    const Fold* fold = call != nullptr ? flows_.fold_of(*call) : nullptr;
    std::optional<Assumptions> settled = fold != nullptr ? fold->is_settled() : std::nullopt;
    if (fold != nullptr && !settled) settled = same_in_group(*call, *fold);
    if (settled) watch.assumptions = *settled;
    if (fold != nullptr && is_decided_by_first_row(*call) && fold->keeps_first_row() && is_alone(*fold)) {
      watch.assumptions.push_back(
          {true, Basis::none, "no later row changes `" + describe(*call) + "` for a row that is stored"});
      return true;
    }
    if (call != nullptr && !settled)
      miss_ = {.why = Miss::Why::other_rows, .condition = limit_.condition, .call = call};
    return call == nullptr || settled;
  }

  /// A window function lets one row change others. Those must pass the limit too.
  bool reaches_affected_rows(Watch* watch) {
    for (const Fold* fold : feed_.folds) {
      if (fold->kind != Fold::Kind::window) continue;
      const Alignment alignment = alignment_of(limit_, *limit_.condition->table, as_groups(fold->groups));
      if (alignment.kind == Alignment::Kind::whole) continue;
      const bool follows_order = watch != nullptr && fold->only_looks_back() &&
                                 trace({fold->order.front().value}, *feed_.scan).column == watch->column;
      if (follows_order) {
        watch->running = fold->calls.front();
        continue;
      }
      miss_ = {.why = Miss::Why::other_rows, .condition = limit_.condition, .call = fold->calls.front()};
      return false;
    }
    return true;
  }

  Feed& feed_;
  const Entry& entry_;
  const Limit& limit_;
  Flows& flows_;
  std::vector<Watch> best_;
  Miss miss_;
};

/// A window function of the feed whose partition is wider than the values that a join picks; null if none is.
const Value* call_across_picks(const Feed& feed, const Table& select, const std::vector<Equality>& compared) {
  Values picked;
  for (const Equality& pair : compared) picked.push_back(pair.first);
  for (const Fold* fold : feed.folds) {
    if (fold->kind == Fold::Kind::window && !determined_by(select, as_groups(fold->groups), picked))
      return fold->calls.front();
  }
  return nullptr;
}

/// Whether the rows that pass some limits are all that a join needs of that member, for the values that they
/// have. Of a member that only picks those values, one row is enough.
bool gives_all_matches(const Member& member, const std::vector<Limit>& limits, const Flows& flows) {
  if (!flows.used().has_column_of(member)) return true;
  const std::vector<Group> joined = as_groups(equal_values(links_of(member)));
  return std::all_of(limits.begin(), limits.end(), [&](const Limit& limit) {
    return !limit.is_direct || !limit.picks.empty() ||
           alignment_of(limit, *member.owner, joined).kind == Alignment::Kind::whole;
  });
}

}  // namespace

void meet_limit(Feed& feed, const Entry& entry, const Limit& limit, Flows& flows) {
  Meeting(feed, entry, limit, flows).run(nullptr);
}

void meet_member(Feed& feed, const Entry& entry, const Member& limited, const std::vector<Limit>& limits,
                 Flows& flows) {
  const Flow& beneath = flows.of(*limited.table);
  std::vector<Equality> compared;
  for (const Link& link : links_between(entry, &limited)) {
    if (link.is_equality) compared.emplace_back(link.own, link.other);
  }
  const Feed* picker = picking_feed(feed, beneath, compared);
  if (picker != nullptr && gives_all_matches(limited, limits, flows)) {
    // A feed with a filter of its own has been judged by that.
    const Value* call = feed.is_limited() ? nullptr : call_across_picks(feed, *limited.owner, compared);
    if (call != nullptr)
      feed.miss = {.why = Miss::Why::other_rows, .condition = limits.front().condition, .call = call};
    return add_watches(feed, picked(*picker));
  }
  for (const Limit& limit : limits) Meeting(feed, entry, limit, flows).run(&limited);
}

}  // namespace tidemark
