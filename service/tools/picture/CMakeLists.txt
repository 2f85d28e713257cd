pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
find_file(WARY_FONT_FILE DejaVuSans.ttf REQUIRED PATHS /usr/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF)

add_library(wary_picture canvas.cpp chart.cpp font.cpp navmesh.cpp outlines.cpp page.cpp picture.cpp
                         relief.cpp volumes.cpp)
target_link_libraries(wary_picture PUBLIC wary_ground wary_floor PRIVATE wary_base PkgConfig::stb fmt::fmt TBB::tbb)
set_source_files_properties(font.cpp PROPERTIES
  COMPILE_DEFINITIONS WARY_FONT_FILE="${WARY_FONT_FILE}")
