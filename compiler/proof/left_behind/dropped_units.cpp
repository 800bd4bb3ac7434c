// A row leaves the query when it stops passing a test, or when a better row takes its place.

#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/bind/calls.h"
#include "compiler/bind/predicates.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/left_behind/deleted_rows.h"
#include "compiler/proof/left_behind/unit_check.h"
#include "compiler/proof/upstream_rows.h"
#include "compiler/proof/whole/deciding_rows.h"
#include "compiler/proof/whole/units.h"
#include "compiler/proof/words.h"
#include "compiler/properties/coverage.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

using sql::ExprKind;

/// A status seldom goes back to null.
bool requires_a_value(const Value& test) {
  return test.is(ExprKind::negation) && test.args[0]->is(ExprKind::is_null);
}

/// Whether all the rows of a group agree on a value, and not only the one that a run keeps.
bool is_shared_by_group(const Value& value, const Fold& fold) {
  const auto is_it = [&](const Value* group) { return group->meaning == value.meaning; };
  if (!value.reads.row || std::any_of(fold.groups.begin(), fold.groups.end(), is_it)) return true;
  const Value& inner = within_model(value);
  if (inner.kind == Value::Kind::input)
    return determined_by(*fold.table, as_groups(fold.groups), {&inner}).has_value();
  return !inner.args.empty() && std::all_of(inner.args.begin(), inner.args.end(),
                                            [&](const Value* arg) { return is_shared_by_group(*arg, fold); });
}

/// A row is better for being newer, so it cannot have the same time as the one whose place it takes.
bool holds_order(const Values& unit, const Fold& fold) {
  if (fold.order.empty() || is_shared_by_group(*fold.order.front().value, fold)) return false;
  const Value& order = *fold.order.front().value;
  bool does = false;
  walk(unit, [&](const Value& part) {
    if (is_shared_by_group(part, fold) || (is_time(type_of(part).type) && is_period(part))) return Next::skip;
    does |= part.meaning == order.meaning;
    return part.kind == Value::Kind::input ? Next::skip : Next::enter;
  });
  return does && is_time(type_of(order).type);
}

class DroppedUnits : public UnitCheck {
 public:
  using UnitCheck::UnitCheck;

  void run() {
    for (const Table* table : deciding_tables(*model_.output)) {
      check_vanishing_rows(*table);
      for (const Condition& condition : table->conditions) {
        const Use use = use_of(condition);
        const bool is_fixed = use == Use::fixed || (use == Use::unknown && !condition.test->reads.moves());
        if (is_fixed && !condition.limits_optional_side()) check_condition(condition);
      }
    }
    for (const Feed& feed : prover_.flow.feeds) check_feed(feed);
  }

 private:
  /// A row can go without failing any test: a better one takes its place, or its array loses an element.
  void check_vanishing_rows(const Table& table) {
    if (table.limit != nullptr && !table.order.empty() && &table != model_.output)
      prover_.doubt(table.limit->site, "a row that drops out of this `limit` stays in the table");
    for (const Value* array : table.arrays) {
      const Table* input = input_of(*array);
      if (input != nullptr && assumptions_about(*input).rows_change)
        prover_.assume_that(fmt::format("`{}` loses no element when its row changes", describe(*array)));
    }
  }

  /// Only one of them need keep the best row alone.
  bool is_read_in_several_arms(const Fold& fold, const Feed& feed) const {
    return std::ranges::any_of(prover_.flow.feeds, [&](const Feed& other) {
      return &other != &feed && other.scan == feed.scan && other.join == nullptr &&
             contains(other.folds, &fold);
    });
  }

  /// A better row replaces the stored one only if both have the same unit.
  void check_best_row(const Fold& fold, const Feed& feed, Site site) {
    Values own;
    std::copy_if(unit_.begin(), unit_.end(), std::back_inserter(own),
                 [&](const Value* part) { return input_of(*part) == feed.scan; });
    if (own.empty() || prover_.flow.skips_stored_rows()) return;
    const auto is_shared = [&](const Value* part) { return is_shared_by_group(*part, fold); };
    if (std::all_of(own.begin(), own.end(), is_shared) || is_settled(fold)) return;
    if (is_read_in_several_arms(fold, feed))
      return prover_.doubt(site, "nothing shows that another arm of the union keeps the row that this drops");
    const InputAssumptions& input = assumptions_about(feed);
    const bool keeps_earliest = !fold.order.empty() && !fold.order.front().descending &&
                                is_time(type_of(*fold.order.front().value).type);
    const bool is_displaced =
        !keeps_earliest || (input.rows_come_late && role_of(*fold.order.front().value).is_business_time()) ||
        is_affirmed(input.rows_change);
    const bool is_of_one_row = !has_several_rows_for(*feed.scan, *feed.scan, own) &&
                               has_several_rows_for(*feed.scan, *fold.table, fold.groups);
    if (is_displaced && (is_of_one_row || holds_order(own, fold)))
      return report(Evidence::shown, Cause::best_row, site, own.front(), fold.groups);
    const auto is_status = [&](const Value* part) {
      return !is_shared(part) && has_trait(*part, Trait::is_status);
    };
    if (is_displaced && std::ranges::any_of(own, is_status))
      return prover_.doubt(
          site, fmt::format("a newer row can have another {}, and what is stored for the old one stays",
                            list_text(own)));
    prover_.assume_that(
        fmt::format("a later row of the same {} that takes a stored row's place has the same {}",
                    fold.groups.empty() ? "table" : list_text(fold.groups), list_text(own)));
  }

  void check_feed(const Feed& feed) {
    if (feed.tie == Feed::Tie::excluded && !feed.miss) {
      prover_.assume_that(
          fmt::format("`{}` gains no row that would exclude a stored one", label_of(*feed.scan)));
    }
    if (feed.tie != Feed::Tie::rows || feed.join != nullptr) return;
    for (const Fold* fold : feed.folds) {
      if (fold->kind == Fold::Kind::best_row) check_best_row(*fold, feed, fold->site);
    }
  }

  void assume_stays_passed(const Condition& condition) {
    prover_.assume_that(
        fmt::format("a row that has passed `{}` never stops passing it", condition.site.excerpt()));
  }

  void check_condition(const Condition& condition) {
    const Value& test = *condition.test;
    if (!test.reads.row || deletion_flag_in(condition) != nullptr) return;
    const bool compares =
        is_equality(test) || (condition.clause == Clause::on && test.is(sql::ExprKind::compare));
    const bool is_join = compares && test.args[0]->reads.row && test.args[1]->reads.row;
    if (!is_join && !unplaced_columns_of(test).empty()) assume_stays_passed(condition);
    for (const Value* source : sources_of(test)) {
      if (source->kind != Value::Kind::input) {
        check_test_of_fold(condition, *source);
      } else if (!is_join) {
        check_test_of_column(condition, *source);
      } else if (!is_equality(test) && assumptions_about(*source->table).may_change(source->name)) {
        assume_stays_passed(condition);
      } else if (reads_all_rows()) {
        // Under a filter, `selected` says what a joined input may do.
        prover_.assume_that("no change takes from a stored row the match that a join needs");
      }
    }
  }

  /// `where rn = 1 and amount > 0`: the row that takes a stored one's place may fail the test.
  bool check_test_of_best_row(const Condition& condition, const Value& column) {
    for (const Feed& feed : prover_.flow.feeds) {
      if (feed.scan != column.table) continue;
      for (const Fold* fold : feed.folds) {
        if (fold->kind != Fold::Kind::best_row) continue;
        const bool is_after = fold->lies_beneath(*condition.test) ||
                              (condition.clause == Clause::qualify && condition.table == fold->table);
        if (!is_after || is_shared_by_group(column, *fold) || is_settled(*fold)) continue;
        const bool is_certain =
            is_row_ && feed.join == nullptr && !fold->order.empty() && fold->order.front().descending &&
            has_several_rows_for(*feed.scan, *fold->table, fold->groups) && !model_.may_delete_unseen();
        if (is_certain) report(Evidence::shown, Cause::test_changes, condition.site, &column);
        if (!is_certain)
          prover_.assume_that(
              fmt::format("a row that takes a stored one's place passes `{}` too", condition.site.excerpt()));
        return is_certain;
      }
    }
    return false;
  }

  /// Where one row of several is kept, another may well take the place of one that fails a test.
  bool picks_among_rows(const Value& column) const {
    const auto is_best_row = [&](const Fold* fold) {
      return fold->kind == Fold::Kind::best_row &&
             !determined_by(*fold->table, as_groups(fold->groups), {&column});
    };
    return std::ranges::any_of(prover_.flow.feeds, [&](const Feed& feed) {
      return feed.scan == column.table && std::ranges::any_of(feed.folds, is_best_row);
    });
  }

  /// Nothing shows that the input's rows change. But why else would a model merge all of them on every run?
  void check_still_column(const Condition& condition, const Value& column) {
    const Assumption changes = assumptions_about(*column.table).may_change(column.name);
    if (changes.basis != Basis::none) return prover_.assume(change_of(column).stays);
    const bool may_be_step =
        has_trait(column, Trait::is_status) && !tests_code(*condition.test) && !is_lookup(column);
    const bool is_rewritten = reads_all_rows() || !why_rewritten(*column.table).empty();
    if (!may_be_step || !is_row_ || !is_rewritten) return assume_stays_passed(condition);
    prover_.doubt(condition.site, fmt::format("a row can stop passing `{}`", condition.site.excerpt()));
  }

  bool reads_all_rows() const { return prover_.flow.limits.empty() && !model_.batch; }

  void check_test_of_column(const Condition& condition, const Value& column) {
    if (is_removed_by_hook(model_, column))
      return prover_.assume_that(
          fmt::format("the hook deletes every row that stops passing `{}`", condition.site.excerpt()));
    if (check_test_of_best_row(condition, column)) return;
    if (!assumptions_about(*column.table).may_change(column.name))
      return check_still_column(condition, column);
    const bool is_status = change_of(column).evidence != Evidence::none;
    if (!is_status || !model_.updates_by_key() || requires_a_value(*condition.test))
      return assume_stays_passed(condition);
    // A group goes only with its last row, and a joined table is a lookup like any other.
    const bool decides_row = is_row_ && !tests_code(*condition.test) && !is_grouped(column) &&
                             !is_lookup(column) && !picks_among_rows(column);
    const bool is_certain =
        (decides_row || is_affirmed(has_trait(column, Trait::changes))) && !model_.may_delete_unseen();
    report(shown_if(is_certain), Cause::test_changes, condition.site, &column);
    if (!is_certain)
      prover_.doubt(condition.site, fmt::format("a row can stop passing `{}`", condition.site.excerpt()));
  }

  /// A group that stops passing then changes a total, and takes no row away unless it is the last.
  bool is_grouped_again(const Fold& fold) const {
    return std::any_of(prover_.flow.feeds.begin(), prover_.flow.feeds.end(), [&](const Feed& feed) {
      const auto own = std::find(feed.folds.begin(), feed.folds.end(), &fold);
      return std::any_of(own, feed.folds.end(), [&](const Fold* later) {
        return later->kind == Fold::Kind::grouping && later->groups.size() < fold.groups.size();
      });
    });
  }

  void check_test_of_fold(const Condition& condition, const Value& call) {
    const Fold* fold = open_fold_of(call);
    if (fold == nullptr) return;
    const Value& test = *condition.test;
    const std::optional<SortKey> order = deciding_order(call);
    if (is_equality(test) && order) return check_join_to_best(*fold, *order, condition);
    if (is_grouped_again(*fold)) {
      return prover_.assume_that(
          fmt::format("a stored row never loses all of the rows that pass `{}`", condition.site.excerpt()));
    }
    const std::string claim =
        fmt::format("no later row makes a stored one fail `{}`", condition.site.excerpt());
    const Table* source = input_of(call);
    const bool is_in_order = source != nullptr && !is_affirmed(assumptions_about(*source).rows_come_late);
    const std::optional<bool> stays =
        is_decided_by_first_row(call) && is_in_order ? true : stays_true(test, call);
    const bool can_fall = source != nullptr && is_affirmed(assumptions_about(*source).rows_change) &&
                          change_of(*input_columns_of(call).front()).evidence != Evidence::none;
    if ((stays == false || can_fall) && call.is_aggregate() && model_.updates_by_key())
      return report(Evidence::shown, Cause::test_changes, condition.site, &call);
    if (stays == true || fold->only_looks_back() || !model_.updates_by_key())
      return prover_.assume_that(claim);
    prover_.doubt(condition.site,
                  fmt::format("a later row may make a stored one fail `{}`", condition.site.excerpt()));
  }

  /// Whether a comparison that holds goes on holding as the aggregate's group grows; nothing if that is not
  /// known.
  static std::optional<bool> stays_true(const Value& test, const Value& call) {
    if (!test.is(ExprKind::compare) || test.expr->name == "<>" || !call.is_aggregate()) return std::nullopt;
    const Function::Combines combines = function_of(call).combines;
    const bool rises = combines == Function::Combines::greatest || combines == Function::Combines::additive;
    if (!rises && combines != Function::Combines::least) return std::nullopt;
    const bool is_first = &within_model(*test.args[0]) == &call;
    if (!is_first && &within_model(*test.args[1]) != &call) return std::nullopt;
    if (test.expr->name == "=") return false;
    return (test.expr->name.starts_with('>') == is_first) == rises;
  }

  /// `join latest on latest.max_time = time` keeps the best row, as a ranking does.
  void check_join_to_best(Fold fold, SortKey order, const Condition& condition) {
    fold.order = {order};
    const Table* input = input_of(*order.value);
    for (const Feed& feed : prover_.flow.feeds) {
      if (feed.scan == input) return check_best_row(fold, feed, condition.site);
    }
  }
};

}  // namespace

void check_dropped_units(Prover& prover) { DroppedUnits(prover).run(); }

}  // namespace tidemark
