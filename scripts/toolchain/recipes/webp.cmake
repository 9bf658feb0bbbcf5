# The decoder alone, in the portable C that WebAssembly runs. With an empty configuration it seeks no vector code.
file(CONFIGURE OUTPUT ${GENERATED}/src/webp/config.h CONTENT "")
static_library(webpdecoder SOURCES src/dec/*.c src/dsp/*.c src/utils/*.c FOLDERS . DEFINITIONS HAVE_CONFIG_H
               EXCEPT "_mips|_msa|_neon|_sse|enc|cost|ssim|bit_writer")
install(DIRECTORY ${SOURCE}/src/webp TYPE INCLUDE)
