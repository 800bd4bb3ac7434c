#include "compiler/bind/binder.h"

#include "compiler/bind/plan_limits.h"
#include "compiler/project/unset.h"
#include "compiler/source/text.h"

namespace tidemark {

Binder::Binder(Binding& binding, const Binding* first_run)
    : binding_(binding), first_run_(first_run), syntax_(binding.graph().adapter().syntax) {
  add_inputs(binding.rendering);
  if (first_run == nullptr) return;
  for (const Condition* condition : first_run->conditions) {
    if (condition->test != nullptr) first_run_tests_.insert(condition->test->meaning);
  }
}

Unit& Binder::add_unit(const MappedText& text, const std::vector<Unknown>* unknowns, Span origin) {
  Unit& unit = binding_.units.emplace_back(
      Unit{.node = binding_.model, .text = &text, .unknowns = unknowns, .origin = origin});
  unit_ = &unit;
  return unit;
}

void Binder::bind_model(std::optional<sql::Parsed> parsed) {
  const Rendering& rendering = binding_.rendering;
  if (rendering.fault) return;
  Unit& unit =
      add_unit(rendering.sql, &rendering.unknowns, binding_.graph().resolved(binding_.model).config_call);
  if (first_run_ != nullptr && first_run_->output != nullptr &&
      first_run_->rendering.sql.text == rendering.sql.text) {
    unit.tree = first_run_->units.front().tree;
  } else {
    if (!parsed) parsed = sql::parse_query(rendering.sql.text, syntax_);
    unit.tree = std::move(parsed->tree);
    binding_.syntax_fault = std::move(parsed->fault);
  }
  if (unit.tree == nullptr) return;

  for (const sql::FromItem& item : unit.tree->from_items) {
    if (binding_.own_table_read.unit == nullptr && names_own_table(item)) {
      binding_.own_table_read = site_at(item.range);
    }
  }
  bound_.reserve(unit.tree->exprs.size());
  binding_.output = bind_query(*unit.tree->root, {}, nullptr);
  binding_.syntax_fault = check_plan_limits(binding_);
  if (binding_.syntax_fault) binding_.output = nullptr;
}

const Table* Binder::bind_over_output(const ConfiguredColumn& setting, std::string_view source_alias,
                                      bool is_predicate) {
  if (find_unset(setting.text) && !is_predicate) return nullptr;
  MappedText& text = binding_.other_texts.emplace_back().sql;
  text.text = setting.text;
  Unit& unit = add_unit(text, nullptr, setting.span);
  unit.tree = sql::parse_expressions(text.text, syntax_).tree;
  if (unit.tree == nullptr || unit.tree->root->items.size() != 1) return nullptr;
  const sql::Expr* expr = unit.tree->root->items[0].expr;
  if (expr == nullptr || (!is_predicate && !unit.tree->gaps.empty())) return nullptr;

  Table& table = add_table(Table::Kind::select, expr->range);
  table.members.push_back({.table = binding_.output, .owner = &table, .alias = any_alias});
  if (!source_alias.empty()) {
    table.members.push_front(
        {.table = binding_.output, .owner = &table, .alias = binding_.keep(to_lower(source_alias))});
  }
  Scope scope{.table = &table};
  if (is_predicate) {
    bind_clause(expr, Clause::where, scope);
  } else {
    table.headings.push_back({.value = bind(*expr, scope)});
  }
  return &table;
}

const Value* Binder::bind_setting(const ConfiguredColumn& setting) {
  const Table* table = bind_over_output(setting, "", false);
  return table != nullptr ? table->headings.front().value : nullptr;
}

const Table* Binder::bind_predicate(const ConfiguredColumn& predicate, std::string_view source_alias) {
  return bind_over_output(predicate, source_alias, true);
}

const Table* Binder::bind_deleted_rows(Rendering select) {
  const Rendering& kept = binding_.other_texts.emplace_back(std::move(select));
  add_inputs(kept);
  Unit& unit = add_unit(kept.sql, &kept.unknowns, binding_.graph().resolved(binding_.model).config_call);
  unit.tree = sql::parse_query(kept.sql.text, syntax_).tree;
  if (unit.tree == nullptr || unit.tree->root->from.empty()) return nullptr;
  // What was passed over may be the `where`, without which every row would seem to go.
  if (!unit.tree->gaps.empty() && unit.tree->root->where == nullptr) return nullptr;
  deleted_from_ = unit.tree->root->from.front();
  while (deleted_from_->left != nullptr) deleted_from_ = deleted_from_->left;
  return bind_query(*unit.tree->root, {}, nullptr);
}

}  // namespace tidemark
