// Stands in for the window in a build with STRUCTLAB_GUI off.
#include "viewer/options.h"

namespace structlab::viewer {

void open(const course::Course& /*course*/, const Options& /*options*/) {
    throw NoDisplay("This structlab was built without its window.");
}

}  // namespace structlab::viewer
