#include "compiler/assumptions/names.h"

#include <algorithm>
#include <string>

#include "compiler/assumptions/name_memo.h"
#include "compiler/functions/units.h"
#include "compiler/source/text.h"
#include "compiler/source/word_set.h"

namespace tidemark {
namespace {

const WordSet& load_words() {
  static const WordSet words(
      "loaded load ingested ingestion ingest synced sync extracted extraction batched inserted imported etl "
      "elt landed replicated emitted partitiontime partitiondate collector carga");
  return words;
}

const WordSet& change_words() {
  static const WordSet words(
      "updated update updt upd modified modification modify changed change edited mtime modstamp "
      "systemmodstamp");
  return words;
}

/// Words that say nothing of what the time is about.
bool is_neutral(std::string_view word) {
  static const WordSet words(
      "at on ts dt dts date time timestamp tstamp datetime dttm utc ntz tz last latest row record rec sys "
      "system source src raw data db dw dwh meta metadata audit dbt fivetran sdc airbyte ab cdc hevo dlt "
      "file");
  return words.has(word);
}

bool has_only_neutral_words_beside(std::string_view name, const WordSet& telling) {
  const std::vector<std::string_view> words = words_of(name);
  return std::all_of(words.begin(), words.end(),
                     [&](std::string_view word) { return is_neutral(word) || telling.has(word); });
}

std::string_view last_word(std::string_view name) {
  const std::vector<std::string_view> words = words_of(name);
  return words.empty() ? "" : words.back();
}

/// `last_modified` and `_fivetran_synced` are times, though no word says so; `is_updated` is not.
bool is_bare_participle(std::string_view name) {
  const std::string_view word = last_word(name);
  return !name.starts_with("is_") && !name.starts_with("has_") &&
         (word.ends_with("modified") || word.ends_with("updated") ||
          (name.find("last") != std::string_view::npos && word.ends_with("update")) ||
          is_one_of(word, {"created", "synced", "loaded", "inserted", "ingested", "changed"}));
}

/// The `modified` of `lastmodifieddate`: a word without the words for time that are glued to it.
std::string_view unglued(std::string_view word) {
  for (const std::string_view prefix : {"sys", "date", "time", "last"}) {
    if (word.starts_with(prefix)) word.remove_prefix(prefix.size());
  }
  for (const std::string_view suffix : {"utc", "stamp", "time", "date", "dt", "ts", "at", "on"}) {
    const bool is_whole =
        word == "update" || word == "creation" || word == "modification" || word == "ingestion";
    if (!is_whole && word.ends_with(suffix)) word.remove_suffix(suffix.size());
  }
  return word;
}

Role role_of_glued(std::string_view name) {
  static const WordSet change("mod atualizacao actualizacion");
  const std::vector<std::string_view> words = words_of(name);
  for (const std::string_view glued : words) {
    const std::string_view word = unglued(glued);
    if (change_words().has(word) || change.has(word)) return {TimeRole::change, words.size() == 1};
    if (load_words().has(word)) return {TimeRole::load, words.size() == 1};
  }
  return names_creation(name) ? Role{TimeRole::creation, true} : Role();
}

/// Whether `rows` is `thing` or its plural.
bool is_plural_of(std::string_view rows, std::string_view thing) {
  if (rows.starts_with(thing)) return is_one_of(rows.substr(thing.size()), {"", "s", "es"});
  return thing.ends_with('y') && rows == std::string(thing.substr(0, thing.size() - 1)) + "ies";
}

Role read_role(std::string_view name) {
  static const WordSet perhaps_load(
      "saved stored persisted indexed received arrived arrival uploaded upload processed processing fetched "
      "scraped scrape crawled crawl retrieved acquired file "
      "refreshed refresh captured written insert insertion import export exported extract snapshot run batch "
      "execution partition commit committed cdc dbt audit suffix sdc airbyte fivetran kafka");
  if (!is_time(type_by_name(name))) return {};
  if (load_words().has_word_of(name))
    return {TimeRole::load, has_only_neutral_words_beside(name, load_words())};
  if (change_words().has_word_of(name)) {
    return {TimeRole::change, has_only_neutral_words_beside(name, change_words())};
  }
  if (perhaps_load.has_word_of(name)) return {TimeRole::load, false};
  if (const Role glued = role_of_glued(name); glued.role != TimeRole::unknown) return glued;
  // Hive's customary partition names are as often the day of the load as that of the event.
  if (is_one_of(name, {"dt", "ds"})) return {};
  const bool is_bare = is_one_of(name, {"ts", "time", "timestamp", "datetime", "_ts", "_timestamp"});
  // Loaders set their own columns apart with a leading underscore.
  if (name.starts_with('_') && !is_bare) return {TimeRole::load, false};
  return {TimeRole::event, !is_bare};
}

ValueType number_or_time_by_name(std::string_view name) {
  static const WordSet numbers(
      "id key sk number num no nr seq sequence version height slot offset index lsn epoch unix ms millis "
      "micros seconds secs count amount ano mes price total cost fee quantity qty revenue balance");
  static const WordSet others("by name type zone flag code status hash of per days hours minutes months");
  static const WordSet moments(
      "at ts timestamp tstamp time datetime dttm dts hour minute modstamp systemmodstamp partitiontime "
      "mtime");
  static const WordSet days("date day dt ds week month quarter fecha datum partitiondate");

  const std::string_view last = last_word(name);
  if (numbers.has(last) || last == "year") return ValueType::number;
  if (others.has(last) || name.starts_with("is_")) return ValueType::unknown;
  if (moments.has_word_of(name) || is_bare_participle(name)) return ValueType::timestamp;
  if (days.has_word_of(name) || last == "on") return ValueType::date;
  if (last.ends_with("time") || last.ends_with("timestamp") || last.ends_with("edat")) {
    return ValueType::timestamp;
  }
  const bool is_other_word = last.ends_with("idate") || last.ends_with("update") || last == "mandate";
  return last.ends_with("date") && !is_other_word ? ValueType::date : ValueType::unknown;
}

ValueType read_type(std::string_view name) {
  const ValueType type = number_or_time_by_name(name);
  const bool is_flag = is_one_of(stem_of(name), {"is", "has", "was", "can"}) || last_word(name) == "deleted";
  return is_flag && !is_time(type) ? ValueType::boolean : type;
}

bool ends_in_identifier(std::string_view name) {
  static const WordSet words("id key sk pk uuid guid hash number no");
  return words.has(last_word(name));
}

}  // namespace

Role role_by_name(std::string_view name) { return remembered<read_role>(name); }

ValueType type_by_name(std::string_view name) { return remembered<read_type>(name); }

TimeUnit grain_by_name(std::string_view name) {
  const ValueType type = type_by_name(name);
  if (!is_time(type)) return TimeUnit::none;
  for (const std::string_view word : words_of(name)) {
    if (unit_spelled_out(word) >= TimeUnit::minute && !word.ends_with('s')) return unit_spelled_out(word);
  }
  return type == ValueType::date ? TimeUnit::day : TimeUnit::none;
}

std::string_view name_of(TimeRole role) {
  switch (role) {
    case TimeRole::load: return "load time";
    case TimeRole::change: return "change time";
    case TimeRole::creation: return "creation time";
    case TimeRole::event: return "business or event time";
    case TimeRole::unknown: break;
  }
  return "value of unknown role";
}

bool names_run_date(std::string_view name) {
  static const WordSet moving(
      "run execution exec logical batch interval ds today yesterday current processing process partition "
      "target load");
  static const WordSet times("start end from to day hour month prev next nodash");
  const std::string lower = to_lower(name);
  const std::vector<std::string_view> words = words_of(lower);
  return moving.has_word_of(lower) && std::all_of(words.begin(), words.end(), [](std::string_view word) {
           return moving.has(word) || times.has(word) || is_neutral(word);
         });
}

bool names_plain_day(std::string_view name) {
  static const WordSet day("day");
  return type_by_name(name) == ValueType::date && has_only_neutral_words_beside(name, day);
}

bool names_creation(std::string_view name) {
  const std::vector<std::string_view> words = words_of(name);
  return std::any_of(words.begin(), words.end(), [](std::string_view word) {
    return is_one_of(unglued(word), {"created", "creation", "create"});
  });
}

bool names_identifier(std::string_view name) { return remembered<ends_in_identifier>(name); }

bool names_audit_stamp(std::string_view name) {
  static const WordSet words(
      "updated modified loaded inserted created built processed synced etl dbt refreshed");
  return words.has_word_of(name);
}

bool names_deletion_flag(std::string_view name) {
  static const WordSet deleted("deleted isdeleted delete deletion removed tombstone discarded deletedat");
  static const WordSet flags("is flag flg ind soft marked");
  if (!deleted.has_word_of(name)) return false;
  const std::vector<std::string_view> words = words_of(name);
  return std::all_of(words.begin(), words.end(), [](std::string_view word) {
    return deleted.has(word) || flags.has(word) || is_neutral(word);
  });
}

bool names_deleted_state(std::string_view text) { return is_one_of(to_lower(text), {"delete", "deleted"}); }

bool names_key_of(std::string_view column, std::string_view table) {
  if (is_one_of(column, {"id", "uuid", "pk", "_id"})) return true;
  if (!names_identifier(column)) return false;
  std::vector<std::string_view> thing = words_of(column);
  thing.pop_back();
  const std::string lower = to_lower(table);
  const std::vector<std::string_view> rows = words_of(lower);
  // All of the name counts: `parent_order_id` is not the key of `orders`.
  return !thing.empty() && thing.size() <= rows.size() && is_plural_of(rows.back(), thing.back()) &&
         std::equal(thing.rbegin() + 1, thing.rend(), rows.rbegin() + 1);
}

bool names_parent_of(std::string_view column, std::string_view table) {
  return names_identifier(column) && contains(words_of(table), stem_of(column));
}

bool names_event_of(std::string_view time, std::string_view table) {
  constexpr size_t root_length = 4;
  const std::string_view root = stem_of(time).substr(0, root_length);
  const std::string lower = to_lower(table);
  return root.size() == root_length &&
         std::ranges::any_of(words_of(lower), [&](std::string_view word) { return word.starts_with(root); });
}

bool name_different_things(std::string_view a, std::string_view b) {
  return !stem_of(a).empty() && !stem_of(b).empty() && stem_of(a) != stem_of(b);
}

std::string_view stem_of(std::string_view name) {
  const std::vector<std::string_view> words = words_of(name);
  return words.size() > 1 ? words.front() : "";
}

}  // namespace tidemark
