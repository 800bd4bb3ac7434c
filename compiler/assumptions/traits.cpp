#include "compiler/assumptions/traits.h"

#include <fmt/core.h>

#include <algorithm>
#include <bitset>

#include "compiler/assumptions/declarations.h"
#include "compiler/assumptions/name_memo.h"
#include "compiler/assumptions/names.h"
#include "compiler/assumptions/snapshots.h"
#include "compiler/bind/binding.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

struct Entry {
  Trait trait;
  std::string_view key;
  std::string_view claim;
  std::string_view denial;
  /// Whole names. A `*` stands for one or more whole words, where a first or last word is the convention.
  std::vector<std::string_view> names;
};

std::vector<std::string_view> names(std::string_view list) { return split(list, ' '); }

const std::vector<Entry>& entries() {
  static const std::vector<Entry> all = {
      {Trait::arrives_together, "arrives_together", "the rows of one `{}` arrive together",
       "the rows of one `{}` can arrive apart",
       names("tx_hash txhash tx_id tx_version transaction_hash transaction_id transaction_digest hash "
             "signature tx_signature tx_digest "
             "block_number block_hash block_id block_slot block_height slot "
             "evt_tx_hash evt_tx_id evt_block_number evt_block_slot "
             "call_tx_hash call_tx_id call_block_number call_block_slot "
             "event_id page_view_id query_id trace_id")},
      {Trait::changes, "changes", "`{}` can change", "`{}` never changes", {}},
      {Trait::rises, "rises", "a later row has a greater `{}`", "a later row can have a smaller `{}`",
       names("id lsn *_lsn seq *_seq sequence *_sequence sequence_* version *_version *_offset *block_number "
             "block_height *slot")},
      {Trait::is_key, "is_key", "`{}` identifies a row", "`{}` does not identify a row", {}},
      {Trait::is_line, "is_line", "`{}` is one of several lines", "`{}` is not one of several lines",
       names("line_id *_line_id line_number *_line_number line_item_id *_item_id item_id item_number "
             "*_detail_id")},
      {Trait::is_attribute, "is_attribute", "`{}` only describes its row", "`{}` tells rows apart",
       names("name *_name title *_title label *_label description *_description email *_email phone *_phone "
             "symbol *_symbol decimals *_decimals url *_url slug *_slug address *_address "
             "created_* *_created_at updated_* *_updated_at")},
      {Trait::is_calendar_part, "is_calendar_part", "`{}` is a part of a date", "`{}` is no part of a date",
       names("year *_year quarter *_quarter month *_month week *_week day *_day hour *_hour period *_period "
             "epoch *_epoch ano mes")},
      {Trait::is_session, "is_session", "the rows of one `{}` lie minutes apart",
       "the rows of one `{}` can lie days apart",
       names("session_id *_session_id session_key *_session_key sessionid *_sessionid "
             "session_number session_identifier visit_id *_visit_id visit_key visitid")},
      {Trait::is_version, "is_version", "`{}` tells the versions of a row apart",
       "`{}` does not tell versions apart",
       names("version *_version version_* snapshot_* valid_from *_valid_from effective_* asof_* run_* "
             "batch_id")},
      {Trait::is_status, "is_status", "`{}` is a status that changes", "`{}` is not a status",
       names("status *_status state *_state stage active is_active isactive enabled is_enabled archived "
             "is_archived cancelled is_cancelled canceled is_canceled")},
      {Trait::is_operation, "is_operation", "`{}` is the operation of a change feed",
       "`{}` is not the operation of a change feed",
       names("op *_op operation *_operation op_type operation_type action *_action action_type change_type")},
      {Trait::marks_deletion, "marks_deletion", "`{}` marks a deleted row",
       "`{}` does not mark a deleted row", names("*_is_deleted is_*_deleted *_deleted_at")},
      {Trait::lies_ahead, "lies_ahead", "`{}` can lie in the future", "`{}` does not lie in the future",
       names("end_date *_end_date end_time end_dt end_at ends_at valid_to *_valid_to valid_until expiry "
             "expiry_date expiration_date expires_at due_date due_at next_*_date")},
      {Trait::is_earliest, "is_earliest", "`{}` is the earliest of its group",
       "`{}` need not be the earliest of its group",
       names("first_* *_first_* min_* *_min earliest_* start_* *_start *_start_* started_* *_started_at "
             "begin_* "
             "*_since cohort_*")},
      {Trait::keeps_first, "keeps_first", "`{}` is meant to keep its first value",
       "`{}` is not meant to keep its first value", names("first_* initial_* original_*")},
      {Trait::dates_snapshot, "dates_snapshot", "`{}` dates a snapshot that each run takes",
       "`{}` does not date a snapshot",
       names("snapshot_* *_snapshot_date as_of as_of_* asof asof_* run_date run_at run_ts run_timestamp "
             "report_date reporting_date observed_at measured_at captured_at")},
      {Trait::keeps_history, "keeps_history", "`{}` keeps old versions on purpose",
       "`{}` keeps no old versions",
       names("*_history *_historical *_log *_logs *_audit *_snapshot *_snapshots *_version *_versions "
             "*_changes")},
      {Trait::is_calendar, "is_calendar", "`{}` is a table of dates", "`{}` is not a table of dates",
       names("calendar *_calendar *_calendar_dates *_spine *_spine_*")},
      {Trait::is_frozen, "is_frozen", "`{}` gains no more rows", "`{}` still gains rows",
       names("legacy_* *_legacy *_legacy_* old_* *_old *_old_*")},
  };
  return all;
}

const Entry& entry_of(Trait trait) {
  return *std::find_if(entries().begin(), entries().end(),
                       [&](const Entry& entry) { return entry.trait == trait; });
}

bool matches(std::string_view name, std::string_view pattern) {
  // The ends rule out nearly every pattern.
  if (pattern.front() != '*' && !name.starts_with(pattern.front())) return false;
  if (pattern.back() != '*' && !name.ends_with(pattern.back())) return false;
  const size_t star = pattern.find('*');
  if (star == std::string_view::npos) return name == pattern;
  if (!name.starts_with(pattern.substr(0, star))) return false;
  const std::string_view rest = pattern.substr(star + 1);
  if (rest.find('*') == std::string_view::npos)
    return name.size() >= star + rest.size() && name.ends_with(rest);
  return name.find(rest.substr(0, rest.size() - 1), star) != std::string_view::npos;  // `*_word_*`
}

bool has_name(const Entry& entry, std::string_view name) {
  return std::ranges::any_of(entry.names, [&](std::string_view pattern) { return matches(name, pattern); });
}

/// By the number of each trait.
std::bitset<64> traits_named(std::string_view name) {
  std::bitset<64> traits;
  for (const Entry& entry : entries()) traits.set(static_cast<size_t>(entry.trait), has_name(entry, name));
  if (names_deletion_flag(name)) traits.set(static_cast<size_t>(Trait::marks_deletion));
  if (role_by_name(name).role == TimeRole::creation) traits.set(static_cast<size_t>(Trait::keeps_first));
  return traits;
}

Assumption answer(Trait trait, bool holds, Basis basis, std::string_view subject, Span span = {}) {
  const Entry& entry = entry_of(trait);
  return {holds, basis, fmt::format(fmt::runtime(holds ? entry.claim : entry.denial), subject), span};
}

Assumption declared(const Data& meta, Trait trait, std::string_view subject) {
  if (meta.entries().empty()) return {};
  const Data& value = meta["tidemark"][entry_of(trait).key];
  return value.is_bool() ? answer(trait, value.truthy(), Basis::declared, subject, value.span())
                         : Assumption();
}

Assumption declared(const ColumnProperties* column, Trait trait) {
  return column != nullptr ? declared(column->meta, trait, column->name) : Assumption();
}

/// Only that of a merge: with `delete+insert` a key may name a group.
bool is_unique_key_of_parent(const Value& column) {
  const Table& scan = *column.table;
  if (!scan.node || scan.is_this || !scan.binding->graph().resolved(*scan.node).is_incremental) return false;
  const Write write = scan.binding->graph().write(*scan.node);
  return write.effect == WriteEffect::merges && write.key.size() == 1 &&
         plain_name(write.key.front().text) == column.name;
}

std::optional<Assumption> shown_by_snapshot(const Value& column, Trait trait) {
  const std::optional<bool> holds = trait_in_snapshot(column, trait);
  if (!holds) return std::nullopt;
  Assumption shown =
      answer(trait, *holds, Basis::shown, fmt::format("{}.{}", column.table->label, column.name));
  shown.evidence = "it is a snapshot";
  return shown;
}

}  // namespace

std::vector<std::string> table_switches() {
  return {"rows_change",
          "rows_come_late",
          "rows_are_deleted",
          std::string(entry_of(Trait::keeps_history).key),
          std::string(entry_of(Trait::is_calendar).key),
          std::string(entry_of(Trait::is_frozen).key)};
}

std::vector<std::string> column_switches() {
  std::vector<std::string> keys;
  for (int trait = 0; trait < static_cast<int>(Trait::keeps_history); ++trait)
    keys.emplace_back(entry_of(static_cast<Trait>(trait)).key);
  return keys;
}

bool name_suggests(std::string_view name, Trait trait) {
  return remembered<traits_named>(name).test(static_cast<size_t>(trait));
}

Assumption has_trait(const Value& column, Trait trait) {
  if (column.kind == Value::Kind::expression || column.name.empty()) return {};
  // A key belongs to one table. A model that joins or groups it passes the column on, but not that.
  if (trait == Trait::is_key) {
    if (column.kind != Value::Kind::input) return {};
    if (Assumption own = declared(declared_column(*column.table, column.name), trait); own.is_declared())
      return own;
    if (std::optional<Assumption> shown = shown_by_snapshot(column, trait)) return *shown;
    const std::string& table = column.table->label;
    if (names_identifier(column.name) && is_unique_key_of_parent(column)) {
      Assumption key = answer(trait, true, Basis::shown, fmt::format("{}.{}", table, column.name));
      key.evidence = "it is that model's `unique_key`";
      return key;
    }
    if (!names_key_of(column.name, table)) return {};
    return answer(trait, true, Basis::name, fmt::format("{}.{}", table, column.name));
  }

  if (column.kind == Value::Kind::reference) {
    const Binding& model = *column.table->binding;
    Assumption own = declared(declared_column(model.graph().properties(model.model), column.name), trait);
    if (own.is_declared()) return own;
  }
  const Value* at = &within_model(column);
  for (size_t models = 0; at->kind == Value::Kind::input; ++models) {
    if (models > most_models_upstream) {
      column.table->binding->note_long_chain(column.site);
      break;
    }
    if (Assumption own = declared(declared_column(*at->table, at->name), trait); own.is_declared())
      return own;
    if (at->target == nullptr) break;
    at = &within_model(*at->target);
  }
  // The first arm of a union speaks for the column, as it does for its name.
  const Value* first =
      at->kind == Value::Kind::alternatives && !at->args.empty() ? &within_model(*at->args.front()) : nullptr;
  if (first != nullptr && first->kind == Value::Kind::input) {
    if (Assumption own = declared(declared_column(*first->table, first->name), trait); own.is_declared())
      return own;
  }
  if (std::optional<Assumption> shown = shown_by_snapshot(*at, trait)) return *shown;
  for (const Value* named : {&column, at}) {
    if (named->kind != Value::Kind::expression && name_suggests(named->name, trait))
      return answer(trait, true, Basis::name, named->name);
  }
  return {};
}

Assumption has_trait(const Graph& graph, NodeId node, std::string_view column, Trait trait) {
  if (Assumption own = declared(declared_column(graph.properties(node), column), trait); own.is_declared())
    return own;
  return has_trait(column, trait);
}

Assumption has_trait(std::string_view name, Trait trait) {
  return name_suggests(name, trait) ? answer(trait, true, Basis::name, name) : Assumption();
}

Assumption has_trait(const Graph& graph, NodeId node, Trait trait) {
  const std::string label = graph.node(node).display_name();
  if (Assumption own = declared(graph.resolved(node).config["meta"], trait, label); own.is_declared())
    return own;
  return has_name(entry_of(trait), to_lower(graph.node(node).name)) ? answer(trait, true, Basis::name, label)
                                                                    : Assumption();
}

Assumption is_run_date(const Graph& graph, NodeId model, std::string_view parameter) {
  const Data& listed = declaration(graph, model, "run_dates");
  const bool moves = listed.is_null() ? names_run_date(parameter) : contains(listed.strings(), parameter);
  return {moves, listed.is_null() ? Basis::name : Basis::declared,
          fmt::format("`{}` {}", parameter, moves ? "moves with each run" : "is the same on every run"),
          listed.span()};
}

}  // namespace tidemark
