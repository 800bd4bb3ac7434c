#include "verify/runs/database.h"

#include <algorithm>
#include <array>
#include "compiler/source/text.h"
#include "compiler/sql/words.h"
#include "verify/duckdb/printing/names_only.h"

namespace tidemark::verify {
namespace {

/// `name` is as DuckDB's `describe` spells it.
QueryResult::Type type_of(std::string_view name) {
  using Type = QueryResult::Type;
  if (is_one_of(name, {"VARCHAR", "UUID"})) return Type::text;
  if (name.ends_with("INT") || name.ends_with("INTEGER")) return Type::integer;
  if (is_one_of(name, {"FLOAT", "DOUBLE"}) || (name.starts_with("DECIMAL(") && name.ends_with(')')))
    return Type::fraction;
  if (name == "BOOLEAN") return Type::boolean;
  if (name == "DATE") return Type::date;
  if (is_one_of(name, {"TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS"})) return Type::timestamp;
  return name == "TIMESTAMP WITH TIME ZONE" ? Type::timestamp_with_zone : Type::other;
}

std::unique_ptr<DuckDb> take(DuckDbPool& pool, const Emulation& emulation) {
  Result<std::unique_ptr<DuckDb>> taken = pool.take({emulation.settings, emulation.setup});
  if (!taken) throw Fatal(taken.error());
  return std::move(*taken);
}

/// Whether it may change what emptying a DuckDB leaves as it is: a macro, a type or a setting.
bool may_outlast_wipe(std::string_view statement) {
  constexpr size_t opening = 100;
  const std::string verb = sql::verb_of(statement);
  if (is_one_of(verb, {"select", "with", "insert", "update", "delete", "merge", "truncate", "describe",
                       "begin", "commit", "attach", "use"}))
    return false;
  const auto names = [&](std::string_view word) {
    return sql::has_word(statement.substr(0, opening), word, duckdb_syntax());
  };
  return std::ranges::none_of(std::array{"table", "view", "schema", "index", "variable"}, names) ||
         names("macro") || names("function");
}

}  // namespace

Database::Database(DuckDbPool& pool, const Emulation& emulation)
    : pool_(pool), emulation_(emulation), duckdb_(take(pool, emulation)), log_(duckdb_->settings()) {
  for (const std::string& statement : emulation.setup) log_.statement(statement);
}

Database::~Database() {
  if (is_reusable_) pool_.give_back({emulation_.settings, emulation_.setup}, std::move(duckdb_));
}

std::optional<SqlError> Database::attempt(const Statements& statements) {
  if (statements.empty()) return std::nullopt;
  for (const std::string& statement : statements) log_.statement(statement);
  is_reusable_ = is_reusable_ && std::ranges::none_of(statements, may_outlast_wipe);
  return duckdb_->run(statements);
}

void Database::execute(const Statements& statements) {
  if (const std::optional<SqlError> error = attempt(statements)) throw CannotRun(*error);
}

Rows Database::query(const std::string& select) {
  Answer answer = duckdb_->query(select);
  if (answer.error) throw CannotRun(*answer.error);
  return std::move(answer.rows);
}

Result<Rows> Database::ask(std::string_view opening, const std::string& select) {
  last_error_.reset();
  const Result<std::string> own = emulation_.select(select);
  if (!own) return own.error();
  Answer answer = duckdb_->query("select * from (" + std::string(opening) + *own + "\n)");
  last_error_ = answer.error;
  if (answer.error) return Error{answer.error->message};
  return std::move(answer.rows);
}

Result<std::vector<KnownColumn>> Database::columns_of(const std::string& select) {
  const Result<Rows> described = ask("describe ", select);
  if (!described) return described.error();
  std::vector<KnownColumn> columns;
  for (const Row& row : described->rows) columns.push_back({row.at(0).value_or(""), row.at(1).value_or("")});
  return columns;
}

bool Database::has_fault_in_names(const std::string& select) {
  const Result<std::string> own = emulation_.select(select);
  const std::optional<std::string> probe = own ? with_names_only(*own, duckdb_syntax()) : std::nullopt;
  if (!probe) return false;
  const std::optional<SqlError> error = duckdb_->query("select * from (describe " + *probe + ")").error;
  return error && error->kind == SqlError::Kind::binding;
}

Result<QueryResult> Database::fetch(const std::string& select) {
  ++fetches_;
  const Result<std::vector<KnownColumn>> columns = columns_of(select);
  if (!columns) return columns.error();
  Result<Rows> rows = ask("", select);
  if (!rows) return rows.error();
  if (std::ranges::any_of(rows->rows, [](const Row& row) { return contains(row, std::nullopt); }))
    ++fetched_nulls_;
  QueryResult result{.rows = std::move(rows->rows)};
  for (const KnownColumn& column : *columns) result.columns.push_back({column.name, type_of(column.type)});
  return result;
}

}  // namespace tidemark::verify
