// A unit is found again only while the values that name it stay the same.

#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/snapshots.h"
#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/bind/calls.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/left_behind/unit_check.h"
#include "compiler/proof/upstream_rows.h"
#include "compiler/proof/whole/deciding_rows.h"
#include "compiler/proof/whole/units.h"
#include "compiler/proof/words.h"
#include "compiler/properties/dependencies.h"
#include "compiler/properties/snapshot_rows.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

using sql::ExprKind;

class RenamedUnits : public UnitCheck {
 public:
  using UnitCheck::UnitCheck;

  void run() {
    for (const Value* part : unit_) {
      for (const Value* source : sources_of(*part)) {
        source->kind == Value::Kind::input ? check_named_by_column(*part, *source)
                                           : check_named_by_fold(*source, !is_unnested(*part));
      }
      if (!unplaced_columns_of(*part).empty())
        prover_.assume_that(fmt::format("a row keeps its `{}` if it changes", describe(*part)));
    }
    for (const auto& [input, columns] : kept_) {
      prover_.assume_that(fmt::format("a row of `{}` keeps its {} if it changes or is delivered again",
                                      input->label, list_text(columns)));
    }
  }

 private:
  void check_named_by_column(const Value& part, const Value& column) {
    if (underlying(column).reads.is_constant()) return;
    const ColumnChange change = change_of(column);
    const bool ends_version = is_row_ && closes_versions(column) && !is_lookup(column) &&
                              !reads_current_versions(*underlying(column).table);
    if (change.evidence != Evidence::none || ends_version || is_needless_part(part, column))
      return report(Evidence::shown, Cause::key_changes, part.site, &column);
    const InputAssumptions& input = assumptions_about(*column.table);
    const Clock* clock = input.clock(column.name);
    if (clock != nullptr && clock->role.role == TimeRole::change && clock->role.is_sure &&
        input.rows_change) {
      if (moves_to_later_batch(column))
        return report(Evidence::shown, Cause::key_changes, part.site, &column);
      if (!is_period(part))
        return prover_.assume_that(
            fmt::format("the table is meant to keep a row for each `{}`", column.name));
      return prover_.doubt(
          part.site,
          fmt::format("a row that changes moves to another `{}`, and the old one keeps it", describe(part)));
    }
    if (may_change_in_input(column))
      return prover_.doubt(
          part.site,
          fmt::format("a row of `{}` can get another `{}`, and what is stored for the old one stays",
                      input.scan->label, column.name));
    if (const Value& made = underlying(column); made.kind == Value::Kind::expression) {
      if (const auto parts = input_columns_of(made); parts.size() > most_parts_of_a_key)
        return prover_.assume_that(fmt::format("none of the columns that `{}.{}` is made of changes: {}",
                                               input.scan->label, column.name, list_text(parts)));
    }
    if (input.rows_change) return prover_.assume(change.stays);
    if (is_row_ && has_trait(column, Trait::is_key)) return;
    is_denied(input.rows_change) ? prover_.assume(input.rows_change) : assume_kept(column);
  }

  /// Its input has one row for each thing, and not one for each version.
  bool moves_to_later_batch(const Value& change_time) const {
    const Value& source = underlying(change_time);
    if (!model_.batch || model_.updates_by_key() || source.kind != Value::Kind::input) return false;
    const auto is_of_things = [&](const Values& key) { return !contains(key, &source); };
    return std::ranges::any_of(keys_of(*source.table), is_of_things) && snapshot_of(*source.table) == nullptr;
  }

  /// A table with one row for each thing and a load time may be a copy that its loader keeps up to date.
  static bool may_be_synced_in_place(const Table& scan) {
    const InputAssumptions& input = assumptions_about(scan);
    return !is_denied(input.rows_change) && has_own_arrivals(input) && has_known_grain(scan);
  }

  /// One column alone names the thing itself, whatever its parent is keyed by.
  bool may_change_in_input(const Value& column) const {
    if (is_denied(has_trait(column, Trait::changes))) return false;
    if (has_trait(column, Trait::is_status))
      return !why_rewritten(*column.table).empty() || may_be_synced_in_place(*column.table);
    return is_row_ && is_composite() && !is_lookup(column) && is_updated_by_parent(column);
  }

  bool is_composite() const { return unit_.size() > 1 || sources_of(*unit_.front()).size() > 1; }

  /// One assumption for each input, however many parts the key has.
  void assume_kept(const Value& column) {
    auto found = std::ranges::find(kept_, column.table, &Kept::first);
    if (found == kept_.end()) found = kept_.insert(found, {column.table, {}});
    if (!contains(found->second, &column)) found->second.push_back(&column);
  }

  /// The rest of the key identifies a row that changes, so this part can only tell its old self from the new.
  bool is_needless_part(const Value& part, const Value& column) const {
    const InputAssumptions& input = assumptions_about(*column.table);
    if (!is_row_ || !input.may_change(column.name) || input.clock(column.name) != nullptr) return false;
    if (!within_model(part).is(ExprKind::call) || is_unnested(part) || has_trait(column, Trait::is_version))
      return false;
    if (unit_.size() == 1) return hashes_tested_key(part, input) && !is_grouped(column);
    Values rest = unit_;
    std::erase(rest, &part);
    return !rest.empty() && Dependencies(*model_.output, rest).identify_row(*model_.output);
  }

  /// Whether a hash is of one input's columns alone, and has a tested key among them.
  static bool hashes_tested_key(const Value& hash, const InputAssumptions& input) {
    const Values hashed = sources_of(hash);
    const auto is_hashed = [&](const Value* column) { return contains(hashed, column); };
    const auto is_in_hash = [&](const InputKey& key) {
      return key.assumption.basis >= Basis::tested && std::ranges::all_of(key.columns, is_hashed);
    };
    return std::ranges::count(hashed, input.scan, &Value::table) == std::ssize(hashed) &&
           std::ranges::any_of(input.keys, is_in_hash);
  }

  /// Rows that are grouped by the minute of a time have a `max` of it that stays in that minute.
  static bool is_confined_by_groups(const Value& call, const Fold& fold) {
    if (!function_of(call).picks_a_row() || call.args.empty()) return false;
    const auto is_part_of_argument = [&](const Value* group) {
      return input_columns_of(*group) == input_columns_of(*call.args[0]);
    };
    // One part alone, such as the day, leaves the time free to move within it.
    return std::ranges::count_if(fold.groups, is_part_of_argument) > 1;
  }

  /// `is_part_itself` is false where the result only bounds a series of dates, or is unnested again.
  void check_named_by_fold(const Value& call, bool is_part_itself) {
    const Fold* fold = open_fold_of(call);
    if (fold == nullptr) return;
    const Table* input = input_of(call);
    const bool is_late = input != nullptr && is_shown(assumptions_about(*input).rows_come_late) &&
                         role_of(call).is_business_time();
    const bool grows =
        is_decided_by_first_row(call)
            ? is_late
            : call.is_aggregate() && (function_of(call).accumulates() || is_time(type_of(call).type));
    if (grows && is_part_itself && !is_confined_by_groups(call, *fold) && !prover_.flow.skips_stored_rows())
      return report(Evidence::shown, Cause::key_is_derived, call.site, &call, fold->groups);
    prover_.assume_that(fmt::format("no later row changes `{}` for a row that is stored", describe(call)));
  }

  using Kept = std::pair<const Table*, Values>;
  std::vector<Kept> kept_;
};

}  // namespace

void check_renamed_units(Prover& prover) { RenamedUnits(prover).run(); }

}  // namespace tidemark
