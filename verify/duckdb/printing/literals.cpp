#include "verify/duckdb/printing/literals.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <vector>

#include "compiler/source/text.h"

namespace tidemark::verify {
namespace {

using Fields = std::vector<std::pair<std::string_view, std::string_view>>;

bool is_alphanumeric(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

/// Some engines read `.0` as an index.
bool is_key_step(std::string_view step) {
  return step.size() > 1 && step[0] == '.' && std::isdigit(static_cast<unsigned char>(step[1])) == 0 &&
         std::ranges::all_of(step.substr(1), [](char c) { return is_alphanumeric(c) || c == '_'; });
}

bool is_index_step(std::string_view step) {
  return step.size() > 2 && step[0] == '[' && step.back() == ']' &&
         step.find_first_not_of("0123456789", 1) == step.size() - 1;
}

/// What a backslash and this character stand for.
std::optional<std::string> unescaped(char c) {
  if (c == 'n') return "\n";
  if (c == 'r') return "\r";
  if (c == 't') return "\t";
  // Engines disagree on letters and digits, and on whether `like` still sees the backslash of `\%`.
  if (is_alphanumeric(c) || c == '%' || c == '_') return std::nullopt;
  return std::string(1, c);
}

std::optional<std::string> decoded(std::string_view content, char quote, bool has_escapes) {
  std::string value;
  for (size_t at = 0; at < content.size(); ++at) {
    if (content[at] == '\\' && has_escapes) {
      const std::optional<std::string> meant = unescaped(content[++at]);
      if (!meant) return std::nullopt;
      value += *meant;
    } else {
      value += content[at];
      if (content[at] == quote && !content.substr(++at).starts_with(quote)) return std::nullopt;
    }
  }
  return value;
}

/// Of two fields that start alike, the longer comes first.
const Fields& fields_of(std::string_view style) {
  static const std::map<std::string_view, Fields> styles = {{"sql_format",
                                                             {{"yyyy", "%Y"},
                                                              {"yy", "%y"},
                                                              {"mm", "%m"},
                                                              {"ddd", "%j"},
                                                              {"dd", "%d"},
                                                              {"hh24", "%H"},
                                                              {"hh12", "%I"},
                                                              {"mi", "%M"},
                                                              {"ss", "%S"},
                                                              {"ff3", "%g"},
                                                              {"ff6", "%f"},
                                                              {"\"t\"", "T"},
                                                              {"t", "T"}}},
                                                            {"c_format",
                                                             {{"%Y", "%Y"},
                                                              {"%y", "%y"},
                                                              {"%m", "%m"},
                                                              {"%d", "%d"},
                                                              {"%j", "%j"},
                                                              {"%H", "%H"},
                                                              {"%M", "%M"},
                                                              {"%S", "%S"},
                                                              {"%b", "%b"},
                                                              {"%B", "%B"},
                                                              {"%a", "%a"},
                                                              {"%A", "%A"},
                                                              {"%F", "%Y-%m-%d"},
                                                              {"%R", "%H:%M"},
                                                              {"%I", "%I"},
                                                              {"%p", "%p"},
                                                              {"%D", "%m/%d/%y"},
                                                              {"%T", "%H:%M:%S"},
                                                              {"T", "T"}}},
                                                            {"mysql_format",
                                                             {{"%Y", "%Y"},
                                                              {"%y", "%y"},
                                                              {"%m", "%m"},
                                                              {"%d", "%d"},
                                                              {"%j", "%j"},
                                                              {"%H", "%H"},
                                                              {"%i", "%M"},
                                                              {"%s", "%S"},
                                                              {"%S", "%S"},
                                                              {"%b", "%b"},
                                                              {"%M", "%B"},
                                                              {"%a", "%a"},
                                                              {"%W", "%A"},
                                                              {"%T", "%H:%M:%S"},
                                                              {"T", "T"}}},
                                                            {"java_format",
                                                             {{"yyyy", "%Y"},
                                                              {"MMMM", "%B"},
                                                              {"MMM", "%b"},
                                                              {"MM", "%m"},
                                                              {"dd", "%d"},
                                                              {"HH", "%H"},
                                                              {"mm", "%M"},
                                                              {"ss", "%S"},
                                                              {"'T'", "T"}}}};
  return styles.at(style);
}

}  // namespace

std::string string_literal(std::string_view value) { return "'" + replace_all(value, "'", "''") + "'"; }

std::string quoted_name(std::string_view name) { return '"' + replace_all(name, "\"", "\"\"") + '"'; }

bool is_plain_name(std::string_view name) {
  // What `duckdb_keywords()` does not allow as a column, in any version that is supported.
  static const std::vector<std::string_view> reserved = split(
      "all analyse analyze and anti any array as asc asof asymmetric at authorization binary both by case "
      "cast "
      "check collate collation column columns concurrently constraint create cross default deferrable desc "
      "describe distinct do else end except false fetch for foreign freeze from full generated glob group "
      "having ilike in initially inner intersect into is isnull join lambda lateral leading left like limit "
      "map "
      "natural not notnull null offset on only or order outer overlaps pivot pivot_longer pivot_wider "
      "placing "
      "positional primary qualify references returning right select semi show similar some struct summarize "
      "symmetric table tablesample then to trailing true try_cast tuple union unique unpack unpivot using "
      "variadic verbose when where window with",
      ' ');
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
         std::ranges::all_of(name, [](char c) { return is_alphanumeric(c) || c == '_'; }) &&
         !std::ranges::binary_search(reserved, std::string_view(to_lower(name)));
}

std::optional<std::string> string_value(std::string_view written, const SqlSyntax& syntax) {
  if (written.front() == '$') {
    const size_t delimiter = written.find('$', 1) + 1;
    return std::string(written.substr(delimiter, written.size() - 2 * delimiter));
  }
  const char quote = written.back();
  const std::string prefix = to_lower(written.substr(0, written.find(quote)));
  if (!is_one_of(prefix, {"", "e", "n", "r"})) return std::nullopt;
  written.remove_prefix(prefix.size());
  const bool is_triple = syntax.triple_quoted_strings && written.starts_with(std::string(3, quote));
  const size_t delimiter = is_triple ? 3 : 1;
  const std::string_view content = written.substr(delimiter, written.size() - 2 * delimiter);
  if (prefix == "r")
    return is_triple || !contains(content, quote) ? std::optional(std::string(content)) : std::nullopt;
  return decoded(content, is_triple ? '\0' : quote, syntax.backslash_escapes || prefix == "e");
}

std::optional<std::string> time_format(std::string_view format, std::string_view style) {
  const std::string folded = style == "sql_format" ? to_lower(format) : std::string(format);
  // Seconds since midnight, which would pass for two fields.
  if (folded.find("ssss") != std::string::npos) return std::nullopt;
  const Fields& fields = fields_of(style);
  std::string result;
  for (std::string_view rest = folded; !rest.empty();) {
    const auto field =
        std::ranges::find_if(fields, [&](const auto& each) { return rest.starts_with(each.first); });
    if (field != fields.end()) {
      result += field->second;
      rest.remove_prefix(field->first.size());
    } else if (contains(std::string_view(" -/:.,_"), rest.front())) {
      result += rest.front();
      rest.remove_prefix(1);
    } else {
      return std::nullopt;
    }
  }
  return result;
}

std::string excerpt(std::string_view text) {
  constexpr size_t length = 40;
  const std::string_view line = trim(text.substr(0, text.find('\n')));
  if (line.size() == text.size() && line.size() <= length) return std::string(line);
  return std::string(line.substr(0, line.size() <= length ? length : line.rfind(' ', length))) + " …";
}

std::string stored_database(std::string_view name) {
  return std::string(name) + (is_one_of(to_lower(name), {"main", "system", "temp"}) ? "_database" : "");
}

bool is_plain_json_path(std::string_view path) {
  if (!path.starts_with('$')) return false;
  for (path.remove_prefix(1); !path.empty();) {
    const std::string_view step = path.substr(0, path.find_first_of(".[", 1));
    if (!is_key_step(step) && !is_index_step(step)) return false;
    path.remove_prefix(step.size());
  }
  return true;
}

int groups_in_regex(std::string_view pattern) {
  int groups = 0;
  bool is_in_class = false;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const std::string_view rest = pattern.substr(at);
    if (rest.front() == '\\') {
      ++at;
    } else if (rest.front() == '[' || rest.front() == ']') {
      is_in_class = rest.front() == '[';
    } else if (!is_in_class && rest.front() == '(' && (!rest.starts_with("(?") || rest.starts_with("(?P<"))) {
      ++groups;
    }
  }
  return groups;
}

bool is_portable_regex(std::string_view pattern) {
  for (size_t at = 0; at + 1 < pattern.size(); ++at) {
    if (pattern[at] != '\\') continue;
    const char escaped = pattern[++at];
    if (is_alphanumeric(escaped) && !contains(std::string_view("dDsSwWnrt"), escaped)) return false;
  }
  return std::ranges::none_of(std::initializer_list<std::string_view>{"(?", "[:", "&&"},
                              [&](std::string_view part) { return pattern.find(part) != std::string::npos; });
}

}  // namespace tidemark::verify
