// A null equals nothing, so a row that has one in its key is inserted each time that it is selected.

#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/time_roles.h"
#include "compiler/facts/untested_part.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/once/once.h"

namespace tidemark {
namespace {

using sql::ExprKind;

/// No null passes a window, wherever the model computes the same value again.
bool is_filtered_on(const ModelFacts& model, const Value& value) {
  const auto is_on_it = [&](const Slice& slice) {
    return slice.window->input->meaning == value.meaning && windows_of(slice.condition()).size() == 1 &&
           !has_other_way(slice.condition());
  };
  return null_cause_of(value)->kind == Value::Kind::expression && std::ranges::any_of(model.slices, is_on_it);
}

/// The run leaves out the stored rows, and finds them by other values than the one that can be null.
bool is_kept_out(const Prover& prover) {
  const auto is_null_too = [](const Value* value) { return nulls_of(*value) == Nulls::possible; };
  return std::ranges::any_of(prover.flow.limits, [&](const Limit& limit) {
    const Values compared = limit.ways().empty() ? Values() : limit.ways().front().own_values();
    return limit.has_only(Way::Kind::unseen) && std::ranges::none_of(compared, is_null_too);
  });
}

/// A test on several columns takes nulls as equal, so it would fail on the first copy.
bool would_show_copies(const ModelFacts& model) {
  return model.key.size() > 1 && model.has_unique_test_on_key();
}

bool can_repeat_rows(const Prover& prover) {
  return prover.may_select_again() && !would_show_copies(prover.model);
}

/// A `case` by which the model treats the rows with a null in a column apart; null if there is none.
const Value* null_test_of(const Prover& prover, const Value& column) {
  if (within_model(column).kind != Value::Kind::input) return nullptr;
  const auto found = std::ranges::find_if(prover.used.all(), [&](const Value* value) {
    return value->is(ExprKind::is_null) && value->args[0]->meaning == column.meaning &&
           nulls_of(*value->args[0]) == Nulls::unknown && !is_written_in_macro(*value) &&
           prover.used.column_of(*value) != nullptr;
  });
  return found != prover.used.all().end() ? *found : nullptr;
}

void assume_never_null(Prover& prover, const Setting& part) {
  prover.assume_that(fmt::format("`{}` is never null", part.configured.text));
}

void check_possible_null(Prover& prover, const Setting& part, bool is_partition) {
  const Value& cause = *null_cause_of(*part.value);
  const bool can_harm = !is_only_precaution(prover.model, cause) && !is_kept_out(prover) &&
                        !is_filtered_on(prover.model, *part.value) &&
                        (is_partition || prover.may_select_again());
  const bool is_doubtful = may_not_reach_model(prover, *part.value);
  prover.found(prover.breaks.nullable_keys, {shown_if(can_harm && !is_doubtful), &part, is_partition});
  if (!can_harm) return assume_never_null(prover, part);
  if (is_doubtful)
    prover.doubt(
        part.configured.span,
        fmt::format("nothing shows that no row with a null `{}` reaches the model", part.configured.text));
}

}  // namespace

void check_null_keys(Prover& prover) {
  const ModelFacts& model = prover.model;
  std::vector<const Setting*> unproven;
  const ColumnProperties* tested = nullptr;
  for (const Setting& part : model.key) {
    if (const ColumnProperties* test = model.not_null_test(part.configured)) {
      tested = test;
    } else if (nulls_of(*part.value) == Nulls::possible) {
      check_possible_null(prover, part, false);
    } else if (nulls_of(*part.value) == Nulls::unknown) {
      const Value* null_test = model.key.size() > 1 ? null_test_of(prover, *part.value) : nullptr;
      if (null_test != nullptr && can_repeat_rows(prover)) {
        prover.found(prover.breaks.nullable_keys, {Evidence::shown, &part, false, nullptr, null_test});
      } else {
        unproven.push_back(&part);
      }
    }
  }
  if (unproven.empty()) return;
  const bool is_left_out = unproven.front() == part_left_out_of_tests(model) && prover.may_select_again() &&
                           prover.is_grouped_by(*unproven.front()->value);
  prover.found(prover.breaks.nullable_keys,
               {shown_if(is_left_out), unproven.front(), false, is_left_out ? tested : nullptr});
  for (const Setting* part : unproven) assume_never_null(prover, *part);
}

void check_null_partitions(Prover& prover) {
  for (const Setting& partition : prover.model.partitions) {
    if (partition.value == nullptr || prover.model.not_null_test(partition.configured) != nullptr) continue;
    if (nulls_of(*partition.value) == Nulls::possible) check_possible_null(prover, partition, true);
    if (nulls_of(*partition.value) == Nulls::unknown) assume_never_null(prover, partition);
  }
}

}  // namespace tidemark
