#include "dialects/common/tsql_writer.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/adapter/quoting.h"
#include "compiler/source/text.h"
#include "dialects/common/settings.h"

namespace tidemark::dialects {

TsqlWriter::TsqlWriter(const WritePlan& plan, Habits habits) : ScriptWriter(plan, std::move(habits)) {
  staging = sibling(staging_suffix());
}

Habits TsqlWriter::usual_habits(const WritePlan& plan, ContractStyle::Aliases text_types) {
  ContractStyle::Aliases types = std::move(text_types);
  types.insert(types.end(), {{"timestamp", "datetime2(6)"},
                             {"datetime2", "datetime2(6)"},
                             {"time", "time(6)"},
                             {"boolean", "bit"},
                             {"tinyint", "smallint"},
                             {"money", "decimal"},
                             {"smallmoney", "decimal"},
                             {"varbinary", "varbinary(max)"}});
  return {.begin = "begin transaction",
          .outside_hooks = Habits::OutsideHooks::run,
          .reads_sql_header =
              plan.action == WritePlan::Action::update_table && plan.write.effect == WriteEffect::merges,
          .contract = {.constraints = {"not_null"}, .type_aliases = std::move(types)}};
}

std::string TsqlWriter::literal(std::string_view text) {
  // Without the `N`, a letter outside the database's code page would become `?`.
  const bool is_ascii =
      std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
  return (is_ascii ? "" : "N") + in_quotes(text, '\'');
}

std::string TsqlWriter::without_database(const std::string& name) const {
  if (!plan.adapter->naming.has_database || plan.relation.database.empty()) return name;
  const size_t marks = name.starts_with(plan.adapter->naming.quote) ? 2 : 0;
  return name.substr(plan.relation.database.size() + marks + 1);
}

void TsqlWriter::note_left_out(std::initializer_list<const char*> settings) {
  Texts names;
  for (const char* setting : settings) {
    if (plan.settings[setting].truthy()) names.emplace_back(setting);
  }
  if (!names.empty()) script.note("dbt also applies " + join(each("`{}`", names), ", ") + ".");
}

void TsqlWriter::open_session() {
  if (without_database(target) != target) script.statement("use " + quote(plan.relation.database));
}

void TsqlWriter::create_schema() {
  const Data& owner = plan.profile("schema_authorization");
  const std::string create = "create schema " + quote(plan.relation.schema) +
                             (owner.truthy() ? " authorization " + quote(owner.string()) : "");
  script.statement(fmt::format("if not exists (select * from sys.schemas where name = {})\n    {}",
                               literal(plan.relation.schema), executed(create)));
}

void TsqlWriter::drop(std::string_view kind, const std::string& name) {
  script.statement(fmt::format("drop {} if exists {}", kind, without_database(name)));
}

std::string TsqlWriter::renaming(const std::string& table, std::string_view suffix) const {
  return fmt::format("exec sp_rename {}, {}", literal(without_database(table)),
                     literal(plan.relation.identifier + std::string(suffix)));
}

void TsqlWriter::write_view(const std::string& view) {
  drop("view", view);
  script.statement(executed(fmt::format("create view {} as\n{}\n", without_database(view), select)));
}

void TsqlWriter::create_view() { write_view(target); }

std::string TsqlWriter::open_view(const std::string& table) {
  std::string view = table;
  const bool is_quoted = view.ends_with(closing_quote(plan.adapter->naming.quote));
  view.insert(view.size() - (is_quoted ? 1 : 0), "__dbt_tmp_vw");
  write_view(view);
  return view;
}

void TsqlWriter::create_by_contract(const std::string& table, const std::string& options) {
  const std::string view = open_view(table);
  Texts names;
  for (const Data& column : plan.properties["columns"].items())
    names.push_back(quote(column["name"].string()));
  script.statement(fmt::format("create table {} {}{}", table, contract_columns(), options));
  script.statement(fmt::format("insert into {} {}\nselect{}\nfrom {}{}", table, bracketed(names),
                               listed(names), view, hints()));
  drop("view", view);
}

void TsqlWriter::replace_table() {
  const std::string draft = sibling("__dbt_tmp");
  const std::string backup = sibling("__dbt_backup");
  drop("table", draft);
  drop("table", backup);
  build_table(draft);
  script.statement(fmt::format("if object_id({}) is not null\n    {}", literal(without_database(target)),
                               renaming(target, "__dbt_backup")));
  script.statement(renaming(draft, ""));
  drop("table", backup);
}

void TsqlWriter::stage() {
  unstage();
  create_table(staging);
}

void TsqlWriter::alter_columns(const SchemaChange& change) {
  if (!change.added.empty())
    script.statement(fmt::format("alter table {} add{}", target, listed(definitions(change.added))));
  if (!change.dropped.empty())
    script.statement(fmt::format("alter table {} drop column{}", target, listed(quoted(change.dropped))));
}

/// Fabric and Synapse cannot change a column, so the table is copied out and back.
void TsqlWriter::retype_column(const KnownColumn& column) {
  Columns others = plan.queries->table_columns();
  std::erase_if(others,
                [&](const KnownColumn& each) { return equals_ignoring_case(each.name, column.name); });
  const Texts values =
      joined(quoted(others), {fmt::format("cast({0} as {1}) as {0}", quote(column.name), column.type)});
  const std::string copy = sibling("__dbt_alter");
  script.statement(
      executed(fmt::format("create table {} as select{}\nfrom {}", copy, listed(values), target)));
  drop("table", target);
  script.statement(fmt::format("create table {} as select * from {}", target, copy));
  drop("table", copy);
}

void TsqlWriter::apply_strategy() {
  if (strategy == "append") append();
  if (strategy == "delete+insert") run_delete_and_insert();
  if (strategy == "merge") run_merge();
  if (strategy != "microbatch") return;
  if (plan.write.effect == WriteEffect::merges) return run_merge();

  const Texts window = batch_window("DBT_INTERNAL_TARGET." + event_time(), batch_bound());
  script.statement(
      fmt::format("delete DBT_INTERNAL_TARGET from {} as DBT_INTERNAL_TARGET\nwhere (\n    {}\n){}", target,
                  all_of(joined(predicates(), window)), hints()));
  append();
}

std::string TsqlWriter::merge_by_key() const {
  const char* match = nulls_are_equal(plan.flags)
                          ? "case when (({0} = {1}) or ({0} is null and {1} is null)) then 0 else 1 end = 0"
                          : "({0} = {1})";
  return merge_statement(predicates(), {.string_key_match = match});
}

void TsqlWriter::merge() { script.statement(merge_by_key() + hints()); }

void TsqlWriter::delete_and_insert() {
  if (config("unique_key").truthy()) {
    script.statement(fmt::format("delete from {}\nwhere {}{}", target,
                                 all_of(joined({staged_key_test()}, predicates())), hints()));
  }
  append();
}

}  // namespace tidemark::dialects
