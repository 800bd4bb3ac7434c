#include "verify/duckdb/left_out.h"

#include "compiler/functions/word_pattern.h"
#include "compiler/sql/statements/housekeeping.h"
#include "compiler/sql/words.h"
#include "verify/duckdb/differences.h"

namespace tidemark::verify {
namespace {

bool defines_function(std::span<const std::string> words) {
  if (!starts_with(words, "create")) return false;
  words = words.subspan(starts_with(words, "create or replace") ? 3 : 1);
  return starts_with(words, "function") || starts_with(words, "temp|temporary function");
}

}  // namespace

bool can_be_left_out(std::string_view statement, const Adapter& adapter) {
  std::vector<std::string> words;
  for (sql::Word& word : sql::words_of(statement, adapter.syntax)) words.push_back(std::move(word.text));
  // A call of another engine's function is never run, so its definition is of no use.
  if (defines_function(words)) return !differences_of(adapter.name)->is_duckdb;
  // The hints say what ClickHouse's outer joins then give.
  if (starts_with(words, "set join_use_nulls")) return true;
  // DuckDB always ignores the case of a name.
  if (starts_with(words, "alter session set quoted_identifiers_ignore_case")) return true;
  // ClickHouse's `optimize` merges rows, but our tables are already as `final` shows them.
  return starts_with(words, "optimize") || sql::is_housekeeping(statement, adapter);
}

}  // namespace tidemark::verify
