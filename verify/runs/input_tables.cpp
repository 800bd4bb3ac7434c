#include "verify/runs/input_tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/adapter/batch_time.h"
#include "compiler/source/text.h"
#include "verify/inputs/cells.h"
#include "verify/sql_text.h"

namespace tidemark::verify {
namespace {

Rows rows_of(const InputTable& table, const std::vector<InputRow>& rows, const InputColumns& columns) {
  Rows own;
  for (const Column* column : columns) own.columns.push_back(column->path());
  for (const InputRow& row : rows) {
    if (row.table != &table) continue;
    Row& cells = own.rows.emplace_back();
    for (const Column* column : columns) cells.push_back(stored_cell(*column, row.cells));
  }
  return own;
}

/// As a story shows them: with each member of a document as a column.
Rows shown_rows_of(const InputTable& table, const std::vector<InputRow>& rows) {
  InputColumns leaves = table.columns;
  for (const Column* column : table.columns) std::erase(leaves, column->owner);
  return rows_of(table, rows, leaves);
}

/// A condition that finds the row: on its key, unless a later version or a copy has that too.
std::string condition_for(const InputRow& row, const std::map<size_t, InputRow>& rows) {
  const InputTable& table = *row.table;
  const auto shares_key = [&](const auto& entry) {
    const InputRow& other = entry.second;
    const auto agrees = [&](const Column* part) {
      return other.cells[part->position] == row.cells[part->position];
    };
    return other.table == &table && other.id != row.id &&
           std::all_of(table.keys[0].begin(), table.keys[0].end(), agrees);
  };
  const bool has_key = !table.keys.empty() && std::none_of(rows.begin(), rows.end(), shares_key);
  std::vector<std::string> tests;
  for (const Column* column : has_key ? table.keys.front() : stored_columns(table)) {
    const bool is_member = column->owner != nullptr;
    const Cell cell = is_member ? row.cells[column->position] : stored_cell(*column, row.cells);
    tests.push_back((is_member ? column->sql() : quoted_name(column->name)) + (cell ? " = " : " is ") +
                    literal(cell));
  }
  return join(tests, " and ");
}

std::string update_statement(const InputRow& before, const InputRow& after, const std::string& condition) {
  const InputTable& table = *before.table;
  std::vector<std::string> changes;
  for (const Column* column : stored_columns(table)) {
    const Cell cell = stored_cell(*column, after.cells);
    if (cell != stored_cell(*column, before.cells))
      changes.push_back(quoted_name(column->name) + " = " + literal(cell));
  }

  return fmt::format("update {}\nset {}\nwhere {}", table.name, join(changes, ", "), condition);
}

}  // namespace

InputColumns stored_columns(const InputTable& table) {
  InputColumns stored = table.columns;
  std::erase_if(stored, [](const Column* column) { return column->owner != nullptr; });
  return stored;
}

std::vector<std::string> definitions_of(const InputTable& table) {
  std::vector<std::string> definitions;
  for (const Column* column : stored_columns(table))
    definitions.push_back(quoted_name(column->name) + " " + column->type);
  return definitions;
}

Event arrival_of(const InputTable& table, Rows rows) {
  const std::string count = rows.rows.size() == 1 ? "a row" : fmt::format("{} rows", rows.rows.size());
  return {Event::Kind::insert, fmt::format("`{}` gets {}", table.label, count), std::move(rows), table.label};
}

void InputTables::create(Database& database) {
  forget_rows();
  Statements statements;
  for (const InputTable& table : inputs_.tables)
    statements.push_back(
        fmt::format("create table {} {}", table.name, dialects::bracketed(definitions_of(table))));
  database.execute(statements);
}

void InputTables::clear(Database& database) {
  Statements statements;
  for (const InputTable& table : inputs_.tables) statements.push_back("delete from " + table.name);
  if (!rows_.empty()) database.execute(statements);
  forget_rows();
}

void InputTables::forget_rows() {
  rows_.clear();
  touched_.clear();
}

void InputTables::apply(std::span<const Step> steps, Database& database, Story& story) {
  database.execute(statements_for(steps, story));
}

void InputTables::follow(std::span<const Step> steps) {
  Story unused;
  statements_for(steps, unused);
}

Statements InputTables::statements_for(std::span<const Step> steps, Story& story) {
  std::vector<InputRow> added;
  for (const Step& step : steps) {
    for (const InputRow& row : step.rows) {
      if (step.kind == Step::Kind::insert && rows_.emplace(row.id, row).second) added.push_back(row);
    }
  }
  Statements statements;
  insert(added, statements, story);
  for (const Step& step : steps) {
    if (step.kind == Step::Kind::insert || !rows_.contains(step.rows.front().id)) continue;
    if (step.kind == Step::Kind::remove) {
      remove(step.rows.front().id, statements, story);
      continue;
    }
    update(step.rows.front(), statements, story);
    const std::vector<InputRow> others(step.rows.begin() + 1, step.rows.end());
    for (const InputRow& row : others) rows_.emplace(row.id, row);
    insert(others, statements, story);
  }
  return statements;
}

void InputTables::insert(const std::vector<InputRow>& rows, Statements& statements, Story& story) {
  for (const InputTable& table : inputs_.tables) {
    const Rows own = rows_of(table, rows, stored_columns(table));
    if (own.rows.empty()) continue;
    statements.push_back(insert_statement(table.name, own));
    story.events.push_back(arrival_of(table, shown_rows_of(table, rows)));
  }
  for (const InputRow& row : rows) touch(row);
}

void InputTables::update(const InputRow& row, Statements& statements, Story& story) {
  const auto stored = rows_.find(row.id);
  if (stored->second.cells == row.cells) return;
  statements.push_back(update_statement(stored->second, row, condition_for(stored->second, rows_)));
  story.events.push_back({Event::Kind::update, fmt::format("a row of `{}` becomes", row.table->label),
                          shown_rows_of(*row.table, {row}), row.table->label});
  stored->second = row;
}

void InputTables::remove(size_t id, Statements& statements, Story& story) {
  const InputRow row = rows_.at(id);
  statements.push_back(fmt::format("delete from {}\nwhere {}", row.table->name, condition_for(row, rows_)));
  story.events.push_back({Event::Kind::remove, fmt::format("`{}` loses a row", row.table->label),
                          shown_rows_of(*row.table, {row}), row.table->label});
  rows_.erase(id);
}

void InputTables::reorder(Database& database, size_t turn) {
  std::vector<InputRow> reversed;
  for (auto row = rows_.rbegin(); row != rows_.rend(); ++row) reversed.push_back(row->second);
  Statements statements;
  for (const InputTable& table : inputs_.tables) {
    Rows own = rows_of(table, reversed, stored_columns(table));
    if (own.rows.size() < 2) continue;
    std::rotate(own.rows.begin(), own.rows.begin() + static_cast<ptrdiff_t>(turn % own.rows.size()),
                own.rows.end());
    statements.insert(statements.end(), {"delete from " + table.name, insert_statement(table.name, own)});
  }
  database.execute(statements);
}

void InputTables::touch(const InputRow& row) {
  for (const Column* column : row.table->columns) {
    const Cell& cell = row.cells[column->position];
    if (!column->is_filtered || !is_time(column->domain->type) || !cell) continue;
    if (const std::optional<Time> time = parse_time(*cell)) touched_.push_back(*time);
  }
}

std::vector<Time> InputTables::take_touched() { return std::exchange(touched_, {}); }

}  // namespace tidemark::verify
