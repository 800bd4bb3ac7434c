// Where each adapter's write differs from what its `WriteEffect` says.
#include "verify/duckdb/writes/adapter_writers.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/plan/max_partition.h"
#include "compiler/source/text.h"
#include "dialects/common/bigquery_partition.h"
#include "verify/duckdb/writes/checks.h"
#include "verify/duckdb/writes/effect_writer.h"

namespace tidemark::verify {

using namespace dialects;  // The words in which every writer is written.

namespace {

using OutsideHooks = Habits::OutsideHooks;

/// For a write outside SQL, whose outcome for such a row is not documented.
constexpr const char* null_partition = "a row whose partition is null cannot be reproduced on DuckDB";

constexpr const char* hudi_conflict =
    "rows that compete for one key of a Hudi table cannot be reproduced on DuckDB";

bool is_hudi(const Data& config) { return config["file_format"].string() == "hudi"; }

/// The columns that an option names, by its short name or the end of its long one.
Texts hudi_option(const Data& config, std::string_view name, std::string_view ending) {
  Texts columns;
  for (const char* group : {"options", "tblproperties", "hudi_options"}) {
    for (const Data::Entry& entry : config[group].entries()) {
      if (!equals_ignoring_case(entry.key, name) && !entry.key.ends_with(ending)) continue;
      for (const std::string_view column : split(entry.value.string(), ','))
        columns.emplace_back(trim(column));
      return columns;
    }
  }
  return columns;
}

Texts hudi_record_key(const Data& config) {
  if (!is_hudi(config)) return {};
  const Texts key = hudi_option(config, "primarykey", "recordkey.field");
  return key.empty() ? config["unique_key"].strings() : key;
}

/// Snowflake and Trino keep a batch's rows in a view, which is read only after the delete.
class ViewStagingWriter : public EffectWriter {
 public:
  using EffectWriter::EffectWriter;

 private:
  void replace_window() override {
    if (select.find(target) != std::string::npos) cannot_reproduce("a batch that reads its own table");
    EffectWriter::replace_window();
  }
};

class SnowflakeWriter : public ViewStagingWriter {
 public:
  using ViewStagingWriter::ViewStagingWriter;

 private:
  bool lists_stored_columns() const override { return plan.write.effect != WriteEffect::replaces_table; }

  void replace_rows() override {
    refuse_settings({"overwrite_columns"});
    script.statement("delete from " + target);
    script.statement(fmt::format("insert into {} select * from {}", target, staging));
  }
};

class BigQueryWriter : public EffectWriter {
 public:
  explicit BigQueryWriter(const WritePlan& plan)
      : EffectWriter(plan, {.looks_up_strategy_macro = false}), partition_(config("partition_by")) {
    if (partition_.is_ingestion_time)
      cannot_reproduce("`time_ingestion_partitioning`", config("partition_by").span());
  }

 private:
  bool lists_partitions() const { return config("partitions").truthy(); }

  /// The variable is declared only where the adapter puts the new rows in a table.
  void stage() override {
    const bool finds_partitions =
        plan.write.effect == WriteEffect::replaces_partitions && !lists_partitions();
    if (!finds_partitions && plan.on_schema_change() == "ignore") return stage_rows(select);
    stage_rows(with_max_partition(select, plan.adapter->syntax, partition_.field, target));
  }

  void replace_partitions() override {
    if (partition_.is_copied && lists_partitions()) cannot_reproduce("`copy_partitions` with `partitions`");
    if (partition_.is_copied) fail_if(partition_.field + " is null", null_partition);
    const std::string replaced = lists_partitions()
                                     ? listed_partitions()
                                     : fmt::format("(select {} from {})", partition_.value(), staging);
    script.statement(fmt::format("delete from {}\nwhere {} in {}", target, partition_.value(), replaced));
    append();
  }

  std::string listed_partitions() const {
    Texts values;
    for (const Data& partition : config("partitions").items()) values.push_back(text_of(partition));
    return bracketed(values);
  }

  BigQueryPartition partition_;
};

class SparkWriter : public EffectWriter {
 public:
  using EffectWriter::EffectWriter;

 private:
  Texts merge_predicates() const override { return predicates(); }

  bool lists_stored_columns() const override { return false; }

  void create_table(const std::string& table) override {
    EffectWriter::create_table(table);
    check_record_keys(table);
  }

  void update_table() override {
    EffectWriter::update_table();
    check_record_keys(target);
  }

  void merge() override {
    if (is_hudi(plan.settings)) check_hudi_merge();
    EffectWriter::merge();
  }

  // A Hudi table is like any other while no two rows compete for one record key. Where they do, the outcome
  // depends on Hudi's version and index, so the script stops.
  void check_record_keys(const std::string& table) {
    const Texts key = hudi_record_key(plan.settings);
    if (key.empty()) return;
    script.statement(fmt::format("select tidemark_fail('{}') from {} group by {} having count(*) > 1 or {}",
                                 hudi_conflict, table, join(key, ", "),
                                 join(each("{} is null", key), " or ")));
  }

  void check_hudi_merge() {
    const Texts key = hudi_record_key(plan.settings);
    if (key.empty() || key != config("unique_key").strings())
      cannot_reproduce("a merge into a Hudi table by other columns than its record key");
    check_record_keys(staging);
    Texts conflicts = each("(stored_row.{} is distinct from new_row.{})", config("partition_by").strings());
    for (const std::string& order : hudi_option(plan.settings, "precombinefield", "precombine.field"))
      conflicts.push_back(fmt::format("(new_row.{0} >= stored_row.{0}) is not true", order));
    if (conflicts.empty()) return;
    script.statement(fmt::format(
        "select tidemark_fail('{}') from {} as new_row join {} as stored_row on {} where {}", hudi_conflict,
        staging, target, all_of(each("stored_row.{} = new_row.{}", key)), join(conflicts, " or ")));
  }
};

class DatabricksWriter : public SparkWriter {
 public:
  explicit DatabricksWriter(const WritePlan& plan)
      : SparkWriter(plan,
                    {.outside_hooks = plan.flags["use_materialization_v2"].truthy() ? OutsideHooks::run
                                                                                    : OutsideHooks::skipped,
                     .passes_columns = false}) {}

 private:
  bool is_on(const char* setting) const { return equals_ignoring_case(text_of(config(setting)), "true"); }

  std::string arm(const char* head, const char* condition, std::string_view action) const {
    return fmt::format("when {}{} then {}", head, clause(" and ({})", config(condition)), action);
  }

  Texts merge_arms() const override {
    Texts arms;
    if (!is_on("skip_matched_step"))
      arms.push_back(arm("matched", "matched_condition", "update " + assignments()));
    if (!is_on("skip_not_matched_step"))
      arms.push_back(arm("not matched", "not_matched_condition", "insert by name"));
    const std::string_view action = trim(config("not_matched_by_source_action").string());
    if (equals_ignoring_case(action, "delete") || to_lower(action).starts_with("update")) {
      arms.push_back(arm("not matched by source", "not_matched_by_source_condition", action));
    }
    return arms;
  }

  /// The predicates pick among the new rows, not the table's.
  void delete_and_insert() override {
    const std::string rows =
        fmt::format("select * from {}{}", staging, clause(" where {}", all_of(predicates())));
    Texts columns;
    for (const std::string& part : key()) columns.push_back(contains(part, '`') ? part : "`" + part + "`");
    delete_matching(columns, "(" + rows + ")");
    script.statement(fmt::format("insert into {} by name {}", target, rows));
  }

  void replace_window() override {
    script.statement(note_refusal("a new row lies outside the range that it replaces",
                                  fmt::format("from {} where ({}) is not true", staging, all_of(window()))));
    EffectWriter::replace_window();
  }
};

class AthenaWriter : public EffectWriter {
 public:
  explicit AthenaWriter(const WritePlan& plan)
      : EffectWriter(plan, {.outside_hooks = OutsideHooks::run, .looks_up_strategy_macro = false}) {}

 private:
  Texts merge_predicates() const override {
    return predicates().empty() ? Texts() : Texts{"(" + all_of(predicates()) + ")"};
  }

  Texts merge_arms() const override {
    refuse_settings({"merge_update_columns_rules", "merge_update_columns_default_rule"});
    // With no column to update, the adapter writes no arm for it, and a row may match twice.
    const Texts key = config("unique_key").strings();
    const auto is_in_key = [&](const KnownColumn& column) { return contains(key, column.name); };
    const bool updates = !std::ranges::all_of(plan.queries->written_columns(), is_in_key);
    return {
        clause("when matched and ({}) then delete", config("delete_condition")),
        updates ? fmt::format("when matched{} then update {}", clause(" and {}", config("update_condition")),
                              assignments())
                : "",
        fmt::format("when not matched{} then insert by name", clause(" and {}", config("insert_condition")))};
  }

  void replace_partitions() override {
    fail_if(join(each("{} is null", config("partitioned_by").strings()), " or "), null_partition);
    EffectWriter::replace_partitions();
  }
};

class TsqlWriter : public EffectWriter {
 public:
  explicit TsqlWriter(const WritePlan& plan) : EffectWriter(plan, {.outside_hooks = OutsideHooks::run}) {}

 private:
  /// T-SQL has no `if not exists`, and the schema is there before the first run.
  void create_schema() override {}

  /// Only Fabric has these settings.
  Texts merge_arms() const override {
    refuse_settings({"delete_condition"});
    Texts arms = EffectWriter::merge_arms();
    if (config("delete_not_matched_by_source").truthy())
      arms.emplace_back("when not matched by source then delete");
    return arms;
  }
};

}  // namespace

std::vector<std::string> hudi_columns(const Data& config) {
  if (!is_hudi(config)) return {};
  return joined(joined(hudi_record_key(config), config["partition_by"].strings()),
                hudi_option(config, "precombinefield", "precombine.field"));
}

std::string write_like_athena(const WritePlan& plan) { return emit<AthenaWriter>(plan); }
std::string write_like_bigquery(const WritePlan& plan) { return emit<BigQueryWriter>(plan); }
std::string write_like_databricks(const WritePlan& plan) { return emit<DatabricksWriter>(plan); }
std::string write_like_snowflake(const WritePlan& plan) { return emit<SnowflakeWriter>(plan); }
std::string write_like_spark(const WritePlan& plan) { return emit<SparkWriter>(plan); }
std::string write_like_trino(const WritePlan& plan) { return emit<ViewStagingWriter>(plan); }
std::string write_like_tsql(const WritePlan& plan) { return emit<TsqlWriter>(plan); }

std::string write_like_redshift(const WritePlan& plan) {
  return EffectWriter(plan, {.outside_hooks = OutsideHooks::run}).write();
}

}  // namespace tidemark::verify
