#include "verify/search/why.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/source/text.h"
#include "verify/inputs/folds.h"
#include "verify/quoted_sql.h"
#include "verify/runs/compare.h"

namespace tidemark::verify {
namespace {

using Kind = Difference::Kind;

/// Whether a filter other than a window reads the table, so that the windows may not be what drops a row.
bool compares_with_stored_rows(const ModelFacts& model) {
  return std::ranges::any_of(model.filters, [](const Filter& filter) {
    const Condition& condition = *filter.condition;
    return windows_of(condition).empty() && condition.clause != Clause::on &&
           (condition.test == nullptr || condition.test->reads.stored);
  });
}

/// `at > (select max(at) from {{ this }} where id = …)`, with nothing to fall back on.
bool has_bare_watermark_per_group(const ModelFacts& model) {
  return std::ranges::any_of(model.slices, [](const Slice& slice) {
    if (slice.window->limit == nullptr) return false;
    const Value& limit = *slice.window->limit;
    return slice.window->bound.is_per_group && limit.kind == Value::Kind::subquery &&
           limit.target != nullptr && limit.target->is_aggregate() && !has_other_way(slice.condition());
  });
}

class Explainer {
 public:
  Explainer(const Difference& difference, const LastRun& run, const ModelSetup& setup)
      : difference_(difference), run_(run), setup_(setup) {}

  std::string explain() const {
    const auto extra = std::ranges::find(difference_.lines, Kind::extra, &Difference::Line::kind);
    const Row* due = extra != difference_.lines.end() ? difference_.counterpart_of(*extra) : nullptr;
    if (due != nullptr && !difference_.has(Kind::stale)) return of_stale(extra->row, *due);
    for (const Kind kind : {Kind::stale, Kind::missing, Kind::extra, Kind::duplicated}) {
      const auto line = std::ranges::find(difference_.lines, kind, &Difference::Line::kind);
      if (line == difference_.lines.end()) continue;
      if (kind == Kind::stale) return of_stale(line->row, std::next(line)->row);
      if (kind == Kind::missing) return of_missing(line->row);
      return kind == Kind::extra ? of_extra(line->row) : of_copy(line->row);
    }
    return "";
  }

 private:
  bool has(const Rows& rows, const Row& row) const {
    return compare(rows, {difference_.columns, {row}}, setup_.comparison).missing == 0;
  }

  bool selects_key_of(const Row& row) const { return has_key_of(run_.selected, row); }

  bool has_key_of(const Rows& rows, const Row& row) const {
    Rows key{.rows = {{}}};
    for (const std::string& part : setup_.comparison.key) {
      const std::optional<size_t> position = position_of(difference_.columns, part);
      if (!position) return false;
      key.columns.push_back(part);
      key.rows.front().push_back(row[*position]);
    }
    return !key.columns.empty() && compare(rows, key, {}).missing == 0;
  }

  /// "the last run filters on `…`, and " before what it then does.
  std::string run_that(std::string_view deed) const {
    if (run_.filters.empty()) return fmt::format("{} {}", run_.name, deed);
    return fmt::format("{} filters on {}{}, and {}", run_.name, join(run_.filters, " and on "),
                       compares_with_stored_rows(setup_.model) ? " and on what its table has" : "", deed);
  }

  std::string of_stale(const Row& stale, const Row& expected) const {
    const std::string column = difference_.first_wrong_column();
    const Value* value = setup_.chain.output().column(to_lower(column));
    const Value* fold = fold_behind(value);
    if (has(run_.selected, stale)) return of_wrong_value(column, value, fold);
    const bool is_selected = has(run_.selected, expected) || selects_key_of(stale);
    if (is_selected && setup_.model.keeps_first_value(to_lower(column)))
      return fmt::format("{} selects the row again, but its merge never updates `{}`", run_.name, column);
    if (has(run_.selected, expected))
      return fmt::format("{} selects the expected row, but its write leaves `{}` wrong", run_.name, column);
    if (is_selected || !has(run_.stored, stale)) return of_wrong_value(column, value, fold);
    const std::string text = run_that("does not select the stored row again");
    return fold == nullptr ? text
                           : fmt::format("{}, though `{}` depends on other rows by `{}`", text, column,
                                         shortest_sql(fold->site, setup_.model));
  }

  std::string of_wrong_value(const std::string& column, const Value* value, const Value* fold) const {
    const ModelFacts& model = setup_.model;
    const bool carries = value != nullptr && value->reads.stored;
    if (!carries && run_.filters.empty() && model.filters.empty())
      return fmt::format("{} computes `{}` otherwise than a full refresh does", run_.name, column);
    const std::string rows = fmt::format("{} the rows that {}", carries ? "its own table and" : "only",
                                         run_.filters.empty() ? "it selects" : "pass");
    if (fold != nullptr)
      return run_that(
          fmt::format("computes `{}` from {}, by `{}`", column, rows, shortest_sql(fold->site, model)));
    const Values rankings = rankings_of(model);
    if (rankings.empty()) return run_that(fmt::format("computes `{}` from {}", column, rows));
    return run_that(
        fmt::format("picks a row out of {}, by `{}`", rows, shortest_sql(rankings.front()->site, model)));
  }

  std::string of_missing(const Row& row) const {
    // Of several that look alike, it may have selected only one.
    if (has(run_.selected, row) && difference_.missing > run_.selected.rows.size()) return "";
    if (has(run_.selected, row))
      return run_.name + " selects the missing row, but its write does not keep it";
    if (!has(run_.stored, row) || setup_.model.only_inserts()) {
      const bool shares_key = setup_.model.write.effect == WriteEffect::merges && selects_key_of(row) &&
                              has_key_of(run_.stored, row);
      if (shares_key)
        return "a full refresh has several rows with the missing row's key, and a merge keeps one";
      const bool is_new_group = run_.filters.empty() && !setup_.comparison.key.empty() &&
                                !has_key_of(run_.stored, row) && has_bare_watermark_per_group(setup_.model);
      return run_that(
          is_new_group
              ? "does not select the missing row; the watermark is null for a group that the table lacks"
              : "does not select the missing row");
    }
    return run_that(selects_key_of(row)
                        ? "replaces the missing row with another that has the same key"
                        : "does not select the missing row again, but its write removes the stored one");
  }

  std::string of_extra(const Row& row) const {
    if (!has(run_.stored, row)) return run_that("selects the extra row, which a full refresh does not make");
    if (has(run_.selected, row)) return run_that("still selects the extra row, unlike a full refresh");
    const bool lacks_key = !setup_.comparison.key.empty() && !selects_key_of(row);
    return fmt::format("the extra row is from an earlier run, and {}",
                       lacks_key ? run_.name + " selects no row with its key to replace it"
                                 : "the write of " + run_.name + " does not remove it");
  }

  std::string of_copy(const Row& row) const {
    if (!has(run_.selected, row)) return "";
    if (!has(run_.stored, row)) return run_that("selects the row more often than a full refresh does");
    return run_that("selects a row that the table already has; its write does not replace the stored one");
  }

  const Difference& difference_;
  const LastRun& run_;
  const ModelSetup& setup_;
};

}  // namespace

std::string why_of(const Difference& difference, const LastRun& run, const ModelSetup& setup) {
  return Explainer(difference, run, setup).explain();
}

}  // namespace tidemark::verify
