#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "cairn/base/io.hpp"

namespace cairn {

/// Where the core puts a set of files: a folder on disk, an archive or memory.
class FolderSink {
 public:
  using Writer = std::function<void(Sink&)>;

  virtual ~FolderSink() = default;

  /// `path` has `/` between folders. One that could lead outside the folder, on any system, is refused.
  void put(const std::string& path, const Writer& write);
  void put(const std::string& path, std::string_view bytes);

 private:
  virtual void store(const std::string& path, const Writer& write) = 0;
};

class MemoryFolder final : public FolderSink {
 public:
  std::map<std::string, std::string> files;

 private:
  void store(const std::string& path, const Writer& write) override;
};

}  // namespace cairn
