#pragma once

#include <functional>
#include <vector>

#include "compiler/properties/row_facts.h"

namespace tidemark {

/// An input whose rows reach `table` without meeting a filter that `limits`; null if there is none.
const Table* unlimited_input(const Table& table, const std::function<bool(const Filter&)>& limits);

/// The conditions that decide whether a row of an input becomes a row of `table`: not those beneath a
/// grouping, nor those on the optional side of a join.
std::vector<const Condition*> row_conditions(const Table& table);

/// The tables without a row of which `output` has none, within its model.
std::vector<const Table*> deciding_tables(const Table& output);

/// Whether every column of a table is known by name.
bool has_known_columns(const Table& table);

}  // namespace tidemark
