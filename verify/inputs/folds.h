#pragma once

#include "compiler/facts/facts.h"

/// The places where one of a model's rows depends on several rows of its input.
namespace tidemark::verify {

/// The window function, or else the aggregate, by which the model computes a column; null if it has none.
const Value* fold_behind(const Value* column);

/// The window functions by which the model keeps one row of each group.
Values rankings_of(const ModelFacts& model);

/// Whether a select pairs each row of one table with all those of another.
bool has_cross_join(const Table& select);

}  // namespace tidemark::verify
