#include <fmt/format.h>

#include <algorithm>

#include "rules/evidence.h"

namespace tidemark::rules {
namespace {

using Cause = LeftBehind::Cause;

std::string unit_text(const ModelFacts& model) {
  return model.updates_by_key() ? "key " + key_text(model) : "the partition";
}

void explain_key(const ModelFacts& model, const LeftBehind& fault, Reporter& reporter) {
  const Span setting = model.span_of(model.updates_by_key() ? "unique_key" : "partition_by");
  const std::string value = describe(*fault.value);
  const std::string groups = fault.groups.empty() ? "columns that never change" : list_text(fault.groups);
  Finding finding = reporter.report(
      setting,
      fault.cause == Cause::best_row
          ? fmt::format("{} comes from one row of a group, and changes when a newer row takes its place",
                        unit_text(model))
          : fmt::format("{} holds `{}`, which can change", unit_text(model), value));
  finding.resting_on(fault.evidence)
      .related(fault.site.span(), fault.cause == Cause::best_row ? "keeps one row for each " + groups
                                  : fault.cause == Cause::key_is_derived
                                      ? "changes when its group gains a row"
                                      : "changes in the input")
      .note("the write adds the row under its new key, and nothing removes the old one")
      .help(!fault.groups.empty() && model.updates_by_key()
                ? "key the model by " + groups
                : fmt::format("leave `{}` out of the key, and replace whole groups with `delete+insert`",
                              value));
}

void explain_batch(const ModelFacts& model, const LeftBehind& fault, Reporter& reporter) {
  reporter
      .report(model.span_of("event_time"),
              fmt::format("a row moves to another batch when its `{}` changes", describe(*fault.value)))
      .resting_on(fault.evidence)
      .note("its earlier batch is not run again, so the table has the row twice")
      .help("use `merge` with a `unique_key`, and filter on the change time");
}

void explain(const ModelFacts& model, const Breaks& breaks, Reporter& reporter) {
  const std::vector<LeftBehind>& faults = breaks.left_behind;
  if (faults.empty()) return;
  const LeftBehind& fault = *std::max_element(
      faults.begin(), faults.end(), [](const auto& a, const auto& b) { return a.evidence < b.evidence; });
  if (fault.cause == Cause::key_changes && model.batch && !model.updates_by_key())
    return explain_batch(model, fault, reporter);
  if (fault.cause != Cause::test_changes) return explain_key(model, fault, reporter);
  const bool is_incremental_only =
      std::ranges::any_of(model.next_run->conditions, [&](const Condition* condition) {
        return condition->is_incremental_only && condition->site.span() == fault.site.span();
      });
  const std::string value = describe(*fault.value);
  reporter
      .report(fault.site,
              is_incremental_only
                  ? fmt::format("a stored row is not updated once its `{}` fails this test", value)
                  : fmt::format("a row stays in the table after its `{}` takes it out of the model", value))
      .resting_on(fault.evidence)
      .label("filters out the changed row, so the stored copy is never updated")
      .note("the write only sees the rows that are selected, so it never removes one")
      .help("store the column and filter on it downstream, or delete those keys in a post-hook");
}

}  // namespace

Rule left_behind_rows() {
  return {.info = {.name = "left-behind-rows",
                   .severity = Severity::warning,
                   .summary = "A row leaves the query or gets another key, and the table keeps the old one.",
                   .next_step = "key the model by what never changes, and filter downstream"},
          .explain = explain,
          .settings = {"incremental_strategy", "unique_key", "partition_by"},
          .yields_to = {"partial-aggregate", "partial-overwrite", "volatile-unique-key", "non-unique-key",
                        "ignored-unique-key", "lost-deletes"}};
}

}  // namespace tidemark::rules
