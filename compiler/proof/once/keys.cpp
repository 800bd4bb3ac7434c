// A key finds its stored copy only if it is not null, and only one row has it.

#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/guesser.h"
#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/once/once.h"
#include "compiler/proof/prover.h"
#include "compiler/proof/whole/units.h"
#include "compiler/proof/words.h"
#include "compiler/properties/dependencies.h"
#include "compiler/properties/keys.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

/// The last table that keeps one row for each group, by a ranking if any does; null if there is none.
const Table* deduplication_in(const Table& output) {
  const Table* found = nullptr;
  walk(output, [&](const Table& table) {
    const bool has_key = table.kind == Table::Kind::select && !keys_of(table).empty();
    if (has_key && (found == nullptr || deduplication_of(table) != nullptr)) found = &table;
    return Next::enter;
  });
  return found;
}

/// The ranking by which `run` keeps one row for each key, if the `other` run keeps all; null if there is
/// none.
const Value* lone_deduplication(const Binding& run, const Binding& other, const ModelFacts& model) {
  if (run.output == nullptr || other.output == nullptr) return nullptr;
  const Table* table = deduplication_in(*run.output);
  const Value* ranking = table != nullptr ? deduplication_of(*table) : nullptr;
  if (ranking == nullptr || table->has_stored_rows || deduplication_in(*other.output) != nullptr)
    return nullptr;
  // A run that reads other tables may well read ones that need no deduplication.
  const auto is_read_by_both = [&](const Table* scan) {
    return std::ranges::count(other.scans, scan->label, &Table::label) > 0;
  };
  if (!std::ranges::all_of(run.scans, is_read_by_both)) return nullptr;
  return Dependencies(*run.output, model.key_values()).determine_all(ranking->partition) ? ranking : nullptr;
}

/// The rows are told apart by something that neither the SQL nor a name ties to the key.
bool has_finer_rows(const ModelFacts& model, const Values& key, const std::optional<FinerGrain>& finer) {
  const Table& output = *model.output;
  if (Dependencies(output, key, &name_guesser()).identify_row(output)) return false;
  if (finer && finer->has_unexplained_parts) return true;
  if (finer) {
    return std::ranges::any_of(finer->extra, [](const Value* extra) { return is_period(*extra); }) &&
           std::none_of(key.begin(), key.end(),
                        [](const Value* part) { return is_time(type_of(*part).type); });
  }
  const Table* input =
      key.size() == 1 && within_model(*key[0]).kind == Value::Kind::input ? input_of(*key[0]) : nullptr;
  if (input == nullptr) return false;
  // It keeps one row for each of something else.
  const Table* deduplicated = deduplication_in(output);
  return deduplicated != nullptr ? deduplication_of(*deduplicated) != nullptr
                                 : has_several_rows_for(*input, output, key);
}

/// A parent is merged by a key that has a date, and the model copies its rows under a key that has none.
bool drops_date_of_parent(const Prover& prover, const Values& key) {
  const auto is_dated = [](const Value* part) { return is_time(type_of(*part).type); };
  if (std::ranges::any_of(
          key, [&](const Value* part) { return std::ranges::any_of(input_columns_of(*part), is_dated); }))
    return false;
  return std::ranges::any_of(prover.flow.feeds, [&](const Feed& feed) {
    if (feed.tie != Feed::Tie::rows || !feed.folds.empty() || feed.join != nullptr) return false;
    const Values theirs = unique_key_of(*feed.scan);
    return theirs.size() > 1 && std::ranges::any_of(theirs, is_dated) && !Fold{.groups = key}.is_settled() &&
           !Dependencies(*prover.model.output, key, &name_guesser()).determine_all(theirs);
  });
}

/// The arms of a union mark their rows, and the key is each input's own id without that mark.
bool leaves_out_mark_of_arm(const ModelFacts& model, const Values& key) {
  const Value& ids = within_model(*key.front());
  if (key.size() != 1 || ids.kind != Value::Kind::alternatives) return false;
  const auto is_own_id = [](const Value* arm) {
    const Value& id = underlying(*arm);
    return id.kind == Value::Kind::input && (has_trait(id, Trait::is_key) || has_trait(*arm, Trait::rises) ||
                                             contains(keys_of(*id.table), Values{&id}));
  };
  const auto is_mark = [&](const Heading& heading) { return differs_by_arm(*model.output->column(heading)); };
  return std::ranges::all_of(ids.args, is_own_id) && std::ranges::any_of(model.output->headings, is_mark);
}

/// Any other test of incremental runs may well leave one row for each key, as one for the newest extract
/// does.
bool selects_all_new_rows(const ModelFacts& model) {
  return std::ranges::all_of(model.next_run->conditions, [](const Condition* condition) {
    if (!condition->is_incremental_only || !condition->table->has_input_rows) return true;
    const std::vector<Window>& windows = windows_of(*condition);
    return windows.size() == 1 && windows.front().comparison != Comparison::equal &&
           windows.front().bound.anchor == Anchor::stored;
  });
}

bool selects_whole_keys(const Prover& prover, const Values& key) {
  return std::all_of(prover.flow.limits.begin(), prover.flow.limits.end(), [&](const Limit& limit) {
    const Alignment alignment = alignment_of(limit, *prover.model.output, as_groups(key));
    return alignment.kind == Alignment::Kind::whole && alignment.assumptions.empty();
  });
}

void check_repeats(Prover& prover, const Values& key) {
  const ModelFacts& model = prover.model;
  if (const Value* ranking = lone_deduplication(*model.next_run, *model.rebuild, model))
    return prover.found(prover.breaks.repeated_keys, {Evidence::shown, std::nullopt, ranking});
  const bool merges = model.write.effect == WriteEffect::merges;
  if (const Value* ranking = merges && selects_all_new_rows(model)
                                 ? lone_deduplication(*model.rebuild, *model.next_run, model)
                                 : nullptr)
    return prover.found(prover.breaks.repeated_keys, {Evidence::shown, std::nullopt, ranking});
  const bool arms_share_keys = leaves_out_mark_of_arm(model, key);
  if (!merges && !arms_share_keys && (is_group_key(model) || selects_whole_keys(prover, key)))
    return prover.argue(fmt::format("the write deletes all rows of each {} first", key_text(model)));
  const std::optional<FinerGrain> finer = finer_grain(model, key);
  if (merges && finer)
    prover.found(prover.breaks.repeated_keys,
                 {shown_if(!finer->is_doubtful && !model.has_unique_test_on_key()), finer});
  prover.argue(fmt::format("each row replaces the stored one with the same {}", key_text(model)));
  if (!arms_share_keys && Dependencies(*model.output, key).identify_row(*model.output)) return;
  if (!model.has_unique_test_on_key() &&
      (has_finer_rows(model, key, finer) || drops_date_of_parent(prover, key) || arms_share_keys))
    return prover.doubt(
        model.span_of("unique_key"),
        fmt::format("nothing shows that the model gives only one row for each {}", key_text(model)));
  prover.assume(Assumption{true, model.has_unique_test_on_key() ? Basis::tested : Basis::none,
                           fmt::format("the model gives one row for each {}", key_text(model))});
}

}  // namespace

void check_keys_match(Prover& prover) {
  const ModelFacts& model = prover.model;
  if (model.write.keeps_null_partition) check_null_partitions(prover);
  if (!model.updates_by_key()) return;
  if (model.key_values().empty())
    return prover.doubt(model.span_of("unique_key"), "the key could not be read");
  if (!model.write.matches_null_keys) check_null_keys(prover);
  check_repeats(prover, model.key_values());
}

}  // namespace tidemark
