// Runs a grid on one host thread, block after block. A fiber runs one CUDA thread after another and
// is set aside only when its thread waits, so a kernel without barriers never switches stacks.
#include "scheduler.h"

#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

dim3 threadIdx, blockIdx, blockDim, gridDim;

extern "C" void switch_stack(void** save, void* resume);
asm(R"(
  .pushsection .text
switch_stack:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  pop %rcx
  jmp *%rcx
  .popsection
)");

namespace emulator {
namespace {

constexpr int MAX_THREADS = 1024;
constexpr int SAVED_REGISTERS = 6;
constexpr long STACK_BYTES = 129 * 1024;  // Not a power of two, which would crowd one cache set.
constexpr int SHARED_GUARD_BYTES = 1024;
constexpr unsigned char POISON = 0xcb;

enum State { READY, AT_BARRIER, IN_EXCHANGE, CONVERGING, FINISHED };

struct Thread {
  void* stack;
  dim3 index;
  State state;
  unsigned mask;
  unsigned long long brought;
};

Thread threads[MAX_THREADS];
unsigned long long exchanged[MAX_THREADS];
int threadCount, started, current, stacksInUse;
BlockVotes collecting, counted;
char* stacks;
void* scheduler;
void (*body)(const char*);
const char* bodyArguments;
char error[512];
alignas(128) unsigned char sharedMemory[228 * 1024 + SHARED_GUARD_BYTES];

// `__shared__` is `thread_local`, so this library's thread-local segment is static shared memory.
thread_local volatile char staticSharedAnchor;
struct Segment {
  char* start;
  size_t bytes;
} staticShared;

int findStaticShared(dl_phdr_info* library, size_t, void*) {
  char* start = static_cast<char*>(library->dlpi_tls_data);
  for (int i = 0; start && i < library->dlpi_phnum; i++) {
    size_t bytes = library->dlpi_phdr[i].p_memsz;
    if (library->dlpi_phdr[i].p_type == PT_TLS && start <= &staticSharedAnchor &&
        &staticSharedAnchor < start + bytes) {
      staticShared = {start, bytes};
      return 1;
    }
  }
  return 0;
}

void yield(State state) {
  threads[current].state = state;
  switch_stack(&threads[current].stack, scheduler);
}

[[noreturn]] void fiber() {
  do {
    current = started++;
    threadIdx = threads[current].index;
    body(bodyArguments);
    threads[current].state = FINISHED;
  } while (started < threadCount);
  yield(FINISHED);
  __builtin_unreachable();
}

void startFiber() {
  void** top = reinterpret_cast<void**>(stacks + ++stacksInUse * STACK_BYTES);
  top[-1] = nullptr;
  top[-2] = reinterpret_cast<void*>(fiber);
  switch_stack(&scheduler, top - 2 - SAVED_REGISTERS);
}

unsigned lanesIn(int first, State state) {
  unsigned lanes = 0;
  for (int i = 0; i < 32 && first + i < threadCount; i++) {
    lanes |= unsigned(threads[first + i].state == state) << i;
  }
  return lanes;
}

void release(int first, unsigned lanes) {
  for (unsigned left = lanes; left; left &= left - 1) {
    int index = first + __builtin_ctz(left);
    exchanged[index] = threads[index].brought;
    threads[index].mask = lanes;
    threads[index].state = READY;
  }
}

// Lets one group of lanes go on whose members have all arrived.
bool releaseGroup(int first) {
  unsigned waiting = lanesIn(first, IN_EXCHANGE);
  unsigned converging = lanesIn(first, CONVERGING);
  unsigned alive = waiting | converging | lanesIn(first, AT_BARRIER);
  for (unsigned left = waiting; left; left &= left - 1) {
    unsigned mask = threads[first + __builtin_ctz(left)].mask;
    unsigned arrived = 0;
    for (unsigned rest = mask & waiting; rest; rest &= rest - 1) {
      int other = __builtin_ctz(rest);
      arrived |= unsigned(threads[first + other].mask == mask) << other;
    }
    if (arrived == (mask & alive)) {
      release(first, arrived);
      return true;
    }
  }
  release(first, converging);
  if (waiting && !converging) {
    snprintf(error, sizeof error, "lanes %08x of warp %d wait for lanes that are at a barrier or "
             "gave another mask", waiting, first / 32);
  }
  return converging;
}

void runWarp(int first) {
  do {
    for (current = first; current < first + 32 && current < threadCount && !*error; current++) {
      if (threads[current].state == READY) {
        threadIdx = threads[current].index;
        switch_stack(&scheduler, threads[current].stack);
      }
    }
  } while (!*error && releaseGroup(first));
}

void runBlock(bool lastWarpFirst) {
  started = stacksInUse = 0;
  collecting = {};
  while (started < threadCount && !*error) {
    startFiber();
  }
  bool waiting = stacksInUse > 1 || threads[threadCount - 1].state != FINISHED;
  int warps = (threadCount + 31) / 32;
  while (waiting && !*error) {
    for (int warp = 0; warp < warps && !*error; warp++) {
      runWarp(32 * (lastWarpFirst ? warps - 1 - warp : warp));
    }
    counted = collecting;
    collecting = {};
    waiting = counted.all > 0;
    for (int i = 0; i < threadCount; i++) {
      if (threads[i].state == AT_BARRIER) threads[i].state = READY;
    }
  }
}

bool prepare(const int* shape) {
  gridDim = {unsigned(shape[0]), unsigned(shape[1]), unsigned(shape[2])};
  blockDim = {unsigned(shape[3]), unsigned(shape[4]), 1};
  threadCount = shape[3] * shape[4];
  for (int i = 0; i < threadCount; i++) {
    threads[i].index = {i % blockDim.x, i / blockDim.x, 0};
  }
  staticSharedAnchor = 0;
  dl_iterate_phdr(findStaticShared, nullptr);
  if (!stacks) {
    void* mapped = mmap(nullptr, MAX_THREADS * STACK_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    stacks = mapped == MAP_FAILED ? nullptr : static_cast<char*>(mapped);
  }
  return stacks;
}

}  // namespace

BlockVotes barrier(bool vote) {
  collecting.yes += vote;
  collecting.all++;
  yield(AT_BARRIER);
  return counted;
}

WarpValues exchange(unsigned mask, unsigned long long value) {
  if (!(mask >> lane() & 1)) fail("a lane is missing from its own mask %08x", mask);
  threads[current].mask = mask;
  threads[current].brought = value;
  yield(IN_EXCHANGE);
  return {exchanged + (current & ~31), threads[current].mask};
}

unsigned convergedLanes() {
  yield(CONVERGING);
  return threads[current].mask;
}

int lane() { return current & 31; }

void* dynamicShared() { return sharedMemory; }

void fail(const char* format, ...) {
  int length = snprintf(error, sizeof error, "thread (%u, %u) of block (%u, %u, %u): ", threadIdx.x,
                        threadIdx.y, blockIdx.x, blockIdx.y, blockIdx.z);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error + length, sizeof error - length, format, arguments);
  va_end(arguments);
  yield(FINISHED);
  __builtin_unreachable();
}

const char* launch(void (*thread)(const char*), const char* arguments, const int* shape) {
  if (!prepare(shape)) return "there is no memory for the threads' stacks";
  body = thread;
  bodyArguments = arguments;
  *error = 0;
  unsigned char* guard = sharedMemory + shape[5];
  memset(guard, POISON, SHARED_GUARD_BYTES);
  long blocks = long(gridDim.x) * gridDim.y * gridDim.z;
  for (long block = 0; block < blocks && !*error; block++) {
    blockIdx = {unsigned(block % gridDim.x), unsigned(block / gridDim.x % gridDim.y),
                unsigned(block / gridDim.x / gridDim.y)};
    memset(sharedMemory, POISON, shape[5]);
    memset(staticShared.start, POISON, staticShared.bytes);
    // Both orders of warps are tried, so that a missing barrier shows.
    runBlock(block & 1);
  }
  for (int i = 0; i < SHARED_GUARD_BYTES && !*error; i++) {
    if (guard[i] != POISON) return "it wrote past the end of its dynamic shared memory";
  }
  return *error ? error : nullptr;
}

}  // namespace emulator

// The hooks of g++'s -fsanitize=null,alignment,bounds: faults that a GPU would have, or hide.
struct SourceLocation {
  const char* file;
  unsigned line;
};

extern "C" void __ubsan_handle_type_mismatch_v1_abort(SourceLocation* where, void* address) {
  emulator::fail("%s address %p at %s:%u", address ? "misaligned" : "illegal", address, where->file,
                 where->line);
}

extern "C" void __ubsan_handle_out_of_bounds_abort(SourceLocation* where, long index) {
  emulator::fail("index %d is outside its array at %s:%u", int(index), where->file, where->line);
}
