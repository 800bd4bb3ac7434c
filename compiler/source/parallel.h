#pragma once

#include <cstddef>
#include <functional>

namespace tidemark {

/// Sets how many threads `parallel_for` uses. 0, the default, is one per core.
void set_thread_count(unsigned count);

/// Calls `work` on a stack that is deep enough for the longest chain of models that the limits allow.
void with_deep_stack(const std::function<void()>& work);

/// Calls `work` for each index below `count`, on deep stacks. Rethrows the first exception. A call from
/// within one that has the other threads runs in place.
void parallel_for(size_t count, const std::function<void(size_t)>& work);

/// The same, with one call for each run of neighbouring indices, from `begin` up to `end`.
void parallel_for_runs(size_t count, const std::function<void(size_t begin, size_t end)>& work);

}  // namespace tidemark
