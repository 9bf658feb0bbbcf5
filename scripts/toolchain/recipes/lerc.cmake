static_library(Lerc SMALL UNITY 30 SOURCES src/LercLib/*.cpp src/LercLib/Lerc1Decode/*.cpp FOLDERS src/LercLib/include
               DEFINITIONS LERC_STATIC)
