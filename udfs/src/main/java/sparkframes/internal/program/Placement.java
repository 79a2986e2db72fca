package sparkframes.internal.program;

import java.util.List;
import java.util.function.Predicate;
import sparkframes.internal.conf.Settings;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.runtime.Workspace;

/**
 * Decides where a call runs. Frames on the device stay there; frames on the host go up only if the
 * CPU would take longer over them than the transfers do.
 */
final class Placement {
  /** A copy through pinned memory and over a bus that other tasks share. */
  private static final double TRANSFER_NANOS_PER_BYTE = 0.25;

  /** An allocation, a copy call and a share of the launches and the wait, whatever the size. */
  private static final double NANOS_PER_FRAME = 40_000;

  private final Workspace workspace;
  private final Settings.DeviceChoice choice;

  Placement(Workspace workspace, Settings.DeviceChoice choice) {
    this.workspace = workspace;
    this.choice = choice;
  }

  /**
   * Whether one row's call runs on the device.
   *
   * @param isOnDevice whether a frame is there, or has a copy there
   */
  boolean onDevice(Program.Instruction call, List<Frame> frames, Predicate<Frame> isOnDevice) {
    if (choice == Settings.DeviceChoice.CPU || !call.function().runsOnDevice()) {
      return false;
    }
    if (frames.stream().anyMatch(isOnDevice)) {
      return true;
    }
    long firstBytes = frames.isEmpty() ? 0 : frames.get(0).format().sizeBytes();
    long allBytes =
        frames.stream().map(Frame::key).distinct().mapToLong(key -> key.pixels().sizeBytes()).sum();
    return uploads(call, firstBytes, allBytes);
  }

  /** Whether a call whose frames are all on the host sends them to the device. */
  boolean uploads(Program.Instruction call, long firstFrameBytes, long allFrameBytes) {
    long movedBytes = allFrameBytes + (call.framesLeave() ? firstFrameBytes : 0);
    boolean wanted =
        switch (choice) {
          case CPU -> false;
          case GPU -> true;
          case AUTO ->
              call.nanosPerByte() * firstFrameBytes
                  > NANOS_PER_FRAME + TRANSFER_NANOS_PER_BYTE * movedBytes;
        };
    // Asked last, since asking opens the device.
    return wanted && call.function().runsOnDevice() && workspace.stream().isPresent();
  }
}
