#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/sql/parser.h"

namespace tidemark::verify {

/// One of the tests that `and` joins in a `where`, an `on`, a `having` or a `qualify`. A `between` is one.
struct RowTest {
  const sql::Query* query = nullptr;
  const sql::Expr* expr = nullptr;
  std::string_view text;
  /// What it compares, other than literals.
  std::vector<const sql::Expr*> operands;
};

/// A select that is about to be sent, and variants of it that show what each of its tests does.
class TestedSelect {
 public:
  TestedSelect(std::string_view select, const SqlSyntax& syntax);

  /// Those that drop rows, unlike the equality of a join, in the order of the text. None if the select cannot
  /// be read.
  const std::vector<RowTest>& tests() const { return tests_; }
  std::string_view text_of(const sql::Expr& expr) const { return expr.range.in(parsed_.tree->text); }

  /// The select, with what `rewrite` gives in the place of each test.
  std::string with(const std::function<std::string(const RowTest&)>& rewrite) const;
  /// Selects whose last columns are the test's operands and then its result, as 1, 0 or null, for the rows
  /// that come before it. Which of them is valid depends on where the test's names come from.
  std::vector<std::string> selects_of_operands(const RowTest& test) const;

 private:
  void add_tests(const sql::Query& query, const sql::Expr* clause, bool is_join);
  void add_tests(const sql::Query& query, const sql::FromItem* table);
  std::string with_clause_for(const sql::Query& query) const;
  std::string text_without(const RowTest& test, Range range) const;

  sql::Parsed parsed_;
  std::vector<RowTest> tests_;
};

}  // namespace tidemark::verify
