add_library(wary_inspector INTERFACE)
