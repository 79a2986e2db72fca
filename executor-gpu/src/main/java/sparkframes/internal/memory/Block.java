package sparkframes.internal.memory;

/** One allocation, as an allocator hands it to the {@link Buffer}s that count references to it. */
public interface Block {
  /** Throws if the memory has been taken back, as after the end of its task. */
  long address();

  Buffer.Location location();

  /** Called once, from any thread, when the last buffer on this block closes. */
  void free();
}
