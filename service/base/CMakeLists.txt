find_package(ICU REQUIRED COMPONENTS uc)
find_package(spdlog REQUIRED)

add_library(wary_base cpu_quota.cpp log.cpp refusal.cpp suggestion.cpp text.cpp timers.cpp workers.cpp)
target_link_libraries(wary_base PRIVATE absl::strings fmt::fmt ICU::uc spdlog::spdlog TBB::tbb)
