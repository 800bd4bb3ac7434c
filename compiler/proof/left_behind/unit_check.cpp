#include "compiler/proof/left_behind/unit_check.h"

#include <algorithm>

#include "compiler/proof/removals.h"
#include "compiler/proof/whole/deciding_rows.h"
#include "compiler/proof/whole/units.h"

namespace tidemark {
namespace {

Values unit_of(const ModelFacts& model) {
  if (model.updates_by_key()) return model.key_values();
  Values unit;
  for (const Setting& partition : model.partitions) {
    if (partition.value != nullptr && model.write.effect == WriteEffect::replaces_partitions)
      unit.push_back(partition.value);
  }
  if (unit.empty() && model.batch) unit.push_back(model.batch->condition->event_time);
  return unit;
}

}  // namespace

UnitCheck::UnitCheck(Prover& prover)
    : prover_(prover),
      model_(prover.model),
      unit_(unit_of(model_)),
      is_row_(model_.updates_by_key() && !is_group_key(model_)) {}

void UnitCheck::report(Evidence evidence, Cause cause, Site site, const Value* value, Values groups) {
  if (std::ranges::any_of(model_.deletions(), may_sweep_stale_rows)) {
    prover_.doubt(site, "nothing shows that the post-hook deletes every row that leaves the query");
    evidence = Evidence::none;
  }
  prover_.found(prover_.breaks.left_behind, {evidence, cause, site, value, std::move(groups)});
}

bool UnitCheck::is_settled(const Fold& fold) {
  const std::optional<Assumptions> settled = fold.is_settled();
  if (settled) prover_.assume(*settled);
  return settled.has_value();
}

const Fold* UnitCheck::open_fold_of(const Value& call) {
  const Fold* fold = prover_.flows.fold_of(call);
  if (fold == nullptr || fold->kind == Fold::Kind::best_row) return nullptr;
  return is_settled(*fold) || prover_.is_same_in_group(call, *fold) ? nullptr : fold;
}

bool UnitCheck::is_grouped(const Value& column) const {
  const auto is_grouping = [](const Fold* fold) { return fold->kind == Fold::Kind::grouping; };
  return std::ranges::any_of(prover_.flow.feeds, [&](const Feed& feed) {
    return feed.scan == column.table && std::ranges::any_of(feed.folds, is_grouping);
  });
}

bool UnitCheck::is_lookup(const Value& column) const {
  return std::ranges::any_of(prover_.flow.feeds, [&](const Feed& feed) {
    return feed.scan == column.table && feed.join != nullptr;
  });
}

Values sources_of(const Value& value) {
  Values sources;
  walk({&value}, [&](const Value& part) {
    const bool is_source = part.kind == Value::Kind::input || part.is_aggregate() || part.is_window();
    if (is_source && !part.is_stored_column()) sources.push_back(&part);
    return is_source || part.kind == Value::Kind::subquery ? Next::skip : Next::enter;
  });
  return sources;
}

}  // namespace tidemark
