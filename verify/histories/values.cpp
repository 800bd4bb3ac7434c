#include "verify/histories/values.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/adapter/batch_time.h"
#include "compiler/source/text.h"
#include "compiler/source/word_set.h"

namespace tidemark::verify {
namespace {

using namespace std::chrono;

constexpr minutes time_to_load{2};
constexpr size_t most_mentions = 3;
/// Later than that of any row of a history.
constexpr size_t spare_serial = 99;

std::string printed(Time time, const Domain& domain) {
  const year_month_day date(floor<days>(time));
  switch (domain.numbering) {
    case Numbering::unix_time: return std::to_string(time.time_since_epoch().count());
    case Numbering::day_number: return replace_all(format_date(time), "-", "");
    case Numbering::year: return std::to_string(static_cast<int>(date.year()));
    case Numbering::month: return std::to_string(static_cast<unsigned>(date.month()));
    case Numbering::day: return std::to_string(static_cast<unsigned>(date.day()));
    default: return domain.type == ValueType::date ? format_date(time) : format_time(time);
  }
}

/// Identifiers of different things look different: orders are 101, 102, and customers 201, 202.
std::string number_for(const Domain& domain, size_t serial) {
  const size_t step = domain.index % 9 + 1;
  auto number = static_cast<int64_t>(domain.rank > 0 ? 100 * domain.rank + serial
                                                     : 1000 * domain.namesakes + 10 * (serial - 1) + step);
  if (domain.least && *domain.least > static_cast<int64_t>(step))
    number = *domain.least + static_cast<int64_t>(serial);
  return std::to_string(domain.most ? std::min(number, *domain.most) : number);
}

/// `status_01`: it sorts as its serial does.
std::string text_for(const Domain& domain, size_t serial) {
  const std::vector<std::string_view> words = words_of(domain.columns.front()->name);
  const std::string text =
      fmt::format("{}{:02}", words.empty() ? "v" : words.back(), 100 * domain.namesakes + serial);
  return domain.separator.empty() ? text : text + "a" + domain.separator + text + "b";
}

Cell fresh_value(const Domain& domain, size_t serial, bool has_digits_for_text = false) {
  if (domain.type == ValueType::boolean) return "false";
  if (domain.type == ValueType::list) return fmt::format("[{0}1, {0}2]", number_for(domain, serial));
  return domain.type == ValueType::number || domain.is_parsed || has_digits_for_text
             ? number_for(domain, serial)
             : text_for(domain, serial);
}

bool is_accepted(const Domain& domain, const Cell& value) {
  return !value || domain.accepted.empty() || contains(domain.accepted, *value);
}

}  // namespace

Time cut_to(Time time, TimeUnit grain) {
  const sys_days day = floor<days>(time);
  if (grain == TimeUnit::week) return day - (weekday(day) - Monday);
  if (grain == TimeUnit::quarter) {
    const auto month = static_cast<int>(static_cast<unsigned>(year_month_day(day).month()));
    return start_of(TimeUnit::month, time, -((month - 1) % 3));
  }
  return grain >= TimeUnit::hour ? start_of(grain, time) : time;
}

Times times_at(Time moment) { return {moment, moment, moment + time_to_load}; }

Cell time_cell(const Column& column, const Times& times) {
  Time time = times.business;
  if (column.role.role == TimeRole::change) time = times.change;
  if (column.role.role == TimeRole::load) time = times.load;
  if (column.lies_ahead && !column.tracks_arrival()) time += days(365);
  return printed(cut_to(time, column.grain), *column.domain);
}

Cell usual_value(const Domain& domain, size_t serial, bool has_digits_for_text) {
  if (!domain.wanted.empty()) return domain.wanted[serial % domain.wanted.size()];
  if (!domain.accepted.empty()) return domain.accepted[serial % domain.accepted.size()];
  return fresh_value(domain, serial, has_digits_for_text);
}

std::vector<Cell> unusual_values(const Domain& domain) {
  const auto is_filtered = [](const Column* column) { return column->is_filtered; };
  if (domain.columns.empty() || domain.is_time() ||
      std::any_of(domain.columns.begin(), domain.columns.end(), is_filtered))
    return {};
  std::vector<Cell> values(domain.mentioned.begin(), domain.mentioned.end());
  values.resize(std::min(values.size(), most_mentions));
  if (!domain.wanted.empty()) {
    values.push_back(fresh_value(domain, spare_serial));
    if (domain.type == ValueType::boolean) values.emplace_back("true");
  }
  if (domain.least) values.emplace_back(std::to_string(*domain.least - 1));
  if (domain.most) values.emplace_back(std::to_string(*domain.most + 1));
  std::erase_if(values, [&](const Cell& value) {
    return contains(domain.wanted, value) || !is_accepted(domain, value);
  });
  return values;
}

Cell changed_value(const Domain& domain, const Cell& before, size_t serial, bool has_digits_for_text) {
  if (domain.type == ValueType::boolean && domain.wanted.empty()) return before == "true" ? "false" : "true";
  const Cell next = usual_value(domain, serial, has_digits_for_text);
  return next != before ? next : usual_value(domain, serial + 1, has_digits_for_text);
}

}  // namespace tidemark::verify
