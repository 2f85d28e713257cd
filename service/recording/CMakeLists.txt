add_library(wary_recording INTERFACE)
