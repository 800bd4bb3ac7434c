#include "cli/verify/verify_command.h"

#include <algorithm>

#include "cli/baseline_flags.h"
#include "cli/output/checkout.h"
#include "cli/output/github.h"
#include "cli/output/report_error.h"
#include "cli/project_flags.h"
#include "cli/verify/gate.h"
#include "cli/verify/save_stories.h"
#include "cli/verify/verify_formats.h"
#include "cli/verify/verify_inputs.h"
#include "cli/verify/verify_project.h"
#include "compiler/source/paths.h"
#include "compiler/source/text.h"
#include "engine/config/severity.h"

namespace tidemark::cli {
namespace {

constexpr const char* verify_examples =
    R"(  tidemark verify                             every incremental model, on a few generated rows
  tidemark verify fct_orders --verbose        one model, and why scenarios were skipped
  tidemark verify --save target/stories       a script that reproduces each broken model
  tidemark verify --base origin/main          only the models that a change can affect
  tidemark verify --load 1.sql --load 2.sql   your own rows, one file for each state)";

/// As with `lint`, a whole project of which nothing was checked must not pass a gate.
bool is_wholly_skipped(const std::vector<engine::CheckedProject>& projects, const VerifyReport& report) {
  const auto is_whole = [](const engine::CheckedProject& project) {
    return project.is_whole && !project.workspace.scope.is_loose();
  };
  return std::all_of(projects.begin(), projects.end(), is_whole) && !report.models.empty() &&
         report.count(verify::Outcome::skipped) == report.models.size();
}

class VerifyCommand : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "verify",
        "Run incremental models on DuckDB, and show the rows that they get wrong",
        verify_examples,
        {
            {"MODEL", " ", "Models by name, or projects, folders or files", &subjects_},
            {"--format",
             "FORMAT",
             "How to print the verdicts",
             &format_,
             "",
             {"text", "json", "github", "html"}},
            {"--verbose", "", "Also show accepted stories, and why each scenario was skipped", &is_verbose_},
            fail_on_flag(fail_on_),
            {"--base", "REF", "Only the models that the changes since this git revision can affect", &base_},
            {"--write-baseline", "", "Accept the faults that are found", &baseline_.is_written},
            {"--baseline", "FILE", "The accepted faults (default: tidemark-baseline.json in the project)",
             &baseline_.named},
            {"--no-baseline", "", "Let no baseline accept a fault", &baseline_.is_skipped},
            {"--load", "FILE", "The inputs' next state, as SQL or CSV files; repeat it", &loads_},
            {"--unit-tests", "", "Use the rows of each model's dbt unit tests", &uses_unit_tests_},
            {"--save", "DIR", "Write the steps that break each model there, as a SQL script", &save_folder_},
            {"--histories", "N",
             "How many random histories of mixed changes to try on each model (default: 6)", &histories_},
            {"--duckdb", "PROGRAM", "The DuckDB program (default: duckdb on the PATH)", &duckdb_},
        }};
    add_selection_flags(usage, project_);
    add_project_flags(usage, project_);
    return usage;
  }

  int run(const Host& host) override {
    if (const std::optional<Error> misuse = baseline_.check(host, "verify"))
      return report_error(host, *misuse);
    const auto sources = std::make_shared<Sources>(*host.files);
    skip_tear_down(host, sources);
    const Result<verify::Options> options = read_options(host, *sources);
    if (!options) return report_error(host, options.error());
    Result<std::vector<engine::CheckedProject>> picked =
        pick_and_lint(host, *sources, project_, subjects_, base_);
    if (!picked) return report_error(host, picked.error());
    const auto projects = std::make_shared<std::vector<engine::CheckedProject>>(std::move(*picked));
    skip_tear_down(host, projects);
    if (const std::optional<Error> error = check_save_folder(host, *projects))
      return report_error(host, *error);

    Result<VerifyReport> report = verify_projects(host, *sources, *projects, *options);
    if (!report) return report_error(host, report.error());
    // The verdicts are worth printing even if their stories cannot be saved.
    const std::optional<Error> unsaved = save(host, *report);
    print_ending(host, *report);
    if (const std::optional<Error> unwritten = baseline_.save(host, baseline_files_, /*tells_size=*/false))
      return report_error(host, *unwritten);
    if (unsaved) return report_error(host, *unsaved);
    if (is_wholly_skipped(*projects, *report))
      return report_error(
          host, {"none of the incremental models could be verified", {}, "each model's line says why"});
    return fails_run(*report) ? exit_findings : exit_clean;
  }

 private:
  Result<verify::Options> read_options(const Host& host, Sources& sources) const {
    Result<std::vector<verify::Load>> loads = read_loads(host, sources, loads_);
    if (!loads) return loads.error();
    if (uses_unit_tests_ && !loads_.empty())
      return Error{"`--unit-tests` cannot go with `--load`", {}, "run `verify` once for each"};
    verify::Options options{
        .loads = std::move(*loads), .uses_unit_tests = uses_unit_tests_, .random_histories = histories_};
    options.duckdb.environment = host.environment;
    if (!duckdb_.empty())
      options.duckdb.program = paths::has_folder(duckdb_) ? paths::join(host.working_dir, duckdb_) : duckdb_;
    return options;
  }

  /// Prints each verdict as it comes.
  Result<VerifyReport> verify_projects(const Host& host, Sources& sources,
                                       const std::vector<engine::CheckedProject>& projects,
                                       const verify::Options& options) {
    VerifyReport report{.has_own_rows = !options.loads.empty() || options.uses_unit_tests, .base = base_};
    Positions positions(host.working_dir);
    for (const engine::CheckedProject& project : projects) {
      const Result<engine::Baseline*> baseline =
          baseline_.is_skipped
              ? static_cast<engine::Baseline*>(nullptr)
              : baseline_files_.open(sources, project.workspace, baseline_.path(host), host.working_dir);
      if (!baseline) return baseline.error();
      const Gate gate(sources, project, *baseline, lowest_recorded());
      const TakeVerdict take = [&](const engine::CheckedModel& checked, VerifiedModel& model) {
        gate.weigh(checked, model, report);
        if (is_one_of(format_, {"text", "github"}))
          print(host, verdict_text(model, detail(), positions, Palette(host, host.out)));
      };
      const verify::Verifier verifier(*project.workspace.graph, project.workspace.config.columns, options);
      const VerifyModel verify_model = [&](NodeId id) { return verifier.verify(id); };
      if (std::optional<Error> error = verify_project(host, project, verify_model, take, report))
        return *error;
    }
    return report;
  }

  std::optional<Severity> lowest_recorded() const {
    if (!baseline_.is_written) return std::nullopt;
    return fail_on_ == "advice" ? Severity::advice : Severity::warning;
  }

  bool fails_run(const VerifyReport& report) const {
    const std::optional<Severity> lowest = engine::severity_named(fail_on_);
    return lowest && std::ranges::any_of(
                         report.models, [&](const VerifiedModel& model) { return model.severity >= lowest; });
  }

  std::optional<Error> check_save_folder(const Host& host,
                                         const std::vector<engine::CheckedProject>& projects) const {
    if (save_folder_.empty()) return std::nullopt;
    const std::string folder = paths::join(host.working_dir, save_folder_);
    for (const engine::CheckedProject& project : projects) {
      if (std::optional<Error> error = check_story_folder(host, folder, project.workspace.graph->project()))
        return error;
    }
    return std::nullopt;
  }

  std::optional<Error> save(const Host& host, VerifyReport& report) const {
    if (save_folder_.empty()) return std::nullopt;
    return save_stories(host, paths::join(host.working_dir, save_folder_), report);
  }

  Detail detail() const { return is_verbose_ ? Detail::verbose : Detail::brief; }

  void print(const Host& host, const std::string& text) const {
    host.out.write(format_ == "github" ? as_plain_log(text) : text);
  }

  void print_ending(const Host& host, const VerifyReport& report) const {
    if (format_ == "json") return host.out.write(as_json(report));
    Positions positions(start_of_paths(host, format_));
    if (format_ == "html") return host.out.write(as_html(report, positions));
    if (format_ == "github") host.out.write(annotations_text(report, positions));
    print(host, closing_text(report, detail(), Palette(host, host.out)));
  }

  std::vector<std::string> subjects_;
  std::string format_ = "text";
  std::string fail_on_ = "warning";
  std::string base_;
  BaselineFlags baseline_;
  engine::BaselineFiles baseline_files_;
  bool is_verbose_ = false;
  std::vector<std::string> loads_;
  bool uses_unit_tests_ = false;
  std::string save_folder_;
  std::string duckdb_;
  unsigned histories_ = verify::Options().random_histories;
  engine::ProjectSettings project_;
};

}  // namespace

std::unique_ptr<Command> verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace tidemark::cli
