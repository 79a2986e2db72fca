// What an emulated kernel and the scheduler that runs its threads know of each other.
#pragma once

struct dim3 {
  unsigned x, y, z;
};
extern dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace emulator {

struct WarpValues {
  const unsigned long long* ofLane;
  unsigned lanes;  // Those that took part.
};

struct BlockVotes {
  int yes, all;
};

// Waits for the block's other threads.
BlockVotes barrier(bool vote);

// Waits for the lanes in the mask, and shows what each of them brought.
WarpValues exchange(unsigned mask, unsigned long long value);

// Waits until the warp's other lanes wait too, and gives those that are here.
unsigned convergedLanes();

int lane();
void* dynamicShared();

// Ends the launch with an error.
[[noreturn]] void fail(const char* format, ...);

// Gives null, or what went wrong. The shape is blocks x, y, z, threads x, y, and shared bytes.
const char* launch(void (*thread)(const char*), const char* arguments, const int* shape);

}  // namespace emulator
