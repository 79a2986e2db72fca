// Loaded when a device opens, to learn whether the jar has kernels and the driver can compile them.
#include "frames.cuh"

KERNEL probe() {}
