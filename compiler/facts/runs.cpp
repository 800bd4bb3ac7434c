#include "compiler/facts/runs.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "compiler/assumptions/guesser.h"
#include "compiler/bind/binder.h"
#include "compiler/source/text.h"

namespace tidemark {

/// A binding, with the first runs that its values point into.
struct Runs::Run {
  Run(const Runs& runs, NodeId id, Rendering rendering, RenderMode mode)
      : runs(runs),
        mode(mode),
        surroundings{runs.graph_, runs.patterns_, name_guesser(),
                     [this](NodeId input) { return read(input); }},
        binding(surroundings, id, std::move(rendering)) {}

  const Table* read(NodeId input) {
    if (mode == RenderMode::first_run && runs.closes_hidden_cycle(binding.model, input)) return nullptr;
    const SharedBinding& parent = parents.emplace_back(runs.as_parent(input));
    return parent != nullptr ? parent->output : nullptr;
  }

  const Runs& runs;
  RenderMode mode;
  std::vector<SharedBinding> parents;
  Surroundings surroundings;
  Binding binding;
};

bool Runs::can_be_read(NodeId id) const {
  const NodeKind kind = graph_.node(id).kind;
  const bool has_sql = kind == NodeKind::model || kind == NodeKind::snapshot;
  return has_sql && !graph_.resolved(id).fault && graph_.cycle_through(id).empty();
}

std::vector<Draft> Runs::render(NodeId id, RenderMode mode) const {
  std::vector<Draft> drafts = slots_[id].drafts.take(mode);
  if (!drafts.empty()) return drafts;
  if (graph_.node(id).kind == NodeKind::python_model) {
    drafts.emplace_back().rendering.fault =
        RenderFault{.error = {"Python models are not analysed", graph_.resolved(id).config_call}};
    return drafts;
  }
  for (Rendering& rendering : graph_.render(id, mode)) drafts.push_back({std::move(rendering)});
  return drafts;
}

size_t Runs::render_ahead(NodeId id, RenderMode mode) const {
  if (is_kept_elsewhere(id) || (mode == RenderMode::first_run && is_bound(id))) return 0;
  std::vector<Draft> drafts = render(id, mode);
  const size_t size = drafts.front().rendering.sql.text.size();
  slots_[id].drafts.put(mode, std::move(drafts));
  return size;
}

void Runs::parse_ahead(NodeId id) const { slots_[id].drafts.parse(graph_.adapter().syntax); }

/// Or is being bound, by another thread.
bool Runs::is_bound(NodeId id) const {
  const std::unique_lock lock(slots_[id].mutex, std::try_to_lock);
  return !lock || !slots_[id].alive.expired();
}

std::shared_ptr<Binding> Runs::start(NodeId id, Rendering rendering, RenderMode mode) const {
  const auto run = std::make_shared<Run>(*this, id, std::move(rendering), mode);
  return {run, &run->binding};
}

SharedBinding Runs::bind(NodeId id, RenderMode mode, const SharedBinding& built_by) const {
  Draft draft = std::move(render(id, mode).front());
  const auto run = std::make_shared<Run>(*this, id, std::move(draft.rendering), mode);
  run->parents.push_back(built_by);
  Binder(run->binding, built_by.get()).bind_model(std::move(draft.parsed));
  run->binding.is_finished = true;
  return {run, &run->binding};
}

SharedBinding Runs::bind_alone(NodeId id) const {
  Draft draft = std::move(render(id, RenderMode::first_run).front());
  const auto run = std::make_shared<Run>(*this, id, std::move(draft.rendering), RenderMode::first_run);
  run->surroundings.upstream = [](NodeId /*input*/) -> const Table* { return nullptr; };
  Binder(run->binding, nullptr).bind_model();
  return {run, &run->binding};
}

bool Runs::is_kept_elsewhere(NodeId id) const {
  return unedited_ != nullptr && can_be_read(id) && !follows_edit(id);
}

bool Runs::follows_edit(NodeId id) const {
  return slots_[id].follows_edit.get([&] {
    if (graph_.is_edited(id)) return true;
    if (!can_be_read(id)) return false;
    // A disabled model may be on a cycle that the graph has not seen.
    const ResolvedNode& model = graph_.resolved(id);
    return !model.is_enabled ||
           std::ranges::any_of(model.parents, [&](NodeId parent) { return follows_edit(parent); });
  });
}

SharedBinding Runs::first_run_locked(NodeId id) const {
  SharedBinding binding = slots_[id].alive.lock();
  if (binding == nullptr) slots_[id].alive = binding = bind(id, RenderMode::first_run);
  return binding;
}

SharedBinding Runs::first_run(NodeId id) const {
  const std::lock_guard lock(slots_[id].mutex);
  return first_run_locked(id);
}

const Binding& Runs::lasting_first_run(NodeId id) const {
  const std::lock_guard lock(slots_[id].mutex);
  return *(slots_[id].lasting = first_run_locked(id));
}

SharedBinding Runs::as_parent(NodeId id) const {
  if (is_kept_elsewhere(id)) return unedited_->as_parent(id);
  if (!can_be_read(id)) return nullptr;
  const std::lock_guard lock(slots_[id].mutex);
  return slots_[id].for_readers = first_run_locked(id);
}

SharedBinding Runs::next_run_as_parent(NodeId id) const {
  if (is_kept_elsewhere(id)) return unedited_->next_run_as_parent(id);
  const SharedBinding first = as_parent(id);
  if (first == nullptr || first->output == nullptr || !graph_.resolved(id).is_incremental) return nullptr;
  const Slot& slot = slots_[id];
  std::unique_lock lock(slot.mutex);
  if (slot.next_for_readers != nullptr) return slot.next_for_readers;
  // This run may read a model that reads the first one.
  lock.unlock();
  SharedBinding next = bind(id, RenderMode::incremental, first);
  lock.lock();
  if (slot.next_for_readers == nullptr) slot.next_for_readers = next;
  return next;
}

void Runs::release(NodeId id) const {
  slots_[id].drafts.clear();
  std::pair<SharedBinding, SharedBinding> dropped;  // Freed after the lock is released.
  const std::lock_guard lock(slots_[id].mutex);
  dropped = {std::move(slots_[id].for_readers), std::move(slots_[id].next_for_readers)};
}

/// The graph has no edge for a ref that only a run meets, as under `if execute`, nor for those of a disabled
/// model. So it has not seen the cycles that these close.
bool Runs::closes_hidden_cycle(NodeId reader, NodeId input) const {
  const ResolvedNode& resolved = graph_.resolved(reader);
  if (resolved.is_enabled && contains(resolved.parents, input)) return false;
  // The search renders models, which for `compile` may wait for the columns of the one that is being bound.
  if (graph_.options().purpose == Purpose::compile) return true;
  std::unordered_set<NodeId> seen = {input};
  for (std::vector<NodeId> pending = {input}; !pending.empty() && !seen.contains(reader);) {
    const NodeId id = pending.back();
    pending.pop_back();
    for (const NodeId next : inputs_of(id)) {
      if (seen.insert(next).second) pending.push_back(next);
    }
  }
  return seen.contains(reader);
}

const std::vector<NodeId>& Runs::inputs_of(NodeId id) const {
  if (is_kept_elsewhere(id)) return unedited_->inputs_of(id);
  return slots_[id].inputs.get([&] {
    std::vector<NodeId> inputs;
    if (!can_be_read(id)) return inputs;
    const std::vector<Rendering> renderings = graph_.render(id, RenderMode::first_run);
    for (const Input& input : renderings.front().inputs) inputs.push_back(input.node);
    return inputs;
  });
}

}  // namespace tidemark
