#include "compiler/facts/drafts.h"

#include <utility>

namespace tidemark {

void WaitingDrafts::put(RenderMode mode, std::vector<Draft> drafts) {
  const std::lock_guard lock(mutex_);
  (mode == RenderMode::first_run ? first_run_ : incremental_) = std::move(drafts);
}

void WaitingDrafts::parse(const SqlSyntax& syntax) {
  const std::lock_guard lock(mutex_);
  if (first_run_.empty() || first_run_.front().rendering.fault) return;
  const std::string& first_text = first_run_.front().rendering.sql.text;
  first_run_.front().parsed = sql::parse_query(first_text, syntax);
  for (Draft& draft : incremental_) {
    // The binder gives a run of the same text the first one's tree.
    const std::string& text = draft.rendering.sql.text;
    if (!draft.rendering.fault && text != first_text) draft.parsed = sql::parse_query(text, syntax);
  }
}

std::vector<Draft> WaitingDrafts::take(RenderMode mode) {
  if (mode != RenderMode::first_run && mode != RenderMode::incremental) return {};
  const std::lock_guard lock(mutex_);
  return std::exchange(mode == RenderMode::first_run ? first_run_ : incremental_, {});
}

void WaitingDrafts::clear() {
  const std::lock_guard lock(mutex_);
  first_run_.clear();
  incremental_.clear();
}

}  // namespace tidemark
