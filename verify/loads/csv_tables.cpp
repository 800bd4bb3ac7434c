#include "verify/loads/csv_tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "compiler/project/project.h"
#include "compiler/source/csv.h"
#include "compiler/source/text.h"
#include "verify/runs/compare.h"
#include "verify/sql_text.h"

namespace tidemark::verify {
namespace {

[[noreturn]] void refuse(const CsvFile& file, const std::string& reason, std::string help) {
  throw Fatal({.message = fmt::format("cannot load {}: {}", file.path, reason), .help = std::move(help)});
}

std::vector<std::string> header_of(const CsvFile& file, std::string_view& text, char delimiter) {
  constexpr const char* help = "its first line must name each column once, with commas between them";
  std::vector<std::string> names;
  for (const std::string& field : take_csv_record(text, delimiter).value_or(std::vector<std::string>(1))) {
    const std::string name(trim(field));
    if (name.empty()) refuse(file, fmt::format("column {} has no name", names.size() + 1), help);
    if (position_of(names, name)) refuse(file, fmt::format("it has the column `{}` twice", name), help);
    names.push_back(name);
  }
  if (names.size() == 1 && names.front().find_first_of(";\t|") != std::string::npos)
    refuse(file, "its columns are not separated by commas", help);
  return names;
}

bool matches(std::string_view value, const std::regex& pattern) {
  constexpr size_t longest = 48;
  return value.size() <= longest && std::regex_match(value.begin(), value.end(), pattern);
}

/// As text, these would sort otherwise than the dates and numbers that they most likely are.
bool is_ambiguous(std::string_view value) {
  static const std::regex pattern(
      R"((\d\d?[-/. ]\w{1,9}[-/. ]\d{4}|\d{4}[/.]\d\d?[/.]\d\d?|\d\d?/\d\d?/\d\d)( .*)?|-?\d{1,3}(,\d{3})+(\.\d+)?|-?\d+,\d\d?)");
  return matches(value, pattern);
}

/// The first that fits all values. A number with a zero in front, such as a postcode, is text.
std::string type_fitting(const std::vector<std::string_view>& values) {
  static const std::pair<const char*, std::regex> types[] = {
      {"bigint", std::regex(R"(-?(0|[1-9]\d{0,17}))")},
      {"decimal(38, 9)", std::regex(R"(-?(0|[1-9]\d{0,27})(\.\d{1,9})?)")},
      {"double", std::regex(R"(-?(0|[1-9]\d{0,14})(\.\d+)?([eE][+-]\d+)?)")},
      {"boolean", std::regex("true|false", std::regex::icase)},
      {"date", std::regex(R"(\d{4}-\d\d-\d\d)")},
      {"timestamp", std::regex(R"(\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?)")},
      {"timestamptz", std::regex(R"(\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+)?(Z| UTC|[+-]\d\d(:?\d\d)?)?)")}};
  for (const auto& type : types) {
    const auto fits = [&](std::string_view value) { return matches(value, type.second); };
    if (!values.empty() && std::ranges::all_of(values, fits)) return type.first;
  }
  return "varchar";
}

/// `states` are all the versions of the table.
Statements table_statements(const Rows& rows, const std::vector<Rows>& states, NodeId node,
                            const Graph& graph, const Emulation& emulation) {
  const RelationName& relation = graph.resolved(node).relation;
  const std::string table = translated_name(emulation, relation.text);
  std::vector<std::string> columns;
  for (const std::string& column : rows.columns)
    columns.push_back(quoted_name(column) + " " + type_of_column(column, states, node, graph, emulation));

  Statements statements = schema_statements(relation, emulation);
  statements.push_back(fmt::format("create or replace table {} ({})", table, join(columns, ", ")));
  if (!rows.rows.empty()) statements.push_back(insert_statement(table, rows));
  return statements;
}

}  // namespace

Rows rows_in(const CsvFile& file, char delimiter) {
  std::string_view text = file.text;
  Rows rows{.columns = header_of(file, text, delimiter)};
  while (!text.empty()) {
    const std::optional<std::vector<std::string>> record = take_csv_record(text, delimiter);
    const size_t number = rows.rows.size() + 1;
    if (!record) refuse(file, fmt::format("a quote in row {} is never closed", number), "");
    if (std::ranges::all_of(*record, [](const std::string& field) { return trim(field).empty(); })) continue;
    if (record->size() != rows.columns.size()) {
      refuse(file,
             fmt::format("row {} has {} values, for {} columns", number, record->size(), rows.columns.size()),
             "put a value that holds a comma in double quotes");
    }
    Row& row = rows.rows.emplace_back();
    for (const std::string& field : *record)
      row.push_back(field.empty() || field == "null" ? std::nullopt : Cell(field));
  }
  return rows;
}

std::string type_of_column(const std::string& column, const std::vector<Rows>& states, NodeId node,
                           const Graph& graph, const Emulation& emulation) {
  std::string declared = graph.resolved(node).config["column_types"][column].string();
  for (const ColumnProperties& listed : graph.properties(node).columns) {
    if (declared.empty() && equals_ignoring_case(listed.name, column)) declared = listed.data_type;
  }
  if (!declared.empty()) {
    if (const Result<std::string> type = emulation.type_name(declared)) return *type;
  }
  std::vector<std::string_view> values;
  for (const Rows& state : states) {
    const std::optional<size_t> position = position_of(state.columns, column);
    for (const Row& row : state.rows) {
      if (position && row[*position]) values.push_back(trim(*row[*position]));
    }
  }
  // A seed is part of the project, and stays as it is.
  const auto doubtful = std::ranges::find_if(values, is_ambiguous);
  if (doubtful != values.end() && graph.node(node).kind != NodeKind::seed) {
    throw Fatal({.message = fmt::format("cannot tell what `{}` means, in the column `{}` of `{}`", *doubtful,
                                        column, graph.node(node).display_name()),
                 .help = "write dates as `2026-03-02` and numbers as `1200.5`; if it is text, declare the "
                         "column's `data_type`"});
  }
  return type_fitting(values);
}

Statements schema_statements(const RelationName& relation, const Emulation& emulation) {
  Statements statements;
  const std::string name = emulation.database_of(relation);
  const std::string database = name.empty() ? "" : quoted_name(name);
  if (!database.empty()) statements.push_back("attach if not exists ':memory:' as " + database);
  if (!relation.schema.empty()) {
    statements.push_back(fmt::format("create schema if not exists {}{}",
                                     database.empty() ? "" : database + ".", quoted_name(relation.schema)));
  }
  return statements;
}

NodeId table_of(const CsvFile& file, const Graph& graph) {
  const Project& project = graph.project();
  std::vector<NodeId> found;
  std::vector<std::string> names;
  for (const std::vector<NodeId>* nodes :
       {&project.source_tables(), &project.seeds(), &project.snapshots()}) {
    for (const NodeId id : *nodes) {
      const Node& node = graph.node(id);
      names.push_back(node.display_name());
      if (equals_ignoring_case(node.display_name(), file.table)) return id;
      if (equals_ignoring_case(node.name, file.table)) found.push_back(id);
    }
  }
  if (found.size() == 1) return found.front();
  const std::string likely =
      found.empty() ? closest_name(file.table, names) : graph.node(found.front()).display_name();
  refuse(
      file,
      found.empty() ? fmt::format("no source table, seed or snapshot is called `{}`", file.table)
                    : fmt::format("several sources have a table `{}`", file.table),
      fmt::format("name the file after its table, as in `{}.csv`", likely.empty() ? "shop.orders" : likely));
}

Statements csv_statements(const CsvFile& file, const std::vector<Load>& loads, const Graph& graph,
                          const Emulation& emulation) {
  const NodeId node = table_of(file, graph);
  std::vector<Rows> states;
  for (const Load& load : loads) {
    const size_t before = states.size();
    for (const CsvFile& other : load.files) {
      if (table_of(other, graph) != node) continue;
      if (states.size() > before)
        refuse(other, "another file in its folder is for the same table", "keep one of them");
      states.push_back(rows_in(other));
    }
  }
  return table_statements(rows_in(file), states, node, graph, emulation);
}

Statements seed_statements(NodeId seed, const Graph& graph, const Emulation& emulation) {
  const Node& node = graph.node(seed);
  const Result<const SourceFile*> file = graph.project().sources().load(node.path);
  if (!file) throw Fatal(file.error());
  const std::string& delimiter = graph.resolved(seed).config["delimiter"].string();
  const Rows rows =
      rows_in({node.path_in_package, node.name, (*file)->text}, delimiter.empty() ? ',' : delimiter.front());
  return table_statements(rows, {rows}, seed, graph, emulation);
}

}  // namespace tidemark::verify
