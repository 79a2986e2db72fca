package sparkframes.internal.memory;

import java.util.ArrayDeque;
import java.util.Deque;

/** Closes what it owns, newest first, also when one of them fails to close. */
public final class Scope implements Resource {
  private final Deque<Resource> owned = new ArrayDeque<>();

  public <T extends Resource> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  /** Forgets everything: the work succeeded, and its results now belong to the caller. */
  public void keepAll() {
    owned.clear();
  }

  @Override
  public void close() {
    RuntimeException failure = null;
    while (!owned.isEmpty()) {
      try {
        owned.pop().close();
      } catch (RuntimeException e) {
        if (failure == null) {
          failure = e;
        } else if (failure != e) {
          failure.addSuppressed(e);
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}
