add_library(wary_metrics INTERFACE)
