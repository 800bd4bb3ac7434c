#pragma once

#include <functional>
#include <string>
#include <vector>

#include "verify/histories/row_maker.h"

namespace tidemark::verify {

/// Builds a history, with a clock that only moves forward.
class HistoryBuilder {
 public:
  HistoryBuilder(const ModelSetup& setup, const RowStyle& style);

  /// Adds the rows that are there before the first run: from beyond every lookback to a few minutes ago.
  void add_first_rows(const std::function<RowRequest()>& request = {});
  /// Takes back those of one day, so that a row can come late for it.
  void drop_first_rows_of(Time day);
  /// Oldest first.
  const std::vector<JoinedRows>& first_rows() const { return first_rows_; }

  JoinedRows add(const Times& times, const RowRequest& request = {});
  /// As many joined rows, in one step.
  void add_many(size_t count, const Times& times);
  void insert(const InputRow& row);
  void update(const InputRow& row);
  /// An update, or in a snapshot the end of one version and the start of the next. Gives the current row.
  InputRow change(const InputRow& before, const InputRow& after, const Times& times);
  void remove(const InputRow& row);
  /// Says what the step is, for the title of a story in which it is left.
  void name_last_step(Change change, std::string title, const InputColumns& decisive = {});
  void name_last_step_alone(std::string title) { steps_.back().title_alone = std::move(title); }
  RowMaker& rows() { return maker_; }

  /// The first run, or one that follows the latest change.
  void run();
  /// A run that no precondition asks for.
  void rerun();
  /// A run after which the table need not be right yet.
  void run_uncompared();
  void make_last_step_optional() { steps_.back().is_optional = true; }
  void wait(Duration duration) { last_run_ += duration; }
  /// The times of a row that comes after the last run. Call it before the change that it dates.
  Times next_arrival();
  /// The times of a row that is the newest at the first run.
  Times just_before_first_run() const;

  History finish(Scenario scenario, std::string title);

 private:
  const Inputs& inputs_;
  const Schedule& schedule_;
  Duration period_;
  bool makes_pairs_;
  RowMaker maker_;
  std::vector<JoinedRows> first_rows_;
  std::vector<Step> steps_;
  Time last_run_;
  bool has_run_ = false;
  bool is_in_new_period_ = false;
};

/// Those whose value differs between two versions of a row.
InputColumns changed_columns(const History& history);

/// Asks for rows that agree with `joined_rows` on these columns.
RowRequest sharing(const JoinedRows& joined_rows, const InputColumns& columns);

}  // namespace tidemark::verify
