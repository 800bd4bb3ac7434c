#include "verify/search/failing_template.h"

#include "verify/runs/story_script.h"
#include "verify/search/causes.h"

namespace tidemark::verify {
namespace {

bool stops_dbt(const std::optional<RenderFault>& fault) {
  return fault && fault->kind == RenderFault::Kind::template_error;
}

ModelVerdict failing(const std::string& failure, const std::string& why, bool is_first_run) {
  Story story{.title = is_first_run ? "it is first built" : "it runs incrementally",
              .events = {{Event::Kind::run, "first run"}},
              .failure = failure,
              .changes = {Change::rerun},
              .why = why};
  if (!is_first_run) story.events.push_back({Event::Kind::run, "next run"});
  StoryScript script({});
  script.note("The run fails: " + failure);
  story.script = script.finish();
  return {.outcome = Outcome::broken,
          .scenarios = {{Scenario::rerun, Outcome::broken, "", story}},
          .story = story};
}

ModelVerdict failing(const RenderFault& fault, bool is_first_run, const std::string& where = "") {
  return failing(where + fault.error.message, why_template_fails(fault), is_first_run);
}

}  // namespace

std::optional<ModelVerdict> verdict_on_failing_template(const ModelFacts& model) {
  if (model.resolved->doubt) return std::nullopt;
  if (stops_dbt(model.resolved->fault)) return failing(*model.resolved->fault, true);
  const Binding& first = *model.first_run;
  for (const Binding* run : {&first, &*model.next_run}) {
    if (stops_dbt(run->rendering.fault)) return failing(*run->rendering.fault, run == &first);
  }
  for (const Hook hook : {Hook::pre, Hook::post}) {
    for (const RenderMode mode : {RenderMode::first_run, RenderMode::incremental}) {
      for (const Rendering& rendering : model.graph->render_hooks(model.node->id, hook, mode)) {
        if (!stops_dbt(rendering.fault)) continue;
        return failing(*rendering.fault, mode == RenderMode::first_run,
                       hook == Hook::pre ? "in a pre-hook, " : "in a post-hook, ");
      }
    }
  }
  // Where only one of the two is no SQL, the model can be run up to that failure.
  if (first.is_invalid() && first.rendering.assumed.empty() && model.output == nullptr)
    return failing(first.syntax_fault->message, why_invalid(first), true);
  return std::nullopt;
}

}  // namespace tidemark::verify
