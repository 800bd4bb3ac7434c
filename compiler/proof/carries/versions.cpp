#include "compiler/proof/carries/versions.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/traits.h"
#include "compiler/bind/predicates.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/words.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

using Cause = BrokenHistory::Cause;

/// The column that holds the end of a version, if every new row gets the same one.
const Heading* end_of_version(const ModelFacts& model) {
  const Table* first = model.rebuild->output;
  if (first == nullptr) return nullptr;
  for (const Heading& heading : first->headings) {
    if (has_trait(*model.graph, model.node->id, heading.name, Trait::lies_ahead) &&
        first->column(heading)->reads.is_constant())
      return &heading;
  }
  return nullptr;
}

bool has_start_of_version(const ModelFacts& model) {
  const std::vector<Heading>& headings = model.output->headings;
  return std::any_of(headings.begin(), headings.end(), [&](const Heading& heading) {
    return has_trait(*model.graph, model.node->id, heading.name, Trait::is_version).holds;
  });
}

/// The ways of the limits that compare a row with the stored ones.
std::vector<const Way*> change_tests(const Prover& prover) {
  std::vector<const Way*> tests;
  for (const Limit& limit : prover.flow.limits) {
    for (const Way& way : limit.ways()) {
      if (way.kind == Way::Kind::unseen || way.kind == Way::Kind::differs) tests.push_back(&way);
    }
  }
  return tests;
}

/// `=` and `<>` are neither true nor false of a null, so it is always, or never, taken for a change.
void check_nulls(Prover& prover, const Way& way) {
  Values tests;
  if (way.kind == Way::Kind::differs) tests.push_back(way.test);
  if (way.kind == Way::Kind::unseen && way.searched != nullptr) {
    for (const Condition& condition : way.searched->conditions) tests.push_back(condition.test);
  }
  for (const Value* test : tests) {
    if (test == nullptr || !test->is(sql::ExprKind::compare) ||
        (test->expr->name != "=" && test->expr->name != "<>"))
      continue;
    for (const Value* side : test->args) {
      if (!side->reads.row || nulls_of(*side) == Nulls::never) continue;
      if (prover.model.not_null_test({.text = std::string(side->name)}) != nullptr) continue;
      if (nulls_of(*side) == Nulls::possible)
        return prover.found(prover.breaks.broken_histories,
                            {Evidence::shown, Cause::null_differs, test->site, describe(*side)});
      prover.assume_that(fmt::format("`{}` is never null", describe(*side)));
    }
  }
}

/// In a union of several systems' rows, each arm has a key of its own.
bool is_source_key(const Value& column) {
  return std::ranges::any_of(assumptions_about(*column.table).keys,
                             [&](const InputKey& key) { return contains(key.columns, &column); });
}

/// Whether a column of an input can change while those that are compared do not.
bool may_change_unseen(Prover& prover, const Value& column, const std::vector<Meaning>& compared) {
  const InputAssumptions& input = assumptions_about(*column.table);
  if (contains(compared, column.meaning) || input.clock(column.name) != nullptr ||
      is_denied(input.may_change(column.name)))
    return false;
  if (!has_trait(column, Trait::is_key) && !is_source_key(column)) return true;
  prover.assume_that(
      fmt::format("`{}`, which the test for a change leaves out, never changes alone", column.name));
  return false;
}

std::vector<const Heading*> columns_left_out(Prover& prover, const std::vector<Meaning>& compared) {
  const auto is_left_out = [&](const Value* column) { return may_change_unseen(prover, *column, compared); };
  const Table& output = *prover.model.output;
  std::vector<const Heading*> left_out;
  for (const Heading& heading : output.headings) {
    if (std::ranges::any_of(input_columns_of(*output.column(heading)), is_left_out))
      left_out.push_back(&heading);
  }
  return left_out;
}

void check_columns_are_compared(Prover& prover, const std::vector<const Way*>& tests) {
  std::vector<Meaning> compared;
  bool compares_time = false;
  for (const Way* way : tests) {
    for (const Value* value : way->own_values()) {
      for (const Value* column : input_columns_of(*value)) {
        compared.push_back(column->meaning);
        const Clock* clock = assumptions_about(*column->table).clock(column->name);
        compares_time |= clock != nullptr && clock->role.tracks_arrival();
      }
    }
  }
  if (compares_time || compared.size() < 2) return;
  const std::vector<const Heading*> left_out = columns_left_out(prover, compared);
  if (left_out.empty()) return;
  const Site test = tests.back()->test->site;
  // A slip leaves out a few. Else the test may compare a hash of the rest, or all that is meant to be
  // tracked.
  if (left_out.size() > compared.size())
    return prover.doubt(test, "the test for a change compares few columns, which may not speak for the rest");
  prover.found(prover.breaks.broken_histories,
               {Evidence::shown, Cause::column_not_compared, test, std::string(left_out.front()->name)});
}

}  // namespace

bool check_versions(Prover& prover) {
  const ModelFacts& model = prover.model;
  const Heading* end = end_of_version(model);
  if (end == nullptr || !has_start_of_version(model) || prover.flow.limits.empty()) return false;
  prover.keep_history(
      {true, Basis::name,
       fmt::format("the table keeps old versions on purpose, and `{}` ends them", end->name)});
  prover.assume(prover.keeps_history());
  const Value* ends = model.output->column(end->name);
  if (ends != nullptr && ends->reads.is_constant()) {
    // A hook may close a version with an `update`, or delete it.
    const auto may_remove = [](const Deletion& deletion) {
      return deletion.kind != Deletion::Kind::unreadable;
    };
    if (model.is_set_by_hook(end->name) || model.write.combines_values ||
        std::ranges::any_of(model.deletions(), may_remove)) {
      prover.doubt(end->site,
                   "the query never closes a version, and whether a hook or the merge does is not known");
    } else {
      prover.found(prover.breaks.broken_histories,
                   {Evidence::shown, Cause::never_closed, end->site, std::string(end->name)});
    }
  }
  std::vector<const Way*> tests = change_tests(prover);
  std::erase_if(tests, [](const Way* way) { return way->test == nullptr; });
  for (const Way* way : tests) check_nulls(prover, *way);
  if (!tests.empty()) check_columns_are_compared(prover, tests);
  prover.assume_that(
      fmt::format("the rows that set `{}` close just the versions that a run replaces", end->name));
  prover.argue("a change adds a version, and closes the one before");

  return true;
}

}  // namespace tidemark
