package sparkframes.internal.memory;

/** Something to give back. Closing twice is harmless. */
public interface Resource extends AutoCloseable {
  @Override
  void close();
}
