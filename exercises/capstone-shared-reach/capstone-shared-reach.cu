// Boats race along a straight course. The caller reads and writes
// a Regatta's arrays directly, between calls to these functions.
// Keep the struct's members, and the functions as they are declared.

struct Regatta {
    int  boats;      // at least 1
    int* speeds;     // managed; centimetres a second
    int* positions;  // managed; centimetres from the start
    int* photo;      // pinned; the positions at the last photo
};

// Write your kernel here.

// Returns a Regatta in managed memory, with its three arrays of
// `boats` elements. The caller fills in speeds and positions.
Regatta* start_race(int boats) {
    return nullptr;
}

// Moves every boat on by its speed times `seconds`, in a kernel.
void sail(Regatta* race, int seconds) {
}

// Copies the positions to photo.
void take_photo(Regatta* race) {
}

// Releases everything.
void end_race(Regatta* race) {
}
