// All the rest takes an incremental run to be the full query with limits added. This checks that it is.

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/bind/meaning_reader.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/prover.h"
#include "compiler/proof/removals.h"
#include "compiler/proof/words.h"
#include "compiler/source/placeholder.h"

namespace tidemark {
namespace {

Meaning sum_of(const Values& values) {
  Meaning sum = 0;
  for (const Value* value : values) sum += mix(value->meaning, 0);
  return sum;
}

/// What a table does to its rows apart from filtering them, for each such operator.
std::vector<Meaning> operators_of(const Table& table, bool groups_by_text) {
  std::vector<Meaning> operators;
  // Where stored rows are added before a grouping, only its text stays the same.
  if (table.is_aggregated)
    operators.push_back(mix(1, groups_by_text ? meaning_of_text(table.grouping) : sum_of(table.groups)));
  if (table.limit != nullptr) operators.push_back(mix(5, table.limit->meaning));
  if (table.is_distinct) operators.push_back(mix(2, sum_of(table.distinct_on)));
  if (table.kind == Table::Kind::scan) operators.push_back(meaning_of(table.label));
  if (table.kind == Table::Kind::opaque) operators.push_back(table.rows);
  if (table.kind == Table::Kind::set_operation)
    operators.push_back(mix(3, static_cast<Meaning>(table.set_operator)));
  for (const Join& join : table.joins) operators.push_back(mix(4, static_cast<Meaning>(join.kind)));
  return operators;
}

/// The merge deletes the rows that the first run leaves out.
bool is_done_by_merge(const ModelFacts& model, const Value& test) {
  const std::vector<MergeClause>& clauses = model.write.merge.matched;
  return std::any_of(clauses.begin(), clauses.end(), [&](const MergeClause& clause) {
    const Value* removed = clause.action == MergeClause::Action::remove ? test_of(model, clause) : nullptr;
    return removed != nullptr && are_opposites(*removed, test);
  });
}

/// Only a full refresh has this end. Where each run loads one period, the first of them must follow on.
void check_dropped_end(Prover& prover, const Condition& condition, const UpperLimit& end) {
  for (const Slice& slice : prover.model.slices) {
    const Window& window = *slice.window;
    if (window.comparison != Comparison::equal || window.input->meaning != end.input->meaning) continue;
    const bool is_strict = !condition.test->expr->name.ends_with('=');
    if (is_strict && window.limit->meaning == end.limit->meaning)
      prover.doubt(condition.site,
                   "a full refresh stops before the period that an incremental run would load at that time, "
                   "and the next run has moved past it");
    return;
  }
  prover.assume_that(fmt::format("a run may load rows that fail `{}` before a full refresh would have them",
                                 condition.site.excerpt()));
}

/// A full refresh often starts at a fixed date, which an incremental run has long passed.
void check_dropped_condition(Prover& prover, const Condition& condition) {
  const Value& test = *condition.test;
  const std::string text = condition.site.excerpt();
  const std::optional<UpperLimit> upper = upper_limit_of(test);
  const Value* limited = upper ? upper->input : is_lower_limit(test) ? test.args[0] : nullptr;
  const auto is_on_it = [&](const Slice& slice) {
    return slice.window->input->meaning == limited->meaning || is_same_clock(*slice.window->input, *limited);
  };
  const std::vector<Slice>& slices = prover.model.slices;
  if (limited != nullptr && (test.reads.moves() || std::any_of(slices.begin(), slices.end(), is_on_it))) {
    if (upper) check_dropped_end(prover, condition, *upper);
    return;
  }
  if (limited != nullptr && is_time(type_of(*limited).type))
    return prover.assume_that(fmt::format("no row that fails `{}` arrives or changes", text));
  prover.doubt(condition.site, fmt::format("only a full refresh tests `{}`", text));
}

/// A test that both runs spell alike means something else only because a query that it reads is limited.
bool has_same_text(const ModelFacts& model, const Condition& of_full_refresh) {
  const Meaning text = meaning_of_text(of_full_refresh.site);
  return std::ranges::any_of(model.next_run->conditions, [&](const Condition* own) {
    const auto own_text = [&] { return meaning_of_text(own->site); };
    return own->test != nullptr && model.next_run->remember<Meaning>(own, own_text) == text;
  });
}

void check_full_query_is_kept(Prover& prover, const Table& full) {
  const bool carries = prover.model.carries_stored_rows();
  std::unordered_set<Meaning> kept;
  for (const Table& table : prover.model.next_run->tables) {
    for (const Meaning meaning : operators_of(table, carries)) kept.insert(meaning);
  }
  for (const Condition* condition : prover.model.next_run->conditions) {
    if (condition->test != nullptr) kept.insert(condition->test->meaning);
  }
  walk(full, [&](const Table& table) {
    const std::vector<Meaning> operators = operators_of(table, carries);
    const bool is_kept =
        std::all_of(operators.begin(), operators.end(), [&](Meaning own) { return kept.contains(own); });
    if (!is_kept && table.has_input_rows)
      prover.doubt(table.site,
                   "a full refresh and an incremental run do not read or combine their inputs alike");
    for (const Condition& condition : table.conditions) {
      const Value* test = condition.test;
      if (test == nullptr || kept.contains(test->meaning) || test->reads.is_constant()) continue;
      if (!has_same_text(prover.model, condition) && !is_done_by_merge(prover.model, *test))
        check_dropped_condition(prover, condition);
    }
    return Next::enter;
  });
}

/// A test against a var that is no filter: a fixed start, or one that picks the version of the run's date.
void assume_parameters_do_not_decide(Prover& prover, const Condition& condition) {
  for (const std::string& name : parameters_picking_rows(condition)) {
    const Assumption moves = is_run_date(*prover.model.graph, prover.model.node->id, name);
    if (moves) {
      prover.assume_that(
          fmt::format("whether a row passes `{}` does not change with `{}`", condition.site.excerpt(), name));
    } else {
      prover.assume(moves);
    }
  }
}

/// The table keeps the rows that were once the newest.
void doubt_newest_of_input(Prover& prover, const Condition& condition) {
  if (!keeps_newest_of_input(condition) || prover.keeps_history() || replaces_all_rows(prover.model)) return;
  prover.doubt(condition.site, fmt::format("a stored row stops passing `{}` once the input has a newer one",
                                           condition.site.excerpt()));
}

/// In its own text, and not by way of a row that a window has picked.
bool names_moving_value(const Value& test) {
  if (!test.reads.moves()) return false;
  if (!test.reads.row || test.kind == Value::Kind::subquery) return true;
  return test.kind == Value::Kind::expression &&
         std::ranges::any_of(test.args, [](const Value* arg) { return names_moving_value(*arg); });
}

/// A test that is the same on every run only drops rows. One that moves may be a part of the filter.
void doubt_added_test(Prover& prover, const Condition& condition) {
  std::string what = fmt::format("only incremental runs test `{}`", condition.site.excerpt());
  if (names_moving_value(*condition.test)) return prover.doubt_premise(condition.site, std::move(what));
  prover.doubt(condition.site, std::move(what));
}

void check_added_condition(Prover& prover, const Condition& condition) {
  switch (use_of(condition)) {
    case Use::fixed_start:
      return prover.assume_that(fmt::format(
          "no row that fails `{}` arrives, changes or counts towards a later one", condition.site.excerpt()));
    case Use::unknown: return doubt_added_test(prover, condition);
    case Use::fixed:
      assume_parameters_do_not_decide(prover, condition);
      doubt_newest_of_input(prover, condition);
      if (!names_clock(*condition.test) || !condition.test->reads.row) return;
      return prover.doubt(condition.site, fmt::format("whether a row passes `{}` depends on the clock",
                                                      condition.site.excerpt()));
    default: return;
  }
}

void check_added_parts(Prover& prover, const Table& table) {
  if (!table.has_input_rows) return;
  for (const Condition& condition : table.conditions) {
    check_added_condition(prover, condition);
    for (const Way& way : use_of(condition) == Use::limit ? ways_of(condition) : std::vector<Way>()) {
      if (way.kind != Way::Kind::picks) continue;
      walk(*way.searched, [&](const Table& picker) {
        if (!picker.has_input_rows) return Next::skip;
        for (const Condition& inner : picker.conditions) check_added_condition(prover, inner);
        return Next::enter;
      });
    }
  }
  if (table.kind == Table::Kind::scan && !prover.model.first_run_reads(table))
    prover.doubt_premise(table.site, fmt::format("only incremental runs read `{}`", table.label));
  const auto is_sampled = [](const Member& member) { return member.is_sampled; };
  if (table.is_sampled || std::any_of(table.members.begin(), table.members.end(), is_sampled))
    prover.doubt(table.site, "a sample takes other rows on each run");
  for (const Member& member : table.members) {
    if (member.reads_other_time)
      prover.doubt(member.site, "this input is read as of another time, or as a stream");
    if (member.table->kind != Table::Kind::scan && find_placeholder(member.alias))
      prover.doubt(member.table->site,
                   "a loop repeats this query, and how its turns fit together is not known");
  }
  for (const Join& join : table.joins) {
    if (join.has_unknown_columns)
      prover.doubt(join.site, "which columns this natural join compares is not known");
  }
  const bool is_limited = !prover.flows.of(table).limits.empty();
  if (table.kind == Table::Kind::opaque &&
      (is_limited || (table.members.empty() && table.site.text().find('(') == std::string_view::npos)))
    prover.doubt(table.site, fmt::format("what `{}` does with its rows is not known", table.site.excerpt()));
}

/// A table function may be given a CTE or an input by name, whose filters are then out of sight.
void doubt_inputs_out_of_sight(Prover& prover) {
  const Binding& run = *prover.model.next_run;
  const auto function = std::ranges::find_if(
      prover.flow.feeds, [](const Feed& feed) { return feed.scan->kind == Table::Kind::opaque; });
  const auto is_read = [&](const Input& input) {
    return std::ranges::count(run.scans, std::optional(input.node), &Table::node) > 0;
  };
  if (function != prover.flow.feeds.end() && !std::ranges::all_of(run.rendering.inputs, is_read))
    prover.doubt(function->scan->site,
                 fmt::format("which inputs `{}` reads is not known", function->scan->site.excerpt()));
}

void assume_of_unknown_functions(Prover& prover) {
  for (const Value* value : prover.used.all()) {
    if (value->is(sql::ExprKind::call) && !value->is_aggregate() && !value->is_window() &&
        !function_of(*value).is_known())
      prover.assume_that(
          fmt::format("the function `{}` gives the same result for the same arguments", value->expr->name));
    if (value->placeholder != nullptr && value->kind != Value::Kind::subquery && value->reads.unknown)
      prover.assume_that(value->placeholder->description +
                         " is the same on every run, and reads no other rows");
  }
}

}  // namespace

void check_runs_agree(Prover& prover) {
  const Table* full = prover.model.rebuild->output;
  if (full == nullptr) return prover.doubt(Span(), "the SQL of a full refresh could not be read");
  check_full_query_is_kept(prover, *full);

  for (const Table* table : prover.used.tables()) check_added_parts(prover, *table);

  doubt_inputs_out_of_sight(prover);
  assume_of_unknown_functions(prover);
}

}  // namespace tidemark
