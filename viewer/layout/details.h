// All that there is to say of one part of a picture, for tooltips, the hex strip and screen readers.
#pragma once

#include "viewer/layout/scene.h"

namespace structlab::viewer {

struct Details {
    std::string name;
    std::string summary;  // the name, type, size and value, with nothing shortened
    trace::Line declared;
    trace::Line written;     // last, if it has been
    analysis::Place target;  // of a pointer
};

Details details_of(const analysis::Model& model, const Part& part, analysis::Time time);
// Two hexadecimal digits; `??` for a byte that was never written, and `..` for one that was not recorded.
std::string byte_in_hex(const analysis::Model& model, analysis::Place place, analysis::Time time);
// The name of what a pointer leads to.
std::string name_of_target(const analysis::Model& model, analysis::Place target, trace::TypeId pointer);

}  // namespace structlab::viewer
