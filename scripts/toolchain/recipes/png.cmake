configure_file(${SOURCE}/scripts/pnglibconf.h.prebuilt ${GENERATED}/pnglibconf.h COPYONLY)
static_library(png SOURCES png*.c EXCEPT pngtest NEEDS z HEADERS png.h pngconf.h ${GENERATED}/pnglibconf.h
               DEFINITIONS PNG_ARM_NEON_OPT=0)
if(EMSCRIPTEN)
  target_compile_options(png PRIVATE -sSUPPORT_LONGJMP=wasm)
endif()
