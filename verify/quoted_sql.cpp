#include "verify/quoted_sql.h"

#include "compiler/source/text.h"
#include "compiler/sql/words.h"

namespace tidemark::verify {
namespace {

constexpr size_t longest_quote = 240;

}  // namespace

std::string cut_short(const std::string& text) {
  if (text.size() <= longest_quote) return text;
  // The end of a test is its bound, which says more than its middle.
  for (const std::string_view gap : {" or ", " OR ", " "}) {
    const size_t head = text.rfind(gap, longest_quote / 2);
    const size_t tail = text.find(gap, text.size() - longest_quote / 2);
    if (head != std::string::npos && tail != std::string::npos)
      return text.substr(0, head + gap.size()) + "…" + text.substr(tail);
  }
  return text;
}

std::string plain_sql(std::string_view sql, const ModelFacts& model) {
  std::string text = sql::on_one_line(sql, model.graph->adapter().syntax);
  text = replace_all(text, model.resolved->relation.text, "{{ this }}");
  for (const Table* scan : model.next_run->scans) {
    if (scan->input != nullptr && !scan->is_this && !scan->input->relation.text.empty())
      text = replace_all(text, scan->input->relation.text, scan->label);
  }
  return cut_short(replace_all(replace_all(replace_all(text, "`", ""), "( ", "("), " )", ")"));
}

std::string shortest_sql(const Site& site, const ModelFacts& model) {
  std::string rendered = plain_sql(site.text(), model);
  std::string written = plain_sql(site.span().text(), model);
  const bool is_long = rendered.size() > longest_quote * 3 / 4;
  return is_long && !written.empty() && written.size() < rendered.size() ? written : rendered;
}

}  // namespace tidemark::verify
