// For ASan builds. Its operator new never calls the new-handler, which is how the importer's child
// says that it met its memory limit. This calls it in place of the report.
#include <new>
#include <string_view>

// NOLINTBEGIN(bugprone-reserved-identifier): ASan's own names.
extern "C" const char* __asan_get_report_description();

extern "C" void __asan_on_error() {
  const std::new_handler handler = std::get_new_handler();
  if (handler && std::string_view(__asan_get_report_description()) == "out-of-memory") handler();
}
// NOLINTEND(bugprone-reserved-identifier)
