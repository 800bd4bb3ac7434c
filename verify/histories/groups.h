#pragma once

#include <vector>

#include "verify/inputs/setup.h"

/// Evidence that several rows of an input can belong together.
namespace tidemark::verify {

/// How far apart the rows of a group can arrive.
enum class Lifetime {
  instant,
  period,   ///< They share a part of a date, which verify does not keep in step with their times.
  session,  ///< Minutes apart, at any time of day.
  days,
};

/// Rows that agree on these columns belong together. None of the columns is a time.
struct Group {
  InputColumns columns;
  Lifetime lifetime = Lifetime::days;
  Assumption guess;  ///< Why the lifetime is less than `days`.
};

/// Whether a test shows that the input has a key beyond these columns, so that rows can share them.
bool tells_rows_apart(const InputTable& table, const InputColumns& columns);

Group group_of(InputColumns columns);
/// The creation times that the model groups by. The rows of such a group are taken to arrive together.
std::vector<const Column*> shared_instants(const ModelSetup& setup);
/// One for each other grouping, window and partition.
std::vector<Group> groups_of(const ModelSetup& setup);

/// A watched input of whose rows the SQL keeps one for each value of `key`.
struct Deduplication {
  const InputTable* table = nullptr;
  InputColumns key;
  InputColumns order;
};

std::vector<Deduplication> deduplications_of(const Inputs& inputs);

/// Those that the SQL tests or sorts by, and that say nothing of which group or key a row has.
InputColumns columns_that_vary(const ModelSetup& setup);

}  // namespace tidemark::verify
