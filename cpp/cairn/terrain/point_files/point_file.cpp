#include "cairn/terrain/point_files/point_file.hpp"

#include "cairn/base/error.hpp"

namespace cairn {

Job<> PointFile::read(const FileTree& files, PointSink sink) const {
  const std::unique_ptr<ByteSource> source = files.open(path);
  Job<> reading = read_points(*source, table, std::move(sink));
  while (!reading.step({})) co_yield reading.progress();
  in_file(extent.name, [&] { reading.finish(); });
}

}  // namespace cairn
