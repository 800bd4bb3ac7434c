#include "compiler/plan/project_queries.h"

#include <fmt/core.h>

#include "compiler/plan/certainty.h"
#include "compiler/plan/schema_change.h"
#include "compiler/project/project.h"

namespace tidemark {
namespace {

const Columns& known(const Result<Columns>& columns) {
  if (!columns) throw Refusal(columns.error());
  return *columns;
}

Result<Columns> as_columns(Result<std::vector<OutputColumn>> found) {
  if (!found) return found.error();
  Columns columns;
  columns.reserve(found->size());
  for (OutputColumn& column : *found) columns.push_back({std::move(column.name), std::move(column.type)});
  return columns;
}

}  // namespace

Result<Columns> ProjectQueries::infer(RenderMode mode) const {
  return as_columns(analyzer_.output_columns(model_, mode));
}

const Columns* ProjectQueries::catalog() const {
  // A run that builds the table leaves the catalog's picture of it behind.
  return mode_ == RenderMode::incremental ? graph_.catalog_columns(model_) : nullptr;
}

const Result<Columns>& ProjectQueries::selected() {
  if (!selected_) selected_ = warehouse_ != nullptr ? warehouse_->columns_of(plan_.select) : infer(mode_);
  return *selected_;
}

const Result<Columns>& ProjectQueries::stored() {
  if (stored_) return *stored_;
  if (warehouse_ != nullptr && mode_ == RenderMode::incremental) {
    return stored_.emplace(warehouse_->columns_of("select * from " + plan_.relation.text));
  }
  if (const Columns* listed = catalog()) return stored_.emplace(*listed);
  if (const Columns* promised = plan_.has_contract() ? graph_.known_columns(model_) : nullptr) {
    return stored_.emplace(*promised);
  }
  if (mode_ != RenderMode::incremental) return stored_.emplace(selected());
  Result<Columns> first = infer(RenderMode::first_run);
  if (first || !selected()) return stored_.emplace(std::move(first));
  // Some models break their first run on purpose, to guard against a rebuild.
  return stored_.emplace(Error{"the table's columns come from its first run, where " + first.error().message,
                               first.error().span,
                               "pass the `catalog.json` of `dbt docs generate` with `--catalog`"});
}

const Columns& ProjectQueries::selected_columns() { return known(selected()); }

const Columns& ProjectQueries::stored_columns() { return known(stored()); }

Columns ProjectQueries::table_columns() {
  Columns columns = known(stored());
  const SchemaChange change = schema_change();
  std::erase_if(columns, [&](const KnownColumn& column) { return find_column(change.dropped, column.name); });
  columns.insert(columns.end(), change.added.begin(), change.added.end());
  return columns;
}

Columns ProjectQueries::written_columns() {
  return known(plan_.on_schema_change() == "ignore" ? stored() : selected());
}

bool ProjectQueries::writes_columns_of_first_run() const {
  return mode_ == RenderMode::incremental && plan_.on_schema_change() == "ignore" && warehouse_ == nullptr &&
         catalog() == nullptr && !plan_.has_contract();
}

Columns ProjectQueries::written_names() {
  if (stored_ || !writes_columns_of_first_run()) return written_columns();
  Result<Columns> listed = as_columns(analyzer_.listed_columns(model_));
  return listed ? std::move(*listed) : written_columns();
}

SchemaChange ProjectQueries::schema_change() {
  const std::string_view policy = plan_.on_schema_change();
  if (policy == "ignore") return {};
  // With no catalog the table is taken to be this model's own work, and the script says so.
  if (catalog() == nullptr && (!selected() || !stored())) return {};

  SchemaChange change = compare_columns(known(stored()), known(selected()));
  if (policy == "append_new_columns") return {.added = std::move(change.added)};
  const std::string differences = describe(change);
  if (policy == "fail" && !differences.empty()) {
    throw Refusal({.message = "dbt fails, because its columns differ from the table's: " + differences,
                   .span = plan_.config("on_schema_change").span(),
                   .help = "run a full refresh, or set `on_schema_change='append_new_columns'`"},
                  Refusal::Kind::dbt_fails);
  }
  return change;
}

bool ProjectQueries::columns_differ() {
  if (!selected() || !stored()) return false;
  const SchemaChange change = compare_columns(table_columns(), *selected());
  return !change.added.empty() || !change.dropped.empty();
}

std::optional<ProjectQueries::Override> ProjectQueries::find_override(std::string_view macro) const {
  const Project& project = graph_.project();
  const auto find = [&](const std::string& package, std::string_view name) -> std::optional<Override> {
    const Macro* found = project.find_macro(package, name);
    if (found == nullptr) return std::nullopt;
    return Override{fmt::format("{}.{}", package, name), found->name_span};
  };
  for (const std::string* package : {&graph_.node(model_).package, &graph_.project_name()}) {
    if (std::optional<Override> plain = find(*package, macro)) return plain;
  }

  std::vector<std::string> packages = project.dispatch_order("dbt");
  if (packages.empty()) packages = {graph_.project_name()};
  std::vector<std::string> prefixes = graph_.adapter().dispatch_prefixes;
  prefixes.emplace_back("default");
  for (const std::string& package : packages) {
    if (package == "dbt") break;
    for (const std::string& prefix : prefixes) {
      if (std::optional<Override> own = find(package, fmt::format("{}__{}", prefix, macro))) return own;
    }
  }
  return std::nullopt;
}

std::string ProjectQueries::call(std::string_view macro, const Data::List& arguments) {
  const std::optional<Override> own = find_override(macro);
  Rendering rendering = graph_.call_macro(model_, own ? own->name : macro, arguments, mode_);
  try {
    return certain_text(std::move(rendering));
  } catch (Refusal& refusal) {
    if (warehouse_ != nullptr && macro.find("create_table_as") != std::string_view::npos) {
      std::string plain = warehouse_->plain_create(arguments[1]["$relation"].string(), arguments[0].truthy(),
                                                   arguments[2].string());
      if (!plain.empty()) return plain;
    }
    Error& error = refusal.error;
    error.message = fmt::format("the macro `{}` writes its statement, and cannot be run offline: {}",
                                own ? own->name : macro, error.message);
    if (!error.span && own) error.span = own->span;
    throw;
  }
}

std::string ProjectQueries::render(const std::string& text) {
  return certain_text(graph_.call_macro(model_, "render", {text}, mode_));
}

}  // namespace tidemark
