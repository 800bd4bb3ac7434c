#include "verify/search/culprits.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "compiler/source/placeholder.h"
#include "compiler/source/text.h"
#include "compiler/sql/ast.h"
#include "verify/duckdb/stand_ins.h"
#include "verify/runs/tested_select.h"
#include "verify/sql_text.h"

namespace tidemark::verify {
namespace {

/// Tests that are written the same, as in the arms of a union, count as one.
using Texts = std::vector<std::string_view>;

/// Each experiment costs a query.
constexpr size_t most_tests = 24;
constexpr size_t most_rows_tried = 6;

std::optional<Rows> rows_of(const std::string& select, const ModelSetup& setup, Database& database) {
  try {
    return database.query(translated_select(setup.emulation, select));
  } catch (const Skip&) {
    return std::nullopt;
  }
}

/// The text of a test up to the first thing that the template may print otherwise in another run.
std::string_view settled_start_of(const Site& site) {
  std::string_view text = site.text();
  if (const std::optional<Placeholder> unknown = find_placeholder(text))
    text = text.substr(0, unknown->range.begin);
  if (const MappedText::Piece* piece = site.unit->text->taint_in(site.range))
    text = text.substr(0, std::max(piece->range.begin, site.range.begin) - site.range.begin);
  return text;
}

std::vector<const Condition*> conditions_written_as(std::string_view text, const Chain& chain) {
  std::vector<const Condition*> found;
  for (const Binding* binding : chain.bindings()) {
    for (const Condition* condition : binding->conditions) {
      const std::string_view start =
          condition->test != nullptr ? settled_start_of(condition->test->site) : "";
      if (!start.empty() && text.starts_with(start)) found.push_back(condition);
    }
  }
  return found;
}

std::string shown(const Cell& cell) {
  if (!cell) return "NULL";
  if (cell->empty()) return "''";
  // All times of a story are in UTC.
  constexpr std::string_view zone = "+00";
  if (cell->ends_with(zone)) return cell->substr(0, cell->size() - zone.size());
  constexpr size_t shortest_hash = 32;
  const bool is_hash =
      cell->size() >= shortest_hash && cell->find_first_not_of("0123456789abcdefABCDEF") == std::string::npos;
  return is_hash ? cell->substr(0, shortest_hash / 4) + "..." : *cell;
}

/// What a test makes of one row.
struct Reading {
  const RowTest* test = nullptr;
  Row values;
  Cell result;

  bool passes() const { return result == "1"; }
};

/// A select whose tests are rewritten, and what the model's rows then are.
class Subject {
 public:
  using Run = std::function<std::optional<Rows>(const std::string& select)>;

  Subject(const std::string& select, const ModelSetup& setup, Database& database, Run run = nullptr)
      : select_(select, setup.chain.graph().adapter().syntax),
        setup_(setup),
        database_(database),
        run_(std::move(run)) {}

  Texts texts() const {
    Texts texts;
    for (const RowTest& test : select_.tests()) {
      if (!contains(texts, test.text)) texts.push_back(test.text);
    }
    return texts;
  }

  /// With all rows let through the `open` tests, other than the one that is `held_back`.
  bool meets(const Experiments::Goal& goal, const Texts& open, const Reading* held_back = nullptr) const {
    const std::string select = select_.with([&](const RowTest& test) -> std::string {
      if (held_back != nullptr && test.text == held_back->test->text) return test_that_fails_only(*held_back);
      return contains(open, test.text) ? "(1 = 1)" : std::string(test.text);
    });
    const std::optional<Rows> rows = run_ ? run_(select) : rows_of(select, setup_, database_);
    return rows && goal(*rows);
  }

  /// One for each set of values that reaches a test of that text.
  std::vector<Reading> readings_of(std::string_view text) const {
    std::vector<Reading> readings;
    std::set<Row> seen;
    for (const RowTest& test : select_.tests()) {
      if (test.text != text || readings.size() > most_rows_tried) continue;
      for (const Row& row : operand_rows(test).rows) {
        const Row own(row.end() - static_cast<ptrdiff_t>(test.operands.size()) - 1, row.end());
        if (seen.insert(own).second) readings.push_back({&test, {own.begin(), own.end() - 1}, own.back()});
      }
    }
    return readings;
  }

  /// `text` is one of the `open` tests, without which the goal is met. The row is one that the goal needs.
  Culprit culprit(std::string_view text, const Texts& open, const Experiments::Goal& goal) const {
    std::vector<Reading> rejected = readings_of(text);
    std::erase_if(rejected, [](const Reading& reading) { return reading.passes(); });
    if (rejected.size() == 1) return culprit(text, &rejected.front());
    for (const Reading& reading : std::span(rejected).first(std::min(rejected.size(), most_rows_tried))) {
      const auto misses_goal = [&](const Rows& rows) { return !goal(rows); };
      if (meets(misses_goal, open, &reading)) return culprit(text, &reading);
    }
    return culprit(text, nullptr);
  }

  Culprit culprit(std::string_view text, const Reading* reading) const {
    Culprit found{.text = std::string(text), .conditions = conditions_written_as(text, setup_.chain)};
    if (reading == nullptr) return found;
    const RowTest& test = *reading->test;
    std::vector<Replacement> values;
    for (size_t i = 0; i < test.operands.size(); ++i)
      values.push_back({test.operands[i]->range, shown(reading->values[i])});
    const sql::Expr& positive =
        test.expr->kind == sql::ExprKind::negation ? *test.expr->args.front() : *test.expr;
    if (positive.kind == sql::ExprKind::in_query && !values.empty())
      values.push_back({positive.query->range, "..."});
    if (!values.empty()) found.reading = replaced(text, std::move(values), test.expr->range.begin);
    found.values = reading->values;
    found.is_null = !reading->result;
    return found;
  }

 private:
  Rows operand_rows(const RowTest& test) const {
    for (const std::string& select : select_.selects_of_operands(test)) {
      if (std::optional<Rows> rows = rows_of(select, setup_, database_)) return std::move(*rows);
    }
    return {};
  }

  std::string test_that_fails_only(const Reading& reading) const {
    std::vector<std::string> same = {"1 = 1"};
    for (size_t i = 0; i < reading.values.size(); ++i) {
      const Cell& value = reading.values[i];
      same.push_back(fmt::format("({}) {} {}", select_.text_of(*reading.test->operands[i]),
                                 value ? "=" : "is", literal(value)));
    }
    return fmt::format("(case when {} then 0 else 1 end = 1)", join(same, " and "));
  }

  TestedSelect select_;
  const ModelSetup& setup_;
  Database& database_;
  Run run_;
};

/// Those that a full refresh lacks, or that mean something else in it.
Texts own_tests_of(const Subject& select, const LastRun& run, const Chain& chain) {
  Texts texts = select.texts();
  std::erase_if(texts, [&](std::string_view text) {
    return run.select_of_full_refresh.find(text) != std::string::npos &&
           std::ranges::none_of(conditions_written_as(text, chain), [](const Condition* condition) {
             return condition->is_incremental_only || condition->test->reads.stored;
           });
  });
  texts.resize(std::min(texts.size(), most_tests));
  return texts;
}

/// Empty if the goal is out of reach.
Texts fewest_to_open(Texts open, const Subject& select, const Experiments::Goal& goal) {
  if (open.empty()) return open;
  if (!select.meets(goal, open)) {
    // With all of them open, a row that is read back from the table may count twice.
    const auto is_enough = [&](std::string_view text) { return select.meets(goal, {text}); };
    const auto found = open.size() > 1 ? std::ranges::find_if(open, is_enough) : open.end();
    return found != open.end() ? Texts{*found} : Texts();
  }
  for (const std::string_view text : Texts(open)) {
    Texts fewer = open;
    std::erase(fewer, text);
    if (!fewer.empty() && select.meets(goal, fewer)) open = std::move(fewer);
  }
  return open;
}

std::optional<Culprit> one_culprit_in(const Subject& select, const Experiments::Goal& goal,
                                      size_t& tests_left) {
  for (const std::string_view text : select.texts()) {
    if (tests_left == 0) break;
    --tests_left;
    if (select.meets(goal, {text})) return select.culprit(text, {text}, goal);
  }
  return std::nullopt;
}

}  // namespace

std::vector<Culprit> Experiments::keeping_run_from(const Goal& goal) const {
  const Subject select(run_.select, setup_, database_);
  const Texts open = fewest_to_open(own_tests_of(select, run_, setup_.chain), select, goal);
  std::vector<Culprit> culprits;
  for (const std::string_view text : open) culprits.push_back(select.culprit(text, open, goal));
  return culprits;
}

std::optional<Culprit> Experiments::keeping_full_refresh_from(const Goal& goal) const {
  size_t tests_left = 2 * most_tests;
  const Subject own(run_.select_of_full_refresh, setup_, database_);
  if (std::optional<Culprit> found = one_culprit_in(own, goal, tests_left)) return found;
  for (const ViewSelect& view : run_.views) {
    const auto define_as = [&](const std::string& select) {
      const Result<std::string> translated = setup_.emulation.select(select);
      return translated && !database_.attempt({view.opening + *translated});
    };
    const auto run_with = [&](const std::string& select) {
      std::optional<Rows> rows = define_as(select) ? full_refresh() : std::nullopt;
      define_as(view.select);
      return rows;
    };
    std::optional<Culprit> found =
        one_culprit_in(Subject(view.select, setup_, database_, run_with), goal, tests_left);
    if (!found) continue;
    found->view = view.model;
    return found;
  }
  return std::nullopt;
}

std::optional<Culprit> Experiments::passing_one_row() const {
  const Subject select(run_.select, setup_, database_);
  for (const std::string_view text : own_tests_of(select, run_, setup_.chain)) {
    std::vector<Reading> passed = select.readings_of(text);
    std::erase_if(passed, [](const Reading& reading) { return !reading.passes(); });
    if (passed.size() == 1) return select.culprit(text, &passed.front());
  }
  return std::nullopt;
}

std::optional<Rows> Experiments::full_refresh() const {
  return rows_of(run_.select_of_full_refresh, setup_, database_);
}

}  // namespace tidemark::verify
