#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/assumptions/assumption.h"
#include "compiler/proof/flow/flow.h"
#include "compiler/proof/proof.h"

namespace tidemark {

/// What the checks of one model read, and where they write their results.
class Prover {
 public:
  Prover(const ModelFacts& model, Proof& proof);

  const ModelFacts& model;
  const UsedValues used;
  Flows flows;
  const Flow& flow;  ///< Of the model's output.
  Breaks& breaks;
  Values carried;  ///< The aggregates and windows whose missing rows are made up for by stored ones.

  void begin(Obligation obligation, bool needs_premise = false);
  /// Records a break. One with no evidence must come with an assumption or a doubt.
  template <typename Break>
  void found(std::vector<Break>& list, Break fault) {
    fault.evidence = weigh(fault.evidence);
    outcome_->is_broken |= fault.evidence != Evidence::none;
    list.push_back(std::move(fault));
  }
  /// None if a hook updates the column, and so may put it right. Such a hook always leaves a doubt.
  Evidence unless_set_by_hook(Evidence evidence, const Heading* column) const {
    return column != nullptr && model.is_set_by_hook(column->name) ? Evidence::none : evidence;
  }
  void assume(const Assumption& assumption);
  void assume(const Assumptions& assumptions);
  /// Something that nothing shows either way.
  void assume_that(std::string claim);
  void doubt(Span span, std::string what);
  void doubt(Site site, std::string what) { doubt(site.span(), std::move(what)); }
  /// A doubt that an incremental run is the full query with limits added. What the proof could not follow
  /// may well mend a break that it finds elsewhere, so those that need the premise become doubts too.
  void doubt_premise(Site site, std::string what);
  void argue(std::string reason);
  /// Whether all the rows of a group agree on what an aggregate reads. Assumes what that rests on.
  bool is_same_in_group(const Value& call, const Fold& fold);

  /// Whether the model groups its rows by a value, or keeps one row for each.
  bool is_grouped_by(const Value& value) const;
  /// Whether a run can select a row that is stored, so that the key has to find it.
  bool may_select_again() const;

  /// Why the table need not equal a full refresh, if it keeps old versions on purpose.
  const Assumption& keeps_history() const { return keeps_history_; }
  void keep_history(Assumption reason) { keeps_history_ = std::move(reason); }

 private:
  Evidence weigh(Evidence evidence);

  Argument& argument_;
  Outcome* outcome_ = nullptr;
  Assumption keeps_history_;
  std::optional<Span> open_premise_;
  bool needs_premise_ = false;
};

// The checks, by obligation. Each folder of that name has a file for each.

void check_inputs_are_watched(Prover& prover);
void check_merge_takes_changes(Prover& prover);

void check_runs_agree(Prover& prover);
void check_columns_agree(Prover& prover);
void check_groups_are_whole(Prover& prover);
void check_joined_sides(Prover& prover);
void check_units_are_whole(Prover& prover);
void check_frozen_columns(Prover& prover);

void check_deleted_rows(Prover& prover);
void check_units_last(Prover& prover);
void check_key_is_stable(Prover& prover);

void check_inserts_are_new(Prover& prover);
void check_keys_match(Prover& prover);
void check_predicates(Prover& prover);

void check_table_starts(Prover& prover);
void check_watermarks_match(Prover& prover);
void check_watermarks_are_own(Prover& prover);
void check_bounds_advance(Prover& prover);

void check_carried_values(Prover& prover);

}  // namespace tidemark
