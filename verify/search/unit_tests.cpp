// Runs a model on the rows of each of its unit tests.

#include <fmt/core.h>

#include <algorithm>

#include "verify/loads/unit_test_loads.h"
#include "verify/search/search.h"

namespace tidemark::verify {
namespace {

ModelVerdict verdict_on(const UnitTest& test, const Environment& environment, const ModelSetup& setup) {
  ModelVerdict verdict;
  try {
    verdict = verify_on_loads(environment, setup, loads_of(test, environment, setup));
  } catch (const Skip& skip) {
    verdict = {.reason = skip.what(), .help = skip.help};
  }
  const auto retitle = [&](std::optional<Story>& story) {
    if (!story) return;
    story->title = story->scenario == Scenario::loads
                       ? fmt::format("the rows of the unit test `{}` arrive in turn", test.name())
                       : fmt::format("{}, with the rows of the unit test `{}`", story->title, test.name());
  };
  retitle(verdict.story);
  for (ScenarioResult& result : verdict.scenarios) retitle(result.story);
  if (verdict.outcome == Outcome::skipped)
    verdict.reason = fmt::format("in the unit test `{}`, {}", test.name(), verdict.reason);
  return verdict;
}

/// A story counts the most, and an empty start does not hide another.
bool says_more(const ModelVerdict& verdict, const ModelVerdict& other) {
  if (verdict.story && other.story) return is_worse(*verdict.story, *other.story);
  const auto weight = [](const ModelVerdict& own) {
    return std::tuple(own.story.has_value(), own.outcome == Outcome::holds,
                      std::ranges::count(own.scenarios, Outcome::holds, &ScenarioResult::outcome));
  };
  return weight(verdict) > weight(other);
}

}  // namespace

ModelVerdict verify_on_unit_tests(const Environment& environment, const ModelSetup& setup,
                                  const std::vector<UnitTest>& tests) {
  std::optional<ModelVerdict> best;
  std::vector<std::string> unchecked;
  for (const UnitTest& test : tests) {
    ModelVerdict verdict = verdict_on(test, environment, setup);
    if (verdict.outcome == Outcome::skipped) unchecked.push_back("it was not checked " + verdict.reason);
    if (!best || says_more(verdict, *best)) best = std::move(verdict);
  }
  if (best.value().outcome == Outcome::holds) std::ranges::move(unchecked, std::back_inserter(best->limits));
  return std::move(*best);
}

}  // namespace tidemark::verify
