#include "verify/scenarios/titles.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "compiler/functions/duration_text.h"
#include "compiler/functions/units.h"
#include "compiler/source/text.h"

namespace tidemark::verify::titles {

std::string few_of(const InputColumns& columns) {
  constexpr size_t most_named = 3;
  InputColumns named;
  for (Column* column : columns) {
    if (std::ranges::count(named, column->name, &Column::name) == 0) named.push_back(column);
  }
  if (named.size() <= most_named + 1) return names_of(named);
  const size_t others = named.size() - most_named;
  named.resize(most_named);
  return fmt::format("{} and {} more columns", names_of(named), others);
}

std::string row_with(const Column& column, const Cell& value) {
  const auto shown = [](const Cell& cell) -> std::string {
    if (!cell) return "null";
    return cell->empty() ? "empty" : "`" + *cell + "`";
  };
  // A value that is made up only to fail a test says less than the test does.
  const Domain& domain = *column.domain;
  const bool only_differs = value && domain.wanted.size() == 1 && !contains(domain.mentioned, *value);
  return fmt::format("a row arrives whose `{}` is {}", column.name,
                     only_differs ? "not " + shown(domain.wanted.front()) : shown(value));
}

std::string sibling(const InputColumns& group) {
  return fmt::format("a new row has the same {} as an earlier one", few_of(group));
}

std::string late_row(const Times& times, const InputColumns& group) {
  const std::string late = fmt::format("a row arrives {} late", in_words(times.change - times.business));
  return group.empty() ? late : fmt::format("{}, with the same {} as an earlier one", late, few_of(group));
}

std::string unmatched_row(const InputTable& table) {
  return fmt::format("a row has no match in `{}`", table.label);
}

std::string update(const InputTable& table, const InputColumns& moved) {
  if (!moved.empty()) return fmt::format("{} changes in a row of `{}`", names_of(moved), table.label);
  if (table.valid_to != nullptr) return fmt::format("a version in `{}` is closed", table.label);
  std::string title = fmt::format("a row of `{}` changes", table.label);
  if (!table.is_watched) return title + ", and the filter looks only at other inputs";

  InputColumns filtered = table.columns;
  std::erase_if(filtered, [](const Column* column) { return !column->is_filtered; });
  if (filtered.empty() || std::ranges::any_of(filtered, &Column::tracks_arrival)) return title;
  return fmt::format("{} and keeps its {}", title, names_of(filtered));
}

std::string deletion_mark(const InputTable& table) {
  return fmt::format("a row of `{}` is marked as deleted", table.label);
}

std::string in_words(Duration duration) {
  using std::chrono::hours;
  const auto cut_to = [&](TimeUnit unit) {
    const double size = seconds_in(unit);
    return duration_text(std::floor(static_cast<double>(duration.count()) / size) * size, unit);
  };
  if (duration < hours(2)) return cut_to(TimeUnit::minute);
  const auto count = std::chrono::floor<hours>(duration).count();
  if (count == 24) return "a day";
  const bool is_in_days = count >= 120 || (count >= 48 && count % 24 == 0);
  return cut_to(is_in_days ? TimeUnit::day : TimeUnit::hour);
}

}  // namespace tidemark::verify::titles
