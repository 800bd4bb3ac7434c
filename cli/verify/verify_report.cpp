#include "cli/verify/verify_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/verify/predictions.h"
#include "compiler/source/text.h"

namespace tidemark::cli {
namespace {

/// "`a`", "`a` and `b`", "`a` and 3 more columns"
std::string in_words(const std::vector<std::string>& columns) {
  if (columns.size() <= 2) return "`" + join(columns, "` and `") + "`";
  return fmt::format("`{}` and {} more columns", columns.front(), columns.size() - 1);
}

std::string harm_of(const verify::Story& story) {
  using Kind = verify::Difference::Kind;
  if (!story.failure.empty()) return "fails";
  const verify::Difference& difference = story.difference;
  const auto rows = [&](Kind kind) {
    return std::ranges::count(difference.lines, kind, &verify::Difference::Line::kind) > 1 ? "rows" : "a row";
  };
  if (difference.has(Kind::stale)) return fmt::format("gets {} wrong", in_words(difference.stale_columns()));
  if (difference.has(Kind::missing))
    return fmt::format(fmt::runtime(difference.has(Kind::extra) ? "gets {} wrong" : "loses {}"),
                       rows(Kind::missing));
  if (difference.has(Kind::extra) && story.changes == std::vector{verify::Change::update} &&
      difference.full_refresh_rows > 0)
    return fmt::format("keeps the old version of {}", rows(Kind::extra));
  if (difference.has(Kind::extra))
    return fmt::format("keeps {} that a full refresh drops", rows(Kind::extra));
  return fmt::format("duplicates {}", rows(Kind::duplicated));
}

}  // namespace

std::string headline_of(const verify::Story& story) { return harm_of(story) + " when " + story.title; }

std::vector<const verify::Story*> VerifiedModel::stories() const {
  std::vector<const verify::Story*> stories;
  for (const verify::ScenarioResult& result : verdict.scenarios) {
    if (result.outcome == verify::Outcome::broken) stories.push_back(&*result.story);
  }
  std::ranges::stable_sort(stories, [](const auto* a, const auto* b) { return is_worse(*a, *b); });
  return stories;
}

std::vector<std::string> VerifiedModel::limits() const {
  std::vector<std::string> limits = verdict.limits;
  for (const verify::ScenarioResult& result : verdict.scenarios) {
    if (result.outcome == verify::Outcome::limit && !contains(limits, result.reason))
      limits.push_back(result.reason);
  }
  return limits;
}

std::vector<Diagnostic> VerifiedModel::faults() const {
  std::vector<Diagnostic> kept = findings;
  std::erase_if(kept, [](const Diagnostic& found) { return found.severity == Severity::advice; });
  return kept;
}

std::vector<Diagnostic> VerifiedModel::predictions() const {
  if (!verdict.story) return {};
  std::vector<Diagnostic> kept = faults();
  std::erase_if(kept, [&](const Diagnostic& found) { return !predicts(found, *verdict.story); });
  return kept;
}

std::vector<const VerifiedModel*> VerifyReport::worst_first() const {
  std::vector<const VerifiedModel*> found;
  for (const VerifiedModel& model : models) {
    if (model.severity) found.push_back(&model);
  }
  std::ranges::stable_sort(found, [](const VerifiedModel* a, const VerifiedModel* b) {
    if (a->severity != b->severity) return a->severity > b->severity;
    return a->verdict.story && (!b->verdict.story || is_worse(*a->verdict.story, *b->verdict.story));
  });
  return found;
}

size_t VerifyReport::count_accepted() const {
  return std::ranges::count_if(
      models, [](const VerifiedModel& model) { return model.verdict.story && !model.accepted_by.empty(); });
}

std::vector<std::string> rules_of(const std::vector<Diagnostic>& findings) {
  std::vector<std::string> names;
  for (const Diagnostic& found : findings) {
    if (!contains(names, found.rule)) names.push_back(found.rule);
  }
  return names;
}

}  // namespace tidemark::cli
