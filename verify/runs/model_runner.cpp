#include "verify/runs/model_runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "compiler/adapter/batch_time.h"
#include "compiler/plan/batches.h"
#include "compiler/plan/certainty.h"
#include "compiler/plan/compile_model.h"
#include "compiler/render/dead_ends.h"
#include "compiler/source/text.h"
#include "verify/runs/model_warehouse.h"
#include "verify/skip.h"
#include "verify/sql_text.h"

namespace tidemark::verify {
namespace {

using std::chrono::days;

void tell(Story& story, Database& database, const std::string& text) {
  story.events.push_back({Event::Kind::run, text});
  database.log().comment(text);
}

Skip skip_for(const Error& refusal) {
  return dead_ends::includes(refusal.help) ? Skip(refusal.message, help::use_warehouse) : Skip(refusal);
}

bool has_any_hook(const ModelFacts& model) {
  return std::ranges::any_of(std::array{Hook::pre, Hook::post}, [&](Hook hook) {
    return !model.graph->render_hooks(model.node->id, hook, RenderMode::full_refresh).empty();
  });
}

}  // namespace

ModelRunner::ModelRunner(const Environment& environment, const ModelSetup& setup)
    : environment_(environment),
      setup_(setup),
      table_(translated_name(environment.emulation, setup.model.resolved->relation.text)),
      has_hooks_(has_any_hook(setup.model)),
      stores_views_(setup.model.write.is_microbatch && !setup.chain.has_own_rows()) {}

void ModelRunner::open(const std::vector<std::string>& databases) {
  database_.reset();  // Its DuckDB may serve again.
  database_ = std::make_unique<Database>(environment_.duckdb, setup_.emulation);
  has_table_ = false;
  views_.clear();

  const Emulation& emulation = setup_.emulation;
  const std::string own = emulation.database_of(setup_.model.resolved->relation);
  std::set<std::string> names(databases.begin(), databases.end());
  names.insert(own);
  for (const InputTable& input : setup_.inputs.tables) names.insert(emulation.database_of(input.relation));
  for (const NodeId view : setup_.chain.views())
    names.insert(emulation.database_of(setup_.chain.graph().resolved(view).relation));
  names.erase("");
  Statements statements;
  for (const std::string& name : names)
    statements.push_back("attach if not exists ':memory:' as " + quoted_name(name));
  if (!own.empty()) statements.push_back("use " + quoted_name(own));
  database_->execute(statements);
}

void ModelRunner::create_schemas(const std::deque<InputTable>& inputs) {
  std::set<std::string> statements;
  const auto add = [&](const RelationName& relation) {
    const std::string name = setup_.emulation.database_of(relation);
    const std::string database = name.empty() ? "" : quoted_name(name) + ".";
    if (!relation.schema.empty())
      statements.insert("create schema if not exists " + database + quoted_name(relation.schema));
  };
  add(setup_.model.resolved->relation);
  for (const NodeId view : setup_.chain.views()) add(setup_.chain.graph().resolved(view).relation);
  for (const InputTable& input : inputs) add(input.relation);
  database_->execute({statements.begin(), statements.end()});
}

void ModelRunner::set_clock(Time now) {
  database_->execute({fmt::format("set variable tidemark_now = timestamptz '{}+00'", format_time(now))});
}

std::optional<Failure> ModelRunner::run(Time now, Time run_date, Story& story) {
  std::string text = fmt::format("{} at {}", has_table_ ? "run" : "first run", format_time(now));
  if (!setup_.schedule.run_dates.empty()) text += ", for " + format_date(run_date);
  tell(story, *database_, text);
  are_views_stored_ = false;
  return run_within_bounds(context(now, run_date));
}

RunContext ModelRunner::context(Time now, Time run_date) const {
  RunContext context{now, setup_.schedule.vars_for(run_date)};
  context.vars.insert(setup_.vars.begin(), setup_.vars.end());
  return context;
}

/// Plays the job that keeps the model's control tables.
std::optional<Failure> ModelRunner::run_within_bounds(const RunContext& context) {
  Statements before;
  Statements after;
  for (const ControlledBound& each : setup_.controlled_bounds) {
    const std::string variable = fmt::format("tidemark_bound_{}", after.size());
    before.push_back(fmt::format("update {} set {} = getvariable('{}')", each.bound->table->name,
                                 quoted_name(each.bound->name), variable));
    after.push_back(fmt::format(
        "set variable {} = (select coalesce(max({}), '{}') from {})", variable, each.filtered->sql(),
        is_time(each.filtered->domain->type) ? "1900-01-01" : "0", each.filtered->table->name));
  }
  if (has_table_) database_->execute(before);
  std::optional<Failure> failure = has_table_ ? invoke({Run::Kind::incremental, context}) : build(context);
  if (!failure) database_->execute(after);
  return failure;
}

std::optional<Failure> ModelRunner::backfill(Time now, Time run_date, const std::vector<Time>& times,
                                             Story& story) {
  const Schedule& schedule = setup_.schedule;
  if (!has_table_ || !schedule.is_run_for_dates()) return std::nullopt;
  const bool has_batches = schedule.batch_size != TimeUnit::none;
  Time covered = std::chrono::floor<days>(run_date);
  if (has_batches) {
    const Result<std::vector<NamedBatch>> ordinary = plan_batches(setup_.model.config(), {}, false, now);
    if (!ordinary) throw Skip(ordinary.error(), help::see_lint);
    covered = ordinary->front().batch.start;
  }
  are_views_stored_ = false;
  for (const Time start : batches_of(times)) {
    if (start >= covered) break;
    tell(story, *database_,
         has_batches ? "run for the batch from " + format_time(start) : "run for " + format_date(start));
    story.events.back().is_backfill = true;
    const Invocation invocation = has_batches
                                      ? Invocation{Run::Kind::incremental, context(now, run_date), start}
                                      : Invocation{Run::Kind::incremental, context(now, start)};
    if (std::optional<Failure> failure = invoke(invocation)) return failure;
  }
  return std::nullopt;
}

std::optional<Failure> ModelRunner::rebuild(Time now, Time run_date) {
  database_->log().comment("a full refresh");
  are_views_stored_ = false;
  // dbt ignores the flag for such a model, and runs a microbatch model's every batch since `begin`.
  if (!setup_.model.refuses_full_refresh() && setup_.schedule.batch_size == TimeUnit::none)
    return invoke({Run::Kind::full_refresh, context(now, run_date)});
  drop_table();
  return build(context(now, run_date));
}

std::optional<Rows> ModelRunner::preview(Time now, Time run_date) {
  try {
    return database_->query(select_of_full_refresh(context(now, run_date)));
  } catch (const Skip&) {
    return std::nullopt;
  }
}

std::optional<LastRun> ModelRunner::foresee(Time now, const std::vector<Time>& times) {
  std::vector<Time> past = setup_.schedule.is_run_for_dates() ? batches_of(times) : std::vector<Time>();
  std::erase_if(past, [&](Time day) { return day >= std::chrono::floor<days>(now); });
  if (past.size() > 1) return std::nullopt;
  const RunContext due = context(now, past.empty() ? now : past.front());
  set_clock(now);
  are_views_stored_ = false;
  LastRun run{.name = past.empty() ? "the last run" : "the run for " + format_date(past.front()),
              .stored = database_->query("select * from " + table_),
              .select = scripts_for({Run::Kind::incremental, due}).select,
              .select_of_full_refresh = compile_full_refresh(context(now, now))};
  for (const NodeId view : setup_.chain.views())
    run.views.push_back(view_select(view, environment_.projects.at(due)));
  run_pre_hooks(due);
  run.spared = database_->query("select * from " + table_);
  run.selected = database_->query(translated_select(setup_.emulation, run.select));
  return run;
}

void ModelRunner::run_pre_hooks(const RunContext& context) {
  const Live live{*database_};
  const Graph& graph = environment_.projects.at(context);
  for (const Rendering& hook :
       graph.render_hooks(setup_.model.node->id, Hook::pre, RenderMode::incremental, &live)) {
    const Result<Statements> statements =
        setup_.emulation.statements(setup_.side_statements.needed_in(hook.sql.text, hook.unknowns),
                                    setup_.emulation.database_of(setup_.model.resolved->relation));
    if (!statements) throw Skip(statements.error());
    database_->execute(*statements);
  }
}

std::string ModelRunner::compile_full_refresh(const RunContext& context) {
  const RenderMode mode =
      setup_.model.refuses_full_refresh() ? RenderMode::first_run : RenderMode::full_refresh;
  const Live live{*database_};
  Rendering rendering =
      environment_.projects.at(context).compile(setup_.model.node->id, mode, nullptr, &live);
  if (const std::optional<Error> guess = find_guess(rendering)) throw Skip(*guess);
  return std::move(rendering.sql.text);
}

std::string ModelRunner::select_of_full_refresh(const RunContext& context) {
  if (const std::string* known = previews_.find(context)) return *known;
  const Watch watch(*database_);
  std::string select = translated_select(setup_.emulation, compile_full_refresh(context));
  if (!watch.has_read_rows()) previews_.add(context, is_for_any_time(watch, context), select);
  return select;
}

/// A config is rendered once, where no warehouse hears of it, and may hold a time too.
bool ModelRunner::is_for_any_time(const Watch& watch, const RunContext& context) const {
  return !watch.has_used_run() && !setup_.model.write.is_microbatch &&
         environment_.projects.at(context).resolved(setup_.model.node->id).config == setup_.model.config();
}

std::optional<Statements> ModelRunner::fixed_script(Run::Kind kind, Time now) {
  const Invocation invocation{kind, context(now, now)};
  // A first run is compiled while there is no table.
  if (kind == Run::Kind::first && compiled_[{kind, std::nullopt}].find(invocation.context) == nullptr)
    return std::nullopt;
  Scripts scripts = scripts_for(invocation);
  if (scripts.failure || !scripts.is_repeatable) return std::nullopt;
  return std::move(scripts.statements);
}

std::optional<std::string> ModelRunner::fixed_preview(Time now) {
  const Watch watch(*database_);
  std::string select = select_of_full_refresh(context(now, now));
  return watch.has_read_rows() ? std::nullopt : std::optional(std::move(select));
}

void ModelRunner::drop_table() {
  if (has_table_) database_->execute({"drop table if exists " + table_});
  has_table_ = false;
}

std::vector<Time> ModelRunner::filtered_times() {
  std::vector<std::string> selects;
  for (const Column& column : setup_.inputs.columns) {
    if (column.is_filtered && column.is_time())
      selects.push_back(fmt::format("select date_trunc('hour', try_cast({} as timestamp)) from {}",
                                    column.sql(), column.table->name));
  }
  std::vector<Time> times;
  if (selects.empty()) return times;
  for (const Row& row :
       database_->query("select distinct * from (" + join(selects, " union all ") + ") order by 1").rows) {
    if (const std::optional<Time> time = parse_time(row[0].value_or(""))) times.push_back(*time);
  }
  return times;
}

std::vector<Time> ModelRunner::batches_of(const std::vector<Time>& times) const {
  const TimeUnit size =
      setup_.schedule.batch_size != TimeUnit::none ? setup_.schedule.batch_size : TimeUnit::day;
  const Time begin = setup_.model.write.is_microbatch
                         ? parse_time(setup_.model.config()["begin"].string()).value_or(Time())
                         : Time();
  const days lag = setup_.model.write.is_microbatch ? days() : setup_.schedule.run_date_lag;
  std::set<Time> starts;
  for (const Time time : times) {
    if (start_of(size, time) >= start_of(size, begin)) starts.insert(start_of(size, time) + lag);
  }
  return {starts.begin(), starts.end()};
}

/// Of a microbatch model's batches, only those that hold rows are run.
std::optional<Failure> ModelRunner::build(const RunContext& context) {
  const TimeUnit size = setup_.schedule.batch_size;
  if (size == TimeUnit::none) return invoke({Run::Kind::first, context});
  std::vector<Time> batches = batches_of(filtered_times());
  std::erase_if(batches, [&](Time start) { return start > context.now; });
  if (batches.empty()) batches.push_back(start_of(size, context.now));
  for (const Time batch : batches) {
    if (std::optional<Failure> failure =
            invoke({has_table_ ? Run::Kind::incremental : Run::Kind::first, context, batch}))
      return failure;
  }
  return std::nullopt;
}

std::optional<Failure> ModelRunner::invoke(const Invocation& invocation) {
  set_clock(invocation.context.now);
  const size_t nulls = database_->fetched_nulls();
  const Scripts scripts = scripts_for(invocation);
  if (const std::optional<SqlError> error = database_->attempt(scripts.statements)) {
    return Failure{.error = *error,
                   .run = invocation.kind,
                   .statements = scripts.statements,
                   .has_fault_in_names = error->kind == SqlError::Kind::binding &&
                                         database_->has_fault_in_names(scripts.select),
                   .fetched_null = database_->fetched_nulls() > nulls};
  }
  has_table_ = has_table_ || !scripts.failure;
  return scripts.failure;
}

ModelRunner::Scripts ModelRunner::scripts_for(const Invocation& invocation) {
  // What shapes a view may shape its columns, and so the script.
  const Watch watch(*database_);
  if (!are_views_stored_) create_views(invocation.context);
  are_views_stored_ = stores_views_;
  RunMemo<Scripts>& memo = compiled_[{invocation.kind, invocation.batch}];
  if (const Scripts* known = memo.find(invocation.context)) return *known;
  Scripts scripts = compile(invocation);
  scripts.is_repeatable &= !watch.has_read_rows() && compiled_views_.find(invocation.context) != nullptr;
  if (scripts.is_repeatable && !scripts.failure)
    memo.add(invocation.context, is_for_any_time(watch, invocation.context), scripts);
  return scripts;
}

ModelRunner::Scripts ModelRunner::compile(const Invocation& invocation) {
  ModelWarehouse warehouse(*database_, setup_);
  Run run{.kind = invocation.kind, .warehouse = &warehouse};
  if (invocation.batch)
    run.window = {*invocation.batch, start_of(setup_.schedule.batch_size, *invocation.batch, 1)};
  const Analyzer analyzer(environment_.projects.at(invocation.context), {});
  const CompiledModel compiled =
      compile_model(analyzer, setup_.emulation.emitter, setup_.model.node->id, run);
  if (compiled.scripts.empty()) {
    // A template may ask for the model's own rows before there is a table.
    const std::optional<SqlError>& error = database_->last_error();
    if (invocation.kind != Run::Kind::first || !error || error->kind != SqlError::Kind::missing_table ||
        error->name != to_lower(setup_.model.resolved->relation.identifier)) {
      throw skip_for(compiled.select.error());
    }
    return {.failure = Failure{{.message = "its template queries its own table, which is not there yet"},
                               true,
                               invocation.kind}};
  }

  Scripts scripts = {.select = compiled.select ? *compiled.select : "",
                     .is_repeatable = !warehouse.has_sent()};
  const Binding& parsed =
      invocation.kind == Run::Kind::incremental ? *setup_.model.next_run : *setup_.model.first_run;
  // What is no SQL cannot be translated, and would fail on the warehouse too.
  if (parsed.is_invalid() && !setup_.emulation.is_duckdb) {
    scripts.failure = {{SqlError::Kind::syntax, parsed.syntax_fault->message}, false, invocation.kind};
    return scripts;
  }
  for (const ModelScript& script : compiled.scripts) {
    if (script.sql) {
      const Result<Statements> statements = setup_.emulation.statements(
          *script.sql, setup_.emulation.database_of(setup_.model.resolved->relation));
      if (!statements) throw Skip(statements.error());
      scripts.statements.insert(scripts.statements.end(), statements->begin(), statements->end());
      continue;
    }
    const std::string& message = script.sql.error().message;
    const SqlError error =
        script.stops_dbt ? SqlError{.message = message} : database_->last_error().value_or(SqlError{});
    // Anything else that keeps it from compiling is a limit of ours.
    if (error.message != message) throw skip_for(script.sql.error());
    // dbt learns of the error when it asks for the select's columns. The log is to show it too.
    if (!script.stops_dbt && compiled.select)
      scripts.statements.push_back(translated_select(setup_.emulation, *compiled.select));
    scripts.failure = {error, script.stops_dbt, invocation.kind};
  }
  return scripts;
}

bool ModelRunner::has_table(const RelationName& relation) {
  return static_cast<bool>(database_->columns_of("select * from " + relation.text));
}

ViewSelect ModelRunner::view_select(NodeId model, const Graph& graph) {
  const Live live{*database_};
  const Rendering rendering = graph.compile(model, RenderMode::first_run, nullptr, &live);
  if (const std::optional<Error> guess = find_guess(rendering)) throw Skip(*guess, help::see_lint);
  if (rendering.side_effect)
    throw Skip(fmt::format("`{}`, upstream of it, changes the database while its template renders",
                           graph.node(model).display_name()),
               "move that statement to a hook");
  return {.model = graph.node(model).display_name(),
          .opening = fmt::format("create or replace {} {} as\n", stores_views_ ? "table" : "view",
                                 translated_name(setup_.emulation, graph.resolved(model).relation.text)),
          .select = rendering.sql.text};
}

std::string ModelRunner::view_statement(NodeId model, const Graph& graph) {
  const ViewSelect view = view_select(model, graph);
  return view.opening + translated_select(setup_.emulation, view.select);
}

void ModelRunner::create_views(const RunContext& context) {
  if (const Statements* known = compiled_views_.find(context)) {
    if (stores_views_ || *known != views_) database_->execute(*known);
    views_ = *known;
    return;
  }
  const Graph& graph = environment_.projects.at(context);
  const Watch watch(*database_);
  Statements views;
  bool has_changed = stores_views_;
  for (const NodeId view : setup_.chain.views()) {
    const size_t place = views.size();
    views.push_back(view_statement(view, graph));
    // At once, as the next may ask about it. A view's columns are fixed when it is created.
    has_changed = has_changed || place >= views_.size() || views_[place] != views.back();
    if (has_changed) database_->execute({views.back()});
  }
  views_ = views;
  if (!watch.has_read_rows()) compiled_views_.add(context, !watch.has_used_run(), std::move(views));
}

void ModelRunner::log_views() {
  if (stores_views_) return;  // The next run makes them anew.
  for (const std::string& view : views_) database_->log().statement(view);
}

}  // namespace tidemark::verify
