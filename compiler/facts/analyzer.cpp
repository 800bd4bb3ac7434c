#include "compiler/facts/analyzer.h"

#include <algorithm>

#include "compiler/adapter/batch_time.h"
#include "compiler/bind/binder.h"
#include "compiler/bind/output_columns.h"
#include "compiler/facts/facts.h"
#include "compiler/facts/obstacles.h"
#include "compiler/facts/runs.h"
#include "compiler/facts/schedule.h"

namespace tidemark {
namespace {

std::vector<Setting> bind_settings(Binder& binder, const std::vector<ConfiguredColumn>& columns) {
  std::vector<Setting> settings;
  for (const ConfiguredColumn& column : columns) settings.push_back({column, binder.bind_setting(column)});
  return settings;
}

void find_slices(ModelFacts& model) {
  model.filters = filters_of(*model.output);
  for (const Filter& filter : model.filters) {
    for (const Window& window : windows_of(*filter.condition)) {
      if (!filter.is_optional && window.test != nullptr && slides(window, *filter.condition))
        model.slices.push_back({&filter, &window});
    }
  }
}

void bind_batch(Binder& binder, Binding& binding, ModelFacts& model) {
  const Value* event_time =
      binder.bind_setting({model.config()["event_time"].string(), model.span_of("event_time")});
  const TimeUnit size = parse_batch_size(model.config()["batch_size"].string());
  if (event_time == nullptr || event_time->kind == Value::Kind::missing || size == TimeUnit::none) return;
  Table& home = binding.tables.emplace_back();
  home.binding = &binding;
  model.batch = Filter{&home.conditions.emplace_back(batch_condition(*event_time, size, *model.output))};
}

/// The config is bound beside the model, but its conditions and names are not the model's.
void bind_config(Binder& binder, Binding& binding, ModelFacts& model) {
  const size_t conditions = binding.conditions.size();
  const size_t missing = binding.missing.size();
  const size_t ambiguous = binding.ambiguous.size();
  const size_t scans = binding.scans.size();
  model.key = bind_settings(binder, model.write.key);
  model.partitions = bind_settings(binder, model.write.partition_by);
  model.static_partitions = bind_settings(binder, model.write.static_partitions);
  for (const ConfiguredColumn& predicate : model.write.predicates) {
    model.predicates.push_back({predicate, binder.bind_predicate(predicate, model.write.source_alias)});
  }
  for (const auto* clauses : {&model.write.merge.matched, &model.write.merge.not_matched}) {
    for (const MergeClause& clause : *clauses) {
      if (clause.condition.text.empty()) continue;
      model.merge_conditions.push_back(
          {clause.condition, binder.bind_predicate(clause.condition, model.write.source_alias)});
    }
  }
  if (model.write.is_microbatch) bind_batch(binder, binding, model);

  binding.conditions.resize(conditions);
  binding.missing.resize(missing);
  binding.ambiguous.resize(ambiguous);
  binding.scans.resize(scans);
}

/// It keeps alive each run that it has given.
std::function<const Table*(NodeId)> next_runs_of_parents(const Runs& runs) {
  return [&runs, given = std::make_shared<std::vector<SharedBinding>>()](NodeId parent) {
    const SharedBinding& run = given->emplace_back(runs.next_run_as_parent(parent));
    return run != nullptr ? run->output : nullptr;
  };
}

}  // namespace

Analyzer::Analyzer(const Graph& graph, const ColumnPatterns& patterns, const Analyzer* unedited)
    : runs_(std::make_unique<Runs>(graph, patterns, unedited != nullptr ? unedited->runs_.get() : nullptr)) {}

Analyzer::~Analyzer() = default;

const Graph& Analyzer::graph() const { return runs_->graph(); }

void Analyzer::visit_in_order(const std::vector<NodeId>& models,
                              const std::function<void(size_t)>& visit) const {
  tidemark::visit_in_order(*runs_, models, visit);
}

const Binding& Analyzer::first_run(NodeId model) const { return runs_->lasting_first_run(model); }

std::vector<ModelFacts> Analyzer::facts(NodeId id) const {
  ModelFacts common{&graph(), &graph().node(id), &graph().resolved(id), &graph().properties(id),
                    graph().write(id)};
  common.next_run_of = next_runs_of_parents(*runs_);
  common.first_run = common.rebuild = runs_->first_run(id);
  if (common.first_run->rendering.reads_full_refresh)
    common.rebuild = runs_->bind(id, RenderMode::full_refresh);

  std::vector<Draft> drafts = runs_->render(id, RenderMode::incremental);
  std::vector<ModelFacts> forks(drafts.size(), common);
  for (size_t i = 0; i < forks.size(); ++i) {
    ModelFacts& model = forks[i];
    const auto binding = runs_->start(id, std::move(drafts[i].rendering), RenderMode::incremental);
    model.next_run = binding;
    if (const auto check_select = graph().adapter().check_select) {
      check_select(model.config(), model.first_run->rendering.sql, true, model.write);
      check_select(model.config(), binding->rendering.sql, false, model.write);
    }
    Binder binder(*binding, model.rebuild->output != nullptr ? model.rebuild.get() : model.first_run.get());
    binder.bind_model(std::move(drafts[i].parsed));
    model.output = binding->output;
    if (model.output == nullptr) continue;
    bind_config(binder, *binding, model);
    binding->is_finished = true;
    find_slices(model);
    model.obstacles = find_obstacles(model);
  }
  return forks;
}

Result<std::vector<OutputColumn>> Analyzer::listed_columns(NodeId model) const {
  const SharedBinding alone = runs_->bind_alone(model);
  // A catalog may give an input other columns than its model selects by now.
  const auto is_input = [](const Table* table) { return table->kind == Table::Kind::scan; };
  if (alone->output != nullptr && std::ranges::any_of(tables_giving_columns(*alone->output), is_input))
    return Error{"the model takes its columns from an input"};
  return output_columns_of(*alone);
}

Result<std::vector<OutputColumn>> Analyzer::output_columns(NodeId model, RenderMode mode) const {
  if (mode == RenderMode::first_run) return output_columns_of(*runs_->first_run(model));
  const auto binding = runs_->start(model, std::move(graph().render(model, mode).front()), mode);
  // Only a select from the model's own table needs the first run, which gives that table its columns.
  const bool reads_own_table = binding->rendering.sql.text.find('*') != std::string::npos;
  Binder(*binding, reads_own_table ? &first_run(model) : nullptr).bind_model();
  return output_columns_of(*binding);
}

}  // namespace tidemark
