#include "verify/verifier.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include "verify/search/search.h"

#include "verify/loads/loader.h"
#include "verify/search/failing_template.h"
#include "verify/skip.h"

namespace tidemark::verify {
namespace {

ModelVerdict skipped(const Skip& skip) { return {.reason = skip.what(), .help = skip.help}; }

bool changes_rows(const Story& story) {
  return std::ranges::any_of(story.events, [](const Event& event) {
    return event.kind == Event::Kind::update || event.kind == Event::Kind::remove;
  });
}

/// Unlike a table that stays empty, or that has a row twice after a plain rerun.
bool may_turn_on_values(const Story& story) {
  const bool only_copies = std::ranges::all_of(story.difference.lines, [](const Difference::Line& line) {
    return line.kind == Difference::Kind::duplicated;
  });
  return story.scenario != Scenario::empty_start &&
         !(story.scenario == Scenario::rerun && only_copies && story.failure.empty());
}

void check_can_be_read(const ModelFacts& model) {
  if (model.resolved->doubt) throw Skip(model.resolved->doubt->reason, help::see_lint);
  if (model.resolved->fault) throw Skip(model.resolved->fault->error, help::see_lint);
  if (const std::optional<RenderFault>& fault = model.first_run->rendering.fault)
    throw Skip(fault->error, help::see_lint);
  if (const std::vector<RenderFault>& broken = model.next_run->rendering.broken_refs; !broken.empty())
    throw Skip(broken.front().error, help::see_lint);
  if (model.output == nullptr && model.first_run->output == nullptr)
    throw Skip("its SQL cannot be read", help::see_lint);
  // Such a table is filled outside dbt, or has that name only on this target.
  for (const Input& input : model.first_run->rendering.inputs) {
    if (model.graph->node(input.node).kind == NodeKind::source &&
        input.relation.text == model.resolved->relation.text)
      throw Skip("one of its sources has the name of its own table",
                 "pick the target that it is built on, with `--target`");
  }
}

}  // namespace

struct Verifier::State {
  State(const Graph& graph, ColumnPatterns patterns, Options options)
      : projects(graph),
        patterns(std::move(patterns)),
        options(std::move(options)),
        emulation(emulate(graph.adapter())),
        pool(this->options.duckdb) {
    if (this->options.uses_unit_tests) unit_tests = read_unit_tests(graph.project());
  }

  std::vector<UnitTest> unit_tests_of(NodeId model) const {
    std::vector<UnitTest> own;
    std::ranges::copy_if(unit_tests, std::back_inserter(own),
                         [&](const UnitTest& test) { return test.is_of(projects.present().node(model)); });
    return own;
  }

  ModelVerdict search(const ModelSetup& setup) const {
    const Environment environment{projects, *emulation, pool};
    if (options.uses_unit_tests)
      return verify_on_unit_tests(environment, setup, unit_tests_of(setup.model.node->id));
    if (options.loads.empty()) return verify_on_generated_rows(environment, setup, options.random_histories);
    if (!are_loads_checked) check_loads(environment, setup, options.loads);
    are_loads_checked = true;
    return verify_on_loads(environment, setup, options.loads);
  }

  /// Adds the vars that it makes up to `attempt`, and clears `has_views` if a shorter reach would run the
  /// same.
  ModelVerdict verify(NodeId model, Attempt& attempt, bool& has_views) const {
    try {
      // Its own analyzer, so that an input has only the columns that this chain asks for.
      const Analyzer analyzer(projects.present(attempt.vars.values()), patterns);
      const std::vector<ModelFacts> forks = analyzer.facts(model);
      if (std::optional<ModelVerdict> failing = verdict_on_failing_template(forks.front())) return *failing;
      check_can_be_read(forks.front());
      if (options.loads.empty() &&
          attempt.vars.add_those_of(Chain(analyzer, forks.front(), *emulation, Chain::Reach::parents))) {
        return verify(model, attempt, has_views);
      }
      const ModelSetup setup(analyzer, forks.front(), *emulation, attempt);
      has_views = !setup.chain.views().empty();

      ModelVerdict verdict = search(setup);
      if (verdict.outcome == Outcome::broken && !setup.controlled_bounds.empty())
        return skipped(setup.controlled_bounds.front().doubt());
      if (!setup.stand_ins.decider.empty() && verdict.story && may_turn_on_values(*verdict.story)) {
        return skipped({fmt::format("it goes wrong with a hash in the place of {}", setup.stand_ins.decider),
                        help::use_warehouse});
      }
      if (setup.emulation.hints.ignores_foreign_actions && verdict.story && changes_rows(*verdict.story)) {
        return skipped(
            {"it goes wrong when a row changes, but verify does not play the actions of its foreign keys",
             help::use_warehouse});
      }
      verdict.replaced = setup.replaced();
      verdict.ignored_columns = setup.comparison.leeway.run_columns;
      verdict.keeps_history = setup.comparison.keeps_history();
      return verdict;
    } catch (const Skip& skip) {
      return skipped(skip);
    } catch (const DuckDbFailed& failure) {
      return skipped({failure.what(), "try another version of DuckDB, with `--duckdb`"});
    }
  }

  ModelVerdict verify(NodeId model) const {
    if (projects.present().node(model).kind != NodeKind::model)
      return skipped({"it is a Python model", help::use_warehouse});
    bool has_views = true;
    if (options.uses_unit_tests && unit_tests_of(model).empty())
      return skipped({"it has no unit test", "write one, or run `verify` without `--unit-tests`"});
    if (options.uses_unit_tests || !options.loads.empty()) {
      Attempt only{options.uses_unit_tests ? Chain::Reach::parents : Chain::Reach::sources};
      return verify(model, only, has_views);
    }
    Attempt attempt{Chain::Reach::views};
    ModelVerdict verdict = verify(model, attempt, has_views);
    // Rows that do not get through the models upstream may still do for this one alone.
    attempt.reach = verdict.outcome == Outcome::skipped ? Chain::Reach::parents : attempt.reach;
    if (verdict.outcome == Outcome::skipped && has_views) verdict = verify(model, attempt, has_views);
    if (verdict.outcome == Outcome::skipped) verdict = try_harder(model, attempt, std::move(verdict));
    return attempt.vars.span().empty() ? verdict : confirm_span(model, attempt, std::move(verdict));
  }

  /// What no row passes, or DuckDB fails on, may decide nothing. `attempt` becomes the one that gives a
  /// verdict.
  ModelVerdict try_harder(NodeId model, Attempt& attempt, ModelVerdict skip) const {
    using Extent = StandIns::Extent;
    std::vector<std::pair<Extent, Fit>> ways = {{Extent::untranslatable, Fit::eager},
                                                {Extent::computed, Fit::eager}};
    if (skip.help == help::declare_types) {
      ways.insert(ways.begin(), {Extent::computed, Fit::plain});
    } else if (skip.help == help::move_upstream) {
      ways = {{Extent::deciding, Fit::plain}, {Extent::deciding, Fit::eager}};
    } else if (skip.help != help::own_rows) {
      return skip;
    }
    for (const auto& [extent, fit] : ways) {
      bool has_views = false;
      attempt.stand_ins = extent;
      attempt.fit = fit;
      ModelVerdict verdict = verify(model, attempt, has_views);
      if (verdict.outcome != Outcome::skipped) return verdict;
    }
    return skip;
  }

  ModelVerdict confirm_span(NodeId model, Attempt attempt, ModelVerdict verdict) const {
    const std::string name = attempt.vars.span();
    const std::string help = fmt::format("set `{}`, with `--vars` or in the environment", name);
    if (verdict.outcome == Outcome::skipped)
      return skipped(
          {fmt::format("`{}` is not set, and with a made-up value {}", name, verdict.reason), help});
    bool has_views = false;
    attempt.vars = attempt.vars.with_longer_span();
    if (verify(model, attempt, has_views).outcome == verdict.outcome) return verdict;
    return skipped({fmt::format("its verdict depends on `{}`, which is not set", name), help});
  }

  Projects projects;
  ColumnPatterns patterns;
  Options options;
  Result<Emulation> emulation;
  std::vector<UnitTest> unit_tests;
  mutable DuckDbPool pool;
  mutable std::atomic<bool> are_loads_checked = false;
};

Verifier::Verifier(const Graph& graph, ColumnPatterns patterns, Options options)
    : state_(std::make_unique<State>(graph, std::move(patterns), std::move(options))) {}

Verifier::~Verifier() = default;

Result<ModelVerdict> Verifier::verify(NodeId model) const {
  if (!state_->emulation) return skipped(Skip(state_->emulation.error()));
  try {
    return state_->verify(model);
  } catch (const Skip& skip) {
    return skipped(skip);
  } catch (const DuckDbStopped& stopped) {
    return skipped(Skip(stopped.what(), "run `verify` again, with fewer `--threads` if the machine is busy"));
  } catch (const Fatal& fatal) {
    return fatal.error;
  }
}

}  // namespace tidemark::verify
