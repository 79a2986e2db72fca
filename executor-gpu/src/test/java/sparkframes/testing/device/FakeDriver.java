package sparkframes.testing.device;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import sparkframes.internal.device.DeviceException;
import sparkframes.internal.device.Driver;

/** A machine with {@link FakeDevice}s, on which any one call can be made to fail. */
public final class FakeDriver implements Driver {
  private final KernelRunner kernels;
  private final List<FakeDevice> opened = new CopyOnWriteArrayList<>();
  private final Map<Integer, DeviceException> poisoned = new ConcurrentHashMap<>();
  private final Map<Long, DeviceException.Kind> faults = new ConcurrentHashMap<>();
  private final AtomicLong calls = new AtomicLong();
  private int cardCount = 1;
  private long totalBytes = 8L << 30;
  private boolean pooling;

  public FakeDriver(KernelRunner kernels) {
    this.kernels = kernels;
  }

  public FakeDriver withCards(int count, long bytesEach) {
    cardCount = count;
    totalBytes = bytesEach;
    return this;
  }

  /** Reuses memory as on a real GPU, which hides it from the guards and the poison. */
  public FakeDriver withPooling() {
    pooling = true;
    return this;
  }

  /** Fails the device call with this number, counted from 0. */
  public FakeDriver failingAt(long call, DeviceException.Kind kind) {
    faults.put(call, kind);
    return this;
  }

  public long calls() {
    return calls.get();
  }

  /** Every device that has been opened, oldest first. */
  public List<FakeDevice> opened() {
    return List.copyOf(opened);
  }

  @Override
  public String version() {
    return "12.6";
  }

  @Override
  public List<Card> cards() {
    return IntStream.range(0, cardCount)
        .mapToObj(card -> new Card("Emulated GPU " + card, "GPU-" + card, "7.0", totalBytes))
        .toList();
  }

  @Override
  public FakeDevice open(int ordinal) {
    if (poisoned.containsKey(ordinal)) {
      throw poisoned.get(ordinal);
    }
    FakeDevice device = new FakeDevice(this, ordinal);
    opened.add(device);
    return device;
  }

  KernelRunner kernels() {
    return kernels;
  }

  long totalBytes() {
    return totalBytes;
  }

  boolean pooling() {
    return pooling;
  }

  void poison(int ordinal, DeviceException cause) {
    poisoned.put(ordinal, cause);
  }

  Optional<DeviceException> faultAt(String call) {
    return Optional.ofNullable(faults.get(calls.getAndIncrement()))
        .map(kind -> new DeviceException(kind, "an injected fault in " + call));
  }
}
