package sparkframes.internal.columnar;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.ForeignAllocation;
import org.apache.arrow.vector.LargeVarBinaryVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.runtime.Workspace;

/**
 * The {@code data} of a column of frames, as Arrow vectors laid over the frames' own host memory.
 * Frames that follow one another in memory, as downloaded ones do, share a vector.
 */
final class ArrowPixels implements Resource {
  private record Place(Frame frame, LargeVarBinaryVector vector, int index) {}

  private final Map<Integer, Place> placeByRow = new HashMap<>();
  private final Scope scope = new Scope();

  private ArrowPixels() {}

  /** Downloads the frames that are on the device, and waits for them. */
  static ArrowPixels of(Workspace workspace, List<@Nullable Frame> sources) {
    FrameDownload download = FrameDownload.start(workspace, sources);
    try (Scope onFailure = new Scope()) {
      ArrowPixels pixels = onFailure.own(new ArrowPixels());
      download.frames().stream().filter(Objects::nonNull).forEach(pixels.scope::own);
      download.arrival().get();
      pixels.wrapRuns(download.frames());
      onFailure.keepAll();
      return pixels;
    }
  }

  byte[] get(int row) {
    Place place = Objects.requireNonNull(placeByRow.get(row));
    // Throws if the task has ended and its memory was taken back.
    place.frame.pixels().address();
    return place.vector.get(place.index);
  }

  @Override
  public void close() {
    scope.close();
  }

  private void wrapRuns(List<@Nullable Frame> frames) {
    Map<Integer, Frame> run = new LinkedHashMap<>();
    long runEnd = 0;
    for (int row = 0; row < frames.size(); row++) {
      Frame frame = frames.get(row);
      if (frame != null) {
        if (frame.pixels().address() != runEnd) {
          wrap(run);
          run.clear();
        }
        run.put(row, frame);
        runEnd = frame.pixels().address() + frame.pixels().sizeBytes();
      }
    }
    wrap(run);
  }

  private void wrap(Map<Integer, Frame> run) {
    if (run.isEmpty()) {
      return;
    }
    BufferAllocator allocator = ArrowColumns.allocator();
    LargeVarBinaryVector vector = new LargeVarBinaryVector("data", allocator);
    scope.own(vector::close);
    try (ArrowBuf offsets = allocator.buffer((run.size() + 1L) * Long.BYTES)) {
      long end = 0;
      int index = 0;
      offsets.writeLong(end);
      for (Map.Entry<Integer, Frame> entry : run.entrySet()) {
        placeByRow.put(entry.getKey(), new Place(entry.getValue(), vector, index++));
        end += entry.getValue().pixels().sizeBytes();
        offsets.writeLong(end);
      }
      long start = run.values().iterator().next().pixels().address();
      try (ArrowBuf data = allocator.wrapForeignAllocation(new Borrowed(start, end))) {
        vector.loadFieldBuffers(
            new ArrowFieldNode(run.size(), 0), List.of(allocator.getEmpty(), offsets, data));
      }
    }
  }

  /** Memory that the frames in {@link #scope} keep alive for longer than the vector. */
  private static final class Borrowed extends ForeignAllocation {
    Borrowed(long address, long sizeBytes) {
      super(sizeBytes, address);
    }

    @Override
    protected void release0() {}
  }
}
