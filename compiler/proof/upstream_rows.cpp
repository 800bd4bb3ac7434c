#include "compiler/proof/upstream_rows.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/traits.h"
#include "compiler/bind/calls.h"
#include "compiler/bind/declared.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/left_behind/deleted_rows.h"
#include "compiler/properties/coverage.h"
#include "compiler/properties/keys.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

using Cause = RowLoss::Cause;

/// The more models lie between, the more likely one of them makes up for what the first does.
constexpr size_t most_models_between = 4;

bool is_incremental(const Table& scan) { return scan.binding->graph().resolved(*scan.node).is_incremental; }

/// The status that a `where` tests; null if it tests none.
const Value* status_in(const Condition& condition) {
  if (condition.clause != Clause::where || tests_code(*condition.test)) return nullptr;
  for (const Value* column : input_columns_of(*condition.test)) {
    if (has_trait(*column, Trait::is_status) && !is_denied(assumptions_about(*column->table).rows_change))
      return column;
  }
  return nullptr;
}

std::optional<Cause> loss_by(const Condition& condition) {
  if (moving_window({&condition}) != nullptr) return Cause::moving_window;
  if (keeps_newest_of_input(condition)) return Cause::newest_only;
  if (deletion_flag_in(condition) != nullptr) return Cause::deletion_flag;
  const Value* status = status_in(condition);
  if (status != nullptr && change_of(*status).evidence != Evidence::none) return Cause::status;
  return std::nullopt;
}

void add_parameters(const std::vector<std::string>& names, Rebuild& rebuild) {
  for (const std::string& name : names) {
    if (!contains(rebuild.parameters, name)) rebuild.parameters.push_back(name);
  }
}

void add_own_tests(const Table& table, const std::string& model, Rebuild& rebuild) {
  if (table.limit != nullptr && !rebuild.loss) rebuild.loss = {Cause::limit, model, table.limit->site};
  for (const Condition& condition : table.conditions) {
    if (condition.test == nullptr || condition.limits_optional_side()) continue;
    const std::optional<Cause> cause = loss_by(condition);
    if (cause && !rebuild.loss) rebuild.loss = {*cause, model, condition.site};
    if (cause) continue;
    if (!rebuild.status_test && status_in(condition) != nullptr)
      rebuild.status_test = {Cause::status, model, condition.site};
    rebuild.has_filter |= condition.test->reads.row;
    add_parameters(parameters_picking_rows(condition), rebuild);
  }
}

/// An incremental model keeps its rows, whatever its own inputs lose.
const Rebuild& rebuild_of(const Table& scan, size_t models) {
  static const Rebuild nothing;
  if (scan.upstream == nullptr || models == most_models_between || is_incremental(scan)) return nothing;
  return scan.upstream->binding->remember<Rebuild>(scan.upstream, models, [&] {
    Rebuild rebuild;
    for (const Table* table : deciding_tables(*scan.upstream)) {
      add_own_tests(*table, scan.label, rebuild);
      const Rebuild& beneath = rebuild_of(*table, models + 1);
      if (!rebuild.loss) rebuild.loss = beneath.loss;
      if (!rebuild.status_test) rebuild.status_test = beneath.status_test;
      rebuild.has_filter |= beneath.has_filter;
      add_parameters(beneath.parameters, rebuild);
    }
    return rebuild;
  });
}

bool has_growing_total(const Table& table) {
  const auto is_total = [](const Value* call) { return function_of(*call).accumulates(); };
  return std::ranges::any_of(table.aggregates, is_total) && !Fold{.groups = table.groups}.is_settled();
}

/// The row that was loaded last is most often a copy of the others.
bool keeps_latest_row(const Table& table) {
  const Value* ranking = deduplication_of(table);
  if (ranking == nullptr || ranking->order.empty()) return false;
  const Fold fold = window_fold_of(*ranking);
  return fold.order.front().descending && role_of(*ranking->order.front()).is_business_time() &&
         !fold.is_settled();
}

/// The totals beside a column say nothing of the column itself.
bool is_made_of_what_changes(const Value& column) {
  const Value& made = underlying(column);
  return made.is_aggregate() || std::ranges::any_of(input_columns_of(made), [](const Value* source) {
           return assumptions_about(*source->table).may_change(source->name).holds;
         });
}

std::string why_rewritten(const Table& scan, size_t models);

std::string find_rewrite(const Table& scan, size_t models) {
  if (is_incremental(scan)) {
    const Write write = scan.binding->graph().write(*scan.node);
    if (write.effect == WriteEffect::inserts) return "";
    if (!write.update_columns.empty()) return fmt::format("the merge of `{}` updates them", scan.label);
  }
  for (const Table* table : deciding_tables(*scan.upstream)) {
    if (has_growing_total(*table)) return fmt::format("`{}` holds totals, which grow", scan.label);
    if (keeps_latest_row(*table)) return fmt::format("`{}` keeps the latest row of each group", scan.label);
    if (table->kind != Table::Kind::scan) continue;
    if (assumptions_about(*table).rows_change) return fmt::format("those of `{}` change", table->label);
    if (std::string why = why_rewritten(*table, models + 1); !why.empty()) return why;
  }
  return "";
}

std::string why_rewritten(const Table& scan, size_t models) {
  if (scan.upstream == nullptr || models == most_models_between) return "";
  if (is_denied(assumptions_about(scan).rows_change)) return "";
  return scan.upstream->binding->remember<std::string>(scan.upstream, models,
                                                       [&] { return find_rewrite(scan, models); });
}

}  // namespace

std::string RowLoss::text() const {
  switch (cause) {
    case Cause::moving_window: return fmt::format("`{}` holds only a moving window", model);
    case Cause::newest_only: return fmt::format("`{}` holds only the newest rows of its input", model);
    case Cause::limit: return fmt::format("`{}` has a `limit`", model);
    case Cause::deletion_flag:
    case Cause::status: break;
  }
  return fmt::format("a row of `{}` can stop passing `{}`", model, site.excerpt());
}

const Rebuild& rebuild_of(const Table& scan) { return rebuild_of(scan, 0); }

std::string why_rewritten(const Table& scan) { return why_rewritten(scan, 0); }

bool is_updated_by_parent(const Value& column) {
  const Table& scan = *column.table;
  if (why_rewritten(scan).empty() || !is_incremental(scan) || is_time(type_of(column).type)) return false;
  const Write write = scan.binding->graph().write(*scan.node);
  const auto is_it = [&](const ConfiguredColumn& listed) { return plain_name(listed.text) == column.name; };
  if (write.update_columns.empty() ? !is_made_of_what_changes(column)
                                   : std::ranges::none_of(write.update_columns, is_it))
    return false;
  const Values key = unique_key_of(scan);
  return !key.empty() && !is_computed_from(key, column);
}

void assume_unchanged(Prover& prover, const Feed& feed) {
  const std::string why = why_rewritten(*feed.scan);
  if (why.empty()) return prover.assume(assumptions_about(feed).rows_change);
  prover.doubt(feed.site,
               fmt::format("the model takes in no change to a row of `{}`, but {}", feed.scan->label, why));
}

}  // namespace tidemark
