// NOLINTBEGIN(misc-use-internal-linkage): external linkage is the planted fault.

// Like any inline function that the compiler chooses to call, this is emitted as a weak symbol.
[[gnu::noinline]] inline float halved(float value) { return value / 2; }

float (*planted_function())(float) { return halved; }

// NOLINTEND(misc-use-internal-linkage)
