#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cairn/floorplan/model.hpp"
#include "cairn/floorplan/twister.hpp"

namespace cairn::floorplan {

struct Distribution {
  enum class Kind : std::uint8_t { uniform, discrete, normal };

  Kind kind = Kind::uniform;
  /// Those to pick from, or a normal's mean and standard deviation.
  std::vector<double> values;
  std::vector<double> probabilities;

  double draw(NumpyRandom& random) const;
};

/// A .variation file, with the model that it imports.
class Variants {
 public:
  Variants(const FileTree& files, const FileName& name);

  /// The model named `<model>_<seed>`, with one value drawn for each line in turn.
  [[nodiscard]] Model draw(std::int64_t seed) const;

  /// One line of the file: a variable, or an attribute of an element.
  struct Line {
    std::string owner;
    /// Empty for a variable.
    std::string attribute;
    Distribution distribution;
    Place place;
  };

 private:
  Model model_;
  std::vector<Line> lines_;
};

}  // namespace cairn::floorplan
