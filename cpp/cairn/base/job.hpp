#pragma once

#include <chrono>
#include <coroutine>
#include <exception>
#include <functional>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

namespace cairn {

struct Progress {
  /// A literal, such as "Finding the route".
  std::string_view stage;
  /// How much of this stage is done, from 0 to 1.
  double fraction = 0;
};

namespace detail {

/// The part of a job's state that does not depend on its result type.
struct JobState {
  std::coroutine_handle<> coroutine;
  JobState* awaited = nullptr;
  Progress progress;
  std::exception_ptr failure;

  /// Runs the innermost unfinished job to its next pause.
  void advance() {
    JobState* innermost = this;
    while (innermost->awaited != nullptr && !innermost->awaited->coroutine.done()) innermost = innermost->awaited;
    innermost->awaited = nullptr;
    innermost->coroutine.resume();
    if (innermost != this && !innermost->progress.stage.empty()) progress = std::exchange(innermost->progress, {});
  }

  // NOLINTBEGIN(readability-convert-member-functions-to-static): the compiler calls these on an instance.
  std::suspend_always initial_suspend() { return {}; }
  std::suspend_always final_suspend() noexcept { return {}; }
  // NOLINTEND(readability-convert-member-functions-to-static)
  void unhandled_exception() { failure = std::current_exception(); }
  std::suspend_always yield_value(Progress reached) {
    progress = reached;
    return {};
  }
};

template <class Result>
struct JobResult : JobState {
  std::optional<Result> result;
  void return_value(Result value) { result.emplace(std::move(value)); }
};

template <>
struct JobResult<void> : JobState {
  void return_void() {}
};

}  // namespace detail

/// Long work that can pause. A worker cannot hear a cancel from inside a C++ call, so it calls `step` and looks at its
/// messages in between; to cancel, destroy the job.
///
/// A job is a coroutine: it pauses at `co_yield Progress{...}` and runs another job with `co_await`. Nothing runs until
/// the first step, so whatever it was given by reference must outlive it.
template <class Result = void>
class [[nodiscard]] Job {
 public:
  struct promise_type : detail::JobResult<Result> {
    Job get_return_object() {
      this->coroutine = std::coroutine_handle<promise_type>::from_promise(*this);
      return Job(*this);
    }
  };

  Job(Job&& other) noexcept : state_(std::exchange(other.state_, nullptr)) {}
  Job& operator=(Job&& other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job() {
    if (state_ != nullptr) state_->coroutine.destroy();
  }

  /// Works until the first pause after `budget` has passed. Returns whether the job has ended.
  bool step(std::chrono::milliseconds budget) {
    const auto deadline = std::chrono::steady_clock::now() + budget;
    while (!state_->coroutine.done()) {
      state_->advance();
      if (std::chrono::steady_clock::now() >= deadline) break;
    }
    return state_->coroutine.done();
  }

  [[nodiscard]] Progress progress() const { return state_->progress; }

  /// Does whatever work is left, then returns the result or throws what the job threw.
  Result finish() {
    while (!state_->coroutine.done()) state_->advance();
    if (state_->failure) std::rethrow_exception(state_->failure);
    if constexpr (!std::is_void_v<Result>) return std::move(state_->result).value();
  }

  [[nodiscard]] bool await_ready() const { return false; }
  template <class Parent>
  void await_suspend(std::coroutine_handle<Parent> parent) {
    parent.promise().awaited = state_;
  }
  Result await_resume() { return finish(); }

 private:
  explicit Job(promise_type& state) : state_(&state) {}

  promise_type* state_;
};

/// Runs a job to its end, reporting several times a second if there is anyone to tell.
template <class Result>
Result run(Job<Result> job, const std::function<void(Progress)>& on_progress) {
  while (on_progress && !job.step(std::chrono::milliseconds(100))) on_progress(job.progress());
  return job.finish();
}

/// Calls `work(0)` to `work(count - 1)`, pausing after each.
template <class Work>
Job<> for_each_index(std::string_view stage, int count, Work work) {
  for (int index = 0; index < count; ++index) {
    work(index);
    co_yield Progress{stage, static_cast<double>(index + 1) / count};
  }
}

}  // namespace cairn
