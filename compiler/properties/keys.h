#pragma once

#include "compiler/bind/table.h"

/// The operators that set a table's grain, for `keys_of` and `splits_of`.
namespace tidemark {

/// The rankings of which a select's conditions keep the first row.
Values rankings_kept_by(const Table& select);

/// Whether a select has one row for each partition of such a ranking: a join may repeat the kept row.
bool sets_grain(const Value& ranking, const Table& select);

/// The calls in a select list that make several rows of one.
Values unnested_items(const Table& select);

/// A key that a test or a constraint declares.
struct TestedKey {
  Values columns;
  Span span;
};

std::vector<TestedKey> tested_keys_of(const Table& scan);
/// The keys of `node`, as columns of `rows`: a scan of it, or its own query.
std::vector<TestedKey> tested_keys_of(const Table& rows, NodeId node);

/// The columns that the `unique_key` of a scan's model names; empty unless it has them all.
Values unique_key_of(const Table& scan);

}  // namespace tidemark
