// Turns what a reader found into the level that the options ask for.
#pragma once

#include "geometry/import/import.h"
#include "geometry/import/model.h"

namespace wary::importer {

// Throws ImportError, with the cause alone, when no triangle is left.
ImportedLevel assemble(Model model, const ImportOptions& options);

}  // namespace wary::importer
