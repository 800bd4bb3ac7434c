#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/plan/run.h"
#include "verify/inputs/setup.h"
#include "verify/runs/database.h"
#include "verify/runs/last_run.h"
#include "verify/runs/projects.h"
#include "verify/runs/run_memo.h"
#include "verify/verdict.h"

namespace tidemark::verify {

/// What the models of one project share.
struct Environment {
  const Projects& projects;
  const Emulation& emulation;
  DuckDbPool& duckdb;
};

struct Failure {
  SqlError error;
  bool is_of_dbt = false;  ///< Otherwise it is DuckDB's. dbt's has only a message.
  Run::Kind run = Run::Kind::incremental;
  Statements statements;            ///< Those of the run.
  bool has_fault_in_names = false;  ///< Its select fails whatever the types of its inputs.
  bool fetched_null = false;        ///< A query of the template gave a null, which it may have printed.
};

/// Runs one model, as dbt would, on a database of its own.
class ModelRunner {
 public:
  ModelRunner(const Environment& environment, const ModelSetup& setup);

  /// Starts a new database, with these databases attached beside those of the chain.
  void open(const std::vector<std::string>& databases = {});
  Database& database() { return *database_; }
  /// The model's table, in DuckDB's SQL.
  const std::string& table() const { return table_; }
  /// Those of the model, of its views, and of these inputs.
  void create_schemas(const std::deque<InputTable>& inputs = {});
  void set_clock(Time now);
  /// Whether the database has such a table or view.
  bool has_table(const RelationName& relation);
  /// Makes a view of a model upstream. Throws a `Skip` if it cannot be compiled.
  std::string view_statement(NodeId model, const Graph& graph);

  /// The first run, or else an incremental one. It adds what happens to `story`.
  std::optional<Failure> run(Time now, Time run_date, Story& story);
  /// The runs for the dates and batches of these times, where the ordinary run at `now` leaves them out.
  std::optional<Failure> backfill(Time now, Time run_date, const std::vector<Time>& times, Story& story);
  std::optional<Failure> rebuild(Time now, Time run_date);
  /// The rows that a full refresh would select, just after a run at that time. The table stays as it is, so
  /// no hook or contract has a say. Nothing if that select cannot be run alone.
  std::optional<Rows> preview(Time now, Time run_date);
  /// What an incremental run at that time would find and select, or the run for a past date if new rows of
  /// these `times` call for one. Nothing if they call for several. It runs the pre-hooks, and no write.
  /// Throws a `Skip` if the select fails.
  std::optional<LastRun> foresee(Time now, const std::vector<Time>& times);
  void drop_table();
  bool has_hooks() const { return has_hooks_; }

  /// What a run at that time would send, whatever the rows; nothing if it depends on them, or dbt would fail.
  /// It leaves the views as they then are. A first run's is known once there has been one.
  std::optional<Statements> fixed_script(Run::Kind kind, Time now);
  /// The same for the select of `preview`.
  std::optional<std::string> fixed_preview(Time now);
  /// As the database has them.
  const Statements& views() const { return views_; }

  /// The times that the inputs hold in the columns that the model filters on, oldest first.
  std::vector<Time> filtered_times();
  /// Writes the views that the database has into its log again, once that has been rewound.
  void log_views();

 private:
  struct Invocation {
    Run::Kind kind = Run::Kind::incremental;
    RunContext context;
    std::optional<Time> batch;
  };
  struct Scripts {
    std::string select;  ///< In the adapter's SQL.
    Statements statements;
    std::optional<Failure> failure;  ///< It comes after them.
    bool is_repeatable = true;       ///< Not if the template read or changed rows while it was rendered.
  };

  /// What a template has asked for since it was made.
  struct Watch {
    explicit Watch(const Database& database)
        : database(database), fetches(database.fetches()), uses_of_run(database.uses_of_run()) {}
    bool has_read_rows() const { return database.fetches() > fetches; }
    bool has_used_run() const { return database.uses_of_run() > uses_of_run; }

    const Database& database;
    size_t fetches;
    size_t uses_of_run;
  };

  bool is_for_any_time(const Watch& watch, const RunContext& context) const;
  RunContext context(Time now, Time run_date) const;
  std::optional<Failure> run_within_bounds(const RunContext& context);
  std::vector<Time> batches_of(const std::vector<Time>& times) const;
  std::optional<Failure> build(const RunContext& context);
  std::optional<Failure> invoke(const Invocation& invocation);
  Scripts scripts_for(const Invocation& invocation);
  Scripts compile(const Invocation& invocation);
  void run_pre_hooks(const RunContext& context);
  ViewSelect view_select(NodeId model, const Graph& graph);
  std::string compile_full_refresh(const RunContext& context);
  std::string select_of_full_refresh(const RunContext& context);
  void create_views(const RunContext& context);

  const Environment& environment_;
  const ModelSetup& setup_;
  std::string table_;
  std::unique_ptr<Database> database_;
  bool has_hooks_;
  /// DuckDB would plan a view again for each batch, so those of a microbatch model become tables, once a run.
  bool stores_views_;
  bool are_views_stored_ = false;  ///< For the present run.
  bool has_table_ = false;
  Statements views_;
  RunMemo<Statements> compiled_views_;
  std::map<std::pair<Run::Kind, std::optional<Time>>, RunMemo<Scripts>> compiled_;  ///< By kind and batch.
  RunMemo<std::string> previews_;
};

}  // namespace tidemark::verify
