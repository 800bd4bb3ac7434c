// The type of each input column: what the inferrer makes of the chain, with a name as the last resort.

#include <algorithm>

#include "compiler/assumptions/numbered_times.h"
#include "compiler/assumptions/time_roles.h"
#include "compiler/bind/declared.h"
#include "compiler/bind/type_rules.h"
#include "compiler/bind/types.h"
#include "compiler/source/text.h"
#include "verify/duckdb/printing/literals.h"
#include "verify/inputs/passes.h"

namespace tidemark::verify {
namespace {

using Source = InferredType::Source;

bool is_plain(ValueType type) {
  return is_time(type) || type == ValueType::text || type == ValueType::number ||
         type == ValueType::boolean || type == ValueType::bytes;
}

bool can_be_made(ValueType type) { return is_plain(type) || type == ValueType::list; }

ValueType named_type_of(const Column& column) {
  const auto has_column = [&](std::string_view name) { return column.table->find(name) != nullptr; };
  return names_part_of_date(column.name, has_column) ? ValueType::number : type_by_name(column.name);
}

/// A declaration may give it. The model upstream may have cast it, or renamed it from something more telling.
InferredType upstream_type_of(const Value& column) {
  const InferredType inferred = inferred_type(column);
  return inferred.is_certain() ? inferred : InferredType{type_of(column).type, Source::hint};
}

/// The model's contract gives the type of each column that it passes on.
void suggest_contracted_types(TypeInferrer& inferrer, const Inputs& inputs) {
  const ModelFacts& model = inputs.chain().model();
  if (!model.config()["contract"]["enforced"].truthy()) return;
  for (const ColumnProperties& declared : model.properties->columns) {
    const Value* value = inputs.chain().output().column(declared.name);
    const ValueType type = type_called(declared.data_type);
    if (value == nullptr || !is_plain(type)) continue;
    for (const Column* column : inputs.passed_on_by(*value, Inputs::Through::choices))
      inferrer.suggest(column->domain->index, {type, Source::use});
  }
}

/// BigQuery's `partition_by` says which type its column has.
void suggest_partition_type(TypeInferrer& inferrer, const Inputs& inputs) {
  const ModelFacts& model = inputs.chain().model();
  const ValueType type = type_called(model.config()["partition_by"]["data_type"].string());
  if (model.partitions.size() != 1 || model.partitions.front().value == nullptr || !is_time(type)) return;
  for (const Column* column : inputs.passed_on_by(*model.partitions.front().value, Inputs::Through::choices))
    inferrer.suggest(column->domain->index, {type, Source::use});
}

/// `order by t range between 3600 preceding …` counts in the unit of `t`, whatever that is called.
void suggest_counted_ranges(TypeInferrer& inferrer, const Inputs& inputs) {
  for (const Value* value : inputs.chain().values()) {
    const sql::Window* window = value->is_window() ? value->expr->window : nullptr;
    if (window == nullptr || !window->frame || window->frame->unit != sql::Frame::Unit::range) continue;
    const sql::Expr* offset = window->frame->start.offset;
    if (offset == nullptr || offset->kind != sql::ExprKind::number || value->order.size() != 1) continue;
    for (const Column* column : inputs.passed_on_by(*value->order.front(), Inputs::Through::choices))
      inferrer.suggest(column->domain->index, {ValueType::number, Source::use});
  }
}

void store_time_as_text(const InputColumns& columns, const std::string& format) {
  const bool has_hours = format.find("%H") != std::string::npos || format.find("%I") != std::string::npos;
  for (const Column* column : columns) {
    for (Column* linked : column->domain->columns) linked->format = format;
    column->domain->type = has_hours ? ValueType::timestamp : ValueType::date;
  }
}

/// No engine reads it as a number or a time, as PostgreSQL does `infinity` or `today`.
bool is_word(std::string_view text) {
  if (is_one_of(to_lower(text), {"infinity", "-infinity", "epoch", "now", "today", "yesterday"}))
    return false;
  return text.empty() || text.find_first_of("0123456789") == std::string_view::npos;
}

/// Those that the SQL or a test lets hold a word, such as `'n/a'` or `''`, whatever their names suggest.
std::vector<Domain*> domains_with_words(const Inputs& inputs) {
  std::vector<Domain*> domains;
  const auto is_literal_word = [](const Value* peer) {
    const Value& value = within_model(*peer);
    return value.is(sql::ExprKind::string) && value.placeholder == nullptr && is_word(value.expr->name);
  };
  for (const Value* value : inputs.chain().values()) {
    const Values peers = peers_in(*value);
    for (const Value* peer : std::ranges::any_of(peers, is_literal_word) ? peers : Values()) {
      for (const Column* column : inputs.passed_on_by(*peer, Inputs::Through::choices))
        domains.push_back(column->domain);
    }
  }
  for (const Column& column : inputs.columns) {
    const ColumnProperties* declared =
        column.owner == nullptr ? declared_column(*column.table->scan, column.name) : nullptr;
    if (declared != nullptr && std::ranges::any_of(declared->accepted_values, is_word))
      domains.push_back(column.domain);
  }
  return domains;
}

void type_domains(Inputs& inputs) {
  TypeInferrer inferrer(inputs.domains.size(), [&](const Value& value) {
    const Column* column = inputs.column_at(value);
    return column != nullptr ? std::optional(column->domain->index) : std::nullopt;
  });
  for (const Column& column : inputs.columns) {
    inferrer.suggest(column.domain->index, {named_type_of(column), Source::name});
    const InferredType upstream = column.value != nullptr ? upstream_type_of(*column.value) : InferredType();
    if (can_be_made(upstream.type)) inferrer.suggest(column.domain->index, upstream);
  }
  suggest_contracted_types(inferrer, inputs);
  suggest_partition_type(inferrer, inputs);
  suggest_counted_ranges(inferrer, inputs);

  inferrer.read(inputs.chain().tables(), inputs.chain().values());

  for (Domain& domain : inputs.domains) {
    const ValueType type = inferrer.type_of(domain.index).type;
    domain.type = can_be_made(type) ? type : ValueType::text;
    domain.is_parsed |= inferrer.is_parsed(domain.index);
  }
  for (Domain* domain : domains_with_words(inputs)) {
    if (inferrer.type_of(domain->index).is_certain()) continue;
    if (is_time(domain->type)) {
      store_time_as_text(domain->columns, domain->type == ValueType::date ? "%Y-%m-%d" : "%Y-%m-%d %H:%M:%S");
    } else if (domain->type == ValueType::number) {
      domain->type = ValueType::text;
      domain->is_parsed = true;
    }
  }
}

std::string usual_type(ValueType type) {
  switch (type) {
    case ValueType::number: return "bigint";
    case ValueType::boolean: return "boolean";
    case ValueType::date: return "date";
    case ValueType::some_time:
    case ValueType::timestamp: return "timestamp";
    case ValueType::bytes: return "blob";
    case ValueType::list: return "varchar[]";
    case ValueType::document: return "json";
    default: return "varchar";
  }
}

/// The declared type as DuckDB calls it; empty if there is none that our values fit.
std::string own_type(const Column& column, const Emulation& emulation) {
  if (column.value == nullptr || column.owner != nullptr) return "";
  const std::string_view declared = declared_type(*column.value->table, column.name);
  if (!is_plain(type_called(declared))) return "";
  const Result<std::string> type = emulation.type_name(declared);
  return type ? *type : "";
}

std::string type_of_owner(const Column& owner) {
  if (owner.is_json()) return "json";
  const InputColumns members = owner.members();
  if (members.front()->is_element()) return members.front()->type + "[]";
  std::vector<std::string> fields;
  for (const Column* member : members) fields.push_back(quoted_name(member->key) + " " + member->type);
  return "struct(" + join(fields, ", ") + ")";
}

/// Text that the SQL goes on to read as a time or a number must look like one.
void find_parsed_texts(Inputs& inputs, const Emulation& emulation) {
  for (const Value* value : inputs.chain().values()) {
    if (value->kind != Value::Kind::expression) continue;
    const std::string format = emulation.format_read_by(as_written(*value->expr));
    for (size_t index = 0; index < value->args.size(); ++index) {
      const ValueType expected = expected_type(*value, index);
      if (format.empty() && !is_time(expected) && expected != ValueType::number) continue;
      if (value->args[index]->reads.stored) continue;
      InputColumns columns = inputs.passed_on_by(*value->args[index], Inputs::Through::conversions);
      std::erase_if(columns, [&](const Column* column) {
        return !column->format.empty() || (format.empty() && column->domain->type != ValueType::text);
      });
      if (!format.empty() || is_time(expected)) {
        store_time_as_text(columns, format.empty() ? "%Y-%m-%d %H:%M:%S" : format);
      } else {
        for (const Column* column : columns) column->domain->is_parsed = true;
      }
    }
  }
  for (Column& column : inputs.columns) {
    if (column.name == "_table_suffix" && column.format.empty()) store_time_as_text({&column}, "%Y%m%d");
  }
}

}  // namespace

void infer_types(Inputs& inputs, const Emulation& emulation) {
  type_domains(inputs);
  find_parsed_texts(inputs, emulation);
  for (const Column& column : inputs.columns) {
    if (column.owner != nullptr) column.owner->domain->type = ValueType::document;
  }
  // A member comes after its owner.
  for (auto column = inputs.columns.rbegin(); column != inputs.columns.rend(); ++column) {
    if (!column->members().empty()) {
      column->type = type_of_owner(*column);
    } else if (!column->format.empty()) {
      column->type = "varchar";
    } else if (column->domain->type != ValueType::document) {
      column->type = own_type(*column, emulation);
    }
    if (column->type.empty()) column->type = usual_type(column->domain->type);
  }
}

}  // namespace tidemark::verify
