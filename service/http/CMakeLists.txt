add_library(wary_http INTERFACE)
