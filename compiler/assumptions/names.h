#pragma once

#include <string_view>

#include "compiler/adapter/time_unit.h"
#include "compiler/assumptions/assumption.h"
#include "compiler/functions/types.h"

/// What a lower-case name suggests. It is the weakest evidence: declarations and SQL come first.
namespace tidemark {

enum class TimeRole { unknown, load, change, creation, event };

struct Role {
  TimeRole role = TimeRole::unknown;
  /// False where the words have another common reading: `received_at`, `password_changed_at`, a bare `ts`.
  bool is_sure = false;
  Basis basis = Basis::name;

  /// Sure, or else named by `loaded_at_field`: enough to tell it from another time of the same row.
  bool has_evidence() const { return is_sure || basis == Basis::loaded_at_field; }
  bool tracks_arrival() const { return role == TimeRole::load || role == TimeRole::change; }
  bool is_business_time() const { return role == TimeRole::creation || role == TimeRole::event; }
};

Role role_by_name(std::string_view name);
ValueType type_by_name(std::string_view name);
/// The period that a column such as `block_month` or `order_date` holds; `none` for any other.
TimeUnit grain_by_name(std::string_view name);
/// "load time", "business or event time": for messages.
std::string_view name_of(TimeRole role);

/// Whether a parameter is one that a scheduler moves on each run, unlike a fixed `start_date`.
bool names_run_date(std::string_view name);
/// A date that does not say what happened on it: `day`, `record_date`.
bool names_plain_day(std::string_view name);

/// Whether one of its words says that something was made: `created_at`, `dbt_createddate`.
bool names_creation(std::string_view name);
bool names_identifier(std::string_view name);
/// A stamp that says when a row was written, and is no part of what it means: `dbt_updated_at`.
bool names_audit_stamp(std::string_view name);
/// Whether a name is made of `deleted` and words that add nothing: `is_deleted`, `_ab_cdc_deleted_at`.
bool names_deletion_flag(std::string_view name);
/// Whether a status or an operation, in any case, says that its row was deleted.
bool names_deleted_state(std::string_view text);
/// Whether `column` looks like the primary key of `table`: `id`, or `order_id` in `stg_orders`.
bool names_key_of(std::string_view column, std::string_view table);
/// Whether `column` looks like the key of the rows' parent: `invoice_id` in `invoice_lines`.
bool names_parent_of(std::string_view column, std::string_view table);
/// Whether a time looks like that of the rows' own event: `order_date` or `ordered_at` in `orders`.
bool names_event_of(std::string_view time, std::string_view table);

/// Whether two names are about different things, as `order_date` and `ship_date` are.
bool name_different_things(std::string_view a, std::string_view b);
/// The first word of a name that has several: `block` for `block_time`.
std::string_view stem_of(std::string_view name);

}  // namespace tidemark
