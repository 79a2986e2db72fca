package sparkframes.internal.runtime;

import com.sun.jna.Native;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.conf.Settings;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.memory.Block;
import sparkframes.internal.memory.Buffer;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Scope;

/** A workspace on the CPU. */
final class HostWorkspace implements Workspace {
  private final FramesConf conf;
  private final Counters counters = new Counters();
  private final Set<Block> live = ConcurrentHashMap.newKeySet();
  private final Scope atEnd = new Scope();

  HostWorkspace(FramesConf conf) {
    this.conf = conf;
    atEnd.own(() -> List.copyOf(live).forEach(Block::free));
  }

  @Override
  public FramesConf conf() {
    return conf;
  }

  @Override
  public Counters counters() {
    return counters;
  }

  @Override
  public Optional<GpuStream> stream() {
    return Optional.empty();
  }

  @Override
  public Buffer allocateHost(long sizeBytes) {
    long start = Native.malloc(sizeBytes + 128);
    if (start == 0) {
      throw new FramesException(
          ErrorCode.OUT_OF_MEMORY, "Cannot allocate %d bytes on the host.".formatted(sizeBytes));
    }
    Block block =
        new Block() {
          @Override
          public long address() {
            return (start + 63) & ~63L;
          }

          @Override
          public Buffer.Location location() {
            return Buffer.Location.HOST;
          }

          @Override
          public void free() {
            if (live.remove(this)) {
              Native.free(start);
            }
          }
        };
    live.add(block);
    return new Buffer(block, sizeBytes);
  }

  @Override
  public Buffer allocatePinned(long sizeBytes) {
    return allocateHost(sizeBytes);
  }

  @Override
  public void reserveDevice(long sizeBytes) {}

  @Override
  public long batchBytes() {
    return conf.get(Settings.BATCH_BYTES).orElse(16L << 20);
  }

  @Override
  public synchronized void closeAtEnd(Resource resource) {
    atEnd.own(resource);
  }

  @Override
  public synchronized void close() {
    atEnd.close();
  }
}
