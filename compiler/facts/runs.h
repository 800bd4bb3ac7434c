#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "compiler/assumptions/declarations.h"
#include "compiler/bind/binding.h"
#include "compiler/facts/drafts.h"
#include "compiler/project/nodes/node_slots.h"

namespace tidemark {

using SharedBinding = std::shared_ptr<const Binding>;

/// Binds the models of one graph, and decides how long each binding lives. One that reads a model keeps
/// that model's first run alive. Thread-safe.
class Runs {
 public:
  /// `unedited`, unless null, gives and keeps the runs of the parents that no edit can have changed.
  Runs(const Graph& graph, const ColumnPatterns& patterns, const Runs* unedited)
      : graph_(graph), patterns_(patterns), unedited_(unedited) {}

  const Graph& graph() const { return graph_; }

  /// A Python model has its config checked, like any model whose SQL cannot be rendered.
  std::vector<Draft> render(NodeId id, RenderMode mode) const;
  /// Renders a first or an incremental run now, for the next call of `render`. Gives the size of its text.
  size_t render_ahead(NodeId id, RenderMode mode) const;
  /// Parses what was rendered ahead.
  void parse_ahead(NodeId id) const;
  /// A binding for the caller to fill, with a `Binder`.
  std::shared_ptr<Binding> start(NodeId id, Rendering rendering, RenderMode mode) const;
  /// `built_by` is the run that gave the model's own table its columns.
  SharedBinding bind(NodeId id, RenderMode mode, const SharedBinding& built_by = nullptr) const;
  /// A first run in which the columns of all inputs are unknown.
  SharedBinding bind_alone(NodeId id) const;

  /// It is bound again only if nothing holds it any more.
  SharedBinding first_run(NodeId id) const;
  /// The same, kept as long as this object.
  const Binding& lasting_first_run(NodeId id) const;
  /// The same, kept for other readers until `release`. Null if the node has no SQL that can be read.
  SharedBinding as_parent(NodeId id) const;
  /// The incremental run of such a parent, kept as long. Null if it has none.
  SharedBinding next_run_as_parent(NodeId id) const;
  /// Whether `as_parent` gives a binding.
  bool can_be_read(NodeId id) const;
  void release(NodeId id) const;

 private:
  struct Slot {
    mutable std::mutex mutex;  ///< Held while the model is bound, so that a second thread waits for it.
    mutable std::weak_ptr<const Binding> alive;
    mutable SharedBinding for_readers;
    mutable SharedBinding next_for_readers;
    mutable SharedBinding lasting;
    mutable WaitingDrafts drafts;
    Memo<std::vector<NodeId>> inputs;
    Memo<bool> follows_edit;
  };
  struct Run;

  bool is_kept_elsewhere(NodeId id) const;
  bool is_bound(NodeId id) const;
  bool follows_edit(NodeId id) const;
  SharedBinding first_run_locked(NodeId id) const;
  bool closes_hidden_cycle(NodeId reader, NodeId input) const;
  const std::vector<NodeId>& inputs_of(NodeId id) const;

  const Graph& graph_;
  RolePatterns patterns_;
  const Runs* unedited_;
  NodeSlots<Slot> slots_;
};

}  // namespace tidemark
