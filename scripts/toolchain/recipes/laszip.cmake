static_library(laszip SOURCES src/*.cpp EXCEPT "laszipper|lasunzipper" FOLDERS include
               DEFINITIONS LASZIPDLL_EXPORTS UNORDERED HAVE_UNORDERED_MAP)
install(DIRECTORY ${SOURCE}/include/laszip TYPE INCLUDE)
