#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/time_roles.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/once/once.h"
#include "compiler/proof/removals.h"
#include "compiler/proof/upstream_rows.h"
#include "compiler/proof/words.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

/// The output columns that hold a key of an input; empty unless all of it is there.
std::vector<std::string> names_in_output(const Table& output, const Values& key) {
  std::vector<std::string> names;
  for (const Value* part : key) {
    const auto holds_it = [&](const Heading& heading) {
      return output.column(heading)->meaning == part->meaning;
    };
    const auto heading = std::find_if(output.headings.begin(), output.headings.end(), holds_it);
    const Value* passed_on = output.column(part->name);
    if (heading != output.headings.end()) {
      names.emplace_back(heading->name);
    } else if (passed_on != nullptr && passed_on->meaning == part->meaning) {
      names.emplace_back(part->name);
    } else {
      return {};
    }
  }
  return names;
}

/// The model's own `unique` test allows a row for each change time.
bool is_tested_as_versions(const ModelFacts& model, const Origin& change_time) {
  return std::any_of(model.properties->unique.begin(), model.properties->unique.end(),
                     [&](const UniqueColumns& test) {
                       Values columns;
                       for (const std::string& name : test.columns)
                         columns.push_back(model.output->column(name));
                       return !contains(columns, nullptr) && is_computed_from(columns, *change_time.value);
                     });
}

/// The model's own `unique` test allows no second version: it is on plain columns, and on no change time.
bool is_tested_as_latest(const ModelFacts& model, const Table& input) {
  const auto stays = [&](const std::string& name) {
    const Value* column = model.output->column(name);
    const Values sources = column != nullptr ? input_columns_of(*column) : Values();
    return sources.size() == 1 && sources.front()->table == &input && !role_of(*column).tracks_arrival();
  };
  return std::ranges::any_of(model.properties->unique, [&](const UniqueColumns& test) {
    return std::ranges::all_of(test.columns, stays);
  });
}

/// The input on a time's way whose tested key the output holds; nothing if there is none.
std::optional<AppendedUpdate> keyed_input(const ModelFacts& model, const Window& window, const Origin& time) {
  for (const Value* step : time.path) {
    if (step->kind != Value::Kind::input) continue;
    for (const Values& key : keys_of(*step->table)) {
      std::vector<std::string> names = names_in_output(*model.output, key);
      if (!names.empty() && !is_computed_from(key, *time.value))
        return AppendedUpdate{Evidence::shown, &window, step->table, std::move(names)};
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_displaced(const Fold& fold, const Value& time) {
  if (within_model(time).is_aggregate()) return !fold.keeps_first_row();
  const bool keeps_latest =
      fold.kind == Fold::Kind::best_row && !fold.order.empty() && fold.order.front().descending;
  return keeps_latest && fold.lies_beneath(time);
}

void check_updates(Prover& prover, const Feed& feed, const Window& window) {
  const ModelFacts& model = prover.model;
  const Assumption& changes = assumptions_about(feed).rows_change;
  if (prover.keeps_history()) return;
  for (const Origin& origin : origins_of(*window.input)) {
    const Role role = role_of(origin);
    // A key in the config says that rows come again, unless the config asks to append them too.
    const bool are_changes_expected = !model.write.key.empty() || is_affirmed(changes);
    const bool is_named_append = model.write.strategy_is_named && !is_affirmed(changes);
    const bool is_reloaded = role.role == TimeRole::load &&
                             (changes || (are_changes_expected && role.is_sure && !is_named_append));
    const bool selects_changes = (role.role == TimeRole::change || is_reloaded) && !is_denied(changes);
    if (!selects_changes) continue;
    if (is_tested_as_versions(model, origin))
      return prover.assume(
          Assumption{true, Basis::tested, "the table keeps each version of a row on purpose"});
    std::optional<AppendedUpdate> fault = keyed_input(model, window, origin);
    const bool has_own_test =
        role.role == TimeRole::change && role.is_sure && is_tested_as_latest(model, *feed.scan);
    if (!fault && (are_changes_expected || has_own_test)) fault = {Evidence::shown, &window, feed.scan};
    if (fault && !model.may_delete_unseen() && model.edits().empty() &&
        std::ranges::none_of(model.deletions(), reads_an_input))
      return prover.found(prover.breaks.appended_updates, std::move(*fault));
    return prover.doubt(
        window.test->site,
        fmt::format("a row of `{}` that changes is stored again, which may be meant", label_of(*feed.scan)));
  }
  if (changes) return;
  // A row that changes is selected again only if the filtered time moves with it.
  if (role_of(*window.input).is_business_time() && !is_denied(changes))
    return prover.assume_that(fmt::format("a row of `{}` keeps its `{}` if it changes", label_of(*feed.scan),
                                          describe(filtered_column(window))));
  assume_unchanged(prover, feed);
}

void check_rows_stay_in_partition(Prover& prover) {
  const ModelFacts& model = prover.model;
  prover.argue("the write clears each partition before it fills it");
  const Values key = model.key_values();
  for (const Setting& partition : model.partitions) {
    if (partition.value == nullptr || prover.keeps_history()) continue;
    const Role role = role_of(*partition.value);
    const auto holds_it = [&](const Value* part) { return part->meaning == partition.value->meaning; };
    if (role.role != TimeRole::change || !role.is_sure || std::any_of(key.begin(), key.end(), holds_it))
      continue;
    const auto removes = [](const Deletion& deletion) { return deletion.rows != nullptr; };
    const bool may_be_removed = model.excludes_stored_rows() || model.carries_stored_rows() ||
                                std::any_of(model.deletions().begin(), model.deletions().end(), removes);
    prover.found(prover.breaks.moved_rows,
                 {shown_if(!model.write.key.empty() && !may_be_removed), &partition});
    return prover.doubt(partition.configured.span,
                        "a row that changes moves to another partition, and the old one keeps it");
  }
}

}  // namespace tidemark
