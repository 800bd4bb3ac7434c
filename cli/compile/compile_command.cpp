#include "cli/compile/compile_command.h"

#include <fmt/core.h>

#include "cli/compile/compile_report.h"
#include "cli/compile/run_flags.h"
#include "cli/compile/target_guard.h"
#include "cli/compile/target_setup.h"
#include "cli/default_selector.h"
#include "cli/output/progress.h"
#include "cli/output/report_error.h"
#include "cli/output/terminal.h"
#include "cli/project_flags.h"
#include "compiler/project/project.h"
#include "compiler/source/parallel.h"
#include "compiler/source/paths.h"
#include "compiler/source/text.h"
#include "dialects/registry.h"
#include "engine/workspace/selection.h"
#include "engine/workspace/slips.h"

namespace tidemark::cli {
namespace {

constexpr const char* examples =
    R"(  tidemark compile                                  every model, into target/compiled and target/run
  tidemark compile -s fct_orders --stdout           print what the next run of one model sends
  tidemark compile --first-run                      the scripts that create the tables
  tidemark compile orders.sql --adapter snowflake   a file that is in no project)";

/// The models of one project or loose file that are to be compiled.
struct Job {
  engine::Workspace workspace;
  Emitter emitter = nullptr;
  std::vector<NodeId> models;  ///< In SQL, with snapshots and disabled ones.

  const Graph& graph() const { return *workspace.graph; }
};

/// Leaves out the models that are not SQL, and says so.
std::vector<NodeId> sql_models(const Host& host, const Graph& graph, std::vector<NodeId> models) {
  std::vector<std::string> others;
  std::erase_if(models, [&](NodeId id) {
    if (graph.node(id).kind != NodeKind::python_model) return false;
    others.push_back(graph.node(id).display_name());
    return true;
  });
  if (!others.empty()) report_note(host, "Python models are not compiled: " + join(others, ", "));
  return models;
}

/// A model whose file cannot be read is enabled as far as anyone knows, and so is reported.
bool is_enabled(const Job& job, NodeId id) { return job.graph().resolved(id).is_enabled; }

/// A disabled model is not compiled, and has an outcome only if its old files cannot be removed.
std::optional<ModelOutcome> store(const Node& model, const std::optional<CompiledModel>& compiled,
                                  TargetFolder& folder) {
  std::optional<Error> error = compiled ? folder.store(model, *compiled) : folder.clear(model);
  if (!compiled && !error) return std::nullopt;
  ModelOutcome outcome = compiled ? outcome_of(*compiled) : ModelOutcome();
  outcome.write_error = std::move(error);
  return outcome;
}

std::set<std::string> folders_written(const Job& job, const TargetFolder& target) {
  std::set<std::string> folders;
  for (const NodeId id : job.models) {
    const Node node = as_stored(job.graph(), id);
    for (const char* tree : target_trees) {
      // The trees are alike, so a folder that is known in one is known in all.
      if (!folders.insert(paths::parent(target.path_of(node, tree))).second) break;
    }
  }
  return folders;
}

class CompileCommand : public Command {
 public:
  Usage usage() override {
    Usage usage{"compile",
                "Write the SQL that dbt would run",
                examples,
                {{"PATH", " ", "Projects, folders or models (default: the project here)", &paths_},
                 {"--target-path", "DIR", "Where to write, from the project's folder (default: target)",
                  &target_path_, "DBT_TARGET_PATH"},
                 {"--stdout", "", "Print one model's script, and write no file", &prints_}}};
    run_flags_.add_to(usage);
    add_project_flags(usage, project_);
    add_selection_flags(usage, project_);
    return usage;
  }

  int run(const Host& host) override {
    const Result<Run> run = run_flags_.read();
    if (!run) return report_error(host, run.error());
    const Result<std::vector<engine::Scope>> scopes =
        engine::find_scopes(host.context(), project_.project_dir, paths_);
    if (!scopes) return report_error(host, scopes.error());

    const auto sources = std::make_shared<Sources>(*host.files);
    const auto jobs = std::make_shared<std::vector<Job>>();
    skip_tear_down(host, sources);
    skip_tear_down(host, jobs);
    std::vector<const Graph*> graphs;
    for (const engine::Scope& scope : *scopes) {
      if (is_earlier_output(host, scope)) continue;
      Result<Job> job = open_job(host, *sources, scope);
      if (!job) return report_error(host, job.error());
      graphs.push_back(&job->graph());
      jobs->push_back(std::move(*job));
    }
    if (std::optional<Error> slip = engine::check_selection(graphs, project_))
      return report_error(host, *slip);
    const bool may_pick_none = engine::selects_by_state(graphs, project_);
    std::erase_if(*jobs, [](const Job& job) { return job.models.empty(); });
    if (jobs->empty() && may_pick_none) {
      report_note(host, "the selection picks no model in this state, so nothing was compiled");
      return exit_clean;
    }
    if (jobs->empty()) {
      return report_error(host, {.message = "there is no SQL model to compile",
                                 .help = "check the paths, `--select` and `--exclude`"});
    }

    CompileReport report(host);
    const std::optional<Error> error =
        prints_ ? print(host, *jobs, *run, report) : write(host, *jobs, *run, report);
    if (error) return report_error(host, *error);
    return report.has_failures() ? exit_findings : exit_clean;
  }

 private:
  /// A folder of loose files may hold the target path.
  bool is_earlier_output(const Host& host, const engine::Scope& scope) const {
    if (prints_ || !scope.is_loose()) return false;
    const std::string root = paths::join(host.working_dir, target_path_.empty() ? "target" : target_path_);
    return is_output(host, root, host.working_dir, scope.loose_file);
  }

  Result<Job> open_job(const Host& host, Sources& sources, const engine::Scope& scope) const {
    Result<engine::Workspace> workspace =
        engine::open_workspace(sources, host.context(), project_, scope, Purpose::compile);
    if (!workspace) return workspace.error();
    const Graph& graph = *workspace->graph;
    const Emitter emitter = dialects::emitter_for(graph.adapter());
    if (emitter == nullptr) return unknown_adapter(graph, "compile");
    const Result<std::vector<NodeId>> models = workspace->pick_models(project_, engine::Reach::named);
    if (!models) return models.error();
    note_default_selector(host, *workspace, project_);
    if (!models->empty()) note_missing_profile(host, graph);
    return Job{std::move(*workspace), emitter, sql_models(host, graph, *models)};
  }

  static std::optional<Error> print(const Host& host, const std::vector<Job>& jobs, const Run& run,
                                    CompileReport& report) {
    std::vector<std::pair<const Job*, NodeId>> picked;
    for (const Job& job : jobs) {
      for (const NodeId id : job.models) {
        if (is_enabled(job, id)) picked.emplace_back(&job, id);
      }
    }
    if (picked.size() != 1) {
      return Error{
          .message = fmt::format("`--stdout` prints one enabled model, and {} are selected", picked.size()),
          .help = "name its file, or pick it with `--select`"};
    }

    const auto [job, id] = picked.front();
    const CompiledModel compiled = compile_model(*job->workspace.analyzer, job->emitter, id, run);
    for (const Error& error : job->graph().file_errors()) report.add_file_error(error);
    report.add(job->graph(), id, outcome_of(compiled));
    if (compiled.error() != nullptr) return std::nullopt;
    std::vector<std::string> scripts;
    for (const ModelScript& script : compiled.scripts) scripts.push_back(*script.sql);
    if (compiled.omission) {
      report_note(host, fmt::format("this is only the snapshot's SELECT: {}", compiled.omission->message));
    } else if (scripts.empty()) {
      report_note(host, "an ephemeral model has no script; this is its SELECT");
    }
    print_sql(host, scripts.empty() ? *compiled.select + "\n" : join(scripts, "\n"));
    return std::nullopt;
  }

  /// A pipe gets the very bytes. A terminal gets nothing that it would obey.
  static void print_sql(const Host& host, std::string_view sql) {
    if (!host.out.is_terminal) return host.out.write(sql);
    std::string shown;
    const std::string plain = replace_all(sql, "\r\n", "\n");
    for (const std::string_view line : split(trim(plain), '\n')) shown += printable(line) + "\n";
    host.out.write(shown);
  }

  std::optional<Error> write(const Host& host, const std::vector<Job>& jobs, const Run& run,
                             CompileReport& report) const {
    for (const Job& job : jobs) {
      const Result<std::string> root = target_root(host, job.workspace, target_path_);
      if (!root) return root.error();
      TargetFolder folder(host, *root);
      const std::set<std::string> written = folders_written(job, folder);
      for (const Job& reader : jobs) {
        if (std::optional<Error> error = check_apart(host, written, reader.graph().project(), &folder))
          return error;
      }
      if (std::optional<Error> error = claim(host, *root, target_base(host, job.workspace.scope)))
        return error;
      const std::vector<std::optional<ModelOutcome>> outcomes = compile_all(host, job, run, folder);

      for (const Error& error : job.graph().file_errors()) report.add_file_error(error);
      for (size_t i = 0; i < outcomes.size(); ++i) {
        if (!outcomes[i]) continue;
        if (outcomes[i]->write_error) return outcomes[i]->write_error;
        report.add(job.graph(), job.models[i], *outcomes[i]);
      }
      host.out.write(report.take_summary(shown_folder(host, *root)));
    }
    return std::nullopt;
  }

  /// One outcome for each of the job's models, but none for a disabled one.
  static std::vector<std::optional<ModelOutcome>> compile_all(const Host& host, const Job& job,
                                                              const Run& run, TargetFolder& folder) {
    std::vector<std::optional<ModelOutcome>> outcomes(job.models.size());
    Progress progress(host.err, "compiling models", job.models.size());
    // Each stage is run for several models in a row, so that its code stays in the processor's caches.
    parallel_for_runs(job.models.size(), [&](size_t begin, size_t end) {
      const auto models = std::span(job.models).subspan(begin, end - begin);
      for (const NodeId id : models) job.graph().project().entry(id);
      for (const NodeId id : models) job.graph().resolved(id);
      std::vector<std::optional<CompiledModel>> compiled(models.size());
      for (size_t i = 0; i < models.size(); ++i) {
        if (is_enabled(job, models[i]))
          compiled[i] = compile_model(*job.workspace.analyzer, job.emitter, models[i], run);
        progress.advance();
      }
      for (size_t i = 0; i < models.size(); ++i)
        outcomes[begin + i] = store(as_stored(job.graph(), models[i]), compiled[i], folder);
    });
    return outcomes;
  }

  std::vector<std::string> paths_;
  std::string target_path_;
  bool prints_ = false;
  RunFlags run_flags_;
  engine::ProjectSettings project_;
};

}  // namespace

std::unique_ptr<Command> compile_command() { return std::make_unique<CompileCommand>(); }

}  // namespace tidemark::cli
