#include "compiler/proof/flow/links.h"

#include <algorithm>

#include "compiler/assumptions/alignment.h"
#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/bind/binding.h"
#include "compiler/bind/predicates.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/shifts.h"
#include "compiler/proof/words.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

using sql::ExprKind;

constexpr size_t most_inputs_of_a_key = 12;

bool is_column_side(const Value& side) { return side.reads.row || !columns_in(side).empty(); }

/// `is_own` says whether a side of a comparison belongs to the table.
template <typename IsOwn>
void add_links(const Table& select, IsOwn is_own, std::vector<Link>& links) {
  for (const Condition& condition : select.conditions) {
    if (condition.test == nullptr) continue;
    const Value* null_safe = null_safe_equality_in(*condition.test);
    const Value* test = null_safe != nullptr ? null_safe : condition.test;
    if (null_safe == nullptr && (!test->is(ExprKind::compare) || test->expr->name == "<>")) continue;
    const bool is_first_own = is_own(*test->args[0]);
    const Value* other = test->args[is_first_own ? 1 : 0];
    if (is_first_own == is_own(*test->args[1]) || !is_column_side(*other)) continue;
    links.push_back({.own = test->args[is_first_own ? 0 : 1],
                     .other = other,
                     .is_equality = null_safe != nullptr || is_equality(*test),
                     .own_is_later = test->expr->name.starts_with('>') == is_first_own,
                     .test = test});
  }
}

std::vector<Link> find_links(const Member& member) {
  std::vector<Link> links;
  for (const Join& join : member.owner->joins) {
    for (const auto& [left, right] : join.using_columns) {
      if (left->member == &member) links.push_back({left, right});
      if (right->member == &member) links.push_back({right, left});
    }
  }
  add_links(
      *member.owner, [&](const Value& side) { return reads_member(side, member); }, links);
  return links;
}

void add_searched_values(const Value& sought, const Table& query, std::vector<Link>& links) {
  const Values parts = sought.is(ExprKind::row) ? sought.args : Values{&sought};
  for (size_t i = 0; i < parts.size() && i < query.headings.size(); ++i)
    links.push_back({.own = query.column(query.headings[i]), .other = parts[i]});
}

/// Looks into what a value is computed from, as a key may be a hash of a date or of a transaction.
std::optional<Assumptions> find_moment(const Value& value, const Value& time) {
  std::optional<Assumptions> found;
  size_t models = 0;
  walk({&value}, [&](const Value& part) {
    if (found || part.kind == Value::Kind::subquery || part.is_aggregate() || part.is_window())
      return Next::skip;
    // A declaration is found at the input that has it, so a reference needs no search unless its name fits.
    const bool is_plain = part.kind == Value::Kind::reference && part.meaning != time.meaning &&
                          !name_suggests(part.name, Trait::arrives_together);
    if (part.kind == Value::Kind::expression || is_plain) return Next::enter;
    if (Assumption together = has_trait(part, Trait::arrives_together))
      found = Assumptions{std::move(together)};
    if (!found && &part != &value && part.meaning == time.meaning) found = Assumptions();
    models += part.kind == Value::Kind::input ? 1 : 0;
    return models <= most_inputs_of_a_key ? Next::enter : Next::skip;
  });
  return found;
}

/// Every feed asks about the same links, once for each limit.
std::optional<Assumptions> holds_moment(const Value& value, const Value& time) {
  const auto find = [&] { return find_moment(value, time); };
  if (value.table == nullptr) return find();
  return value.table->binding->remember<std::optional<Assumptions>>(&value, time.meaning, find);
}

bool is_of_time(const Value& value) { return is_time(type_of(value).type); }

/// `last_week.day = this_week.day - 7`
bool looks_up_earlier_period(const Link& link) {
  const std::optional<double> own = shift_of(*link.own);
  const std::optional<double> other = shift_of(*link.other);
  return link.is_equality && own && other && *own > *other;
}

bool joins_equal_values(const Link& link) {
  return link.is_equality && shift_of(*link.own) == shift_of(*link.other);
}

}  // namespace

bool reads_member(const Value& value, const Member& member) {
  // Each member asks about every condition of its select, and most sides are one column.
  if (value.kind == Value::Kind::reference && !value.name.empty()) return value.member == &member;
  const Values columns = columns_in(value);
  return std::any_of(columns.begin(), columns.end(), [&](const Value* column) {
    const bool is_field = column->kind == Value::Kind::unknown && !column->args.empty();
    return (is_field ? column->args.front() : column)->member == &member;
  });
}

bool is_search(const Value& test) {
  const bool searches = test.is(ExprKind::in_query) || test.is(ExprKind::exists) ||
                        test.is(ExprKind::in_list) || test.is(ExprKind::compare_all);
  return searches && test.args.back()->kind == Value::Kind::subquery;
}

std::vector<Link> links_of(const Member& member) {
  return member.owner->binding->remember<std::vector<Link>>(&member, [&] { return find_links(member); });
}

std::vector<Link> links_of(const Value& subquery) {
  const Table& query = is_search(subquery) ? *subquery.args.back()->table : *subquery.table;
  std::vector<Link> links;
  if (is_search(subquery) && !subquery.is(ExprKind::exists))
    add_searched_values(*subquery.args[0], query, links);
  const auto is_inside = [&](const Value& side) {
    const Values columns = columns_in(side);
    return std::any_of(columns.begin(), columns.end(),
                       [&](const Value* column) { return column->table == &query; });
  };
  add_links(query, is_inside, links);
  return links;
}

std::optional<Assumptions> ties_in_time(const std::vector<Link>& links, const Value& time) {
  for (const Link& link : links) {
    if (joins_equal_values(link) && (is_same_clock(*link.own, time) || is_same_clock(*link.other, time)))
      return Assumptions();
  }
  for (const Link& link : links) {
    if (!joins_equal_values(link)) continue;
    for (const Value* side : {link.own, link.other}) {
      if (std::optional<Assumptions> assumed = holds_moment(*side, time)) return assumed;
    }
    if (is_of_time(*link.own) && is_of_time(*link.other)) return Assumptions{same_window({link})};
  }
  return std::nullopt;
}

Values equal_values(const std::vector<Link>& links) {
  Values values;
  for (const Link& link : links) {
    if (link.is_equality) values.push_back(link.own);
  }
  return values;
}

Assumption same_window(const std::vector<Link>& links) {
  std::vector<std::string> names;
  for (const Link& link : links) {
    if (!contains(names, describe(*link.own))) names.push_back(describe(*link.own));
  }
  return {true, Basis::none, "rows that are joined by " + list_text(names) + " lie in the same window"};
}

bool outlasts_windows(const std::vector<Link>& links, const Value& time, const Value& other_time) {
  const auto is_declared_apart = [](const Link& link) {
    const Assumption together = has_trait(*link.own, Trait::arrives_together);
    return together.is_declared() && !together;
  };
  const auto looks_up_earlier = [&](const Link& link) {
    const bool is_earlier = link.is_equality ? looks_up_earlier_period(link) : !link.own_is_later;
    return is_earlier && is_same_clock(*link.own, time);
  };
  if (std::any_of(links.begin(), links.end(), is_declared_apart) ||
      std::any_of(links.begin(), links.end(), looks_up_earlier))
    return true;
  const auto is_arrival = [](const Value& value) {
    const Role role = role_of(value);
    return role.tracks_arrival() && role.has_evidence();
  };
  if (links.empty() || !is_arrival(time) || !is_arrival(other_time)) return false;
  if (time.meaning != other_time.meaning) return true;
  // An input that is joined to itself: its other rows of the same value came at other times.
  const Table* input = input_of(time);
  return input != nullptr && has_several_rows_for(*input, *input, equal_values(links));
}

}  // namespace tidemark
