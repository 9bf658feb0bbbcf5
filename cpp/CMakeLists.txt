# No library uses one that is listed after it.
cairn_library(base dependency::fmt dependency::json PRIVATE dependency::fast_float)
cairn_library(files cairn::base dependency::yaml PRIVATE dependency::zip dependency::zstd)
cairn_library(search cairn::base)
cairn_library(badlands cairn::base)
cairn_library(obstacles cairn::files cairn::search PRIVATE cairn::badlands)
cairn_embed(cairn_obstacles cairn/obstacles/score_report.css)
cairn_library(maze cairn::files PRIVATE cairn::search dependency::eigen)
cairn_library(floorplan cairn::files)
cairn_library(variation cairn::floorplan cairn::search PRIVATE dependency::png)
set_source_files_properties(cairn/variation/json.cpp PROPERTIES COMPILE_DEFINITIONS CAIRN_VERSION="${PROJECT_VERSION}")
cairn_library(geo cairn::files dependency::proj PRIVATE dependency::geographiclib dependency::pugixml
              dependency::shapelib dependency::sqlite)
cairn_library(terrain cairn::geo PRIVATE cairn::badlands dependency::geotiff dependency::laszip dependency::png
              dependency::pugixml dependency::tiff dependency::webp dependency::zlib)
cairn_library(rover cairn::search cairn::terrain PRIVATE cairn::obstacles dependency::eigen)
# A square root that need not set errno can be vectorised.
cairn_unit_options(cairn_rover -fno-math-errno radio_0)
cairn_embed(cairn_rover cairn/rover/export/report.css cairn/rover/export/report.js)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(cairn ${cli_sources})
cairn_unity(cairn)
target_link_libraries(cairn PRIVATE cairn::maze cairn::obstacles cairn::rover cairn::variation dependency::cli11)
# Nothing in it is hot, and optimising CLI11 is slow.
target_compile_options(cairn PRIVATE -O1)
set_source_files_properties(cli/program.cpp PROPERTIES COMPILE_DEFINITIONS CAIRN_VERSION="${PROJECT_VERSION}")

if(NOT EMSCRIPTEN)
  file(GLOB native_sources CONFIGURE_DEPENDS cli/native/*.cpp)
  target_sources(cairn PRIVATE ${native_sources})
  # Only this program uses the network, so the libraries and their users need no libcurl.
  find_package(CURL 7.85 REQUIRED)
  target_link_libraries(cairn PRIVATE CURL::libcurl)
else()
  target_sources(cairn PRIVATE bindings/cli/threads.cpp bindings/cli/transport.cpp)
  set(setup_js ${CMAKE_CURRENT_SOURCE_DIR}/cli/node-setup.js)
  file(GLOB libraries_js CONFIGURE_DEPENDS bindings/cli/*.js)
  set_target_properties(cairn PROPERTIES SUFFIX .cjs LINK_DEPENDS "${setup_js};${libraries_js}")
  list(TRANSFORM libraries_js PREPEND --js-library=)
  cairn_link_wasm(cairn)
  target_link_options(cairn PRIVATE -sENVIRONMENT=node -sNODERAWFS -sEXIT_RUNTIME -sEXPORTED_RUNTIME_METHODS=ENV
                      --pre-js=${setup_js} ${libraries_js})

  add_library(common_bindings OBJECT bindings/common.cpp)
  target_link_libraries(common_bindings PUBLIC cairn::base)
  cairn_wasm_module(route cairn::rover)
  # PROJ reads its database as a file.
  target_link_options(route_bindings INTERFACE -sEXPORTED_RUNTIME_METHODS=FS,ENV)
  cairn_wasm_module(grids cairn::obstacles cairn::variation)
  cairn_wasm_module(maze cairn::maze)

  # The first route and the maze have downloads to keep to, so code with no hot loop is built for size.
  target_compile_options(cairn_files PRIVATE -Os)
  target_compile_options(cairn_geo PRIVATE -Os)
  target_compile_options(route_bindings PRIVATE -Os)
  cairn_unit_options(cairn_rover -Os driven_0 export_0 export_1 rover_0 searches_0)
  cairn_unit_options(cairn_rover -Oz json_0)
  cairn_unit_options(cairn_terrain -Os index_0 join_0)
  cairn_unit_options(cairn_terrain -Oz catalogue_0 remote_0)
  # The maze's bindings are linked first, so it gets their small copies of fmt and of the templates that others use too.
  target_sources(maze_bindings PRIVATE ${PROJECT_BINARY_DIR}/fmt.cpp)
  target_compile_options(maze_bindings PRIVATE -Oz)
  set(cold export json maze scene scene_file score safe/barrier safe/planner safe/refusal)
  list(TRANSFORM cold REPLACE ".+" "cairn/maze/\\0.cpp")
  set_source_files_properties(${cold} PROPERTIES UNITY_GROUP cold)
  cairn_unit_options(cairn_maze -Oz cold)
  cairn_unit_options(cairn_maze -Os safe_0)
endif()
