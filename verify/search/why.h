#pragma once

#include "verify/histories/history.h"
#include "verify/inputs/setup.h"
#include "verify/runs/database.h"
#include "verify/runs/last_run.h"

namespace tidemark::verify {

/// How the last run of a story comes to leave a row wrong, or to fail on its rows.
struct Explanation {
  std::string why;  ///< Empty if the replay does not tell.
  std::vector<std::string> notes;
  InputColumns deciding;                    ///< Those that the tests in `why` read.
  std::vector<std::string> stored_columns;  ///< The same among the table's own.
  bool keeps_old_version = false;           ///< The table has the changed row too, as a full refresh does.
};

/// It goes by whether the table had the row before, whether the run selects it, and which test decides that.
/// The database must be as it is just before the run.
Explanation explain(const Story& story, const History& history, const LastRun& run, const ModelSetup& setup,
                    Database& database);

}  // namespace tidemark::verify
