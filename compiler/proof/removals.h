#pragma once

#include <vector>

#include "compiler/facts/facts.h"

/// Which stored rows a hook or a merge clause takes out. One that cannot be read takes out none.
namespace tidemark {

/// A pre-hook deletes every row.
bool empties_table(const Deletion& deletion);
/// A pre-hook deletes the rows that lie in all of these windows, and no fewer. Empty if it is no such hook.
std::vector<const Window*> cleared_windows(const Deletion& deletion);
/// The same where there is just one; null otherwise.
const Window* cleared_window(const Deletion& deletion);
/// A hook compares the table's rows with each other, as one does to keep the newest copy of a key.
bool removes_older_copies(const Deletion& deletion);
/// A post-hook compares the stored rows with each other, as one does that deletes what no run wrote again.
bool may_sweep_stale_rows(const Deletion& deletion);

/// A hook deletes the rows that it finds, or fails to find, in the input that has this column.
bool follows_input_of(const Deletion& deletion, const Value& column);
/// A hook finds the rows to delete in another table than the model's own.
bool reads_an_input(const Deletion& deletion);
/// A hook finds the rows to delete in this input.
bool has_hook_that_reads(const ModelFacts& model, const Table& input);
/// A post-hook deletes rows by their own values alone, which it does after a full refresh too.
bool filters_result(const Deletion& deletion);

/// The write replaces the table, or the rows of a key that is the same for all.
bool replaces_all_rows(const ModelFacts& model);

/// The merge deletes each stored row that the run does not select.
bool removes_unselected_rows(const ModelFacts& model);
/// The bound test of a merge clause; null if it has none, or it cannot be read.
const Value* test_of(const ModelFacts& model, const MergeClause& clause);
/// Whether one test passes just the rows that the other fails, nulls aside.
bool are_opposites(const Value& a, const Value& b);

}  // namespace tidemark
