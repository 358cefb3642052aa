// Findings for a run on a real GPU. The card does not say what a kernel touched, so the causes come from the virtual
// run of the same program that the trace carries, moved onto the card's steps and objects.
#pragma once

#include "analysis/finding.h"

namespace structlab::analysis {

// Replaces the run's own findings, and adds a note for each way in which the two runs differ. Leaves them alone if the
// virtual device could not run the program to its end.
void adopt_virtual_findings(Analysis& real);

}  // namespace structlab::analysis
