# The compilers and native libraries. `npm start` installs these; for plain CMake, create it yourself.
name: cairn
channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten=4.0.9
  - clang-tools=21.1
  - cmake=4.4
  - ninja=1.13
  - make=4.4
  - ccache=4.14
  - sqlite=3.53
  # The same PROJ as in WASM, so that both choose the same datum operations.
  - proj=9.1.1
  - geotiff=1.7.1
  - libtiff=4.5.1
  - laszip=3.4.3
  - yaml-cpp=0.8.0
  - pugixml=1.15
  - libpng=1.6
  - libwebp-base=1.6
  - libzip=1.12
  - eigen=5.0
  - fast_float=8.1
  - fmt=12.2
  - nlohmann_json=3.12
  - cli11=2.7
  - catch2=3.16
