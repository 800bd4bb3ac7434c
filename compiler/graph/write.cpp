// How a model is written, and whether the project has replaced the adapter's statement.

#include <fmt/core.h>

#include <algorithm>

#include "compiler/adapter/language.h"
#include "compiler/graph/graph_state.h"
#include "compiler/graph/mentions.h"
#include "compiler/project/config.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

/// Whether a write may go through a statement macro, which dbt names after its strategy.
bool goes_through(const Write& write, std::string_view macro) {
  const auto mentions = [&](std::string_view word) { return macro.find(word) != std::string_view::npos; };
  const auto may_have = [&](std::initializer_list<WriteEffect> effects) {
    return write.effect == WriteEffect::unknown || write.is_microbatch || contains(effects, write.effect);
  };
  if (mentions("microbatch")) return write.is_microbatch;
  if (mentions("default")) return !write.strategy_is_named;
  if (mentions("delete_insert"))
    return write.strategy == "delete+insert" || may_have({WriteEffect::replaces_groups});
  if (mentions("overwrite") || mentions("partitions")) {
    return write.strategy == "insert_overwrite" ||
           may_have({WriteEffect::replaces_partitions, WriteEffect::replaces_table});
  }
  if (mentions("replace_where")) return may_have({WriteEffect::replaces_window});
  if (mentions("merge")) return write.strategy == "merge" || may_have({WriteEffect::merges});
  if (mentions("append") || mentions("insert_into")) return may_have({WriteEffect::inserts});
  return true;
}

std::vector<std::string> adapter_names(const Project& project) {
  std::vector<std::string> names = project.adapter().dispatch_prefixes;
  const std::string& given = project.target().adapter_name;
  if (!given.empty() && !contains(names, given)) names.insert(names.begin(), given);
  names.emplace_back("default");
  return names;
}

const Macro* find_materialization(const Project& project, const std::string& name) {
  const bool is_root_only =
      project.flags()["require_explicit_package_overrides_for_builtin_materializations"].truthy();
  for (const std::string& adapter : adapter_names(project)) {
    for (const Package* package : project.packages()) {
      if (!package->is_root && is_root_only) continue;
      const Macro* macro =
          project.find_macro(package->name, fmt::format("materialization_{}_{}", name, adapter));
      if (macro != nullptr) return macro;
    }
  }
  return nullptr;
}

/// The root project's macro of that very name, or what dispatch finds before it reaches dbt's own.
const Macro* find_statement(const Project& project, const std::string& name) {
  if (const Macro* macro = project.find_macro(project.root().name, name)) return macro;
  std::vector<std::string> packages = project.dispatch_order("dbt");
  if (packages.empty()) packages = {project.root().name};
  const std::vector<std::string> adapters = adapter_names(project);
  for (const std::string& package : packages) {
    if (package == "dbt") break;
    for (const std::string& adapter : adapters) {
      if (const Macro* macro = project.find_macro(package, fmt::format("{}__{}", adapter, name)))
        return macro;
    }
  }
  return nullptr;
}

std::vector<std::pair<std::string_view, const Macro*>> find_statements(const Project& project) {
  std::vector<std::pair<std::string_view, const Macro*>> found;
  for (const std::string& name : project.adapter().statement_macros) {
    if (const Macro* macro = find_statement(project, name)) found.emplace_back(name, macro);
  }
  return found;
}

/// The whole file counts, as a macro may hand its arguments on to a helper.
bool reads_predicates(const SourceFile& file) {
  const auto is_predicates = [](std::string_view word) { return word.ends_with("predicates"); };
  return std::ranges::any_of(find_mentions(file.text).words, is_predicates);
}

StatementOverride override_by(const Project& project, const Macro& macro, std::string message) {
  return {{macro.name_span, std::move(message)},
          project.sources().parsed<reads_predicates>(*macro.name_span.file)};
}

Write resolve_write(const Graph& graph, NodeId id, Data config) {
  const Project& project = graph.project();
  if (graph.node(id).kind == NodeKind::python_model)
    config = merge_config(config, Data::Map{{python_mark, true}});
  const std::string strategy = replace_all(config["incremental_strategy"].string(), "+", "_");
  return graph.adapter().resolve_write(
      {.config = config,
       .profile = project.target().settings,
       .flags = project.flags(),
       .has_strategy_macro = static_cast<bool>(graph.find_macro("get_incremental_" + strategy + "_sql")),
       .has_missing_packages = graph.is_loose() || !project.missing_packages().empty()});
}

}  // namespace

Write Graph::write(NodeId id) const {
  return state_->memos[id].write.get([&] { return resolve_write(*this, id, state_->resolver.config(id)); });
}

std::optional<StatementOverride> Graph::statement_override(NodeId id) const {
  const Project& project = *state_->project;
  const Data& configured = state_->resolver.config(id)["materialized"];
  const std::string materialized = configured.is_string() ? configured.string() : "view";
  if (const Macro* macro = find_materialization(project, materialized))
    return override_by(project, *macro,
                       fmt::format("the project has its own `{}` materialization", materialized));
  if (!contains(adapter().incremental_materializations, materialized)) return std::nullopt;

  const auto& statements = state_->statement_macros.get([&] { return find_statements(project); });
  if (statements.empty()) return std::nullopt;
  const Write planned = write(id);
  for (const auto& [name, macro] : statements) {
    if (!planned.is_custom && goes_through(planned, name))
      return override_by(project, *macro, fmt::format("`{}` replaces the adapter's statement", macro->name));
  }
  return std::nullopt;
}

}  // namespace tidemark
