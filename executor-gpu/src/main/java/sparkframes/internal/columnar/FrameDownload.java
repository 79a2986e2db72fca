package sparkframes.internal.columnar;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.gpu.Pending;
import sparkframes.internal.memory.Buffer;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.runtime.Workspace;

/**
 * Host copies of frames. Those on the device land one after another in a single pinned buffer, each
 * picture once; those already on the host are shared.
 *
 * @param frames one for each frame asked for, which the caller closes
 * @param arrival to be awaited before the pixels are read
 */
public record FrameDownload(List<@Nullable Frame> frames, Pending<?> arrival) {

  /** Queues the copies and does not wait. The frames given stay the caller's. */
  public static FrameDownload start(Workspace workspace, List<? extends @Nullable Frame> sources) {
    Map<Frame.Key, Frame> onDevice = new LinkedHashMap<>();
    for (Frame source : sources) {
      if (source != null && source.isOnDevice()) {
        onDevice.putIfAbsent(source.key(), source);
      }
    }
    try (Scope temporary = new Scope();
        Scope results = new Scope()) {
      Map<Frame.Key, Frame> copies = new HashMap<>();
      Pending<?> arrival =
          onDevice.isEmpty()
              ? Pending.ready(true)
              : queue(workspace, List.copyOf(onDevice.values()), copies, temporary);
      List<@Nullable Frame> frames = new ArrayList<>(sources.size());
      for (Frame source : sources) {
        frames.add(
            source == null ? null : results.own(copies.getOrDefault(source.key(), source).share()));
      }
      results.keepAll();
      return new FrameDownload(frames, arrival);
    }
  }

  private static Pending<?> queue(
      Workspace workspace, List<Frame> sources, Map<Frame.Key, Frame> copies, Scope scope) {
    GpuStream stream = workspace.stream().orElseThrow();
    long totalBytes = sources.stream().mapToLong(frame -> frame.format().sizeBytes()).sum();
    Buffer pinned = scope.own(workspace.allocatePinned(totalBytes));
    long offset = 0;
    for (Frame source : sources) {
      Buffer target = scope.own(pinned.slice(offset, source.format().sizeBytes()));
      stream.copy(source.pixels(), target);
      copies.put(source.key(), new Frame(source.format(), target));
      offset += target.sizeBytes();
    }
    // A one-byte result behind the copies lets them share the wait of the batch's other results.
    return stream.read(scope.own(sources.get(0).pixels().slice(0, 1)), bytes -> true);
  }
}
