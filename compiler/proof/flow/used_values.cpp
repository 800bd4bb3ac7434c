#include "compiler/proof/flow/used_values.h"

#include <algorithm>

#include "compiler/bind/predicates.h"
#include "compiler/proof/flow/ways.h"
#include "compiler/properties/keys.h"

namespace tidemark {

namespace {

/// Engines count from 0 or from 1.
bool takes_first_element(const Value& value) {
  if (!value.is(sql::ExprKind::field)) return false;
  const sql::Expr* written = value.expr->written;
  if (written == nullptr || written->kind != sql::ExprKind::subscript) return false;
  const sql::Expr* index = written->args.back();
  // BigQuery wraps the number, as in `offset(0)`.
  if (index->kind == sql::ExprKind::call && index->args.size() == 1) index = index->args.front();
  return index->kind == sql::ExprKind::number && (index->name == "0" || index->name == "1");
}

}  // namespace

UsedValues::UsedValues(const Table& output) {
  add(output);
  for (const Heading& heading : output.headings) add(output.column(heading), &heading);
  for (const Value* value : values_) members_.insert(value->member);
  // The list grows as subqueries are met.
  for (size_t i = 0; i < tables_.size(); ++i) add_clauses(*tables_[i]);
}

const Heading* UsedValues::column_of(const Value& value) const {
  const auto found = columns_.find(&value);
  return found != columns_.end() ? found->second : nullptr;
}

const Heading* UsedValues::column_from(const Table& scan) const {
  for (const Value* value : values_) {
    if (value->kind == Value::Kind::input && value->table == &scan) return column_of(*value);
  }
  return nullptr;
}

bool UsedValues::is_indexed(const Value& list) const {
  bool is_used = false;
  for (const Value* value : values_) {
    const auto is_list = [&](const Value* arg) { return &within_model(*arg) == &list; };
    if (value->kind != Value::Kind::expression || std::ranges::none_of(value->args, is_list)) continue;
    if (!takes_first_element(*value)) return false;
    is_used = true;
  }
  return is_used;
}

void UsedValues::add(const Value* root, const Heading* column) {
  Values pending = {root};
  while (!pending.empty()) {
    const Value* value = pending.back();
    pending.pop_back();
    if (value == nullptr || !columns_.emplace(value, column).second) continue;
    values_.push_back(value);
    if (value->kind == Value::Kind::input) continue;
    if (value->kind == Value::Kind::subquery) add(*value->table);
    pending.insert(pending.end(), {value->target, value->filter});
    for (const Values* parts : {&value->order, &value->partition, &value->args})
      pending.insert(pending.end(), parts->rbegin(), parts->rend());
  }
}

void UsedValues::add(const Table& table) {
  if (seen_tables_.insert(&table).second) tables_.push_back(&table);
}

void UsedValues::note_members(const Value& test, const Member* joined) {
  for (const Value* column : columns_in(test)) {
    if (column->member != joined) members_.insert(column->member);
  }
}

/// `where (id, t) in (select id, max(t) from recent group by id)` needs that `max` to be right.
void UsedValues::add_picked_values(const Condition& condition) {
  for (const Way& way : ways_of(condition)) {
    for (const Equality& pair : way.kind == Way::Kind::picks ? way.compared : std::vector<Equality>())
      add(pair.second, nullptr);
  }
}

void UsedValues::add_clauses(const Table& table) {
  for (const Member& member : table.members) add(*member.table);
  for (const Table* branch : table.branches) add(*branch);
  for (const Table* other : table.compared) add(*other);
  for (const OpenStar& star : table.stars) members_.insert(star.member);
  // A star that a macro makes may be over any of them.
  if (std::ranges::count(table.stars, nullptr, &OpenStar::member) > 0) {
    for (const Member& member : table.members) members_.insert(&member);
  }
  for (const Condition& condition : table.conditions) {
    const Use use = use_of(condition);
    if (use == Use::limit) add_picked_values(condition);
    if (use != Use::fixed) continue;
    add(condition.test, nullptr);
    note_members(*condition.test, condition.optional_member);
  }
  for (const Value* ranking : rankings_kept_by(table)) kept_rankings_.insert(ranking);
  for (const Values* values : {&table.groups, &table.distinct_on, &table.arrays}) {
    for (const Value* value : *values) {
      add(value, nullptr);
      note_members(*value, nullptr);
    }
  }
}

}  // namespace tidemark
