#include "compiler/proof/flow/fold.h"

#include <algorithm>

#include "compiler/assumptions/alignment.h"
#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/bind/binding.h"
#include "compiler/proof/whole/deciding_rows.h"
#include "compiler/properties/row_facts.h"
#include "compiler/source/id_set.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

Fold grouping_of(const Table& select, const UsedValues& used) {
  Fold fold{.table = &select,
            .site = select.groups.empty() ? select.site : select.grouping,
            .groups = select.groups};
  std::copy_if(select.aggregates.begin(), select.aggregates.end(), std::back_inserter(fold.calls),
               [&](const Value* aggregate) { return used.has(*aggregate); });
  // A subquery has a group for each value that it is correlated by.
  for (const auto& [left, right] : select.is_single_row() ? equalities_of(select) : std::vector<Equality>()) {
    if ((left->table == &select) != (right->table == &select))
      fold.groups.push_back(left->table == &select ? left : right);
  }
  return fold;
}

Fold distinct_on_of(const Table& select) {
  Fold fold{.kind = Fold::Kind::best_row,
            .table = &select,
            .site = select.distinct_on.front()->site,
            .groups = select.distinct_on};
  for (const SortKey& key : select.order) {
    const auto is_key = [&](const Value* group) { return group->meaning == key.value->meaning; };
    if (std::none_of(fold.groups.begin(), fold.groups.end(), is_key)) fold.order.push_back(key);
  }
  return fold;
}

bool is_instant(const Value& group) {
  return group.reads.row && is_time(type_of(group).type) && grain_of(group) == TimeUnit::none &&
         !within_model(group).is_aggregate();
}

/// The members whose columns a value is computed from, by their tables.
IdSet tables_read_by(const Value& value) {
  IdSet tables;
  walk({&value}, [&](const Value& part) {
    if (part.member != nullptr) tables.insert(part.member->table);
    return part.kind == Value::Kind::input || part.kind == Value::Kind::subquery ? Next::skip : Next::enter;
  });
  return tables;
}

}  // namespace

Fold window_fold_of(const Value& call) {
  Fold fold{.kind = Fold::Kind::window,
            .table = call.table,
            .site = call.site,
            .groups = call.partition,
            .calls = {&call}};
  for (size_t i = 0; i < call.order.size(); ++i)
    fold.order.push_back({call.order[i], call.expr->window->order_by[i].descending});
  return fold;
}

bool Fold::keeps_first_row() const {
  return kind == Kind::grouping && std::all_of(calls.begin(), calls.end(), [&](const Value* call) {
           return is_decided_by_first_row(*call) || same_in_group(*call, *this);
         });
}

bool Fold::breaks_ties() const {
  const auto is_date = [](const Value* group) { return is_time(type_of(*group).type); };
  return kind == Kind::window && function_of(*calls.front()).is_ranking() && groups.size() > 2 &&
         std::ranges::any_of(groups, is_date);
}

bool Fold::lies_beneath(const Value& value) const {
  // One value is held against every fold of every feed.
  return table->binding->remember<IdSet>(&value, [&] { return tables_read_by(value); }).contains(table);
}

std::optional<Assumptions> Fold::is_settled() const {
  for (const Value* group : groups) {
    if (Assumption together = has_trait(*group, Trait::arrives_together))
      return Assumptions{std::move(together)};
  }
  const auto instant =
      std::find_if(groups.begin(), groups.end(), [](const Value* group) { return is_instant(*group); });
  if (instant == groups.end()) return std::nullopt;
  return Assumptions{{true, Basis::none, "the rows of one `" + describe(**instant) + "` arrive together"}};
}

bool Fold::only_looks_back() const {
  if (kind != Kind::window || order.empty()) return false;
  const Value& call = *calls.front();
  const Function function = function_of(call);
  if (order.front().descending) return function.looks == Function::Looks::ahead;
  const sql::Window& window = *call.expr->window;
  if (function.is_ranking() || function.looks == Function::Looks::back) return true;
  // A frame that starts at its own row gives the next value that is not null.
  const bool starts_earlier = !window.frame || window.frame->start.kind < sql::FrameBound::Kind::current_row;
  if (function.looks == Function::Looks::first && starts_earlier) return true;
  if (function.kind != Function::Kind::aggregate && function.looks != Function::Looks::last) return false;
  return window.unread.empty() &&
         (!window.frame || window.frame->end.kind <= sql::FrameBound::Kind::current_row);
}

Folds folds_of(const Table& select, const UsedValues& used) {
  Folds folds;
  if (select.is_aggregated) folds.grouping = grouping_of(select, used);
  for (const Value* call : select.window_calls) {
    if (!used.has(*call)) continue;
    folds.windows.push_back(window_fold_of(*call));
    if (used.picks_first_of(*call)) folds.windows.back().kind = Fold::Kind::best_row;
  }
  if (!select.distinct_on.empty()) {
    folds.distinct = distinct_on_of(select);
  } else if (select.is_distinct && !select.is_open) {
    folds.distinct = Fold{.table = &select, .site = select.site};
    for (const Heading& heading : select.headings) folds.distinct->groups.push_back(select.column(heading));
  }
  return folds;
}

}  // namespace tidemark
