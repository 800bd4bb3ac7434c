#pragma once

#include <vector>

#include "verify/histories/groups.h"
#include "verify/histories/history_builder.h"
#include "verify/scenarios/allowed_changes.h"

namespace tidemark::verify {

/// Writes the histories of each scenario, from the changes that are allowed.
class Scenarios {
 public:
  Scenarios(const ModelSetup& setup, const RowStyle& style)
      : setup_(setup),
        inputs_(setup.inputs),
        schedule_(setup.schedule),
        style_(style),
        allowed_(setup, style) {}

  /// The first history of `rerun` and of `new_row` is the plainest.
  Histories histories_of(Scenario scenario) const;
  /// For a model that reads no table.
  History reruns_over_days() const;
  /// What lies beyond those changes, other than a tie.
  std::vector<History> limits() const;

 private:
  HistoryBuilder started() const;
  HistoryBuilder after_first_run() const;

  // reruns.cpp
  Histories reruns() const;
  History rerun_at_edges(const InputColumns& group) const;
  History rerun_within_session(const Group& session) const;
  History rerun_without_changes() const;
  Histories empty_start() const;

  // arrivals.cpp
  Histories new_rows() const;
  History straggler() const;
  History burst(size_t limit) const;
  void add_siblings(const Group& group, std::vector<History>& histories) const;
  /// False if the SQL tests for no value.
  bool add_unusual_rows(HistoryBuilder& builder, const std::function<Times()>& times) const;
  void add_lagging_feeds(std::vector<History>& histories) const;
  void add_late_row(HistoryBuilder& builder, Duration delay) const;
  Histories late_rows() const;
  Histories ties() const;

  // changes.cpp
  Histories updates() const;
  Histories soft_deletes() const;
  Histories duplicate_deliveries() const;

  // limits.cpp
  void add_unannounced_update(std::vector<History>& histories) const;
  void add_changes_to_held_columns(std::vector<History>& histories) const;

  // shared_keys.cpp
  void add_shared_key(Scenario scenario, std::vector<History>& histories) const;

  // null_keys.cpp
  Histories null_keys() const;

  /// The first few with one of these lifetimes.
  std::vector<Group> groups_with(std::initializer_list<Lifetime> lifetimes) const;

  const ModelSetup& setup_;
  const Inputs& inputs_;
  const Schedule& schedule_;
  RowStyle style_;
  AllowedChanges allowed_;
};

constexpr const char* declare_time_role =
    "declare its `time_role` if it is a time, or else `rows_change: false` and `rows_come_late: false` if "
    "that is so";

/// How many inputs get a history of their own, so that a union of a hundred stays quick.
constexpr size_t most_inputs_tried = 3;

}  // namespace tidemark::verify
