// Hands the evidence of a table's grain up from table to table.

#include <fmt/core.h>

#include <algorithm>

#include "compiler/bind/binding.h"
#include "compiler/bind/predicates.h"
#include "compiler/properties/keys.h"
#include "compiler/properties/row_facts.h"
#include "compiler/properties/snapshot_rows.h"
#include "compiler/properties/window.h"

namespace tidemark {
namespace {

/// A table hands on no more, so that a long chain of them costs no more than its length.
constexpr size_t most_splits = 256;

struct SplitList {
  std::vector<Split> splits;
  bool is_cut_short = false;

  void add(Split split) {
    const auto is_same = [&](const Split& other) {
      return other.table == split.table && other.join == split.join && other.values == split.values;
    };
    if (splits.size() == most_splits) {
      is_cut_short = true;
    } else if (std::none_of(splits.begin(), splits.end(), is_same)) {
      splits.push_back(std::move(split));
    }
  }

  /// The splits of a table beneath, whose loss this list shares.
  const std::vector<Split>& beneath(const Table& table);
};

/// Whether a condition may thin a split's rows out to one, in a way that we cannot follow.
bool may_collapse(const Condition& condition, const Member& member, const Split& split) {
  if (condition.test == nullptr) return false;
  const bool is_joined = &member != &member.owner->members.front();
  const Value& test = *condition.test;
  if (condition.clause == Clause::qualify) return true;
  if (is_equality(test) && condition.clause == Clause::on) {
    // A constant, such as the open end, can pick one of a snapshot's versions.
    return snapshot_of(*split.table) != nullptr && !(test.args[0]->reads.row && test.args[1]->reads.row);
  }
  if (!windows_of(condition).empty() && !is_joined) return false;
  // A flag that must be true, or false, is the same in all the rows that are left.
  const Value& flag = test.is(sql::ExprKind::negation) ? *test.args[0] : test;
  const auto is_flag = [&](const Value* value) {
    return underlying(*value).meaning == underlying(flag).meaning;
  };
  if (flag.member == &member && std::ranges::any_of(split.values, is_flag)) return true;
  const Values columns = columns_in(test);
  return std::any_of(columns.begin(), columns.end(), [&](const Value* column) {
    return column->member == &member &&
           (is_joined || split.kind != Split::Kind::grouping || within_model(*column).is_window() ||
            underlying(*column).kind == Value::Kind::alternatives);
  });
}

/// A join on all the columns that a table is grouped by finds one row of it at most.
bool is_joined_on_all(const Member& member, const Split& split) {
  if (&member == &member.owner->members.front() || split.kind != Split::Kind::grouping) return false;
  return std::ranges::all_of(split.values, [&](const Value* group) {
    const auto is_it = [&](const Value* side) {
      return side->member == &member && side->meaning == group->meaning;
    };
    return std::ranges::any_of(equalities_of(*member.owner), [&](const Equality& sides) {
      return is_it(sides.first) || is_it(sides.second);
    });
  });
}

SplitList inherited_splits(const Table& select) {
  SplitList list;
  for (const Member& member : select.members) {
    if (!member.gives_rows() || member.picks_one_match) continue;
    for (Split split : list.beneath(*member.table)) {
      const auto collapses = [&](const Condition& condition) {
        return may_collapse(condition, member, split);
      };
      if (is_joined_on_all(member, split) || std::ranges::any_of(select.conditions, collapses)) continue;
      if (&member != &select.members.front() && split.kind != Split::Kind::unnest) split.join = &member;
      list.add(std::move(split));
    }
  }
  return list;
}

/// `distinct` folds no two rows whose elements it selects.
SplitList elements_kept_apart(const Table& select) {
  SplitList list =
      select.is_aggregated || deduplication_of(select) != nullptr ? SplitList() : inherited_splits(select);
  const auto is_selected = [&](const Value* element) {
    return std::ranges::any_of(select.headings, [&](const Heading& heading) {
      return select.column(heading)->meaning == element->meaning;
    });
  };
  std::erase_if(list.splits, [&](const Split& split) {
    return split.kind != Split::Kind::unnest || !is_selected(split.values.front());
  });
  return list;
}

/// The last operator that sets the grain decides.
SplitList splits_of_select(const Table& select) {
  const auto only = [&](Split::Kind kind, const Values& values, Site site) {
    return SplitList{{{kind, values, site.span(), &select}}};
  };
  if (!select.distinct_on.empty())
    return only(Split::Kind::deduplication, select.distinct_on, select.distinct_on.front()->site);
  const bool keeps_one_row =
      select.limit != nullptr && select.limit_by.empty() && number_of(*select.limit) == 1;
  if (keeps_one_row) return {};
  if (select.is_distinct) return elements_kept_apart(select);

  SplitList list;
  if (const Value* ranking = deduplication_of(select)) {
    if (sets_grain(*ranking, select))
      list = only(Split::Kind::deduplication, ranking->partition, ranking->site);
  } else if (select.is_aggregated) {
    list = only(Split::Kind::grouping, select.groups, select.grouping);
  } else {
    list = inherited_splits(select);
  }
  for (const Value* item : unnested_items(select))
    list.add({Split::Kind::unnest, {item}, item->site.span(), &select});
  return list;
}

SplitList splits_of_snapshot(const Table& scan) {
  const std::vector<Values> keys = version_keys_of(scan);
  if (snapshot_key_of(scan).empty() || keys.empty()) return {};
  const Span span = scan.binding->graph().resolved(*scan.node).config["unique_key"].span();
  return {{{Split::Kind::test, keys.front(), span, &scan}}};
}

SplitList splits_of_scan(const Table& scan) {
  if (snapshot_of(scan) != nullptr) return splits_of_snapshot(scan);
  SplitList list;
  const std::vector<TestedKey> keys = tested_keys_of(scan);
  if (keys.size() == 1) {
    const auto& [columns, span] = keys.front();
    if (columns.size() > 1) {
      list.add({Split::Kind::test, columns, span, &scan});
    } else if (scan.binding->surroundings.guesser.accepts({Guess::Kind::is_line, columns.front()})) {
      list.add({Split::Kind::lines, columns, span, &scan});
    }
  }
  if (!keys.empty() || scan.upstream == nullptr || scan.is_this) return list;
  // Models further upstream unnest and group in ways that their readers undo without a trace in the SQL.
  for (const Split& split : list.beneath(*scan.upstream)) {
    if (split.table->binding == scan.upstream->binding) list.add(split);
  }
  return list;
}

SplitList splits_of_unnest(const Table& table) {
  // Rows that a generator makes from nothing are told apart by numbering them.
  const auto varies = [](const Value* array) { return !array->reads.is_constant(); };
  if (!table.names_elements && std::none_of(table.arrays.begin(), table.arrays.end(), varies)) return {};
  const Value* element =
      table.headings.empty() ? table.column("value") : table.column(table.headings.front());
  return {{{Split::Kind::unnest, {element}, table.site.span(), &table}}};
}

SplitList find_splits(const Table& table) {
  if (table.kind == Table::Kind::select) return splits_of_select(table);
  if (table.kind == Table::Kind::scan) return splits_of_scan(table);
  if (table.kind == Table::Kind::unnest) return splits_of_unnest(table);
  SplitList list;
  for (const Table* branch : table.branches) {
    for (const Split& split : list.beneath(*branch)) list.add(split);
  }
  return list;
}

const SplitList& list_of(const Table& table) {
  return table.binding->remember<SplitList>(&table, [&] { return find_splits(table); });
}

const std::vector<Split>& SplitList::beneath(const Table& table) {
  const SplitList& list = list_of(table);
  is_cut_short |= list.is_cut_short;
  return list.splits;
}

}  // namespace

const std::vector<Split>& splits_of(const Table& table) {
  const SplitList& list = list_of(table);
  if (list.is_cut_short)
    table.binding->note_limit(table.site, fmt::format("{} groupings beneath one query", most_splits));
  return list.splits;
}

}  // namespace tidemark
