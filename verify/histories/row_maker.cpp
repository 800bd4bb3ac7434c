#include "verify/histories/row_maker.h"

#include <algorithm>

#include "compiler/adapter/batch_time.h"
#include "compiler/assumptions/names.h"
#include "compiler/source/text.h"

namespace tidemark::verify {
namespace {

constexpr size_t most_omissions = 4;

Cell cell_of(const Column& column, const JoinedRows& joined_rows) {
  if (!column.is_time()) return joined_rows.values[column.domain->index];
  const bool stays_null =
      column.marks_deletion() || !column.domain->wanted.empty() || &column == column.table->valid_to;
  return stays_null ? std::nullopt : time_cell(column, joined_rows.times);
}

Cell mark_of_deletion(const Column& column, Time time) {
  if (column.is_time()) return time_cell(column, times_at(time));
  // A loader may keep the time as text, which is then only tested for being there.
  const bool is_time_as_text = column.domain->type == ValueType::text && is_time(type_by_name(column.name));
  return is_time_as_text ? format_time(time) : column.deletion_mark;
}

void stamp(InputRow& row, const Times& times) {
  for (const Column* column : row.table->columns) {
    Cell& cell = row.cells[column->position];
    if (column->tracks_arrival() && cell) cell = time_cell(*column, times);
  }
}

}  // namespace

bool tests_groups(const Inputs& inputs) {
  return std::ranges::any_of(inputs.chain().tables(), [](const Table* table) {
    return std::ranges::any_of(table->conditions,
                               [](const Condition& condition) { return condition.clause == Clause::having; });
  });
}

std::vector<RowStyle> styles_for(const Inputs& inputs, bool has_digits_for_text) {
  std::vector<RowStyle> styles = {{}, {.takes_mentioned = true}, {.is_one_a_day = true}};
  size_t omissions = 0;
  for (const InputTable& table : inputs.tables) {
    if (!table.is_watched && omissions++ < most_omissions) styles.push_back({.omitted = &table});
  }
  if (tests_groups(inputs)) styles.push_back({.comes_in_pairs = true});
  for (RowStyle& style : styles) style.has_digits_for_text = has_digits_for_text;
  return styles;
}

const InputRow* JoinedRows::row_of(const InputTable& table) const {
  const auto found =
      std::find_if(rows.begin(), rows.end(), [&](const InputRow& row) { return row.table == &table; });
  return found != rows.end() ? &*found : nullptr;
}

std::vector<Cell> RowMaker::values_for(const RowRequest& request) {
  ++serial_;
  std::vector<Cell> values(inputs_.domains.size());
  for (const Domain& domain : inputs_.domains) {
    if (domain.columns.empty() || domain.is_time()) continue;
    const bool takes_mentioned = style_.takes_mentioned && domain.wanted.empty() &&
                                 !domain.mentioned.empty() && !domain.least && !domain.most;
    values[domain.index] =
        takes_mentioned ? domain.mentioned.front() : usual_value(domain, serial_, style_.has_digits_for_text);
  }
  for (const auto& [domain, value] : request.drawn) values[domain->index] = value;
  for (const auto& [domain, value] : request.values) values[domain->index] = value;
  return values;
}

const InputRow* RowMaker::earlier_row(const InputTable& table, const JoinedRows& joined_rows,
                                      const RowRequest& request) const {
  std::vector<InputColumns> keys = table.keys;
  if (!contains(request.multiplied, &table))
    keys.insert(keys.end(), table.lookups.begin(), table.lookups.end());
  for (const InputRow& row : made_) {
    if (row.table != &table) continue;
    const auto agrees = [&](const Column* column) {
      return row.cells[column->position] == cell_of(*column, joined_rows);
    };
    for (const InputColumns& key : keys) {
      if (std::all_of(key.begin(), key.end(), agrees)) return &row;
    }
  }
  return nullptr;
}

JoinedRows RowMaker::make(const Times& times, const RowRequest& request) {
  JoinedRows joined_rows{.times = times, .values = values_for(request)};
  std::vector<const InputTable*> lacking;
  for (const InputTable& table : inputs_.tables) {
    const bool is_left_out = &table == style_.omitted && !contains(request.multiplied, &table);
    if (!is_left_out && !contains(request.omitted, &table)) lacking.push_back(&table);
  }

  // An earlier row brings its own values, with which the other inputs may have a row already too.
  const auto takes_earlier_row = [&](const InputTable* table) {
    const InputRow* row = earlier_row(*table, joined_rows, request);
    if (row == nullptr) return false;
    for (const Column* column : table->columns) {
      if (!request.values.contains(column->domain))
        joined_rows.values[column->domain->index] = row->cells[column->position];
    }
    joined_rows.rows.push_back(*row);
    return true;
  };
  while (std::erase_if(lacking, takes_earlier_row) > 0) continue;

  for (const InputTable* table : lacking) {
    InputRow row{.table = table, .id = made_.size()};
    for (const Column* column : table->columns) row.cells.push_back(cell_of(*column, joined_rows));
    made_.push_back(row);
    joined_rows.rows.push_back(std::move(row));
    joined_rows.has_new_watched_row |= table->is_watched;
  }
  return joined_rows;
}

InputRow RowMaker::changed(InputRow row, const Times& times) {
  ++serial_;
  for (const Column* column : row.table->columns) {
    Cell& cell = row.cells[column->position];
    if ((column->is_free && column->may_change) || column->is_row_hash)
      cell = changed_value(*column->domain, cell, serial_, style_.has_digits_for_text);
  }
  stamp(row, times);
  return row;
}

Cell RowMaker::other_value(const Domain& domain, const Cell& before) {
  const std::vector<Cell> unusual = unusual_values(domain);
  if (!unusual.empty() && unusual.back() != before) return unusual.back();
  return changed_value(domain, before, ++serial_, style_.has_digits_for_text);
}

InputRow RowMaker::next_version(InputRow row, const InputColumns& key, const InputColumns& order) {
  ++serial_;
  for (Column* column : row.table->columns) {
    const bool is_renewed = contains(order, column) || contains(row.table->tested_keys, InputColumns{column});
    if (is_renewed && !column->is_time() && !contains(key, column))
      row.cells[column->position] = usual_value(*column->domain, serial_, style_.has_digits_for_text);
  }
  row.id = made_.size();
  made_.push_back(row);
  return row;
}

InputRow RowMaker::redelivered(InputRow row, const Times& times) {
  for (const Column* column : row.table->columns) {
    if (column->is_time() && column->role.role == TimeRole::load)
      row.cells[column->position] = time_cell(*column, times);
  }
  row.id = made_.size();
  made_.push_back(row);
  return row;
}

InputRow RowMaker::deleted(InputRow row, const Times& times) {
  stamp(row, times);
  for (const Column* column : row.table->columns) {
    if (!column->marks_deletion()) continue;
    row.cells[column->position] = mark_of_deletion(*column, times.change);
  }
  return row;
}

}  // namespace tidemark::verify
