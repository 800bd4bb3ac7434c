#include "verify/duckdb/driver/duckdb.h"

#include <fmt/core.h>

#include <cstdio>
#include <random>

#include "compiler/platform/system.h"
#include "compiler/source/process.h"
#include "compiler/source/text.h"
#include "verify/duckdb/driver/shell_line.h"
#include "verify/duckdb/driver/shell_rows.h"

namespace tidemark::verify {
namespace {

using Version = std::pair<int, int>;

constexpr Version oldest_version = {1, 4};  // The first with `merge`.
/// It still reads `x -> x + 1` if it is told to. Projects for earlier versions are written so.
constexpr Version last_with_arrow_lambdas = {2, 0};
/// On a few rows DuckDB spends a fifth of its time in glibc's `malloc`, as it makes and frees plans.
constexpr const char* larger_malloc_cache = "GLIBC_TUNABLES=glibc.malloc.tcache_count=4096";
constexpr const char* how_to_get_it =
    "install DuckDB 1.4 or later (`pip install duckdb-cli`, or see https://duckdb.org/install), "
    "and put it beside tidemark or on the PATH, or name it with `--duckdb`";

/// A word that no data holds.
std::string random_mark() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

bool holds(std::string_view output, std::string_view mark) { return output.find(mark) != std::string::npos; }

/// What must be set while the configuration is still open.
std::vector<std::string> limits(const DuckDbOptions& options) {
  return {"set autoinstall_known_extensions = false",
          "set autoload_known_extensions = false",
          "set allow_community_extensions = false",
          "set allow_persistent_secrets = false",
          "set temp_directory = ''",
          "set enable_external_access = false",
          "set errors_as_json = true",
          fmt::format("set memory_limit = '{}MiB'", options.megabytes)};
}

std::vector<std::string> settings_for(Version version) {
  std::vector<std::string> settings = {"set TimeZone = 'UTC'", "set threads = 1"};
  if (version <= last_with_arrow_lambdas) settings.emplace_back("set lambda_syntax = 'ENABLE_SINGLE_ARROW'");
  // On a few rows these take longer than they save. Another version may not know their names.
  std::string unused =
      "statistics_propagation,compressed_materialization,join_filter_pushdown,late_materialization";
  // With the last, 1.5 fails on a `row_number() = 1` that is ordered by a column which a view converts.
  if (version == Version{1, 5}) unused += ",common_subplan,row_group_pruner,top_n_window_elimination";
  if (version <= Version{1, 5}) settings.push_back(fmt::format("set disabled_optimizers = '{}'", unused));
  return settings;
}

/// What the shell printed for a line, if all of it ran.
struct Reply {
  std::string output;
  std::optional<SqlError> error;
};

}  // namespace

struct DuckDb::State {
  std::unique_ptr<Process> shell;  ///< Null once it has stopped.
  std::string cause_of_stop;
  std::chrono::seconds time_limit{};
  std::vector<std::string> settings;
  const std::string mark = random_mark();

  void start_clock() const {
    if (!shell) throw DuckDbStopped(cause_of_stop);
    shell->limit_time(time_limit);
  }

  /// Sends one line, and gives all that the shell prints for it.
  std::string exchange(std::string_view line) {
    if (shell->send(fmt::format("{}\n.print end{}\n", line, mark))) {
      const std::optional<std::string> output = shell->read_until("end" + mark);
      // On Windows its lines end in CRLF. Values are not touched, as they come in hexadecimal.
      if (output && shell->read_until("\n")) return replace_all(*output, "\r\n", "\n");
    }
    if (shell->is_out_of_time())
      stop(fmt::format("DuckDB passed the time limit of {} s", time_limit.count()));
    if (shell->is_out_of_room()) stop("DuckDB's answer passed the limit on memory");
    const std::string complaints = shell->take_complaints();
    stop("DuckDB ended unexpectedly" +
         (trim(complaints).empty() ? "" : ": " + read_sql_error(complaints).message));
  }

  template <typename Stopped = DuckDbStopped>
  [[noreturn]] void stop(std::string cause) {
    shell.reset();
    cause_of_stop = std::move(cause);
    throw Stopped(cause_of_stop);
  }

  /// Runs statements from `shell_line` as one line, which the shell leaves at its first failure.
  Reply execute(const std::vector<std::string>& statements) {
    const bool are_many = statements.size() > 1;
    // The blank in front keeps the line from being a dot command.
    const std::string start = are_many ? fmt::format(" select 'begun{}';", mark) : " ";
    std::string output = exchange(fmt::format("{}{}; select 'done{}';", start, join(statements, ";"), mark));
    if (holds(output, "done" + mark)) return {std::move(output)};

    SqlError error = read_sql_error(shell->take_complaints());
    if (error.kind == SqlError::Kind::of_duckdb) stop<DuckDbFailed>("DuckDB failed: " + error.message);
    // A line is parsed whole, so a syntax error has kept even the statements before it from running.
    if (are_many && !holds(output, "begun" + mark)) return execute_singly(statements);
    return {.error = std::move(error)};
  }

  Reply execute_singly(const std::vector<std::string>& statements) {
    for (const std::string& statement : statements) {
      if (Reply reply = execute({statement}); reply.error) return reply;
    }
    return {};
  }

  /// Ends the transaction, and asks whether the script had noted that its rows would be refused.
  SqlError conclude(SqlError error) {
    exchange("rollback;");  // With no transaction open this fails, which does no harm.
    shell->take_complaints();
    const Reply refusal =
        execute({fmt::format("select 'refused{}' as answer where getvariable('{}') is not null", mark,
                             refusal_variable),
                 fmt::format("reset variable {}", refusal_variable)});
    if (error.kind == SqlError::Kind::bad_value && holds(refusal.output, "refused" + mark))
      error.kind = SqlError::Kind::rejected_rows;
    return error;
  }

  Result<Version> ask_version(const std::string& program) {
    const std::string stranger = fmt::format("`{}` does not answer as DuckDB does", program);
    std::string output;
    try {
      start_clock();
      output = execute({"select 'version=' || version()"}).output;
    } catch (const DuckDbStopped& stopped) {
      return Error{fmt::format("{}: {}", stranger, stopped.what()), {}, how_to_get_it};
    }
    const size_t at = output.rfind("version=v");
    Version version;
    if (at == std::string::npos ||
        std::sscanf(output.c_str() + at, "version=v%4d.%4d", &version.first, &version.second) != 2) {
      return Error{stranger, {}, how_to_get_it};
    }
    if (version >= oldest_version) return version;
    return Error{
        fmt::format("`{}` is DuckDB {}.{}, which is too old", program, version.first, version.second),
        {},
        how_to_get_it};
  }

  /// The cause, if it fails.
  std::optional<std::string> set_up(std::vector<std::string> statements) {
    statements.insert(statements.end(), settings.begin(), settings.end());
    statements.emplace_back("set lock_configuration = true");
    try {
      if (const Reply reply = execute(statements); reply.error) return reply.error->message;
      // This turns off the dot commands that reach files and programs, though none can be sent.
      exchange(".safe_mode");
    } catch (const DuckDbStopped& stopped) {
      return stopped.what();
    }
    shell->take_complaints();
    return std::nullopt;
  }
};

DuckDb::DuckDb(std::unique_ptr<State> state) : state_(std::move(state)) {}
DuckDb::~DuckDb() = default;

Result<std::unique_ptr<DuckDb>> DuckDb::start(const DuckDbOptions& options,
                                              const std::vector<std::string>& settings) {
  const auto variable = options.environment.find("PATH");
  const std::string search_path = variable != options.environment.end() ? variable->second : "";
  const std::optional<std::string> program = find_companion(options.program, search_path);
  if (!program) return Error{fmt::format("cannot find the program `{}`", options.program), {}, how_to_get_it};

  // The program may be a script that needs the PATH to find its interpreter.
  Result<std::unique_ptr<Process>> shell =
      Process::start({.arguments = {*program, "-init", platform::null_device, "-batch", "-quote", "-header"},
                      .variables = {"PATH=" + search_path, "TZ=UTC", larger_malloc_cache},
                      .dies_with_us = true});
  if (!shell)
    return Error{fmt::format("cannot run `{}`: {}", *program, shell.error().message), {}, how_to_get_it};
  std::unique_ptr<DuckDb> database(new DuckDb(std::make_unique<State>()));
  State& state = *database->state_;
  state.shell = std::move(*shell);
  state.shell->limit_output(options.megabytes << 20U);
  state.time_limit = options.time_limit;
  const Result<Version> version = state.ask_version(*program);
  if (!version) return version.error();

  state.settings = settings_for(*version);
  state.settings.insert(state.settings.end(), settings.begin(), settings.end());
  if (const std::optional<std::string> cause = state.set_up(limits(options)))
    return Error{"cannot set up DuckDB: " + *cause};
  return database;
}

std::optional<SqlError> DuckDb::run(const std::vector<std::string>& statements) {
  state_->start_clock();
  std::vector<std::string> lines;
  std::optional<SqlError> error;
  for (const std::string& statement : statements) {
    Result<std::string> line = shell_line(statement);
    if (!line) {
      error = SqlError{SqlError::Kind::syntax, line.error().message};
      break;
    }
    lines.push_back(std::move(*line));
  }
  if (const Reply reply = state_->execute(lines); reply.error) error = reply.error;
  if (!error) return std::nullopt;
  return state_->conclude(std::move(*error));
}

Answer DuckDb::query(const std::string& select) {
  state_->start_clock();
  const Result<std::string> line = shell_line(select);
  if (!line) return {.error = state_->conclude({SqlError::Kind::syntax, line.error().message})};
  const Reply reply = state_->execute({marked_select(*line, state_->mark)});
  if (reply.error) return {.error = state_->conclude(*reply.error)};
  return {read_marked_rows(reply.output, state_->mark)};
}

const std::vector<std::string>& DuckDb::settings() const { return state_->settings; }

}  // namespace tidemark::verify
