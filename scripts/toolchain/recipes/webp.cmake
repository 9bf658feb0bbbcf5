# The decoder alone.
plain_library(webpdecoder SOURCES src/dec/*.c src/dsp/*.c src/utils/*.c)
get_target_property(sources webpdecoder SOURCES)
list(FILTER sources EXCLUDE REGEX "(_mips|_msa|_neon|_sse|enc|cost|ssim)[^/]*$")
set_target_properties(webpdecoder PROPERTIES SOURCES "${sources}")
target_include_directories(webpdecoder PRIVATE ${SOURCE})
install(DIRECTORY ${SOURCE}/src/webp TYPE INCLUDE)
