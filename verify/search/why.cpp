#include "verify/search/why.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "compiler/source/text.h"
#include "compiler/sql/ast.h"
#include "verify/inputs/folds.h"
#include "verify/quoted_sql.h"
#include "verify/runs/compare.h"
#include "verify/search/method.h"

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

/// The stored side of `new.hash <> old.hash`, where `old` is the table on the optional side of a join.
const Value* unmatched_side_of(const Filter& filter) {
  const Value* test = filter.condition->test;
  if (filter.is_optional || filter.condition->clause != Clause::where || test == nullptr ||
      !test->is(sql::ExprKind::compare) || !is_one_of(test->expr->name, {"<>", "<", "<=", ">", ">="}))
    return nullptr;
  const auto side = std::ranges::find_if(
      test->args, [](const Value* arg) { return arg->may_be_unmatched && arg->reads.stored; });
  return side != test->args.end() ? *side : nullptr;
}

/// Those whose value differs between two versions of a row.
std::vector<const Column*> changed_columns(const History& history) {
  std::vector<const Column*> changed;
  std::map<std::pair<const InputTable*, size_t>, const Row*> first_versions;
  for (const Step& step : history.steps) {
    for (const InputRow& row : step.rows) {
      const Row& first = *first_versions.try_emplace({row.table, row.id}, &row.cells).first->second;
      for (const Column* column : row.table->columns) {
        if (first[column->position] != row.cells[column->position]) changed.push_back(column);
      }
    }
  }
  return changed;
}

/// The ranking that picks the row from which a column is taken; null if there is none.
const Value* ranking_behind(const Value* column, const ModelFacts& model) {
  const Values rankings = rankings_of(model);
  const Value* found = nullptr;
  walk({column}, [&](const Value& value) {
    const auto ranking = std::ranges::find(rankings, value.table, &Value::table);
    if (found == nullptr && ranking != rankings.end()) found = *ranking;
    return value.kind == Value::Kind::input ? Next::skip : Next::enter;
  });
  return found;
}

class Explainer {
 public:
  Explainer(const Story& story, const History& history, const LastRun& run, const ModelSetup& setup)
      : story_(story), difference_(story.difference), history_(history), run_(run), setup_(setup) {}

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
    const std::optional<size_t> position = position_of(difference_.columns, column);
    const bool is_null = position && !stale[*position];
    if (has(run_.selected, stale)) return of_wrong_value(column, value, is_null);
    const bool is_selected = has(run_.selected, expected) || selects_key_of(stale);
    if (is_selected && setup_.model.keeps_first_value(to_lower(column)))
      return fmt::format("{} selects the row again, but its merge never updates `{}`", run_.name, column);
    if (has(run_.selected, expected))
      return fmt::format("{} selects the expected row, but its write leaves `{}` wrong", run_.name, column);
    if (is_selected || !has(run_.stored, stale)) return of_wrong_value(column, value, is_null);
    std::string text = run_that("does not select the stored row again");
    if (fold != nullptr)
      text += fmt::format(", though `{}` depends on other rows by `{}`", column,
                          shortest_sql(fold->site, setup_.model));
    return position ? text + origin_of(expected[*position]) : text;
  }

  /// In a long story, which step has the value that the table should have; empty unless it is one alone.
  std::string origin_of(const Cell& value) const {
    constexpr size_t longest_plain_story = 12;
    if (!value || story_.events.size() <= longest_plain_story) return "";
    const auto has_value = [&](const Event& event) {
      return std::ranges::any_of(event.rows.rows, [&](const Row& row) { return contains(row, value); });
    };
    if (std::ranges::count_if(story_.events, has_value) != 1) return "";
    return fmt::format("; the expected `{}` comes from `{}`", *value,
                       std::ranges::find_if(story_.events, has_value)->input);
  }

  std::string of_wrong_value(const std::string& column, const Value* value, bool is_null) const {
    const Value* fold = fold_behind(value);
    const ModelFacts& model = setup_.model;
    const bool carries = value != nullptr && value->reads.stored;
    if (!carries && run_.filters.empty() && model.filters.empty())
      return fmt::format("{} computes `{}` otherwise than a full refresh does", run_.name, column);
    const std::string rows = fmt::format("{} the rows that {}", carries ? "its own table and" : "only",
                                         run_.filters.empty() ? "it selects" : "pass");
    // Only a window function makes a null out of rows that are there.
    if (is_null && (fold == nullptr || !fold->is_window()))
      return run_that(fmt::format("finds no value for `{}`, as it reads {}", column, rows));
    if (fold != nullptr)
      return run_that(
          fmt::format("computes `{}` from {}, by `{}`", column, rows, shortest_sql(fold->site, model)));
    const Value* ranking = ranking_behind(value, model);
    if (ranking == nullptr) return run_that(fmt::format("computes `{}` from {}", column, rows));
    return run_that(fmt::format("picks a row out of {}, by `{}`", rows, shortest_sql(ranking->site, model)));
  }

  std::string of_missing(const Row& row) const {
    if (has(run_.selected, row) && difference_.missing > run_.selected.rows.size()) return of_lookalikes();
    if (has(run_.selected, row))
      return run_.name + " selects the missing row, but its write does not keep it";
    if (!has(run_.stored, row) || setup_.model.only_inserts()) {
      const bool shares_key = setup_.model.write.effect == WriteEffect::merges && selects_key_of(row) &&
                              has_key_of(run_.stored, row);
      if (shares_key)
        return "a full refresh has several rows with the missing row's key, and a merge keeps one";
      return of_unselected(row);
    }
    return run_that(selects_key_of(row)
                        ? "replaces the missing row with another that has the same key"
                        : "does not select the missing row again, but its write removes the stored one");
  }

  /// Of several rows that look alike, the run may have selected only one.
  std::string of_lookalikes() const {
    for (const Setting& part : setup_.model.key) {
      if (position_of(setup_.comparison.leeway.run_columns, part.configured.text))
        return run_that(
            fmt::format("selects only some of the missing rows; those that look alike differ in `{}`, which "
                        "is not compared",
                        part.configured.text));
    }
    return "";
  }

  std::string of_unselected(const Row& row) const {
    const ModelFacts& model = setup_.model;
    const std::string deed = "does not select the missing row";
    const bool is_new = !setup_.comparison.key.empty() && !has_key_of(run_.stored, row);
    for (const Filter& filter : model.filters) {
      if (const Value* side = is_new ? unmatched_side_of(filter) : nullptr)
        return fmt::format("{} filters on {}, and {}; `{}` is null for a row that the table lacks", run_.name,
                           quoted_filter(*filter.condition, model), deed, shortest_sql(side->site, model));
    }
    if (is_new && run_.filters.empty() && has_bare_watermark_per_group(model))
      return run_that(deed + "; the watermark is null for a group that the table lacks");
    if (const std::string_view column = null_watermark(); !column.empty())
      return run_that(fmt::format("{}; `{}` is null in every stored row", deed, column));
    // The row is on time, so the bounds would point the wrong way.
    if (story_.changes == std::vector{Change::unmatched_row})
      return run_.name + " does not select the missing row, though a full refresh does";
    return run_that(deed);
  }

  /// The column of a watermark that no stored row has a value in; empty if there is none.
  std::string_view null_watermark() const {
    for (const Slice& slice : setup_.model.slices) {
      const Value* source = slice.window->bound.source;
      if (source == nullptr || !source->is_stored_column() || run_.stored.rows.empty()) continue;
      const std::optional<size_t> position = position_of(run_.stored.columns, source->name);
      if (position &&
          std::ranges::none_of(run_.stored.rows, [&](const Row& row) { return row[*position].has_value(); }))
        return source->name;
    }
    return "";
  }

  std::string of_extra(const Row& row) const {
    if (!has(run_.stored, row)) return run_that("selects the extra row, which a full refresh does not make");
    if (has(run_.selected, row)) return run_that("still selects the extra row, unlike a full refresh");
    const Condition* filter = filter_that_drops_old_rows();
    return fmt::format(
        "the extra row is from an earlier run, and {}{}", why_kept(row),
        filter != nullptr ? "; a full refresh filters on " + quoted_filter(*filter, setup_.model) : "");
  }

  std::string why_kept(const Row& row) const {
    if (setup_.model.only_inserts()) return "a write that only inserts never replaces or deletes a row";
    if (setup_.comparison.key.empty() || selects_key_of(row))
      return "the write of " + run_.name + " does not remove it";
    std::string text = run_.name + " selects no row with its key to replace it";
    const InputColumns sources = setup_.inputs.feeding(setup_.model.key_values());
    const std::vector<const Column*> changed = changed_columns(history_);
    const auto source = std::ranges::find_first_of(sources, changed);
    if (source == sources.end() || run_.selected.rows.empty()) return text;
    return fmt::format("{}, as the key is made from `{}`, which has changed", text, (*source)->name);
  }

  /// The one condition by which a full refresh can drop a row that has not changed; null if it is not one.
  const Condition* filter_that_drops_old_rows() const {
    if (difference_.missing > 0 || !changed_columns(history_).empty()) return nullptr;
    std::vector<const Condition*> found;
    for (const Binding* binding : setup_.chain.bindings()) {
      for (const Condition* condition : binding->conditions) {
        const auto is_same = [&](const Condition* known) {
          return known->site.span() == condition->site.span();
        };
        if (condition->test == nullptr || condition->test->reads.stored || condition->is_incremental_only ||
            std::ranges::any_of(found, is_same))
          continue;
        // A group that the run selects again has not failed its `having`.
        if (condition->clause == Clause::having ? run_.selected.rows.empty()
                                                : !windows_of(*condition).empty())
          found.push_back(condition);
      }
    }
    return found.size() == 1 ? found.front() : nullptr;
  }

  std::string of_copy(const Row& row) const {
    if (!has(run_.selected, row)) return "";
    if (!has(run_.stored, row)) return run_that("selects the row more often than a full refresh does");
    return run_that("selects a row that the table already has; its write does not replace the stored one");
  }

  const Story& story_;
  const Difference& difference_;
  const History& history_;
  const LastRun& run_;
  const ModelSetup& setup_;
};

}  // namespace

std::string why_of(const Story& story, const History& history, const LastRun& run, const ModelSetup& setup) {
  return Explainer(story, history, run, setup).explain();
}

std::string why_despite_hook(const Difference& difference, const ModelFacts& model) {
  const auto is_copy = [](const Difference::Line& line) { return line.kind == Kind::duplicated; };
  const auto is_after = [](const Deletion& deletion) {
    return deletion.kind == Deletion::Kind::read && deletion.hook == Hook::post;
  };
  if (!model.only_inserts() || !std::ranges::all_of(difference.lines, is_copy) ||
      std::ranges::none_of(model.deletions(), is_after))
    return "";
  return "the row is inserted again with the same values, and the post-hook deletes neither copy";
}

}  // namespace tidemark::verify
