#include "cli/verify/grid.h"

#include <algorithm>
#include <numeric>

#include "cli/output/display_width.h"
#include "compiler/source/text.h"

namespace tidemark::cli {
namespace {

constexpr size_t max_grid_width = 100;
constexpr size_t max_cell_width = 30;  ///< A timestamp with microseconds and a zone fits.
constexpr size_t max_label_width = 48;
constexpr size_t glyphs_before_change = 6;
constexpr size_t column_gap = 2;
constexpr std::string_view cut_mark = "...";
constexpr std::string_view null_text = "NULL";

/// `printable` would draw line ends and tabs as spaces, and two values that differ would then look the same.
std::string spelled_out(const std::string& value) {
  const std::string text =
      replace_all(replace_all(replace_all(value, "\n", "\\n"), "\r", "\\r"), "\t", "\\t");
  const bool misleads = text.empty() || text == null_text || trim(text) != text;
  return misleads ? "'" + text + "'" : text;
}

/// Keeps the byte at `change` in view.
GridCell clipped(std::string_view text, size_t change, size_t most = max_cell_width) {
  std::vector<Glyph> glyphs = glyphs_of(text);
  const auto starts_before = [&](const Glyph& glyph) { return glyph.offset < change; };
  const size_t at = std::partition_point(glyphs.begin(), glyphs.end(), starts_before) - glyphs.begin();

  GridCell cell;
  if (width_of(glyphs) > most && at > 2 * glyphs_before_change) {
    glyphs.erase(glyphs.begin(), glyphs.begin() + static_cast<std::ptrdiff_t>(at - glyphs_before_change));
    cell = {std::string(cut_mark), cut_mark.size()};
  }
  const bool fits = cell.width + width_of(glyphs) <= most;
  const std::string_view tail = fits ? "" : cut_mark;
  for (const Glyph& glyph : glyphs) {
    if (cell.width + glyph.width + tail.size() > most) break;
    cell.text += glyph.shown;
    cell.width += glyph.width;
  }
  cell.text += tail;
  cell.width += tail.size();
  return cell;
}

size_t width_of(const GridColumn& column) {
  size_t width = 0;
  for (const GridCell& cell : column.cells) width = std::max(width, cell.width);
  return width;
}

/// The indexes of the columns that fit, in order.
std::vector<size_t> fitting_columns(const std::vector<GridColumn>& columns) {
  std::vector<size_t> by_rank(columns.size());
  std::iota(by_rank.begin(), by_rank.end(), 0);
  std::stable_sort(by_rank.begin(), by_rank.end(),
                   [&](size_t a, size_t b) { return columns[a].rank < columns[b].rank; });
  std::vector<size_t> kept;
  size_t used = 0;
  for (const size_t index : by_rank) {
    const size_t width = width_of(columns[index]);
    if (columns[index].rank > 0 && used + width > max_grid_width) break;
    used += width + column_gap;
    kept.push_back(index);
  }
  std::sort(kept.begin(), kept.end());
  return kept;
}

}  // namespace

GridCell label_cell(std::string_view text, Colour colour) {
  // The members of one document differ at the end of their paths.
  const size_t last_step = text.rfind('.');
  GridCell cell = clipped(text, last_step == std::string_view::npos ? 0 : last_step, max_label_width);
  cell.colour = colour;
  return cell;
}

GridCell value_cell(const verify::Cell& value, const verify::Cell& other) {
  if (!value) return label_cell(null_text, Colour::cyan);
  const std::string text = spelled_out(*value);
  if (!other || other == value) return clipped(text, 0);
  const std::string compared = spelled_out(*other);
  const auto change = std::mismatch(text.begin(), text.end(), compared.begin(), compared.end()).first;
  return clipped(text, change - text.begin());
}

Grid lay_out(const std::vector<GridColumn>& columns, const Palette& palette) {
  const std::vector<size_t> kept = fitting_columns(columns);
  Grid grid;
  for (size_t index = 0; index < columns.size(); ++index) {
    if (!contains(kept, index)) {
      grid.left_out.push_back(index);
      continue;
    }
    const std::vector<GridCell>& cells = columns[index].cells;
    const size_t width = width_of(columns[index]) + column_gap;
    grid.lines.resize(cells.size());
    for (size_t row = 0; row < cells.size(); ++row) {
      grid.lines[row] += palette.paint(cells[row].colour, cells[row].text);
      if (index != kept.back()) grid.lines[row].append(width - cells[row].width, ' ');
    }
  }
  return grid;
}

}  // namespace tidemark::cli
