#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "compiler/render/rendering.h"
#include "compiler/sql/parser.h"

namespace tidemark {

/// A rendering that is not bound yet.
struct Draft {
  Rendering rendering;
  std::optional<sql::Parsed> parsed;  ///< Nothing if that is left to the binder.
};

/// The runs of one model that were rendered ahead of their turn. Thread-safe.
class WaitingDrafts {
 public:
  void put(RenderMode mode, std::vector<Draft> drafts);
  void parse(const SqlSyntax& syntax);
  /// Empty if none are waiting.
  std::vector<Draft> take(RenderMode mode);
  void clear();

 private:
  std::mutex mutex_;
  std::vector<Draft> first_run_;
  std::vector<Draft> incremental_;
};

}  // namespace tidemark
