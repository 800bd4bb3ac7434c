#include "cli/verify/row_tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "cli/verify/grid.h"
#include "compiler/assumptions/names.h"
#include "compiler/source/text.h"

namespace tidemark::cli {
namespace {

using verify::Difference;
using Names = std::vector<std::string>;

constexpr size_t max_event_rows = 6;
constexpr size_t max_rows_of_a_kind = 4;
constexpr size_t max_named_columns = 4;
constexpr size_t max_decisive_columns = 5;

/// What a column tells the reader, the most first.
enum Rank { essential, identifies, explains, varies, tells_little };

bool is_named_as_id(std::string_view column) { return names_identifier(to_lower(column)); }

/// The columns of the key; failing that, the first that is named as an id, or the very first.
std::set<size_t> identifying_columns(const Names& columns, const Names& key) {
  std::set<size_t> found;
  for (size_t i = 0; i < columns.size(); ++i) {
    const auto is_column = [&](const std::string& part) { return equals_ignoring_case(part, columns[i]); };
    if (std::any_of(key.begin(), key.end(), is_column)) found.insert(i);
  }
  if (!found.empty()) return found;
  const auto id = std::find_if(columns.begin(), columns.end(), is_named_as_id);
  return {id != columns.end() ? static_cast<size_t>(id - columns.begin()) : 0};
}

/// The first few of a story's decisive columns that a table has.
Names decisive_among(const Names& columns, const Names& decisive) {
  Names found;
  for (const std::string& name : decisive) {
    const auto column = std::ranges::find_if(
        columns, [&](const std::string& own) { return equals_ignoring_case(own, name); });
    if (column != columns.end() && found.size() < max_decisive_columns) found.push_back(*column);
  }
  return found;
}

bool is_null_or_time(const verify::Cell& cell) {
  if (!cell) return true;
  const std::string& text = *cell;
  return text.size() >= 10 && std::isdigit(static_cast<unsigned char>(text[0])) != 0 && text[4] == '-' &&
         text[7] == '-';
}

/// Stories turn on times and nulls, so of the columns that vary, those come first.
Rank rank_in_story(const verify::Story& story, const Names& columns, size_t index) {
  std::set<verify::Cell> values;
  for (const verify::Event& event : story.events) {
    if (event.rows.columns != columns) continue;
    for (const verify::Row& row : event.rows.rows) values.insert(row.at(index));
  }
  if (values.size() < 2) return tells_little;
  return std::any_of(values.begin(), values.end(), is_null_or_time) ? explains : varies;
}

/// "5 columns (a, b, c, d, ...)"
std::string named_columns(const Names& names, std::string_view remark = "") {
  Names shown;
  for (size_t i = 0; i < std::min(names.size(), max_named_columns); ++i) {
    shown.push_back(label_cell(names[i], Colour::plain).text);
  }
  if (names.size() > shown.size()) shown.emplace_back("...");
  return fmt::format("{}{} ({})", counted(names.size(), "column"), remark, join(shown, ", "));
}

void add_omission(Names& lines, const std::string& what, const Palette& palette) {
  lines.push_back(palette.paint(Colour::blue, "not shown:") + " " + what);
}

/// A line of a difference, with its counterpart if it has one.
struct PairedLine {
  Difference::Kind kind;
  const verify::Row* row;
  const verify::Row* other;

  bool differs_in(size_t column) const { return row->at(column) != other->at(column); }
};

std::vector<PairedLine> lines_to_show(const Difference& difference) {
  std::vector<PairedLine> shown;
  std::map<Difference::Kind, size_t> seen;
  for (const Difference::Line& line : difference.lines) {
    // Each copy of a row that a full refresh lacks is as extra as the first.
    if (line.kind == Difference::Kind::duplicated && !shown.empty() &&
        shown.back().kind == Difference::Kind::extra && *shown.back().row == line.row) {
      if (++seen[Difference::Kind::extra] <= max_rows_of_a_kind) shown.push_back(shown.back());
      continue;
    }
    if (++seen[line.kind] > max_rows_of_a_kind) continue;
    const verify::Row* other = difference.counterpart_of(line);
    shown.push_back({line.kind, &line.row, other != nullptr ? other : &line.row});
  }
  return shown;
}

bool differs_in(const std::vector<PairedLine>& lines, size_t column) {
  return std::any_of(lines.begin(), lines.end(),
                     [&](const PairedLine& line) { return line.differs_in(column); });
}

Colour colour_of(Difference::Kind kind) {
  return kind == Difference::Kind::expected ? Colour::green : Colour::red;
}

GridColumn kind_column(const std::vector<PairedLine>& lines) {
  GridColumn column{{GridCell{}}, essential};
  for (const PairedLine& line : lines) {
    column.cells.push_back(label_cell(name_of(line.kind), colour_of(line.kind)));
  }
  return column;
}

GridColumn compared_column(const std::string& name, const std::vector<PairedLine>& lines, size_t index) {
  GridColumn column{{label_cell(name, Colour::bold)}, tells_little};
  for (const PairedLine& line : lines) {
    GridCell cell = value_cell(line.row->at(index), line.other->at(index));
    if (line.differs_in(index)) cell.colour = colour_of(line.kind);
    if (is_null_or_time(line.row->at(index))) column.rank = varies;
    column.cells.push_back(std::move(cell));
  }
  return column;
}

/// The kinds, then each compared column.
std::vector<GridColumn> difference_columns(const Names& names, const std::vector<PairedLine>& lines,
                                           const Names& key, const Names& decisive) {
  const std::set<size_t> identifying = identifying_columns(names, key);
  std::vector<GridColumn> columns = {kind_column(lines)};
  bool has_change = false;
  for (size_t i = 0; i < names.size(); ++i) {
    GridColumn column = compared_column(names[i], lines, i);
    if (differs_in(lines, i)) {
      // However wide the key, one change stays in view.
      column.rank = has_change ? explains : essential;
      has_change = true;
    }
    if (identifying.contains(i) || contains(decisive, names[i]))
      column.rank = std::min<int>(column.rank, identifies);
    const auto is_null = [&](const PairedLine& line) { return !line.row->at(i); };
    if (!key.empty() && identifying.contains(i) && std::ranges::any_of(lines, is_null))
      column.rank = essential;
    columns.push_back(std::move(column));
  }
  return columns;
}

/// It goes by the counts, which cover rows that the difference has no line for.
Names rows_left_out(const Difference& difference, const std::vector<PairedLine>& shown) {
  const size_t lacked = std::count_if(shown.begin(), shown.end(), [](const PairedLine& line) {
    return line.kind == Difference::Kind::missing || line.kind == Difference::Kind::expected;
  });
  const size_t surplus = shown.size() - lacked;
  Names parts;
  if (difference.missing > lacked)
    parts.push_back(counted(difference.missing - lacked, "more row") + " that the table lacks");
  if (difference.extra > surplus)
    parts.push_back(counted(difference.extra - surplus, "more row") + " that it should not have");
  return parts;
}

}  // namespace

Names draw_event_rows(const verify::Story& story, const verify::Event& event, const Names& key,
                      const Palette& palette) {
  const verify::Rows& rows = event.rows;
  if (rows.rows.empty()) return {};
  const size_t shown = std::min(rows.rows.size(), max_event_rows);
  const std::set<size_t> identifying = identifying_columns(rows.columns, key);
  const Names decisive = decisive_among(rows.columns, story.decisive);
  std::vector<GridColumn> columns;
  for (size_t i = 0; i < rows.columns.size(); ++i) {
    GridColumn column{{label_cell(rows.columns[i], Colour::bold)}, rank_in_story(story, rows.columns, i)};
    if (identifying.contains(i)) column.rank = identifies;
    if (contains(decisive, rows.columns[i])) column.rank = essential;
    for (size_t row = 0; row < shown; ++row) column.cells.push_back(value_cell(rows.rows[row].at(i)));
    columns.push_back(std::move(column));
  }

  Grid grid = lay_out(columns, palette);
  Names hidden;
  for (const size_t index : grid.left_out) hidden.push_back(rows.columns[index]);
  if (shown < rows.rows.size())
    add_omission(grid.lines, counted(rows.rows.size() - shown, "more row"), palette);
  if (!hidden.empty()) add_omission(grid.lines, named_columns(hidden), palette);
  return std::move(grid.lines);
}

Names draw_difference(const Difference& difference, const Names& key, const Names& decisive,
                      const Palette& palette) {
  if (difference.lines.empty() || difference.columns.empty()) return {};
  const std::vector<PairedLine> shown = lines_to_show(difference);
  Grid grid = lay_out(
      difference_columns(difference.columns, shown, key, decisive_among(difference.columns, decisive)),
      palette);

  Names changed;
  Names others;
  for (const size_t place : grid.left_out) {
    const size_t index = place - 1;  // The grid starts with the kinds.
    (differs_in(shown, index) ? changed : others).push_back(difference.columns[index]);
  }
  if (const Names rows = rows_left_out(difference, shown); !rows.empty())
    add_omission(grid.lines, join(rows, ", "), palette);
  if (!changed.empty()) add_omission(grid.lines, named_columns(changed, " with a difference"), palette);
  if (!others.empty()) add_omission(grid.lines, named_columns(others), palette);
  return std::move(grid.lines);
}

}  // namespace tidemark::cli
