#include "cli/alarm.hpp"

#include <atomic>
#include <csignal>
#include <cstring>
#include <tuple>

#include <unistd.h>

namespace {

std::atomic<const char*>& alarm_line() {
  static constinit std::atomic<const char*> line = "";
  return line;
}

void print_alarm_line(int /*signal*/) {
  const char* const line = alarm_line();
  std::ignore = write(STDOUT_FILENO, line, std::strlen(line));
}

}  // namespace

void print_after(unsigned seconds, const char* line) {
  alarm(0);
  alarm_line() = line;
  std::ignore = std::signal(SIGALRM, print_alarm_line);
  alarm(seconds);
}
