#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "compiler/assumptions/column_patterns.h"
#include "compiler/bind/output_column.h"
#include "compiler/graph/graph.h"

namespace tidemark {

struct Binding;
struct ModelFacts;
class Runs;

/// Answers questions about the models of one graph. Thread-safe.
class Analyzer {
 public:
  /// For a graph from `with_edits`, `unedited` binds the models that do not lie downstream of an edit.
  Analyzer(const Graph& graph, const ColumnPatterns& patterns, const Analyzer* unedited = nullptr);
  ~Analyzer();

  const Graph& graph() const;

  /// Calls `visit` with the place of each of `models`, on all threads, parents first. Each ancestor is then
  /// bound once, and its memory is given back after its last reader.
  void visit_in_order(const std::vector<NodeId>& models, const std::function<void(size_t)>& visit) const;

  /// The facts about an incremental model: one entry for each way in which its template can come out.
  std::vector<ModelFacts> facts(NodeId model) const;

  /// A model as it is first built, which is also how the models downstream see it.
  const Binding& first_run(NodeId model) const;

  /// Every column that a model selects, in order. Fails, naming the relation, if the list is not known.
  Result<std::vector<OutputColumn>> output_columns(NodeId model, RenderMode mode) const;
  /// The same for a first run, without reading any other model. So it lacks some types, and fails on `*`.
  Result<std::vector<OutputColumn>> listed_columns(NodeId model) const;

 private:
  std::unique_ptr<const Runs> runs_;
};

}  // namespace tidemark
