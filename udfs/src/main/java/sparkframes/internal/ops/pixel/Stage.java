package sparkframes.internal.ops.pixel;

import java.nio.ByteBuffer;
import java.util.List;
import sparkframes.internal.function.Batch;
import sparkframes.internal.gpu.Addresses;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.memory.Buffer;

/** One pass over frames of one format: a single launch on the device. */
public interface Stage {
  /** Fills a host buffer from a host frame. */
  void runOnHost(ByteBuffer source, ByteBuffer target, SampleLoops loops);

  /** Queues the same work for each pair of device buffers. */
  void launch(GpuStream stream, Addresses sources, Addresses targets);

  /** Runs where the batch does, on at most {@link Addresses#CAPACITY} frames. */
  default void run(Batch batch, List<Buffer> sources, List<Buffer> targets) {
    if (batch.stream().isPresent()) {
      launch(batch.stream().get(), new Addresses(sources), new Addresses(targets));
      return;
    }
    for (int index = 0; index < sources.size(); index++) {
      runOnHost(sources.get(index).bytes(), targets.get(index).bytes(), SampleLoops.FASTEST);
    }
  }
}
