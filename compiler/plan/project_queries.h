#pragma once

#include <optional>
#include <string>

#include "compiler/facts/analyzer.h"
#include "compiler/plan/write_plan.h"
#include "compiler/render/warehouse.h"

namespace tidemark {

/// Answers an emitter's questions from a project's files, or from a warehouse if there is one. One serves all
/// the scripts of a model's run.
class ProjectQueries : public ModelQueries {
 public:
  /// `mode` is the run's own. `plan` gives the model's config, and must outlive this.
  ProjectQueries(const Analyzer& analyzer, NodeId model, RenderMode mode, const WritePlan& plan,
                 Warehouse* warehouse)
      : analyzer_(analyzer),
        graph_(analyzer.graph()),
        model_(model),
        mode_(mode),
        plan_(plan),
        warehouse_(warehouse) {}

  const Columns& selected_columns() override;
  const Columns& stored_columns() override;
  Columns table_columns() override;
  Columns written_columns() override;
  Columns written_names() override;
  SchemaChange schema_change() override;
  bool columns_differ() override;
  bool overrides(std::string_view macro) override { return find_override(macro).has_value(); }
  std::string call(std::string_view macro, const Data::List& arguments) override;
  std::string render(const std::string& text) override;

  struct Override {
    std::string name;  ///< With its package and its dispatch prefix.
    Span span;
  };
  /// The macro that dbt would find in place of its own.
  std::optional<Override> find_override(std::string_view macro) const;

 private:
  Result<Columns> infer(RenderMode mode) const;
  const Result<Columns>& selected();
  /// The table's columns before the run: the catalog's, or else those that a first run gives it.
  const Result<Columns>& stored();
  const Columns* catalog() const;
  bool writes_columns_of_first_run() const;

  const Analyzer& analyzer_;
  const Graph& graph_;
  NodeId model_;
  RenderMode mode_;
  const WritePlan& plan_;
  Warehouse* warehouse_;
  std::optional<Result<Columns>> selected_;
  std::optional<Result<Columns>> stored_;
};

}  // namespace tidemark
