package sparkframes.internal.gpu;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A value that queued work will give. It may be asked for any number of times. */
@FunctionalInterface
public interface Pending<T extends @Nullable Object> {

  /** Waits only if the work has not finished. */
  T get();

  static <T extends @Nullable Object> Pending<T> ready(T value) {
    return () -> value;
  }

  static <T> Pending<List<T>> all(List<? extends Pending<? extends T>> parts) {
    return ready(parts)
        .map(
            unused -> {
              List<T> values = new ArrayList<>(parts.size());
              parts.forEach(part -> values.add(part.get()));
              return values;
            });
  }

  /** The function runs once, on the first thread that asks for the result. */
  default <R> Pending<R> map(Function<? super T, ? extends R> function) {
    Pending<T> source = this;
    return new Pending<>() {
      private @Nullable R result;

      @Override
      public synchronized R get() {
        if (result == null) {
          result = function.apply(source.get());
        }
        return result;
      }
    };
  }
}
