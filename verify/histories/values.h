#pragma once

#include <vector>

#include "verify/inputs/schedule.h"

/// The values that generated rows hold.
namespace tidemark::verify {

/// When a row happened, was last changed and was loaded.
struct Times {
  Time business;
  Time change;
  Time load;
};

/// For a row that is loaded as soon as it happens.
Times times_at(Time moment);
/// The start of its hour, day, week or longer period.
Time cut_to(Time time, TimeUnit grain);

Cell time_cell(const Column& column, const Times& times);

/// A value that passes the filters. It grows with `serial`, unless only a few values do.
Cell usual_value(const Domain& domain, size_t serial, bool has_digits_for_text);
/// Values that fail a filter, or that the SQL treats specially.
std::vector<Cell> unusual_values(const Domain& domain);
/// Another usual value.
Cell changed_value(const Domain& domain, const Cell& before, size_t serial, bool has_digits_for_text);

}  // namespace tidemark::verify
