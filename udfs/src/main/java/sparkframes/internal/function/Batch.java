package sparkframes.internal.function;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.frame.FrameFormat;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.memory.Buffer;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.runtime.Workspace;

/** Where the functions of one batch run, and what they share. It is closed once all is queued. */
public final class Batch implements Resource {
  private final Workspace workspace;
  private final Optional<GpuStream> stream;
  private final Map<Object, Object> memos = new HashMap<>();
  private final Scope scope = new Scope();

  public Batch(Workspace workspace, boolean onDevice) {
    this.workspace = workspace;
    this.stream = onDevice ? Optional.of(workspace.stream().orElseThrow()) : Optional.empty();
  }

  public Workspace workspace() {
    return workspace;
  }

  /** Present when the arguments' frames are all on the device; else they are all on the host. */
  public Optional<GpuStream> stream() {
    return stream;
  }

  /** An uninitialized frame where this batch runs. The caller owns it. */
  public Frame newFrame(FrameFormat format) {
    int size = format.sizeBytes();
    return new Frame(
        format, stream.isPresent() ? stream.get().allocate(size) : workspace.allocateHost(size));
  }

  /**
   * Uninitialized frames that the caller owns. On the device they are slices of one allocation,
   * aligned to 256 bytes, since allocating a frame takes longer than a kernel takes to fill it.
   */
  public List<Frame> newFrames(FrameFormat format, int count) {
    List<Frame> frames = new ArrayList<>(count);
    try (Scope made = new Scope()) {
      if (stream.isPresent() && count > 1) {
        long pitch = (format.sizeBytes() + 255L) & ~255L;
        try (Buffer slab = stream.get().allocate(pitch * count)) {
          for (int index = 0; index < count; index++) {
            frames.add(made.own(new Frame(format, slab.slice(index * pitch, format.sizeBytes()))));
          }
        }
      } else {
        for (int index = 0; index < count; index++) {
          frames.add(made.own(newFrame(format)));
        }
      }
      made.keepAll();
    }
    return frames;
  }

  /** Computes a value once for all functions of the batch, and closes it if it is a resource. */
  @SuppressWarnings("unchecked")
  public <T> T memo(Object key, Supplier<T> compute) {
    Object known = memos.get(key);
    if (known != null) {
      return (T) known;
    }
    T value = compute.get();
    if (value instanceof Resource resource) {
      scope.own(resource);
    }
    memos.put(key, value);
    return value;
  }

  @Override
  public void close() {
    memos.clear();
    scope.close();
  }
}
