package sparkframes.internal.jobs;

import java.util.List;

/** Finds out whether reading some inputs kills a JVM, at no risk to this one. */
@FunctionalInterface
public interface CrashProbe {
  boolean crashes(List<Input> inputs);
}
