#include <fmt/format.h>

#include "rules/evidence.h"

namespace tidemark::rules {
namespace {

std::string describe_split(const FinerGrain& finer) {
  const std::string extra = list_text(finer.extra);
  switch (finer.split->kind) {
    case Split::Kind::grouping: return "also grouped by " + extra;
    case Split::Kind::deduplication: return "keeps a row for each " + extra + " too";
    case Split::Kind::test: return "unique only together with " + extra;
    case Split::Kind::lines: return "has a row for each " + extra;
    case Split::Kind::unnest: break;
  }
  return "gives a row for each element";
}

void explain_grain(const ModelFacts& model, const RepeatedKey& fault, Reporter& reporter) {
  const FinerGrain& finer = *fault.finer;
  const Split& split = *finer.split;
  const bool is_here = split.span && split.span.file->path == model.node->path;
  const bool is_joined_here = split.join != nullptr && split.join->site.unit->node == model.node->id;
  reporter
      .report(is_here          ? split.span
              : is_joined_here ? split.join->site.span()
                               : model.span_of("unique_key"),
              fmt::format("key {} does not identify a row", key_text(model)))
      .resting_on(fault.evidence)
      .label(is_here                 ? describe_split(finer)
             : split.join != nullptr ? "brings several rows for each key"
                                     : "the key")
      .related(split.span, describe_split(finer))
      .related(model.span_of("unique_key"), "the key")
      .note(model.excludes_stored_rows()
                ? "all rows of a new key are inserted, so the table has it several times"
                : "all rows of a new key are inserted; the next run that selects the key fails, or "
                  "overwrites them all with one")
      .help(split.kind == Split::Kind::unnest
                ? "add the element or its position to the key, or replace whole groups with `delete+insert`"
                : fmt::format("add {} to the key, or reduce the rows to one for each key",
                              list_text(finer.extra)));
}

void explain_batch(const ModelFacts& model, const RepeatedKey& fault, Reporter& reporter) {
  reporter
      .report(fault.ranking->site,
              fmt::format("only the first run keeps one row for each {}", key_text(model)))
      .label("incremental runs do not deduplicate")
      .note("when a run selects two rows of one key, the merge fails, or stores both or the wrong one")
      .help("deduplicate on every run");
}

void explain(const ModelFacts& model, const Breaks& breaks, Reporter& reporter) {
  for (const RepeatedKey& fault : breaks.repeated_keys) {
    if (fault.finer) return explain_grain(model, fault, reporter);
    if (fault.ranking->table->binding != model.next_run.get()) return explain_batch(model, fault, reporter);
    reporter
        .report(fault.ranking->site,
                fmt::format("only incremental runs keep one row for each {}", key_text(model)))
        .label("the first run does not deduplicate")
        .note("the first run and every full refresh skip the merge, and store all copies of a key")
        .help("deduplicate outside `{% if is_incremental() %}`");
  }
}

}  // namespace

Rule non_unique_key() {
  return {.info = {.name = "non-unique-key",
                   .severity = Severity::warning,
                   .summary = "The model gives several rows for one key.",
                   .next_step = "add the missing columns to the key"},
          .explain = explain,
          .settings = {"incremental_strategy", "unique_key"},
          .yields_to = {"partial-overwrite"}};
}

}  // namespace tidemark::rules
