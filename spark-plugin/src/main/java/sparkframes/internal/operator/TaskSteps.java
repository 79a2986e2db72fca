package sparkframes.internal.operator;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Nondeterministic;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.jspecify.annotations.Nullable;
import scala.runtime.BoxedUnit;
import sparkframes.internal.memory.Buffer;
import sparkframes.internal.program.ProgramRunner;
import sparkframes.internal.runtime.Workspace;

/** A schedule in one task: a runner for each program, and what they have learned about sizes. */
final class TaskSteps {
  /** Rows in a batch before the size of the results is known: an upscale can be huge. */
  private static final int TRIAL_ROWS = 4;

  private static final int MAX_ROWS = 1024;

  /** How many times its budget the frames made from a batch may take. */
  private static final int GROWTH = 4;

  /** Tensors and images are on the Java heap, which is often far smaller than the device. */
  private static final long MAX_HEAP_BYTES = 32L << 20;

  private final Workspace workspace;
  private final Schedule schedule;
  private final Map<Step.Calls, ProgramRunner> runners = new IdentityHashMap<>();
  private boolean needsTrial;
  private long largestHeapBytes = 1;

  TaskSteps(Workspace workspace, Schedule schedule, int partition) {
    this.workspace = workspace;
    this.schedule = schedule;
    for (Step step : schedule.steps()) {
      if (step instanceof Step.Calls calls) {
        runners.put(calls, new ProgramRunner(workspace, calls.program()));
        needsTrial |= calls.program().canGrow();
      } else if (step instanceof Step.Scalar scalar) {
        initialize(scalar.expression(), partition);
      }
    }
  }

  Workspace workspace() {
    return workspace;
  }

  List<Step> steps() {
    return schedule.steps();
  }

  int slotCount() {
    return schedule.slotCount();
  }

  ProgramRunner runnerOf(Step.Calls step) {
    return Objects.requireNonNull(runners.get(step));
  }

  /** Host memory for an incoming frame: pinned if it is likely to be uploaded, to save a copy. */
  Buffer allocateFrame(int sizeBytes) {
    return runners.values().stream().anyMatch(runner -> runner.uploads(sizeBytes))
        ? workspace.allocatePinned(sizeBytes)
        : workspace.allocateHost(sizeBytes);
  }

  void noteResult(@Nullable Object value) {
    if (value instanceof UnsafeArrayData array) {
      largestHeapBytes = Math.max(largestHeapBytes, array.getSizeInBytes());
    } else if (value instanceof byte[] bytes) {
      largestHeapBytes = Math.max(largestHeapBytes, bytes.length);
    }
  }

  /** Rows have been through every step, so the sizes of their results are known. */
  void endTrial() {
    needsTrial = false;
  }

  /** The most rows for the next batch, such that what is made from it fits too. */
  int rowLimit() {
    long rows = needsTrial ? TRIAL_ROWS : MAX_ROWS;
    rows = Math.min(rows, MAX_HEAP_BYTES / largestHeapBytes);
    for (ProgramRunner runner : runners.values()) {
      long frameBytes = Math.max(1, runner.largestFrameBytes() / GROWTH);
      rows = Math.min(rows, Math.min(runner.rowLimit(), workspace.batchBytes() / frameBytes));
    }
    return (int) Math.max(1, rows);
  }

  boolean isShortOfMemory() {
    return runners.values().stream().anyMatch(ProgramRunner::isShortOfMemory);
  }

  static void initialize(Expression expression, int partition) {
    expression.foreach(
        part -> {
          if (part instanceof Nondeterministic stateful) {
            stateful.initialize(partition);
          }
          return BoxedUnit.UNIT;
        });
  }
}
