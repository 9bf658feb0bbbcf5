# One instrumented build serves both the Catch2 suite and the fuzzers. Any report ends the program.
option(CAIRN_SANITIZE "Build with AddressSanitizer and UBSan (needs Clang)" OFF)
if(CAIRN_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -O1 -gline-tables-only -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS _LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE)
  add_link_options(${sanitizers})
endif()
