#include "compiler/sql/statements/housekeeping.h"

#include <algorithm>
#include <span>

#include "compiler/functions/catalogue.h"
#include "compiler/functions/word_pattern.h"
#include "compiler/source/text.h"
#include "compiler/sql/words.h"

namespace tidemark::sql {
namespace {

using Words = std::span<const std::string>;

/// Each follows the name in an `alter table`.
constexpr std::string_view alterations[] = {
    "set|unset options|tblproperties|properties|tag|tags|comment|owner|data_retention_time_in_days",
    "set|unset change_tracking|logged|unlogged|(",
    "add|drop constraint|primary|foreign|index|projection|search|row",
    "alter sortkey|distkey|diststyle|compound|encode",
    "enable|disable|force row",
    "replica|cluster|materialize",
};

/// Each follows the column's name in an `alter table … alter column`.
constexpr std::string_view column_alterations[] = {
    "set|unset options|masking|tag|tags|statistics|storage|mask",
    "comment",
};

/// A setting whose name holds one of these changes the cost of a query, and not its result.
constexpr std::string_view tuning_words[] = {"timeout",
                                             "tag",
                                             "mem",
                                             "thread",
                                             "parallel",
                                             "worker",
                                             "cache",
                                             "jit",
                                             "shuffle",
                                             "broadcast",
                                             "adaptive",
                                             "query_group",
                                             "nocount",
                                             "application_name",
                                             "max_bytes",
                                             "block_size",
                                             "join_algorithm",
                                             "seqscan",
                                             "indexscan",
                                             "nestloop",
                                             "hashjoin",
                                             "mergejoin",
                                             "allow_experimental"};

bool starts_with_any(Words words, std::span<const std::string_view> patterns) {
  return std::ranges::any_of(patterns, [&](std::string_view pattern) { return starts_with(words, pattern); });
}

bool has_any(Words words, std::initializer_list<std::string_view> wanted) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_one_of(word, wanted); });
}

Words after_name(Words words) {
  if (starts_with(words, "if exists")) words = words.subspan(2);
  while (starts_with(words.subspan(std::min<size_t>(1, words.size())), ".")) words = words.subspan(2);
  return words.subspan(std::min<size_t>(1, words.size()));
}

/// `words` follow the `set`.
bool only_tunes(Words words) {
  std::string name;
  for (; !words.empty() && !starts_with(words, "=|to"); words = words.subspan(1)) name += words.front();
  // A bracket gives a variable the result of a query, and a comma adds other settings.
  return !has_any(words, {"(", ","}) && std::ranges::any_of(tuning_words, [&](std::string_view word) {
    return name.find(word) != std::string::npos;
  });
}

/// `words` follow the table's name.
bool only_describes(Words words) {
  // One statement may list several changes.
  if (has_any(words, {"delete", "update", "swap", "rename", "partition", "location"})) return false;
  if (starts_with(words, "alter|modify|change column"))
    return starts_with_any(after_name(words.subspan(2)), column_alterations);
  return starts_with_any(words, alterations);
}

}  // namespace

bool is_housekeeping(std::string_view statement, const Adapter& adapter) {
  std::vector<std::string> all;
  for (Word& word : words_of(statement, adapter.syntax)) all.push_back(std::move(word.text));
  if (changes_no_row(adapter.name, all)) return true;
  // For the rest, the first words do not tell.
  const Words words = all;
  if (starts_with(words, "alter schema|database")) return !has_any(words, {"rename", "swap", "timezone"});
  if (starts_with(words, "alter session set|unset")) return only_tunes(words.subspan(3));
  if (starts_with(words, "set|reset|pragma"))
    return !starts_with(words, "set variable") && only_tunes(words.subspan(1));
  if (starts_with(words, "alter table")) return only_describes(after_name(words.subspan(2)));
  // DuckDB's extensions, and a copy to a file.
  if (starts_with(words, "load")) return words.size() == 2;
  if (starts_with(words, "copy (")) return starts_with(words.subspan(2), "select|from|with");
  return starts_with(words, "copy") && starts_with(after_name(words.subspan(1)), "to");
}

}  // namespace tidemark::sql
