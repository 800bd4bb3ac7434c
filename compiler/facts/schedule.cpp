#include "compiler/facts/schedule.h"

#include <atomic>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>

#include "compiler/source/parallel.h"

namespace tidemark {
namespace {

/// With fewer, nothing is released: it would save little, and an editor asks about its models again.
constexpr size_t many_models = 64;

/// One model's turn.
struct Step {
  NodeId id{};
  std::optional<size_t> visited_as;  ///< Its place among the models to visit, unless it is only an ancestor.
  bool is_placed = false;            ///< After its parents, as its first run is needed.
  bool is_proved = false;            ///< Its incremental run is needed too.
  std::vector<Step*> parents;
  std::atomic<size_t> users = 1;  ///< Its own turn, and those of its readers, that are still to come.
};

class Schedule {
 public:
  Schedule(const Runs& runs, const std::vector<NodeId>& models) : runs_(runs) {
    for (size_t i = 0; i < models.size(); ++i) step_of(models[i]).visited_as = i;
    for (const NodeId id : models) {
      Step& step = step_of(id);
      step.is_proved = needs_ancestors(id);
      if (step.is_proved) place_after_parents(step);
    }
    for (const NodeId id : models) {
      if (!step_of(id).is_placed) order.push_back(&step_of(id));
    }
  }

  std::vector<Step*> order;

 private:
  bool needs_ancestors(NodeId id) const {
    const ResolvedNode& model = runs_.graph().resolved(id);
    return model.is_enabled && model.is_incremental && runs_.can_be_read(id);
  }

  Step& step_of(NodeId id) {
    Step& step = steps_[id];
    step.id = id;
    return step;
  }

  void place_after_parents(Step& step) {
    if (std::exchange(step.is_placed, true)) return;
    for (const NodeId id : runs_.graph().resolved(step.id).parents) {
      if (!runs_.can_be_read(id)) continue;
      Step& parent = *step.parents.emplace_back(&step_of(id));
      ++parent.users;
      place_after_parents(parent);
    }
    order.push_back(&step);
  }

  const Runs& runs_;
  std::unordered_map<NodeId, Step> steps_;
};

/// Renders the first few steps, and gives those. A stage is faster when it is run for several models in a
/// row, as its code stays in the processor's caches; but their texts and trees must fit in there too.
std::span<Step* const> render_some(const Runs& runs, std::span<Step* const> steps) {
  constexpr size_t most_text = size_t{48} << 10U;
  size_t count = 0;
  for (size_t text = 0; count < steps.size() && text < most_text; ++count) {
    const Step& step = *steps[count];
    if (step.is_placed) text += runs.render_ahead(step.id, RenderMode::first_run);
    if (step.is_proved) text += runs.render_ahead(step.id, RenderMode::incremental);
  }
  return steps.first(count);
}

void parse_and_bind(const Runs& runs, std::span<Step* const> steps) {
  for (const Step* step : steps) runs.parse_ahead(step->id);
  for (const Step* step : steps) {
    if (step->is_placed) runs.as_parent(step->id);
  }
}

/// Frees the runs that no later step needs.
void leave(const Runs& runs, Step& step) {
  if (--step.users == 0) runs.release(step.id);
  for (Step* parent : step.parents) {
    if (--parent->users == 0) runs.release(parent->id);
  }
}

}  // namespace

void visit_in_order(const Runs& runs, const std::vector<NodeId>& models,
                    const std::function<void(size_t)>& visit) {
  const Graph& graph = runs.graph();
  parallel_for(models.size(), [&](size_t i) { graph.resolved(models[i]); });
  graph.read_ancestors(models);
  std::optional<Schedule> schedule;
  with_deep_stack([&] { schedule.emplace(runs, models); });

  parallel_for_runs(schedule->order.size(), [&](size_t begin, size_t end) {
    while (begin < end) {
      const auto steps = render_some(runs, std::span(schedule->order).subspan(begin, end - begin));
      begin += steps.size();
      parse_and_bind(runs, steps);
      for (const Step* step : steps) {
        if (step->visited_as) visit(*step->visited_as);
      }
      if (models.size() < many_models) continue;
      for (Step* step : steps) leave(runs, *step);
    }
  });
}

}  // namespace tidemark
