// Gathers the SQL of the runs that are to be rehearsed.

#include <algorithm>

#include "compiler/sql/statements/statement.h"
#include "verify/rehearsal/rehearsal.h"

namespace tidemark::verify {
namespace {

/// The select that a script stores in a table, if it does nothing else to rows.
std::optional<std::string> select_stored_by(const std::optional<Statements>& script) {
  std::vector<std::string> selects;
  for (const std::string& text : script.value_or(Statements())) {
    const sql::Statement::Form form = sql::parse_statement(text, duckdb_syntax()).form;
    const auto* create = std::get_if<sql::Create>(&form);
    const auto* alter = std::get_if<sql::AlterTable>(&form);
    if (create != nullptr && create->object != "schema") {
      selects.emplace_back(create->definitions.empty() ? create->query : "");
    } else if (create == nullptr && !std::holds_alternative<sql::Transaction>(form) &&
               !std::holds_alternative<sql::Drop>(form) &&
               (alter == nullptr || alter->change != sql::AlterTable::Change::rename_table)) {
      return std::nullopt;
    }
  }
  if (selects.size() != 1 || selects.front().empty()) return std::nullopt;
  return selects.front();
}

std::optional<RunSql> sql_at(Time now, ModelRunner& runner) {
  std::optional<Statements> script = runner.fixed_script(Run::Kind::incremental, now);
  std::optional<std::string> full_refresh = script ? runner.fixed_preview(now) : std::nullopt;
  if (!full_refresh) return std::nullopt;
  return RunSql{runner.views(), std::move(*full_refresh), std::move(*script)};
}

}  // namespace

std::optional<Playbook> playbook_for(ModelRunner& runner, const ModelSetup& setup,
                                     const std::vector<History>& histories) {
  // Which runs take place then depends on the rows.
  if (setup.schedule.is_run_for_dates() || !setup.controlled_bounds.empty()) return std::nullopt;
  const Time start = setup.schedule.first_run;
  const std::optional<std::string> first_select =
      select_stored_by(runner.fixed_script(Run::Kind::first, start));
  if (!first_select) return std::nullopt;

  Playbook playbook{runner.table(), *first_select};
  for (const History& history : histories) {
    if (std::ranges::find_if(history.steps, is_run)->time != start) return std::nullopt;
    for (const Step& step : history.steps) {
      if (!is_run(step) || playbook.runs.contains(step.time)) continue;
      std::optional<RunSql> sql = sql_at(step.time, runner);
      if (!sql) return std::nullopt;
      playbook.runs.emplace(step.time, std::move(*sql));
    }
  }
  if (runner.has_hooks() && !setup.model.refuses_full_refresh() &&
      !select_stored_by(runner.fixed_script(Run::Kind::full_refresh, playbook.runs.rbegin()->first)))
    return std::nullopt;
  return playbook;
}

}  // namespace tidemark::verify
