// A row that the query filters out as deleted is never seen by the write, so something else must remove it.

#include "compiler/proof/left_behind/deleted_rows.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/change_codes.h"
#include "compiler/assumptions/traits.h"
#include "compiler/bind/predicates.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/removals.h"
#include "compiler/proof/upstream_rows.h"
#include "compiler/proof/words.h"
#include "compiler/properties/coverage.h"
#include "compiler/properties/dependencies.h"
#include "compiler/properties/snapshot_rows.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

using Cause = LostDelete::Cause;
using sql::ExprKind;

bool is_delete_marker(const Value& value) {
  return value.is(ExprKind::string) && names_deleted_state(value.expr->name);
}

bool has_marker(const Value& test) {
  return is_delete_marker(test) ||
         (test.kind == Value::Kind::expression &&
          std::any_of(test.args.begin(), test.args.end(), [](const Value* arg) { return has_marker(*arg); }));
}

/// `where is_deleted` keeps only the deleted rows, which is a model of the deletions themselves.
bool keeps_only_deleted(const Value& test) {
  if (test.is_column()) return true;
  if (test.is(ExprKind::negation)) return test.args[0]->is(ExprKind::is_null);
  if (!is_equality(test)) return false;
  const Value& wanted = *test.args[1];
  return is_delete_marker(wanted) || number_of(wanted) == 1 ||
         (wanted.is(ExprKind::boolean) && wanted.expr->name == "true");
}

/// `deleted_at is null or deleted_at > created_at` keeps deleted rows too.
bool compares_columns(const Value& test) {
  if (test.is(ExprKind::compare)) return test.args[0]->reads.row && test.args[1]->reads.row;
  return test.is(ExprKind::any_of) &&
         std::ranges::any_of(test.args, [](const Value* part) { return compares_columns(*part); });
}

bool drops_delete_code(const Value& column, const Value& test) {
  return test.is(ExprKind::compare) && test.expr->name == "<>" && has_trait(column, Trait::is_operation) &&
         test.args[1]->is(ExprKind::string) && is_delete_code(test.args[1]->expr->name);
}

/// Another branch may select the deleted rows, to mark them.
bool is_handled_elsewhere(const ModelFacts& model, const Condition& condition, const Value& flag) {
  const std::vector<const Condition*>& conditions = model.next_run->conditions;
  return std::any_of(conditions.begin(), conditions.end(), [&](const Condition* other) {
    if (other->test == nullptr || other->test->meaning == condition.test->meaning) return false;
    const Values columns = columns_in(*other->test);
    return keeps_only_deleted(*other->test) && columns.size() == 1 && columns[0]->meaning == flag.meaning;
  });
}

bool is_keyed_by(const ModelFacts& model, const Table* input) {
  const Values key = model.key_values();
  return std::any_of(key.begin(), key.end(), [&](const Value* part) {
    const Values columns = input_columns_of(*part);
    return std::any_of(columns.begin(), columns.end(),
                       [&](const Value* column) { return column->table == input; });
  });
}

/// In a table of versions, a deletion is one more version, and the earlier ones stay as they are.
bool holds_versions(const Table& input) {
  const auto has = [&](Trait trait) {
    return std::any_of(input.headings.begin(), input.headings.end(), [&](const Heading& heading) {
      return name_suggests(heading.name, trait) && has_trait(*input.column(heading), trait);
    });
  };
  return has(Trait::is_version) && has(Trait::lies_ahead);
}

/// The same holds for a model that keeps each version of a snapshot as a row of its own.
bool keeps_each_version(const ModelFacts& model, const Value& flag) {
  const Value& mark = underlying(flag);
  if (version_part(mark) != VersionPart::is_deleted) return false;
  const std::vector<const Condition*>& conditions = model.next_run->conditions;
  return std::ranges::none_of(conditions, [](const Condition* other) { return current_end_in(*other); }) &&
         Dependencies(*model.output, model.key_values()).identify_row(*mark.table);
}

/// Under `hard_deletes: invalidate`, a deleted row has no current version.
const Value* end_of_deleted_in(const Condition& condition) {
  const Value* end = current_end_in(condition);
  if (end == nullptr || snapshot_of(*end->table)->deletes != Snapshot::Deletes::closed) return nullptr;
  return columns_in(*condition.test).front();
}

/// Whether a flag in a parent decides the very rows that the model copies, one for one.
bool decides_copied_rows(const ModelFacts& model, const Feed& feed, const Value& flag) {
  const Table& parent = *feed.scan->upstream;
  const auto is_grouping = [](const Fold* fold) { return fold->kind == Fold::Kind::grouping; };
  bool is_plain = !model.graph->resolved(*feed.scan->node).is_incremental;
  walk(parent, [&](const Table& table) {
    is_plain &= table.members.size() <= 1 && !table.is_aggregated;
    return Next::enter;
  });
  return is_plain && feed.join == nullptr && std::ranges::none_of(feed.folds, is_grouping) &&
         has_trait(flag, Trait::marks_deletion);
}

/// `through` is the feed of the parent that has the condition; null if the model itself has it.
void check_flag(Prover& prover, const Condition& condition, const Value& flag, const Feed* through) {
  const ModelFacts& model = prover.model;
  if (keeps_each_version(model, flag)) return;
  if (is_handled_elsewhere(model, condition, flag))
    return prover.assume_that(
        fmt::format("the rows that `{}` marks replace their stored copies", describe(flag)));
  if (is_removed_by_hook(model, flag))
    return prover.assume_that(
        fmt::format("the hook deletes every row that `{}` takes out of the query", describe(flag)));
  const Table* input = input_of(flag);
  const bool is_upstream = through != nullptr;
  const bool is_of_own_rows = is_upstream ? decides_copied_rows(model, *through, flag)
                                          : input == nullptr || is_keyed_by(model, input);
  const bool may_be_version = input != nullptr && holds_versions(*input) &&
                              current_end_in(condition) == nullptr && prover.flow.feeds.size() > 1;
  const bool is_certain = is_of_own_rows && !may_be_version && !model.may_delete_unseen();
  prover.found(prover.breaks.lost_deletes, {shown_if(is_certain), Cause::flag_filtered, condition.site.span(),
                                            describe(flag), is_upstream});
  if (!is_certain)
    prover.doubt(
        condition.site,
        fmt::format("nothing is seen to remove a row that `{}` takes out of the query", describe(flag)));
}

void check_flags_in(Prover& prover, const Table& table, const Feed* through) {
  for (const Condition* condition : row_conditions(table)) {
    if (const Value* flag = deletion_flag_in(*condition)) check_flag(prover, *condition, *flag, through);
  }
}

/// A clause that deletes acts on matched rows alone.
void check_markers(Prover& prover) {
  const Merge& merge = prover.model.write.merge;
  for (const MergeClause& clause : merge.matched) {
    if (clause.action != MergeClause::Action::remove) continue;
    if (merge.not_matched.empty() || !merge.not_matched.front().always(MergeClause::Action::insert)) continue;
    prover.found(prover.breaks.lost_deletes,
                 {Evidence::shown, Cause::marker_inserted, clause.condition.span, clause.condition.text});
  }
}

/// A row that is gone has no time by which the filter could see it.
void check_deletes_in_lookup(Prover& prover, const Feed& feed) {
  const Assumption& deleted = assumptions_about(feed).rows_are_deleted;
  if (!deleted) return prover.assume(deleted);
  prover.doubt(feed.site, fmt::format("the filter does not see the rows that `{}` loses", feed.scan->label));
}

void check_losses_upstream(Prover& prover, const Feed& feed) {
  const ModelFacts& model = prover.model;
  const Rebuild& rebuild = rebuild_of(*feed.scan);
  std::string cause = rebuild.loss ? rebuild.loss->text() : "";
  // Why else would a model merge all rows on every run, if they did not change?
  if (cause.empty() && rebuild.status_test && prover.flow.limits.empty() && model.updates_by_key())
    cause = rebuild.status_test->text();
  if (model.hook_deletes_from(*feed.scan))
    cause = fmt::format("a hook deletes what `{}` holds", feed.scan->label);
  for (const std::string& parameter : rebuild.parameters)
    prover.assume_that(fmt::format("`{}` is the same on every run", parameter));
  if (cause.empty() && rebuild.has_filter)
    return prover.assume_that(fmt::format(
        "rows of `{}` are never deleted outright, and never stop passing its filters", feed.scan->label));
  if (cause.empty()) return prover.assume(assumptions_about(feed).rows_are_deleted);
  if (model.refuses_full_refresh()) return prover.assume(gathers_history());
  if (std::ranges::any_of(model.deletions(), reads_an_input))
    return prover.assume_that(fmt::format("the hook deletes every row that leaves `{}`", feed.scan->label));
  prover.doubt(feed.site, cause + ", so a full refresh drops rows that the table keeps");
}

void check_outright_deletes(Prover& prover, const Feed& feed) {
  if (feed.scan->kind != Table::Kind::scan)
    return prover.assume_that(fmt::format("`{}` never loses a row", label_of(*feed.scan)));
  const Assumption& deleted = assumptions_about(feed).rows_are_deleted;
  if (is_denied(deleted)) return prover.assume(deleted);
  if (!deleted) return check_losses_upstream(prover, feed);
  const Values key = prover.model.key_values();
  if (!key.empty() && is_removed_by_hook(prover.model, *key.front())) return;
  prover.found(prover.breaks.lost_deletes,
               {Evidence::shown, Cause::deleted_outright, feed.site.span(), feed.scan->label});
}

}  // namespace

const Value* deletion_flag_in(const Condition& condition) {
  const Value& test = *condition.test;
  if (const Value* end = end_of_deleted_in(condition)) return end;
  if (test.reads.moves() || keeps_only_deleted(test) || compares_columns(test)) return nullptr;
  for (const Value* column : columns_in(test)) {
    const Assumption marks = has_trait(*column, Trait::marks_deletion);
    if (!is_denied(marks) && (marks || has_marker(test) || drops_delete_code(*column, test))) return column;
  }
  return nullptr;
}

bool is_removed_by_hook(const ModelFacts& model, const Value& column) {
  const std::vector<Deletion>& deletions = model.deletions();
  return std::any_of(deletions.begin(), deletions.end(),
                     [&](const Deletion& deletion) { return follows_input_of(deletion, column); });
}

bool starts_afresh(const ModelFacts& model) {
  const std::vector<Deletion>& deletions = model.deletions();
  return replaces_all_rows(model) || removes_unselected_rows(model) ||
         std::any_of(deletions.begin(), deletions.end(), empties_table);
}

void check_deleted_rows(Prover& prover) {
  const ModelFacts& model = prover.model;
  if (starts_afresh(model)) return prover.argue("each run removes every row that it does not select");
  check_markers(prover);
  if (model.updates_by_key()) check_flags_in(prover, *model.output, nullptr);
  for (const Feed& feed : prover.flow.feeds) {
    if (feed.miss || prover.keeps_history()) continue;
    if (feed.tie != Feed::Tie::rows) {
      check_deletes_in_lookup(prover, feed);
      continue;
    }
    if (model.updates_by_key() && feed.scan->upstream != nullptr && is_keyed_by(model, feed.scan))
      check_flags_in(prover, *feed.scan->upstream, &feed);
    check_outright_deletes(prover, feed);
  }
}

}  // namespace tidemark
