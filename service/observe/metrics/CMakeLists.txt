pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET GLOBAL prometheus-cpp-core)

add_library(wary_metrics metrics.cpp)
target_link_libraries(wary_metrics PUBLIC wary_host PRIVATE PkgConfig::prometheus)
target_compile_options(wary_metrics PRIVATE $<$<CONFIG:Release>:-O1>)
