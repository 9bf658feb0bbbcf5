# Options for all of Cairn's own code.
add_library(cairn_options INTERFACE)
target_include_directories(cairn_options INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/cpp>)
# A fused multiply-add rounds differently, and WebAssembly has none.
target_compile_options(cairn_options INTERFACE -ffp-contract=off)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
if(EMSCRIPTEN)
  # Everything linked together must agree on these; see scripts/toolchain/recipes/CMakeLists.txt.
  target_compile_options(cairn_options INTERFACE -fwasm-exceptions -msimd128 -Wno-version-check)
  target_link_options(cairn_options INTERFACE -fwasm-exceptions -msimd128 -Wno-version-check)
else()
  find_package(Threads REQUIRED)
  target_link_libraries(cairn_options INTERFACE Threads::Threads)
endif()

# Most of a file's compile time goes on headers and templates that its neighbours use too. So the files of each folder
# are compiled together, up to ten at a time, and their private names must not clash.
option(CAIRN_UNITY "Compile the files of a folder as one" ON)
function(cairn_unity target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CAIRN_UNITY} UNITY_BUILD_MODE GROUP)
  # So that every checkout shares one compiler cache.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_RELOCATABLE ON)
  get_target_property(sources ${target} SOURCES)
  foreach(path ${sources})
    cmake_path(GET path PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    file(GLOB neighbours ${folder}/*.cpp)
    list(LENGTH neighbours count)
    list(FIND neighbours ${path} index)
    math(EXPR unit "${index} * ((${count} + 9) / 10) / ${count}")
    set_source_files_properties(${path} PROPERTIES UNITY_GROUP ${name}_${unit})
  endforeach()
endfunction()

# Gives an option to some of a target's units, by their names. On the files themselves, it would have each compiled alone.
function(cairn_unit_options target option)
  list(TRANSFORM ARGN REPLACE ".+" "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_\\0_cxx.cxx")
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS ${option})
endfunction()

# Makes cairn::NAME of the folder cpp/cairn/NAME. The other arguments go to target_link_libraries.
function(cairn_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS cairn/${name}/*.cpp)
  add_library(cairn_${name} STATIC ${sources})
  cairn_unity(cairn_${name})
  target_link_libraries(cairn_${name} PUBLIC cairn_options ${ARGN})
  add_library(cairn::${name} ALIAS cairn_${name})
  set_target_properties(cairn_${name} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY CAIRN_LIBRARIES cairn_${name})
endfunction()

# Lets a target's code take a text file as a string literal: #include "NAME.inc".
function(cairn_embed target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded/${target})
  foreach(path ${ARGN})
    file(READ ${path} text)
    cmake_path(GET path FILENAME name)
    file(CONFIGURE OUTPUT ${folder}/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  target_include_directories(${target} PRIVATE ${folder})
endfunction()

function(cairn_link_wasm target)
  # PROJ recurses deeply. Without dynamic execution, the module runs under a strict Content-Security-Policy.
  target_link_options(${target} PRIVATE -O2 -sSTACK_SIZE=1MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB
                      -sDYNAMIC_EXECUTION=0)
endfunction()

# Makes NAME.mjs and NAME.wasm from the folder cpp/bindings/NAME, for a worker in a browser or in Node. The other
# arguments go to target_link_libraries. For `npm run dev`, NAME-draft links the same code without optimising it again.
function(cairn_wasm_module name)
  file(GLOB sources CONFIGURE_DEPENDS bindings/${name}/*.cpp)
  add_library(${name}_bindings OBJECT ${sources})
  cairn_unity(${name}_bindings)
  target_link_libraries(${name}_bindings PUBLIC ${ARGN})

  add_executable(${name})
  add_executable(${name}-draft EXCLUDE_FROM_ALL)
  foreach(module ${name} ${name}-draft)
    set_target_properties(${module} PROPERTIES OUTPUT_NAME ${name} SUFFIX .mjs)
    target_link_libraries(${module} PRIVATE embind common_bindings ${name}_bindings)
    cairn_link_wasm(${module})
    # The caller hands over the compiled module, so the glue needs nothing from its environment.
    target_link_options(${module} PRIVATE -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=worker
                        -sINCOMING_MODULE_JS_API=instantiateWasm,preRun,print,printErr)
  endforeach()
  set_target_properties(${name}-draft PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/draft)
  target_link_options(${name}-draft PRIVATE -O1 -sASSERTIONS=0 --profiling-funcs)
endfunction()
