#include "compiler/proof/removals.h"

#include <algorithm>
#include <unordered_set>

#include "compiler/bind/predicates.h"
#include "compiler/proof/flow/ways.h"
#include "compiler/properties/origins.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

using sql::ExprKind;

/// The scans that a `delete` reads, beside the table that it deletes from.
std::vector<const Table*> scans_read_by(const Table& rows) {
  std::vector<const Table*> scans;
  std::unordered_set<const Table*> seen = {rows.members.empty() ? nullptr : rows.members.front().table};
  std::vector<const Table*> pending = {&rows};
  while (!pending.empty()) {
    const Table* table = pending.back();
    pending.pop_back();
    if (!seen.insert(table).second) continue;
    if (table->kind == Table::Kind::scan) scans.push_back(table);
    const std::vector<const Table*> beneath = tables_under(*table);
    pending.insert(pending.end(), beneath.begin(), beneath.end());
  }
  return scans;
}

/// Whether a scan is one of the tables that a column comes through, or is built from the same source.
bool shares_rows_with(const Table& scan, const Value& column) {
  for (const Origin& origin : origins_of(column)) {
    for (const Value* step : origin.path) {
      if (step->kind == Value::Kind::input && step->table->label == scan.label) return true;
    }
    const auto reads_source = [&](const Table* input) { return input->label == origin.scan()->label; };
    if (scan.upstream == nullptr || origin.scan() == nullptr) continue;
    const std::vector<const Table*>& inputs = scan.upstream->binding->scans;
    if (std::any_of(inputs.begin(), inputs.end(), reads_source)) return true;
  }
  return false;
}

/// Whether what a hook takes from a scan can depend on a column: it names it, or the scan is a model, which
/// may have tested it.
bool depends_on(const Table& scan, const Value& column) {
  const std::vector<Origin> origins = origins_of(column);
  const auto is_named = [&](const Origin& origin) {
    return std::any_of(origin.path.begin(), origin.path.end(),
                       [&](const Value* step) { return contains(scan.mentioned, step->name); });
  };
  return scan.upstream != nullptr || std::any_of(origins.begin(), origins.end(), is_named);
}

bool is_pre_hook(const Deletion& deletion) { return deletion.rows != nullptr && deletion.hook == Hook::pre; }

}  // namespace

bool empties_table(const Deletion& deletion) {
  if (!is_pre_hook(deletion)) return false;
  const std::list<Condition>& conditions = deletion.rows->conditions;
  return std::all_of(conditions.begin(), conditions.end(),
                     [](const Condition& condition) { return keeps_all_rows(*condition.test); });
}

std::vector<const Window*> cleared_windows(const Deletion& deletion) {
  if (!is_pre_hook(deletion)) return {};
  std::vector<const Window*> windows;
  for (const Condition& condition : deletion.rows->conditions) {
    if (keeps_all_rows(*condition.test) || upper_limit_of(*condition.test)) continue;
    if (windows_of(condition).size() != 1) return {};
    windows.push_back(&windows_of(condition).front());
  }
  return windows;
}

const Window* cleared_window(const Deletion& deletion) {
  const std::vector<const Window*> windows = cleared_windows(deletion);
  return windows.size() == 1 ? windows.front() : nullptr;
}

bool may_sweep_stale_rows(const Deletion& deletion) {
  if (deletion.rows == nullptr || deletion.hook != Hook::post) return false;
  const std::vector<const Table*> scans = scans_read_by(*deletion.rows);
  return !scans.empty() && std::ranges::all_of(scans, [](const Table* scan) { return scan->is_this; });
}

bool removes_older_copies(const Deletion& deletion) {
  const auto is_window = [](const Condition& condition) {
    return !windows_of(condition).empty() || upper_limit_of(*condition.test);
  };
  return may_sweep_stale_rows(deletion) && !std::ranges::all_of(deletion.rows->conditions, is_window);
}

bool follows_input_of(const Deletion& deletion, const Value& column) {
  if (deletion.rows == nullptr) return false;
  const std::vector<const Table*> scans = scans_read_by(*deletion.rows);
  return std::any_of(scans.begin(), scans.end(), [&](const Table* scan) {
    return !scan->is_this && shares_rows_with(*scan, column) && depends_on(*scan, column);
  });
}

bool reads_an_input(const Deletion& deletion) {
  return deletion.rows != nullptr &&
         std::ranges::any_of(scans_read_by(*deletion.rows), [](const Table* scan) { return !scan->is_this; });
}

bool has_hook_that_reads(const ModelFacts& model, const Table& input) {
  return std::ranges::any_of(model.deletions(), [&](const Deletion& deletion) {
    return deletion.rows != nullptr &&
           std::ranges::count(scans_read_by(*deletion.rows), input.label, &Table::label) > 0;
  });
}

bool filters_result(const Deletion& deletion) {
  return deletion.rows != nullptr && deletion.hook == Hook::post && scans_read_by(*deletion.rows).empty();
}

bool replaces_all_rows(const ModelFacts& model) {
  const Values key = model.write.effect == WriteEffect::replaces_groups ? model.key_values() : Values();
  const auto is_constant = [](const Value* part) { return part->reads.is_constant(); };
  return model.write.effect == WriteEffect::replaces_table ||
         (!key.empty() && std::ranges::all_of(key, is_constant));
}

bool removes_unselected_rows(const ModelFacts& model) {
  const std::vector<MergeClause>& clauses = model.write.merge.not_matched_by_source;
  return !clauses.empty() && clauses.front().always(MergeClause::Action::remove);
}

const Value* test_of(const ModelFacts& model, const MergeClause& clause) {
  for (const Predicate& bound : model.merge_conditions) {
    const bool is_one_test = bound.rows != nullptr && bound.rows->conditions.size() == 1;
    if (is_one_test && bound.configured.text == clause.condition.text)
      return bound.rows->conditions.front().test;
  }
  return nullptr;
}

bool are_opposites(const Value& a, const Value& b) {
  if (a.is(ExprKind::negation) && a.args[0]->meaning == b.meaning) return true;
  if (b.is(ExprKind::negation) && b.args[0]->meaning == a.meaning) return true;
  if (!a.is(ExprKind::compare) || !b.is(ExprKind::compare)) return false;
  const std::string operators = a.expr->name + b.expr->name;
  return (operators == "=<>" || operators == "<>=") && a.args[0]->meaning == b.args[0]->meaning &&
         a.args[1]->meaning == b.args[1]->meaning;
}

}  // namespace tidemark
