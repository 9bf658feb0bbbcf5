name: cairn
channels:
  - conda-forge
  - nodefaults
dependencies:
  # What the npm scripts install.
  - emscripten=4.0.9
  - clang-tools=21.1
  - cmake=4.4
  - ninja=1.13
  - make=4.4
  - ccache=4.14
  - eigen=5.0
  - fast_float=8.1
  - fmt=12.2
  - nlohmann_json=3.12
  - cli11=2.7
  - catch2=3.16
  # For plain CMake. The npm scripts compile these instead, at the versions in libraries.ts.
  - proj=9.1.1
  - sqlite=3.53
  - geotiff=1.7.1
  - libtiff=4.5.1
  - laszip=3.4.3
  - yaml-cpp=0.8.0
  - pugixml=1.15
  - libpng=1.6
  - libwebp-base=1.6
  - libzip=1.12
  - shapelib=1.6
  - geographiclib-cpp=2
  # The native program alone links this. The npm scripts use the copy that comes with cmake.
  - libcurl=8
