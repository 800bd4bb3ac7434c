#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "compiler/plan/write_plan.h"
#include "dialects/common/contract.h"
#include "dialects/common/script.h"

namespace tidemark::dialects {

class VersionQueries;

/// The small ways in which adapters' materializations differ.
struct Habits {
  /// What becomes of a hook that sets `transaction: false`.
  enum class OutsideHooks { run, skipped };
  bool has_transaction = false;
  const char* begin = "begin";  ///< The statement that opens it.
  OutsideHooks outside_hooks = OutsideHooks::skipped;
  bool reads_sql_header = true;
  /// Whether a project's `get_incremental_<strategy>_sql` is called in place of the adapter's.
  bool looks_up_strategy_macro = true;
  bool passes_columns = true;  ///< Whether such a macro gets `dest_columns`.
  size_t max_name_length = std::string::npos;
  ContractStyle contract;
  /// The types of `catalogs.yml` whose settings mean the same as a model's own.
  std::vector<std::string> catalog_types;
  /// How a snapshot's changes are written. `unknown` is for an adapter that has queries of its own for them.
  enum class Snapshots { unknown, merged, updated_and_inserted };
  Snapshots snapshots = Snapshots::unknown;
};

/// Writes one script as dbt's own materializations would. An adapter derives from it, and overrides the
/// steps that it does differently.
class ScriptWriter {
 public:
  ScriptWriter(const WritePlan& plan, Habits habits);
  virtual ~ScriptWriter() = default;

  std::string write();

 protected:
  // The steps.
  /// What comes before all else, outside the transaction.
  virtual void open_session() {}
  virtual void create_schema();
  /// All that comes between the hooks.
  virtual void write_body();
  virtual void create_view() = 0;
  virtual void create_table(const std::string& table) = 0;
  virtual void replace_table() { build_table(target); }
  virtual void update_table();
  /// Puts the new rows in `staging`, and takes them away again.
  virtual void stage() = 0;
  /// Whether the adapter stages through `create_table_as`, which a project can replace.
  virtual bool stages_in_table() const { return true; }
  virtual void unstage() { script.statement("drop table if exists " + staging); }
  virtual void alter_columns(const SchemaChange& change);
  virtual void retype_column(const KnownColumn& column);
  virtual void apply_strategy() = 0;
  virtual void merge();
  virtual void delete_and_insert();
  virtual void append() { script.statement(insert_statement()); }

  // Steps that a project can replace with a macro of its own.
  void build_table(const std::string& table);
  void build_staging();
  void change_schema();
  /// Runs the project's macro for the whole strategy, if it has one.
  bool run_strategy_macro();
  /// Runs the project's version of a macro with the arguments of `get_merge_sql`, if it has one.
  bool run_statement_macro(std::string_view macro, const Texts& predicates);
  void run_merge();
  void run_delete_and_insert();
  /// Refuses the script if the project replaces one of these macros, whose part we cannot isolate.
  void refuse_overrides(std::initializer_list<std::string_view> macros) const;

  // Pieces of statements.
  const Data& config(std::string_view key) const { return plan.config(key); }
  std::string quote(std::string_view name) const;
  Texts quoted(const Columns& columns) const;
  /// The model's name with a suffix: alone, and in the model's schema.
  std::string local_name(std::string_view suffix) const;
  std::string sibling(std::string_view suffix) const;
  std::string schema() const;
  /// `__dbt_tmp`, with the batch's id.
  std::string staging_suffix() const;
  Texts key() const { return config("unique_key").strings(); }
  const std::string& event_time() const { return config("event_time").string(); }
  virtual Texts predicates() const;
  virtual Texts written_columns() const { return quoted(plan.queries->written_names()); }
  Texts updated_columns() const;
  /// The written columns, less those in a list.
  Texts columns_except(const Data& names) const;
  /// `name type`, for adding each column.
  Texts definitions(const Columns& columns) const;
  /// `column >= start` and `column < end` for the batch. In `time`, `{}` stands for a bound.
  Texts batch_window(const std::string& column, std::string_view time) const;
  /// The model's SQL, with its columns in the order of the contract if it has one.
  std::string contract_select() const;
  /// The columns and constraints of the contract, in brackets; empty if there is none.
  std::string contract_columns() const;

  // dbt's own statements.
  std::string insert_statement() const;
  struct MergeStyle {
    std::string target_alias = "DBT_INTERNAL_DEST";  ///< If empty, the table's name stands for it.
    bool qualifies_values = false;
    /// How a string key matches, with `{0}` for the new row's and `{1}` for the table's.
    std::string string_key_match = "{0} = {1}";
  };
  std::string merge_statement(const Texts& predicates, const MergeStyle& style) const;
  std::string delete_by_key_statement(const std::string& table, const Texts& predicates) const;
  /// Tests that a row's key is among the new rows, for engines that cannot compare several columns at once.
  std::string staged_key_test() const;
  void delete_where(const std::string& table, const Texts& conditions);

  const WritePlan& plan;
  const Habits habits;
  const std::string& target;
  const std::string& strategy;
  std::string select;   ///< The model's SQL, trimmed; for a snapshot, the query round it.
  std::string staging;  ///< Where the new rows are read from.
  Script script;

 private:
  void write_heading();
  void write_snapshot();
  void merge_versions(const VersionQueries& queries);
  void update_and_insert_versions(const VersionQueries& queries);
  void write_hooks(const std::vector<WritePlan::Hook>& hooks, bool are_outside, std::string_view label);
  bool run_create_macro(std::string_view kind, const Data::List& arguments);
  void run_macro(std::string_view macro, const Data::List& arguments);
  Data column_arguments() const;
};

/// Throws a `Refusal`.
[[noreturn]] void refuse(std::string message, Span span, std::string help);

/// The `Emitter` that a writer makes.
template <typename Writer>
std::string emit(const WritePlan& plan) {
  return Writer(plan).write();
}

}  // namespace tidemark::dialects
