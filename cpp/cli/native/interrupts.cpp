#include <array>
#include <csignal>
#include <tuple>
#include <vector>

#include <unistd.h>

#include "cli/draft.hpp"

namespace {

constexpr std::array interrupts{SIGINT, SIGTERM, SIGHUP};

/// Never destroyed, since a signal can come as the program ends.
std::vector<const char*>& drafts() {
  static auto* const paths = new std::vector<const char*>();
  return *paths;
}

void remove_drafts_and_end(int interrupt) {
  for (const char* path : drafts()) unlink(path);
  // Ending by the signal itself tells a shell to stop its script too.
  std::ignore = std::signal(interrupt, SIG_DFL);
  std::ignore = std::raise(interrupt);
}

/// With the signals held back, so that the handler never meets a list that is half changed. No other thread runs while
/// files are written.
template <class Change>
void change_drafts(Change change) {
  sigset_t held;
  sigset_t before;
  sigemptyset(&held);
  for (const int interrupt : interrupts) sigaddset(&held, interrupt);
  pthread_sigmask(SIG_BLOCK, &held, &before);
  change(drafts());
  for (const int interrupt : interrupts) {
    // As under nohup.
    if (std::signal(interrupt, remove_drafts_and_end) == SIG_IGN) std::ignore = std::signal(interrupt, SIG_IGN);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace

void remove_if_interrupted(const char* path) {
  change_drafts([&](std::vector<const char*>& paths) { paths.push_back(path); });
}

void keep_if_interrupted(const char* path) {
  change_drafts([&](std::vector<const char*>& paths) { std::erase(paths, path); });
}
