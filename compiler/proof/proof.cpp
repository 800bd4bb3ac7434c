#include "compiler/proof/proof.h"

#include <fmt/format.h>

#include "compiler/proof/prover.h"

namespace tidemark {
namespace {

/// What a check takes for granted.
enum class Needs {
  nothing,
  filter,   ///< It judges which rows are selected, so it cannot run on a filter that was not read in full.
  premise,  ///< It also takes an incremental run to be the full query with limits added.
};

struct Check {
  Obligation obligation;
  void (*run)(Prover&);
  Needs needs = Needs::filter;
};

/// These say whether the premise holds. Stored rows may also make up for what a group lacks.
constexpr Check checks_of_premise[] = {
    {Obligation::carries, check_carried_values},
    {Obligation::whole, check_runs_agree},
    {Obligation::whole, check_columns_agree},
};

constexpr Check checks[] = {
    {Obligation::selected, check_inputs_are_watched, Needs::premise},
    {Obligation::selected, check_merge_takes_changes, Needs::nothing},
    {Obligation::whole, check_groups_are_whole, Needs::premise},
    {Obligation::whole, check_joined_sides, Needs::premise},
    {Obligation::whole, check_units_are_whole, Needs::premise},
    {Obligation::whole, check_frozen_columns, Needs::nothing},
    {Obligation::nothing_left_behind, check_deleted_rows, Needs::nothing},
    {Obligation::nothing_left_behind, check_key_is_stable, Needs::nothing},
    {Obligation::nothing_left_behind, check_units_last, Needs::premise},
    {Obligation::once, check_inserts_are_new},
    {Obligation::once, check_keys_match, Needs::nothing},
    {Obligation::once, check_predicates},
    {Obligation::starts_and_advances, check_table_starts, Needs::nothing},
    {Obligation::starts_and_advances, check_watermarks_match, Needs::nothing},
    {Obligation::starts_and_advances, check_watermarks_are_own, Needs::nothing},
    {Obligation::starts_and_advances, check_bounds_advance},
};

void run_check(Prover& prover, const Check& check) {
  const ModelFacts& model = prover.model;
  prover.begin(check.obligation, check.needs == Needs::premise);
  if (check.needs != Needs::nothing && !model.is_filter_known())
    return prover.doubt(model.obstacles.front().span,
                        "the filter depends on " + model.obstacles.front().what);
  check.run(prover);
}

void doubt_unknown_write(Prover& prover) {
  const ModelFacts& model = prover.model;
  prover.begin(Obligation::once);
  if (model.graph->statement_override(model.node->id))
    prover.assume_that("the project's own macro writes rows as the adapter's would");
  if (model.write.effect != WriteEffect::unknown) return;
  prover.doubt(model.span_of("incremental_strategy"),
               model.write.is_custom
                   ? fmt::format("what the project's own `{}` does with stored rows is not known",
                                 model.write.strategy)
                   : "what the write does with stored rows is not known for this adapter and kind of table");
}

/// Where no check had anything to weigh.
void give_default_reasons(Prover& prover, const Argument& argument) {
  constexpr std::array reasons = {"each change that is not assumed away gets its rows past the filter",
                                  "a run computes each row that it selects as a full refresh does",
                                  "nothing takes a stored row out of the query's result",
                                  "no run stores a row a second time",
                                  "no bound can stall, or pass a row that is not loaded",
                                  "what is read back from the table only tells which rows to select"};
  for (const Obligation obligation : all_obligations) {
    prover.begin(obligation);
    if (argument.of(obligation).reasons.empty()) prover.argue(reasons.at(static_cast<size_t>(obligation)));
  }
}

}  // namespace

Proof prove(const ModelFacts& model) {
  Proof proof;
  if (model.output == nullptr) {
    proof.argument.leave_open({{}, "its SQL could not be read"});
    return proof;
  }
  Prover prover(model, proof);
  doubt_unknown_write(prover);
  for (const Check& check : checks_of_premise) run_check(prover, check);
  for (const Check& check : checks) run_check(prover, check);
  give_default_reasons(prover, proof.argument);
  return proof;
}

}  // namespace tidemark
