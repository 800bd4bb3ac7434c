#pragma once

#include <string>
#include <vector>

#include "verify/histories/groups.h"
#include "verify/histories/row_maker.h"

namespace tidemark::verify {

/// How late a row can be.
struct Lateness {
  Duration most{};             ///< Zero if no row is late,
  std::string why_none;        ///< for this reason.
  bool may_come_first = true;  ///< In its group. Not where the model keeps the first time that it saw.
  bool keeps_order =
      false;  ///< It is still the newest of its group, as nothing shows that rows overtake others.
  bool is_bounded = false;  ///< Otherwise `most` only stands for "beyond every lookback".
};

/// What may happen to a model's inputs between two runs. A wrong table after any of it is the model's fault.
class AllowedChanges {
 public:
  AllowedChanges(const ModelSetup& setup, const RowStyle& style) : setup_(setup), style_(style) {}

  InputColumns filtered_columns() const;
  /// Why it is not known how the filter's columns move when a row changes or is late; empty if it is. One
  /// that is perhaps a time of arrival is taken for one, which is the best case for the model.
  std::string doubt_about_filtered_columns() const;
  /// Whether that doubt keeps something from being played which the project shows to happen.
  bool doubt_hides_updates() const;
  bool doubt_hides_late_rows() const;
  /// The model leaves out the rows that its table has, by an anti join or the like.
  bool skips_stored_rows() const;
  /// It also only inserts, or tells rows apart by all their values, so it means to keep the first version of
  /// each row.
  bool keeps_first_versions() const;

  /// It stamps each row with its run, but adds one only for what differs from the rows that it has.
  bool adds_only_changes() const;

  bool can_update(const InputTable& table) const;
  /// Whether its rows change with no change to any other input. Those of a lookup do only if that is
  /// declared.
  bool changes_alone(const InputTable& table) const;
  bool can_mark_deleted(const InputTable& table) const;
  /// Whether a deduplicated input gets a row for each change of a thing, as a change feed does.
  bool gets_versions(const Deduplication& feed) const;
  Lateness lateness() const;
  /// Its input shows that rows come late, and its filter says how late its author lets them be.
  bool gives_up_late_rows() const;
  /// How far back the write sees stored rows by their business time, if that is a month or more. Whoever
  /// chooses such a margin says that no row is later.
  std::optional<Duration> long_predicate() const;
  /// Whether a joined or excluded input gets rows for a watched row that is already there, as an order gets
  /// payments. A lookup does not.
  bool gets_rows_alone(const InputTable& table) const;

  /// Whether watched inputs feed different branches of a union.
  bool has_several_feeds() const;
  /// The most rows that a run takes, by a `limit`; zero if it has none.
  size_t row_limit() const;

  /// All that was taken on trust, in words.
  std::vector<std::string> assumptions() const;

 private:
  bool shows_updates(const InputTable& table) const;

  const ModelSetup& setup_;
  RowStyle style_;
};

}  // namespace tidemark::verify
