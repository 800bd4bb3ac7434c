#include "compiler/assumptions/arrival_time.h"

#include <algorithm>
#include <array>

#include "compiler/assumptions/declarations.h"
#include "compiler/bind/binding.h"
#include "compiler/properties/snapshot_rows.h"
#include "compiler/source/id_set.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

Span heading_span(const Table* table, std::string_view name) {
  if (table == nullptr) return {};
  for (const Heading& heading : table->headings) {
    if (heading.name == name && heading.value != nullptr) return heading.site.span();
  }
  return {};
}

Span place_of(const Table& scan, const std::string& name) {
  if (const Span span = heading_span(scan.upstream, name)) return span;
  if (const Span span = heading_span(scan.binding->output, name)) return span;
  if (const Span span = scan.binding->first_use_of(*scan.column(name)).span()) return span;
  if (const ColumnProperties* column = declared_column(scan, name)) return column->span;
  return loaded_at_column(scan) == name ? scan.binding->graph().properties(*scan.node).loaded_at_span
                                        : Span();
}

/// The table whose rows a time is in, be it a column of theirs or a member of a document.
const Table* home_of(const Origin& time) {
  const Value* holder = time.value;
  while (holder->is(sql::ExprKind::field)) holder = &underlying(*holder->args[0]);
  return holder->kind == Value::Kind::input ? holder->table : time.scan();
}

bool belongs_to_same_rows(const Origin& candidate, const Origin& filtered) {
  // A stamp says when a model ran, and nothing of when its rows arrived.
  if (candidate.is_clock()) return false;
  // Freshness is often measured on the event time itself, such as `block_time` beside `block_date`.
  const bool is_same_moment = role_by_name(candidate.name()).is_business_time() &&
                              stem_of(candidate.name()) == stem_of(filtered.name());
  return !is_same_moment && candidate.scan() != nullptr &&
         home_of(candidate)->label == home_of(filtered)->label &&
         candidate.value->meaning != filtered.value->meaning;
}

std::string dropping_input(const Origin& filtered, const Value& time) {
  const auto is_input = [](const Value* step) { return step->kind == Value::Kind::input; };
  const Table& input = *(*std::find_if(filtered.path.begin(), filtered.path.end(), is_input))->table;
  return input.column(time.name) != nullptr ? "" : input.label;
}

/// One origin of an input's column that is a load or a change time.
struct Arrival {
  const Value* column = nullptr;
  Origin origin;
  TimeRole role = TimeRole::unknown;
};

/// Every model downstream asks for these, once for each origin of each of its times.
const std::vector<Arrival>& arrivals_of(const Table& scan) {
  return scan.binding->remember<std::vector<Arrival>>(&scan, [&] {
    std::vector<Arrival> arrivals;
    const std::string loaded_at = loaded_at_column(scan);
    for (const std::string& name : known_names(scan)) {
      const Value* column = name == loaded_at || is_named_as_time(scan, name) ? scan.column(name) : nullptr;
      if (column == nullptr || !role_of(*column).tracks_arrival()) continue;
      for (Origin& origin : origins_of(*column)) {
        const Role role = role_of(origin);
        if (role.tracks_arrival() && role.has_evidence())
          arrivals.push_back({column, std::move(origin), role.role});
      }
    }
    return arrivals;
  });
}

}  // namespace

std::vector<std::string> known_names(const Table& scan) {
  std::vector<std::string_view> names = scan.mentioned;
  for (const Heading& heading : scan.headings) names.push_back(heading.name);
  const std::string loaded_at = scan.is_open ? loaded_at_column(scan) : "";
  names.push_back(loaded_at);
  if (scan.node && scan.is_open) {
    for (const ColumnProperties& column : scan.binding->graph().properties(*scan.node).columns)
      names.push_back(column.name);
  }
  // Most of those that the model mentions are headings too.
  IdSet seen;
  std::erase_if(names, [&](std::string_view name) { return name.empty() || !seen.insert(meaning_of(name)); });
  std::sort(names.begin(), names.end());
  return {names.begin(), names.end()};
}

bool is_named_as_time(const Table& scan, const std::string& name) {
  using enum VersionPart;
  if (contains(std::array{updated_at, valid_from, valid_to}, version_part(scan, name))) return true;
  return is_time(type_by_name(name)) || declared_role(scan, name) != TimeRole::unknown ||
         scan.binding->surroundings.patterns.role_of(name) != TimeRole::unknown;
}

std::optional<ArrivalTime> arrival_time_beside(const Origin& origin, TimeRole wanted) {
  for (const Value* step : origin.path) {
    if (step->kind != Value::Kind::input) continue;
    const Table& scan = *step->table;
    for (const Arrival& arrival : arrivals_of(scan)) {
      // In another arm of a union, the filtered column itself may be a load time.
      const auto is_namesake = [&](const Value* filtered) { return filtered->name == arrival.column->name; };
      if (std::ranges::any_of(origin.path, is_namesake) || arrival.role != wanted ||
          !belongs_to_same_rows(arrival.origin, origin))
        continue;
      const std::string name(arrival.column->name);
      return ArrivalTime{name, wanted, dropping_input(origin, *arrival.column), place_of(scan, name)};
    }
    // What lies beneath a grouping is not a property of the input's rows.
    if (origin.is_aggregated || (scan.upstream != nullptr && scan.upstream->is_aggregated)) break;
  }
  return std::nullopt;
}

}  // namespace tidemark
