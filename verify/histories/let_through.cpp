#include "verify/histories/let_through.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "compiler/adapter/batch_time.h"
#include "compiler/properties/window.h"
#include "verify/histories/values.h"

namespace tidemark::verify {
namespace {

std::optional<Time> time_in(const InputRow& row, const Column& column) {
  return parse_time(row.cells[column.position].value_or(""));
}

/// Whether an input is a model whose runs only add rows.
bool only_gains_rows(const InputTable& table, const Graph& graph) {
  const std::optional<NodeId> node = table.scan->node;
  if (!node || !graph.resolved(*node).is_incremental) return false;
  const Data& config = graph.resolved(*node).config;
  return graph.write(*node).effect == WriteEffect::inserts && config["pre_hook"].items().empty() &&
         config["post_hook"].items().empty();
}

/// Plays the part of the models upstream, which run just before each run of a history.
class Upstream {
 public:
  explicit Upstream(const Graph& graph) : graph_(graph) {}

  /// Why a step's rows do not get through at the run that follows it; empty if they do.
  std::string objection_to(const Step& step, Time run) const {
    if (!has_run_ || step.kind == Step::Kind::remove) return "";
    for (const InputRow& row : step.rows) {
      const InputTable& table = *row.table;
      const bool is_update = step.kind == Step::Kind::update;
      if (is_update ? table.rows_change.is_declared()
                    : known_.contains(row.id) || table.rows_come_late.is_declared())
        continue;
      if (is_update && only_gains_rows(table, graph_))
        return fmt::format(
            "a change to a row of `{}` would leave the table wrong, but that model only inserts rows",
            table.label);
      if (const Column* column = gate_against(row, is_update, run))
        return fmt::format(
            "a {} row with an old `{}` would leave the table wrong, but `{}` filters on that time and loses "
            "it first",
            is_update ? "changed" : "new", column->name, column->gate->model);
    }
    return "";
  }

  void take(const Step& step) {
    if (is_run(step)) {
      has_run_ = true;
      watermarks_ = newest_;
    }
    for (const InputRow& row : step.rows) {
      known_.insert(row.id);
      for (const Column* column : row.table->columns) {
        const std::optional<Time> time = column->gate ? time_in(row, *column) : std::nullopt;
        if (time) newest_[column] = std::max(newest_[column], *time);
      }
    }
  }

 private:
  const Column* gate_against(const InputRow& row, bool is_update, Time run) const {
    const InputColumns& columns = row.table->columns;
    // A late row has all its business times set back, though only the filtered one need be old.
    const bool only_filtered_count = !is_update && std::ranges::any_of(columns, &Column::is_filtered);
    const auto found = std::ranges::find_if(columns, [&](const Column* column) {
      return column->gate && (column->is_filtered || !only_filtered_count) && !passes(row, *column, run);
    });
    return found != columns.end() ? *found : nullptr;
  }

  bool passes(const InputRow& row, const Column& column, Time run) const {
    const Gate& gate = *column.gate;
    const Bound& bound = gate.window->bound;
    const std::optional<Time> time = time_in(row, column);
    const auto watermark = watermarks_.find(&column);
    if (!time || (bound.anchor == Anchor::stored && watermark == watermarks_.end())) return true;
    const Time anchor = bound.anchor == Anchor::stored ? watermark->second : run;
    const Time start =
        cut_to(anchor + Duration(static_cast<int64_t>(*bound.seconds)), std::max(bound.cut, gate.grain));
    const Time own = cut_to(*time, gate.grain);
    return gate.is_strict ? own > start : own >= start;
  }

  const Graph& graph_;
  bool has_run_ = false;
  std::set<size_t> known_;
  std::map<const Column*, Time> newest_;
  std::map<const Column*, Time> watermarks_;  ///< The same at the latest run.
};

}  // namespace

std::string keep_what_is_let_through(History& history, const Graph& graph) {
  Upstream upstream(graph);
  std::string limit;
  std::vector<Step>& steps = history.steps;
  for (auto step = steps.begin(); step != steps.end();) {
    std::string objection = upstream.objection_to(*step, std::find_if(step, steps.end(), is_run)->time);
    if (objection.empty()) {
      upstream.take(*step++);
    } else {
      limit = std::move(objection);
      step = steps.erase(step);
    }
  }
  return limit;
}

}  // namespace tidemark::verify
