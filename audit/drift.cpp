#include "audit/drift.h"

#include <fmt/core.h>

#include <algorithm>

#include "audit/versions.h"
#include "compiler/assumptions/time_roles.h"
#include "compiler/source/text.h"

namespace tidemark::audit {
namespace {

using Kind = Check::Kind;

constexpr int sample_size = 3;

// SQL Server had no `greatest` and `least` before 2022.
std::string larger(std::string_view a, std::string_view b) {
  return fmt::format("case when {0} > {1} then {0} else {1} end", a, b);
}

std::string smaller(std::string_view a, std::string_view b) {
  return fmt::format("case when {0} < {1} then {0} else {1} end", a, b);
}

/// How far `a` exceeds `b`.
std::string excess(std::string_view a, std::string_view b) {
  return fmt::format("case when {0} > {1} then {0} - {1} else 0 end", a, b);
}

class DriftWriter {
 public:
  DriftWriter(Parts& parts, const Speller& speller, const Subject& subject, const NextRun& run)
      : parts_(parts), speller_(speller), subject_(subject), run_(run) {}

  void write() {
    add_differences();
    add_keys();
    add_verdicts();
    add_checks();
    add_key_checks();
    totals_.push_back(larger("sum(tm_key_now)", "sum(tm_key_wanted)") + " as rows_checked");
    totals_.emplace_back("sum(tm_changed) as changed");
    parts_.add_cte("", "tm_drift", totals_, "from tm_samples");
    parts_.totals.emplace_back("tm_drift");
  }

 private:
  bool keeps_history() const { return subject_.standard >= Standard::keeps_versions; }

  /// With no identity, a row is only ever paired with one that has other numbers.
  bool identifies(const Column& column) const {
    if (subject_.identity.empty()) return column.tolerance.empty();
    return std::ranges::find(subject_.identity, column.name, &Column::name) != subject_.identity.end();
  }

  std::string value_of(const Column& column) const {
    return fmt::format("tm_value_{}", subject_.find(column.name) - subject_.columns.data() + 1);
  }

  void add_differences() {
    // A history may have each row once, whether or not the full query still gives it.
    const std::string allowed = subject_.may_have_copies ? larger("tm_wanted", "tm_now")
                                : keeps_history()        ? larger("tm_wanted", "1")
                                                         : "tm_wanted";
    parts_.add_cte("", "tm_limits",
                   {"tm_outcomes.*", allowed + " as tm_allowed", larger("tm_now", "tm_after") + " as tm_most",
                    smaller("tm_now", "tm_after") + " as tm_least"},
                   "from tm_outcomes");

    constexpr const char* is_wrong = "tm_now < tm_wanted or tm_now > tm_allowed or tm_nulls + tm_repeats > 0";
    parts_.add_cte(
        "A row is lost or left over only if the next run will not put it right.", "tm_gaps",
        {"tm_limits.*", excess("tm_wanted", "tm_now") + " as tm_lacking",
         excess("tm_wanted", "tm_most") + " as tm_lost", excess("tm_now", "tm_allowed") + " as tm_surplus",
         excess("tm_least", "tm_allowed") + " as tm_left",
         fmt::format("case when {} then 1 else 0 end as tm_is_wrong", is_wrong)},
        "from tm_limits");

    std::vector<std::string> items = {
        "tm_is_wrong, tm_now, tm_wanted, tm_namesakes, tm_lacking, tm_lost, tm_surplus, tm_left, tm_nulls, "
        "tm_repeats"};
    for (const Column& column : subject_.columns)
      items.push_back(
          fmt::format("case when tm_is_wrong = 1 then {} end as {}", column.sql, value_of(column)));
    parts_.add_cte("The rows that are right lose their values, and so make one group.", "tm_differences",
                   items, "from tm_gaps");
  }

  std::string key_text() const {
    std::vector<std::string> texts;
    for (const Column& column : subject_.columns) {
      // Not every engine casts these to text.
      const ValueType type = type_of(*column.value).type;
      const bool is_shown =
          column.is_compared_as_text || (type != ValueType::bytes && type < ValueType::list);
      if (!identifies(column) || !is_shown || (subject_.identity.empty() && !texts.empty())) continue;
      if (!texts.empty()) texts.emplace_back("', '");
      texts.push_back(fmt::format("coalesce({}, 'null')", speller_.text(value_of(column))));
    }
    return texts.empty() ? "''" : speller_.concat(texts);
  }

  void add_keys() {
    std::vector<std::string> grouped = {"tm_is_wrong"};
    std::vector<std::string> items = {key_text() + " as tm_key", "max(tm_namesakes) as tm_key_namesakes",
                                      sum_if("tm_wanted > 0", "tm_left") + " as tm_key_copies"};
    for (const char* count : {"now", "wanted", "lacking", "lost", "surplus", "left", "nulls", "repeats"})
      items.push_back(fmt::format("sum(tm_{0}) as tm_key_{0}", count));
    for (const Column& column : subject_.columns) {
      if (identifies(column)) {
        grouped.push_back(value_of(column));
      } else if (!keeps_history()) {
        items.push_back(
            fmt::format("case when count(distinct {0}) > 1 or count({0}) between 1 and count(*) - 1 then 1 "
                        "else 0 end as {0}_differs",
                        value_of(column)));
      }
    }
    parts_.add_cte("", "tm_keys", items, "from tm_differences\n  group by " + join(grouped, ", "));
  }

  void add_verdicts() {
    parts_.add_cte("A row that is lacking and one too many, with the same key, are one row that has changed.",
                   "tm_pairs",
                   {"tm_keys.*",
                    (keeps_history() ? "0" : smaller("tm_key_lacking", "tm_key_surplus")) + " as tm_changed",
                    larger("tm_key_lost", "tm_key_left") + " as tm_lasting"},
                   "from tm_keys");
    parts_.add_cte("", "tm_changes", {"tm_pairs.*", smaller("tm_changed", "tm_lasting") + " as tm_stale"},
                   "from tm_pairs");
    parts_.add_cte("", "tm_losses",
                   {"tm_changes.*", excess("tm_key_lost", "tm_stale") + " as tm_missing",
                    excess("tm_key_left", "tm_stale") + " as tm_unpaired"},
                   "from tm_changes");
    const std::string duplicated = keeps_history() ? "tm_unpaired"
                                                   : "case when tm_key_namesakes = 1 or tm_unpaired < "
                                                     "tm_key_copies then tm_unpaired else tm_key_copies end";
    parts_.add_cte(
        "", "tm_verdicts",
        {"tm_losses.*", duplicated + " as tm_duplicated",
         "tm_key_lacking + tm_key_surplus - tm_changed - tm_stale - tm_missing - tm_unpaired as tm_pending"},
        "from tm_losses");
    parts_.add_cte(
        "", "tm_samples",
        {"tm_verdicts.*", "tm_unpaired - tm_duplicated as tm_extra",
         "row_number() over (\n      partition by sign(tm_missing), sign(tm_stale), sign(tm_duplicated), "
         "sign(tm_unpaired - tm_duplicated),\n        sign(tm_pending), sign(tm_key_nulls), "
         "sign(tm_key_repeats)\n"
         "      order by tm_key\n    ) as tm_rank"},
        "from tm_verdicts");
  }

  /// `count` is a column of `tm_samples`.
  Measure& add(Check check, std::string_view count) {
    std::vector<std::string> samples;
    for (int rank = 1; rank <= sample_size; ++rank) {
      samples.push_back(fmt::format("coalesce(min(case when {} > 0 and tm_rank = {} then {} end), '')", count,
                                    rank, rank == 1 ? "tm_key" : speller_.concat({"'; '", "tm_key"})));
    }
    const std::string name = check.name;
    totals_.push_back(fmt::format("sum({}) as {}_rows", count, name));
    totals_.push_back(fmt::format("{} as {}_keys", speller_.concat(samples), name));
    return parts_.measures.emplace_back(Measure{std::move(check), fmt::format("tm_drift.{}_rows", name),
                                                "tm_drift.rows_checked",
                                                fmt::format("tm_drift.{}_keys", name)});
  }

  std::string stale_columns() {
    std::vector<std::string> names;
    for (const Column& column : subject_.columns) {
      if (identifies(column)) continue;
      // Among several rows of one key, nothing tells which stands for which.
      names.push_back(
          fmt::format("case when max(case when tm_stale > 0 and tm_key_lacking = 1 then {}_differs end) = 1 "
                      "then {} else '' end",
                      value_of(column), speller_.string(", " + column.name)));
    }
    if (names.empty()) return "";
    totals_.push_back(fmt::format("substring({}, 3, 4000) as stale_names", speller_.concat(names)));
    return "tm_drift.stale_names";
  }

  void add_checks() {
    const Standard standard = subject_.standard;
    if (standard != Standard::keeps_runs) add({Kind::missing, "missing"}, "tm_missing");
    if (standard == Standard::full_query) add({Kind::extra, "extra"}, "tm_extra");
    if (!keeps_history()) {
      std::string columns = stale_columns();
      add({Kind::stale, "stale"}, "tm_stale").stale_columns = std::move(columns);
    }
    if (!subject_.may_have_copies) add({Kind::duplicated, "duplicated"}, "tm_duplicated");
    if (standard != Standard::keeps_runs) add({Kind::pending, "pending"}, "tm_pending");
  }

  void add_key_checks() {
    const ModelFacts& model = speller_.model;
    if (run_.unit.empty() || !model.updates_by_key()) return;
    std::vector<std::string> parts;
    for (const ConfiguredColumn& part : model.write.key) parts.push_back("`" + part.text + "`");
    if (!run_.matches_nulls)
      add({.name = "null_key", .claim = join(parts, " or ") + " is never null"}, "tm_key_nulls");
    if (run_.effect == NextRun::Effect::merges)
      add({.name = "repeated_key", .claim = "the model gives one row for each " + join(parts, " and ")},
          "tm_key_repeats");
  }

  Parts& parts_;
  const Speller& speller_;
  const Subject& subject_;
  const NextRun& run_;
  std::vector<std::string> totals_;  ///< The items of `tm_drift`.
};

}  // namespace

void add_drift(Parts& parts, Speller& speller, const Subject& subject, const NextRun& run) {
  add_versions(parts, speller, subject, run);
  DriftWriter(parts, speller, subject, run).write();
}

}  // namespace tidemark::audit
