package sparkframes.internal.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.conf.Settings;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.memory.Allocator;
import sparkframes.internal.memory.BlockPool;
import sparkframes.internal.memory.Budget;
import sparkframes.internal.memory.Buffer;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.memory.Sizes;
import sparkframes.internal.memory.Waits;
import sparkframes.internal.stream.DeviceLease;
import sparkframes.internal.workspace.Counter;
import sparkframes.internal.workspace.Counters;
import sparkframes.internal.workspace.RecentInput;
import sparkframes.internal.workspace.Workspace;

/** A workspace on a {@link FramesRuntime}. It takes a device only when one is first asked for. */
final class LeasedWorkspace implements Workspace {
  /** Small, because a batch's values pass through the heap, which all tasks share. */
  private static final long LARGEST_DEFAULT_BATCH_BYTES = 16L << 20;

  private static final int DEFAULT_BATCHES_IN_CAP = 64;
  private static final int BATCHES_RESERVED = 8;

  private final FramesRuntime runtime;
  private final FramesConf conf;
  private final Tenant tenant;
  private final Counters counters = new Counters();
  private final RecentInput recentInput = new RecentInput();
  private final long hostCapBytes;
  private final Budget.Account hostAccount;
  private final Allocator host;
  private final AtomicLong peakHostBytes = new AtomicLong();
  private final List<Resource> atEnd = new ArrayList<>();
  private final AtomicBoolean closing = new AtomicBoolean();
  private final Object leasing = new Object();
  private volatile boolean deviceChosen;
  private volatile @Nullable DeviceLease lease;

  LeasedWorkspace(FramesRuntime runtime, FramesConf conf, Tenant tenant) {
    this.runtime = runtime;
    this.conf = conf;
    this.tenant = tenant;
    hostCapBytes = runtime.hostPool().usage().capBytes();
    hostAccount = runtime.hostBudget().newAccount(this::throwIfCancelled);
    host = new Allocator(runtime.hostPool(), hostAccount, conf.get(Settings.DEBUG_LEAKS));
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
  public RecentInput recentInput() {
    return recentInput;
  }

  @Override
  public Optional<GpuStream> stream() {
    return lease().map(DeviceLease::stream);
  }

  @Override
  public Buffer allocateHost(long sizeBytes) {
    if (!hostAccount.isAdmitted()) {
      enterHost(0);
    }
    Buffer buffer = host.tryAllocate(sizeBytes, null, true);
    if (buffer == null && sizeBytes <= hostCapBytes) {
      long start = System.nanoTime();
      buffer =
          Waits.retryBriefly(() -> host.tryAllocate(sizeBytes, null, true), this::throwIfCancelled);
      counters.add(Counter.MEMORY_WAIT_TIME, System.nanoTime() - start);
    }
    if (buffer == null) {
      throw outOfHostMemory(sizeBytes);
    }
    long usedBytes = hostAccount.usedBytes();
    long peakBefore = peakHostBytes.getAndAccumulate(usedBytes, Math::max);
    counters.add(Counter.PEAK_HOST_BYTES, Math.max(0, usedBytes - peakBefore));
    return buffer;
  }

  @Override
  public Buffer allocatePinned(long sizeBytes) {
    Optional<DeviceLease> device = lease();
    return device.isPresent() ? device.get().allocatePinned(sizeBytes) : allocateHost(sizeBytes);
  }

  @Override
  public void reserveDevice(long sizeBytes) {
    lease().ifPresent(device -> device.reserve(sizeBytes));
  }

  @Override
  public void reserveHost(long sizeBytes) {
    if (lease().isEmpty()) {
      enterHost(sizeBytes);
    }
  }

  @Override
  public Optional<Resource> borrowDevice(long sizeBytes) {
    return lease().flatMap(device -> device.borrow(sizeBytes));
  }

  @Override
  public Optional<Resource> borrowHost(long sizeBytes) {
    BlockPool pool = runtime.hostPool();
    // The other half of the cap is left for frames, which cannot do without.
    boolean fits = pool.usage().heldBytes() + sizeBytes <= hostCapBytes / 2;
    return fits && pool.charge(sizeBytes)
        ? Optional.of(() -> pool.refund(sizeBytes))
        : Optional.empty();
  }

  @Override
  public long mostReservable() {
    return lease().map(DeviceLease::mostReservable).orElse(Long.MAX_VALUE);
  }

  @Override
  public boolean awaitMemory() {
    DeviceLease device = lease;
    return device != null
        ? device.awaitMemory()
        : hostAccount.isAdmitted() && hostAccount.awaitDeparture();
  }

  @Override
  public long batchBytes() {
    return lease().map(DeviceLease::batchBytes).orElseGet(this::hostBatchBytes);
  }

  @Override
  public long hostBatchBytes() {
    long tuned = Math.min(LARGEST_DEFAULT_BATCH_BYTES, hostCapBytes / DEFAULT_BATCHES_IN_CAP);
    return conf.get(Settings.BATCH_BYTES).orElse(Math.max(1, tuned));
  }

  @Override
  public void throwIfCancelled() {
    tenant.throwIfCancelled();
    if (closing.get()) {
      throw new CancellationException("The task has ended");
    }
  }

  @Override
  public void closeAtEnd(Resource resource) {
    synchronized (atEnd) {
      if (!closing.get()) {
        atEnd.add(resource);
        return;
      }
    }
    resource.close();
  }

  @Override
  public void close() {
    if (closing.getAndSet(true)) {
      return;
    }
    List<Throwable> leaks = new ArrayList<>();
    try (Scope lastFirst = new Scope()) {
      lastFirst.own(() -> runtime.workspaceClosed(conf, leaks));
      lastFirst.own(hostAccount);
      lastFirst.own(() -> leaks.addAll(host.close()));
      lastFirst.own(() -> closeDevice(leaks));
      synchronized (atEnd) {
        atEnd.forEach(lastFirst::own);
        atEnd.clear();
      }
    }
    if (!leaks.isEmpty()) {
      tenant.leaked(leaks);
    }
  }

  private Optional<DeviceLease> lease() {
    if (!deviceChosen) {
      synchronized (leasing) {
        if (!deviceChosen) {
          lease = runtime.gpus().lease(this, tenant).orElse(null);
          deviceChosen = true;
        }
      }
    }
    return Optional.ofNullable(lease);
  }

  private void closeDevice(List<Throwable> leaks) {
    DeviceLease device;
    synchronized (leasing) {
      deviceChosen = true;
      device = lease;
    }
    if (device != null) {
      device.close(leaks);
    }
  }

  /**
   * A task that has a GPU has already waited for device memory. If it waited for host memory too,
   * two tasks could each hold what the other waits for.
   */
  private void enterHost(long readerBytes) {
    if (lease != null) {
      hostAccount.enterWithoutWaiting();
      return;
    }
    long start = System.nanoTime();
    hostAccount.reserve(
        readerBytes + BATCHES_RESERVED * Math.min(hostBatchBytes(), hostCapBytes), 0);
    counters.add(Counter.MEMORY_WAIT_TIME, System.nanoTime() - start);
  }

  private FramesException outOfHostMemory(long sizeBytes) {
    return new FramesException(
        ErrorCode.OUT_OF_MEMORY,
        ("The task needs %s of host memory beside the %s that it holds, and that does not fit"
                + " under the executor's cap of %s; raise %s.")
            .formatted(
                Sizes.describe(sizeBytes),
                Sizes.describe(hostAccount.usedBytes()),
                Sizes.describe(hostCapBytes),
                Settings.HOST_MEMORY.key()));
  }
}
