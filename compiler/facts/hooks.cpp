// What a model's hooks do to the rows of its own table.

#include "compiler/facts/hooks.h"

#include <algorithm>

#include "compiler/bind/binder.h"
#include "compiler/facts/deleted_select.h"
#include "compiler/project/project.h"
#include "compiler/source/placeholder.h"
#include "compiler/source/text.h"
#include "compiler/source/whole_word.h"
#include "compiler/sql/parser.h"
#include "compiler/sql/statements/housekeeping.h"
#include "compiler/sql/statements/statement.h"
#include "compiler/sql/statements/table_path.h"
#include "compiler/sql/words.h"

namespace tidemark {
namespace {

bool holds_name(std::string_view text, std::string_view name) {
  return find_whole_word(text, name) != std::string_view::npos;
}

bool names_own_table(const ModelFacts& model, std::string_view text) {
  return holds_name(to_lower(sql::on_one_line(text, model.graph->adapter().syntax)),
                    to_lower(model.resolved->relation.identifier));
}

bool starts_with_any(const sql::Statement& statement, std::initializer_list<std::string_view> verbs) {
  return !statement.first_words.empty() && is_one_of(statement.first_words.front(), verbs);
}

/// Whether a statement that could not be read may change a table that it does not name.
bool may_change_any_table(const sql::Statement& unread) {
  if (unread.first_words.empty() || find_placeholder(unread.first_words.front())) return true;
  if (starts_with_any(unread, {"alter"}))
    return contains(unread.first_words, "table") && find_placeholder(unread.text);
  return starts_with_any(unread, {"begin", "call", "copy", "delete", "do", "exec", "execute", "if", "insert",
                                  "load", "merge", "replace", "truncate", "update", "with"});
}

/// Reads one rendering of a hook.
class HookReader {
 public:
  HookReader(const ModelFacts& model, Binder& binder, Hook hook, const Rendering& rendering)
      : model_(model),
        binder_(binder),
        hook_(hook),
        rendering_(rendering),
        syntax_(model.graph->adapter().syntax) {}

  void run() {
    const auto statements = sql::split_statements(rendering_.sql.text, syntax_);
    if (rendering_.fault || rendering_.side_effect || !statements) return add(Deletion::Kind::unreadable);
    for (const std::string_view text : *statements) read_statement(text);
  }

 private:
  enum class Target { own, other, unknown };

  void add(Deletion::Kind kind, const Table* rows = nullptr) {
    if (follows_condition_ && kind != Deletion::Kind::unreadable) add(Deletion::Kind::unreadable);
    model_.hooks->deletions.push_back({kind, hook_, rows});
  }

  void read_statement(std::string_view text) {
    const sql::Statement statement = sql::parse_statement(text, syntax_);
    std::visit([&](const auto& form) { read(form, statement); }, statement.form);
  }

  void read(const sql::UnreadStatement& unread, const sql::Statement& statement) {
    // T-SQL's blocks come apart into pieces, and what a condition governs is not followed.
    if (syntax_.optional_semicolons && starts_with_any(statement, {"if", "else", "while", "begin", "end"})) {
      follows_condition_ |= starts_with_any(statement, {"if", "while"});
      return;
    }
    if (!unread.nested.empty()) {
      // In any block but a plain one, the statement may not run, or may run many times.
      const std::string_view opening(statement.text.data(), unread.nested.data());
      if (to_lower(sql::on_one_line(opening, syntax_)) != "begin") add(Deletion::Kind::unreadable);
      return read_statement(unread.nested);
    }
    if (starts_with_any(statement, {"declare", "set"})) return variables_.push_back(statement.text);
    if (sql::is_housekeeping(statement.text, model_.graph->adapter())) return;
    const bool is_about_own_table = names_own_table(model_, statement.text);
    const std::string lower = to_lower(statement.text);
    if (is_about_own_table && (holds_name(lower, "delete") || holds_name(lower, "truncate")))
      return add(Deletion::Kind::unseen);
    if (is_about_own_table || may_change_any_table(statement)) add(Deletion::Kind::unreadable);
  }

  void read(const sql::Delete& remove, const sql::Statement& statement) {
    if (remove.table.empty()) return add(Deletion::Kind::unreadable);
    Rendering select = rendering_;
    select.sql = select_of_deleted(rendering_.sql, variables_, statement.with, remove);
    const Table* rows = binder_.bind_deleted_rows(std::move(select));
    if (rows != nullptr && !rows->members.empty() && rows->members.front().table->node == model_.node->id)
      return add(Deletion::Kind::read, rows);
    const Target target = target_of(remove.table);
    if (target == Target::other && rows != nullptr && !rows->members.empty())
      model_.hooks->others_deleted_from.push_back(rows->members.front().table->label);
    if (target == Target::own) add(Deletion::Kind::unseen);
    if (target == Target::unknown) add(Deletion::Kind::unreadable);
  }

  void read(const sql::Insert& insert, const sql::Statement& /*statement*/) { edit(target_of(insert.table)); }

  void read(const sql::Update& update, const sql::Statement& /*statement*/) {
    edit(target_of(update.table, update.other_tables), update.assignments);
  }

  void read(const sql::Merge& merge, const sql::Statement& /*statement*/) {
    std::vector<sql::Assignment> assignments;
    bool deletes = false;
    for (const sql::MergeClause& clause : merge.clauses) {
      assignments.insert(assignments.end(), clause.assignments.begin(), clause.assignments.end());
      deletes |= clause.action == sql::MergeClause::Action::remove;
    }
    if (edit(target_of(merge.table), assignments) && deletes) add(Deletion::Kind::unseen);
  }

  void read(const sql::Create& create, const sql::Statement& /*statement*/) {
    if (create.object != "schema" && create.replaces) edit(target_of(create.name));
  }

  void read(const sql::Drop& drop, const sql::Statement& /*statement*/) {
    if (drop.object != "schema") edit(target_of(drop.name));
  }

  void read(const sql::AlterTable& alter, const sql::Statement& /*statement*/) {
    if (alter.change == sql::AlterTable::Change::rename_table) edit(target_of(alter.table));
  }

  void read(const sql::Select& /*select*/, const sql::Statement& /*statement*/) {}
  void read(const sql::Transaction& /*transaction*/, const sql::Statement& /*statement*/) {}
  void read(const sql::CreateUniqueIndex& /*index*/, const sql::Statement& /*statement*/) {}
  void read(const sql::SetVariable& /*set*/, const sql::Statement& statement) {
    variables_.push_back(statement.text);
  }

  /// Notes a change to the rows of a table, and says whether that is the model's own.
  bool edit(Target target, const std::vector<sql::Assignment>& assignments = {}) {
    if (target == Target::unknown || (target == Target::own && follows_condition_))
      add(Deletion::Kind::unreadable);
    if (target != Target::own) return false;
    HookEdit& added = model_.hooks->edits.emplace_back(HookEdit{hook_});
    for (const sql::Assignment& assignment : assignments)
      added.columns.push_back(last_name(assignment.column));
    return true;
  }

  std::string last_name(std::string_view column) const {
    const sql::Parsed parsed = sql::parse_expressions(column, syntax_);
    const sql::Expr* name = parsed.tree != nullptr ? parsed.tree->root->items.front().expr : nullptr;
    return name != nullptr && name->kind == sql::ExprKind::column ? name->name : "";
  }

  /// A name with no schema counts as the model's own, since the session's schema is not known.
  Target target_of(std::string_view table, std::string_view other_tables = "") const {
    const std::vector<std::string> path = sql::path_of(table, syntax_, other_tables);
    if (path.empty() || find_placeholder(path.back())) return Target::unknown;
    const RelationName& own = model_.resolved->relation;
    if (!equals_ignoring_case(path.back(), own.identifier))
      return names_own_table(model_, table) ? Target::unknown : Target::other;
    if (path.size() == 1 || equals_ignoring_case(path[path.size() - 2], own.schema)) return Target::own;
    return find_placeholder(table) || table.starts_with(own.text) ? Target::unknown : Target::other;
  }

  const ModelFacts& model_;
  Binder& binder_;
  Hook hook_;
  const Rendering& rendering_;
  const SqlSyntax& syntax_;
  std::vector<std::string_view> variables_;  ///< The statements so far that declare or set one.
  bool follows_condition_ = false;
};

bool cascades(const Data& owner) {
  const Data::List& constraints = owner["constraints"].items();
  return std::any_of(constraints.begin(), constraints.end(), [](const Data& constraint) {
    return holds_name(to_lower(sql::on_one_line(constraint["expression"].string(), {})), "on delete cascade");
  });
}

/// With such a foreign key, the warehouse itself removes rows.
bool has_cascading_key(const ModelFacts& model) {
  const Data& entry = model.graph->project().entry(model.node->id);
  const Data::List& columns = entry["columns"].items();
  return cascades(entry) || std::any_of(columns.begin(), columns.end(), cascades);
}

/// Whether a script has a statement that starts with `verb` and names the model's table.
bool has_statement(const ModelFacts& model, std::string_view script, std::string_view verb) {
  const SqlSyntax& syntax = model.graph->adapter().syntax;
  const auto statements = sql::split_statements(script, syntax);
  return statements && std::ranges::any_of(*statements, [&](std::string_view text) {
           return starts_with_any(sql::parse_statement(text, syntax), {verb}) && names_own_table(model, text);
         });
}

bool first_pre_hook_has(const ModelFacts& model, std::string_view verb) {
  return std::ranges::any_of(
      model.graph->render_hooks(model.node->id, Hook::pre, RenderMode::first_run),
      [&](const Rendering& hook) { return has_statement(model, hook.sql.text, verb); });
}

const BoundHooks& hooks_of(const ModelFacts& model) {
  if (model.hooks != nullptr) return *model.hooks;
  model.hooks = std::make_shared<BoundHooks>(model.next_run->surroundings, model.node->id);
  Binder binder(model.hooks->binding, model.first_run.get());
  for (const Hook hook : {Hook::pre, Hook::post}) {
    for (const Rendering& rendering :
         model.graph->render_hooks(model.node->id, hook, RenderMode::incremental))
      HookReader(model, binder, hook, rendering).run();
  }
  if (model.next_run->rendering.side_effect || (has_cascading_key(model) && model.updates_by_key()))
    model.hooks->deletions.push_back({Deletion::Kind::unseen});
  return *model.hooks;
}

}  // namespace

const std::vector<Deletion>& ModelFacts::deletions() const { return hooks_of(*this).deletions; }

const std::vector<HookEdit>& ModelFacts::edits() const { return hooks_of(*this).edits; }

bool ModelFacts::may_delete_unseen() const {
  return std::any_of(deletions().begin(), deletions().end(),
                     [](const Deletion& deletion) { return deletion.kind == Deletion::Kind::unseen; });
}

bool is_created_first(const ModelFacts& model) {
  return has_statement(model, model.config()["sql_header"].string(), "create") ||
         first_pre_hook_has(model, "create");
}

bool deletes_before_first_run(const ModelFacts& model) {
  const auto is_read = [](const Deletion& deletion) {
    return deletion.hook == Hook::pre && deletion.rows != nullptr;
  };
  return std::ranges::any_of(model.deletions(), is_read) && first_pre_hook_has(model, "delete") &&
         !is_created_first(model);
}

bool ModelFacts::hook_deletes_from(const Table& input) const {
  const std::vector<std::string>& labels = hooks_of(*this).others_deleted_from;
  std::vector<const Table*> pending = {&input};
  IdSet seen;
  while (!labels.empty() && !pending.empty()) {
    const Table& scan = *pending.back();
    pending.pop_back();
    if (contains(labels, scan.label)) return true;
    // A model that is rebuilt loses what its own inputs lose.
    if (scan.upstream == nullptr || graph->resolved(*scan.node).is_incremental || !seen.insert(scan.upstream))
      continue;
    pending.insert(pending.end(), scan.upstream->binding->scans.begin(), scan.upstream->binding->scans.end());
  }
  return false;
}

bool ModelFacts::is_set_by_hook(std::string_view column) const {
  return std::any_of(edits().begin(), edits().end(),
                     [&](const HookEdit& edit) { return contains(edit.columns, column); });
}

}  // namespace tidemark
