#include "compiler/source/parallel.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "compiler/platform/threads.h"

namespace tidemark {
namespace {

// Address space only: a page costs memory once it is touched.
constexpr size_t full_stack_size = size_t{256} << 20U;
constexpr size_t smallest_stack_size = size_t{16} << 20U;

std::atomic<unsigned> thread_count = 0;
/// Zero outside `with_deep_stack` and the crew.
thread_local size_t own_stack_size = 0;

/// Under a cap on memory a smaller stack does the work, unless the project's chains are very long.
void settle_on_stack(size_t size) {
  own_stack_size = size;
  if (size == full_stack_size) return;
  platform::exit_on_stack_overflow("error: out of memory\n  = help: raise the limit, such as `ulimit -v`\n",
                                   2);
}

using Work = std::function<void(size_t begin, size_t end)>;

class Job {
 public:
  Job(size_t count, size_t threads, const Work& work) : count_(count), threads_(threads), work_(work) {}

  void run() {
    try {
      for (Share share = take_share(); share.begin < share.end; share = take_share())
        work_(share.begin, share.end);
    } catch (...) {
      next_ = count_;
      const std::lock_guard lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
    }
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct Share {
    size_t begin;
    size_t end;
  };

  /// Neighbouring models have the same inputs, which two threads would both work out. So a thread takes
  /// a run of them, and the runs get shorter so that all threads finish together.
  Share take_share() {
    constexpr size_t longest = 32;
    constexpr size_t shares_per_thread = 8;
    const size_t left = count_ - std::min(next_.load(), count_);
    const size_t size = std::clamp<size_t>(left / (threads_ * shares_per_thread), 1, longest);
    const size_t begin = next_.fetch_add(size);
    return {begin, std::min(begin + size, count_)};
  }

  size_t count_;
  size_t threads_;
  const Work& work_;
  std::atomic<size_t> next_ = 0;
  std::mutex mutex_;
  std::exception_ptr failure_;
};

size_t threads_wanted() {
  static const unsigned cores = std::max(1U, std::thread::hardware_concurrency());
  return thread_count != 0 ? thread_count.load() : cores;
}

/// The threads that help with one job at a time. They stay, as a new one costs more than a small job does.
class Crew {
 public:
  /// Runs the job on this thread and on up to `helpers` others; alone if the crew is at work already.
  void share(Job& job, size_t helpers) {
    if (!offer(job, helpers)) return job.run();
    job.run();
    std::unique_lock lock(mutex_);
    free_seats_ = 0;
    has_left_.wait(lock, [&] { return at_work_ == 0; });
    job_ = nullptr;
  }

 private:
  /// A helper's whole life.
  [[noreturn]] void help(size_t stack_size) {
    settle_on_stack(stack_size);
    std::unique_lock lock(mutex_);
    while (true) {
      has_seat_.wait(lock, [&] { return free_seats_ > 0; });
      --free_seats_;
      ++at_work_;
      lock.unlock();
      job_->run();
      lock.lock();
      if (--at_work_ == 0) has_left_.notify_one();
    }
  }

  bool offer(Job& job, size_t helpers) {
    const std::lock_guard lock(mutex_);
    if (job_ != nullptr || helpers == 0) return false;
    job_ = &job;
    free_seats_ = helpers;
    const size_t stack_size = own_stack_size;
    while (size_ < helpers &&
           platform::start_lasting_thread(stack_size, [this, stack_size] { help(stack_size); }))
      ++size_;
    has_seat_.notify_all();
    return true;
  }

  std::mutex mutex_;
  std::condition_variable has_seat_;
  std::condition_variable has_left_;
  Job* job_ = nullptr;
  size_t size_ = 0;
  size_t free_seats_ = 0;
  size_t at_work_ = 0;
};

}  // namespace

void set_thread_count(unsigned count) { thread_count = count; }

void with_deep_stack(const std::function<void()>& work) {
  if (own_stack_size != 0) return work();
  const Work once = [&](size_t /*begin*/, size_t /*end*/) { work(); };
  Job job(1, 1, once);
  const auto run = [&](size_t stack_size) {
    settle_on_stack(stack_size);
    job.run();
  };
  size_t size = full_stack_size;
  while (size >= smallest_stack_size && !platform::run_on_thread(size, [&] { run(size); })) size /= 2;
  if (size < smallest_stack_size) run(smallest_stack_size);  // On the stack that this thread has.
  job.rethrow();
}

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
  parallel_for_runs(count, [&](size_t begin, size_t end) {
    for (size_t index = begin; index < end; ++index) work(index);
  });
}

void parallel_for_runs(size_t count, const Work& work) {
  if (count == 0) return;
  // Never destroyed: its threads still wait on it when the program ends.
  static Crew* const crew = new Crew;
  const size_t threads = std::min(threads_wanted(), count);
  Job job(count, threads, work);
  with_deep_stack([&] { crew->share(job, threads - 1); });
  job.rethrow();
}

}  // namespace tidemark
