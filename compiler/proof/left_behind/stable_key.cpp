// A key must be the same each time that its row is loaded.

#include <fmt/format.h>
#include <algorithm>
#include <set>

#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/bind/calls.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/prover.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

using Part = VolatileKey::Part;
using sql::ExprKind;

bool cuts_to_period(const Value& value) {
  return value.is(ExprKind::date_trunc) || (value.is(ExprKind::cast) && value.expr->name == "date") ||
         (value.is(ExprKind::call) && period_of(*value.expr) != TimeUnit::none);
}

bool is_sure_load_time(const Value& column) {
  const Role role = role_of(column);
  return role.role == TimeRole::load && role.is_sure && grain_of(column) == TimeUnit::none;
}

bool restarts_with_each_run(const Prover& prover, const Value& ranking) {
  const std::vector<Cut>& cuts = prover.flow.cuts;
  return std::any_of(cuts.begin(), cuts.end(), [&](const Cut& cut) {
    return contains(cut.fold->calls, &ranking) && cut.fold->kind == Fold::Kind::window &&
           !cut.fold->is_settled() && !cut.fold->breaks_ties() &&
           cut.alignment.kind == Alignment::Kind::cuts && cut.limit.condition->is_incremental_only;
  });
}

std::optional<Part> classify(const Prover& prover, const Value& value, bool keeps_history) {
  if (is_call_with(value, Function::Trait::sequence) ||
      (value.kind == Value::Kind::unknown && value.args.empty() && value.reads.random))
    return Part::sequence;
  if (value.kind == Value::Kind::expression && value.args.empty() && value.reads.random) return Part::random;
  if (value.is_window() && function_of(value).is_ranking() && restarts_with_each_run(prover, value))
    return Part::row_number;
  if (keeps_history) return std::nullopt;
  if (value.is(ExprKind::clock) && value.expr->unit == TimeUnit::none) return Part::clock;
  if (value.is(ExprKind::string) && value.reads.clock && bound_of(value).grain == TimeUnit::none)
    return Part::clock;
  const bool is_source_column = value.kind == Value::Kind::input && value.target == nullptr;
  return is_source_column && is_sure_load_time(value) ? std::optional(Part::load_time) : std::nullopt;
}

/// A table that keeps its rows also keeps what was once computed for them.
bool is_stored_upstream(const ModelFacts& model, const Value& value) {
  return value.kind == Value::Kind::input && value.target != nullptr &&
         model.graph->resolved(*value.table->node).is_incremental;
}

bool is_part_of_tested_key(const Value& value) {
  if (value.kind != Value::Kind::input) return false;
  const std::vector<Values>& keys = keys_of(*value.table);
  return std::any_of(keys.begin(), keys.end(), [&](const Values& key) { return contains(key, &value); });
}

std::optional<VolatileKey> volatile_part(const Prover& prover, const Setting& setting, bool keeps_history) {
  std::optional<VolatileKey> found;
  std::set<const Value*> tests;
  walk({setting.value}, [&](const Value& value) {
    const bool is_element = value.kind == Value::Kind::element;
    if (found || tests.contains(&value) || value.reads.stored || (is_element && !value.table->is_series) ||
        cuts_to_period(value) || is_stored_upstream(prover.model, value))
      return Next::skip;
    if (const std::optional<Part> part =
            classify(prover, value, keeps_history || is_part_of_tested_key(value)))
      found = {Evidence::always, *part, &setting, &value};
    // Only what a `case` gives is part of the key, not what it tests.
    for (size_t i = 0; value.is(ExprKind::case_when) && i + 1 < value.args.size(); i += 2)
      tests.insert(value.args[i]);
    // A fallback is used only where the real key is missing, and the end of a series moves none of its
    // values.
    if (value.is_call("coalesce") || (is_element && !value.args.empty()))
      tests.insert(value.args.begin() + 1, value.args.end());
    return value.is_aggregate() || value.is_window() || value.kind == Value::Kind::subquery ? Next::skip
                                                                                            : Next::enter;
  });
  return found;
}

/// `volatile_part` does not look into an array, though the clock may say where it starts.
bool has_element_from_clock(const Value& key) {
  const auto reads_clock = [](const Value* array) { return array->reads.clock; };
  bool found = false;
  walk({&key}, [&](const Value& value) {
    if (value.kind == Value::Kind::element && !value.table->is_series &&
        std::ranges::any_of(value.args, reads_clock))
      found = true;
    return found ? Next::skip : Next::enter;
  });
  return found;
}

/// Each row is held against its stored copy, so a new key is made only for a new version.
bool selects_only_changes(const Flow& flow) {
  const auto looks_up = [](const Way& way) {
    return way.kind == Way::Kind::unseen || way.kind == Way::Kind::differs;
  };
  return std::ranges::any_of(flow.limits,
                             [&](const Limit& limit) { return std::ranges::all_of(limit.ways(), looks_up); });
}

/// A table of readings that is keyed by their time, such as `fetched_at`, and selects each of them once.
bool is_keyed_by_strict_filter(const ModelFacts& model) {
  return std::ranges::any_of(model.slices, [&](const Slice& slice) {
    const Value& time = *slice.window->input;
    return overlap_of(*slice.window) == Overlap::none && !underlying(time).reads.clock &&
           role_of(time).role == TimeRole::load && !role_of(time).is_sure &&
           std::ranges::count(model.key_values(), time.meaning, &Value::meaning) > 0;
  });
}

/// A table of readings has a row for each time that it was polled. One whose rows change has not.
bool may_be_delivered_again(const Value& load_time) {
  const InputAssumptions& input = assumptions_about(*load_time.table);
  const auto is_status = [](std::string_view name) { return name_suggests(name, Trait::is_status); };
  const auto is_known = [](const InputKey& key) { return key.assumption.basis > Basis::name; };
  return input.rows_change || std::ranges::any_of(input.keys, is_known) ||
         std::ranges::any_of(load_time.table->mentioned, is_status);
}

}  // namespace

void check_key_is_stable(Prover& prover) {
  const ModelFacts& model = prover.model;
  if (!model.updates_by_key()) return;
  const Assumption history = has_trait(*model.graph, model.node->id, Trait::keeps_history);
  for (const Setting& part : model.key) {
    if (part.value == nullptr) continue;
    // With `delete+insert`, a time alone names a whole load.
    const bool is_whole_load = model.key.size() == 1 && is_time(type_of(*part.value).type);
    const Assumption version = has_trait(*part.value, Trait::is_version);
    if (version) prover.assume(version);
    if (is_whole_load && part.value->reads.clock)
      prover.assume_that(fmt::format("the table is meant to keep the rows of each run, under its own `{}`",
                                     part.configured.text));
    if (has_element_from_clock(*part.value))
      prover.assume_that(
          fmt::format("the clock only says where the values of `{}` end", part.configured.text));
    const std::optional<VolatileKey> found = volatile_part(prover, part, history || version || is_whole_load);
    if (!found || (found->part == Part::load_time && prover.is_grouped_by(*found->value))) continue;
    if ((found->part == Part::clock && prover.flow.limits.empty()) || prover.flow.feeds.empty())
      return prover.doubt(part.configured.span,
                          "each run adds all rows again under new keys, which may be meant");
    if (found->part == Part::load_time && !may_be_delivered_again(*found->value))
      return prover.doubt(part.configured.span,
                          "each delivery of a row is kept as a row of its own, which may be meant");
    if (found->part == Part::row_number || (!selects_only_changes(prover.flow) &&
                                            !is_keyed_by_strict_filter(model) && prover.may_select_again()))
      return prover.found(prover.breaks.volatile_keys, *found);
    prover.assume_that(
        fmt::format("`{}` is meant to be made once, when its row is first loaded", part.configured.text));
  }
}

}  // namespace tidemark
