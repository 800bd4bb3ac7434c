#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/assumptions/arrival_time.h"
#include "compiler/assumptions/names.h"
#include "compiler/assumptions/numbered_times.h"
#include "compiler/assumptions/traits.h"
#include "compiler/functions/types.h"
#include "verify/inputs/chain.h"
#include "verify/rows.h"

namespace tidemark::verify {

struct Column;
struct InputTable;
using InputColumns = std::vector<Column*>;

/// The values of a column, and of all those that are joined to it.
struct Domain {
  size_t index = 0;
  size_t rank = 0;       ///< Among the identifiers, if it is one; from 1.
  size_t namesakes = 0;  ///< The domains before it whose values would look the same.
  InputColumns columns;
  ValueType type = ValueType::text;  ///< A `document` is made of its members.
  Numbering numbering = Numbering::none;

  std::vector<Cell> wanted;            ///< What a filter lets through, or an aggregate counts.
  std::vector<std::string> accepted;   ///< By a test.
  std::vector<std::string> mentioned;  ///< What the SQL compares it with.
  std::optional<int64_t> least;
  std::optional<int64_t> most;
  std::string separator;    ///< The SQL splits it at this.
  bool is_parsed = false;   ///< It is a text that the SQL tries to read as a number.
  bool has_parent = false;  ///< A test says that a join on it finds a row.

  bool is_time() const { return tidemark::is_time(type) || numbering != Numbering::none; }
  bool has_few_values() const { return !wanted.empty() || !accepted.empty() || type == ValueType::boolean; }
};

/// The window by which an incremental model upstream loads an input's rows.
struct Gate {
  std::string model;
  const Window* window = nullptr;
  TimeUnit grain = TimeUnit::none;  ///< What the time is cut to before it is compared.
  bool is_strict = false;           ///< A row that is level with the bound does not pass.
};

struct Column {
  InputTable* table = nullptr;
  std::string name;
  const Value* value = nullptr;  ///< Null if it is only a guess that this input has it.
  Domain* domain = nullptr;
  size_t position = 0;
  std::string type;

  /// Set for a time that is stored as text: its format, for `strftime`.
  std::string format;
  /// What a time holds in place of a null, as the end of a current version may be in the year 9999.
  Cell fixed_time;

  Column* owner = nullptr;  ///< Set for a member of a document, a struct or a list,
  std::string key;          ///< with its name there, in the SQL's case. An element has none.
  bool holds_json = false;  ///< The SQL reads its members as JSON.

  /// Which of a row's times it holds. One of unknown role is made as a business time.
  Role role;
  Assumption role_assumption;
  bool lies_ahead = false;  ///< A deadline or the like.
  /// A model upstream sets it from the clock, which says nothing of how late its rows can be.
  bool is_stamp = false;
  TimeUnit grain = TimeUnit::none;
  std::optional<Gate> gate;  ///< Set if a model upstream filters on this time.

  bool is_joined = false;
  bool is_filtered = false;   ///< The model picks a run's rows by it.
  std::string deletion_mark;  ///< What it holds once its row is deleted. For a time, any text.
  /// It does not identify its row, and the SQL does not filter, group or match by it, so any value will do.
  bool is_free = false;
  /// It would be free, but the model filters, groups or matches by it, or keeps its first value.
  bool is_held = false;
  bool is_kept = false;      ///< The model keeps the first value that it computes from it.
  bool is_row_hash = false;  ///< It stands for the rest of its row, and so changes with it.
  bool may_change = false;   ///< In an update. Of those that are held, only a status does.

  /// Its value, in DuckDB's SQL.
  std::string sql() const;
  /// Its name, after those of its owners: `payload.items[0].id`.
  std::string path() const;
  InputColumns members() const;
  bool is_element() const { return owner != nullptr && key.empty(); }
  bool is_json() const { return holds_json || (owner != nullptr && owner->is_json()); }
  bool marks_deletion() const { return !deletion_mark.empty(); }
  bool is_time() const { return domain->is_time(); }
  bool tracks_arrival() const { return is_time() && role.tracks_arrival(); }
  bool is_business_time() const { return is_time() && !role.tracks_arrival() && !lies_ahead; }
  Assumption has(Trait trait) const;
};

struct InputTable {
  std::string label;  ///< As the user calls it.
  RelationName relation;
  std::string name;  ///< In DuckDB's SQL.
  const Table* scan = nullptr;
  InputColumns columns;

  /// The model looks for its new rows. Any other input only gains rows together with such a one.
  bool is_watched = false;
  /// Only a first run takes rows from it, as from an archive, so it gains none.
  bool is_closed = false;
  bool is_optional = false;  ///< An outer join may find no row in it.
  Assumption rows_change;
  Assumption
      rows_come_late;  ///< Unless it is denied, a row can still be late within the model's own lookback.
  Assumption rows_are_deleted;
  /// Set for a snapshot, whose rows change by closing one version and opening the next.
  const Column* valid_to = nullptr;
  /// A model upstream has a load or change time for the same rows, and does not pass it on.
  std::optional<ArrivalTime> arrival_upstream;
  /// No two of its rows agree on one of these. Names suggest some of them.
  std::vector<InputColumns> keys;
  std::vector<InputColumns> tested_keys;  ///< Those that the project states.
  /// A join on one of these finds one row, unless a scenario is about finding more.
  std::vector<InputColumns> lookups;

  Column* find(std::string_view column) const;
  bool surely_has(TimeRole role) const;
  bool surely_tracks_arrival() const { return surely_has(TimeRole::change) || surely_has(TimeRole::load); }
};

/// Whether the user has declared that it is not so.
inline bool is_denied(const Assumption& assumption) { return assumption.is_declared() && !assumption.holds; }

/// From now on they hold the same values.
void link(const InputColumns& columns);
InputColumns joined_columns(const InputTable& table);
/// "`a`, `b`"
std::string names_of(const InputColumns& columns);

/// How hard the rows are made to fit the SQL. Those that fit eagerly are less like ordinary ones.
enum class Fit {
  plain,
  /// Lookups span every value, ends lie after their starts, two columns of a row never agree by chance, and
  /// filters that cannot be solved are left open.
  eager,
};

/// The tables that a chain reads, and what their rows must look like.
class Inputs {
 public:
  /// Throws a `Skip` if one of them cannot be named.
  Inputs(const Chain& chain, const Emulation& emulation, Fit fit);
  Inputs(const Inputs&) = delete;

  std::deque<InputTable> tables;
  std::deque<Column> columns;
  std::deque<Domain> domains;

  const Chain& chain() const { return chain_; }
  Fit fit() const { return fit_; }
  std::vector<const InputTable*> watched() const;
  InputTable* table_of(const Table& scan) const;
  /// The input's column that a value is; null if it is none.
  Column* column_at(const Value& value) const;

  enum class Through {
    choices,      ///< Aliases, unions, `coalesce`, `max`: what keeps a value and its type.
    conversions,  ///< Casts, `lower` and `trim` too.
  };
  /// The columns whose values a value passes on.
  InputColumns passed_on_by(const Value& value, Through through) const;
  /// The columns from which these values are computed.
  InputColumns feeding(const Values& values) const;

  /// The member at this path of a column, which is added if it is new. `value` then stands for it.
  Column& add_member(Column& owner, const std::vector<std::string>& path, const Value& value);

 private:
  InputTable& add_table(const Table& scan, const Emulation& emulation);
  void add_known_columns(const Table& scan);
  void add_column(InputTable& table, std::string_view name, const Value* value);
  Column& append_column(InputTable& table, std::string name, const Value* value);
  void place_ambiguous_column(const Value& value);

  const Chain& chain_;
  Fit fit_;
  std::vector<InputTable*> by_order_;
  std::map<const Value*, Column*> members_;
};

/// The key by which an input that is itself an incremental model keeps its rows apart; empty if it has none.
std::vector<std::string> merge_key_of(const Graph& graph, NodeId node);

/// The windows by which a model picks the rows of a run.
std::vector<const Window*> windows_of(const ModelFacts& model);

}  // namespace tidemark::verify
