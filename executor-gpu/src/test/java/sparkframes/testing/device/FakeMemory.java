package sparkframes.testing.device;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import sparkframes.internal.device.DeviceException;
import sparkframes.internal.device.DeviceException.Kind;

/** Host memory that plays a device's: poisoned when fresh or freed, with guards on both sides. */
final class FakeMemory {
  static final byte POISON = (byte) 0xcb;

  private static final int GUARD_BYTES = 1024;
  private static final int ALIGNMENT = 256;
  private static final ByteBuffer INTACT_GUARD = intactGuard();

  /** One allocation. */
  static final class Region {
    private final long start;
    private final long address;
    private final long sizeBytes;
    private final boolean pinned;
    private boolean freed;

    private Region(long sizeBytes, boolean pinned) {
      this.sizeBytes = sizeBytes;
      this.pinned = pinned;
      start = Native.malloc(sizeBytes + 2 * GUARD_BYTES + ALIGNMENT);
      address = (start + GUARD_BYTES + ALIGNMENT) & -ALIGNMENT;
      poison();
    }

    void checkHolds(long from, long bytes) {
      if (from + bytes > address + sizeBytes) {
        throw new AssertionError("A copy or fill passes the end of its allocation");
      }
    }

    void checkLive() {
      if (freed) {
        throw new AssertionError("Memory was freed while queued work still used it");
      }
    }

    void checkGuards() {
      boolean before = !isIntact(address - GUARD_BYTES);
      if (before || !isIntact(address + sizeBytes)) {
        throw new DeviceException(
            Kind.POISONED,
            "it wrote %s of a buffer of %d bytes"
                .formatted(before ? "before the start" : "past the end", sizeBytes));
      }
    }

    private void poison() {
      new Pointer(address - GUARD_BYTES).setMemory(0, sizeBytes + 2 * GUARD_BYTES, POISON);
    }

    private static boolean isIntact(long guard) {
      return new Pointer(guard).getByteBuffer(0, GUARD_BYTES).equals(INTACT_GUARD);
    }
  }

  private final NavigableMap<Long, Region> regions = new TreeMap<>();
  private long deviceBytes;

  long allocate(long sizeBytes, boolean pinned) {
    Region region = new Region(sizeBytes, pinned);
    regions.put(region.address, region);
    deviceBytes += pinned ? 0 : sizeBytes;
    return region.address;
  }

  void free(long address, boolean pinned) {
    Region region = regions.get(address);
    if (region == null || region.pinned != pinned) {
      throw new AssertionError("Memory was freed twice, or as the wrong kind");
    }
    regions.remove(address);
    deviceBytes -= pinned ? 0 : region.sizeBytes;
    region.freed = true;
    region.poison();
    Native.free(region.start);
  }

  void freeAll() {
    while (!regions.isEmpty()) {
      free(regions.firstKey(), regions.firstEntry().getValue().pinned);
    }
  }

  Optional<Region> regionAt(long address) {
    return Optional.ofNullable(regions.floorEntry(address))
        .map(Map.Entry::getValue)
        .filter(region -> address < region.address + region.sizeBytes);
  }

  long deviceBytes() {
    return deviceBytes;
  }

  int allocations() {
    return regions.size();
  }

  private static ByteBuffer intactGuard() {
    byte[] guard = new byte[GUARD_BYTES];
    Arrays.fill(guard, POISON);
    return ByteBuffer.wrap(guard);
  }
}
