package sparkframes.internal.program;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.columnar.FrameDownload;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.function.Arguments;
import sparkframes.internal.function.Batch;
import sparkframes.internal.function.Node;
import sparkframes.internal.function.Signature;
import sparkframes.internal.gpu.Pending;
import sparkframes.internal.memory.Buffer;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.runtime.Workspace;

/** One attempt at a program over some rows. Closing it frees all that it has not handed out. */
final class Evaluation implements Resource {
  private final Workspace workspace;
  private final Program program;
  private final Placement placement;
  private final int rowCount;
  private final List<Pending<? extends List<?>>> registers = new ArrayList<>();
  private final Map<Integer, Scope> framesByRegister = new HashMap<>();
  private final Map<Boolean, Batch> batches = new HashMap<>();

  /** Copies on the other side of the bus, so that each picture crosses it once. */
  private final Map<Frame.Key, Frame> copies = new HashMap<>();

  private final Scope scope = new Scope();
  private long largestFrameBytes;

  Evaluation(Workspace workspace, Program program, Placement placement, int rowCount) {
    this.workspace = workspace;
    this.program = program;
    this.placement = placement;
    this.rowCount = rowCount;
  }

  /** A column for each output. The caller owns the frames in them. */
  List<Pending<? extends List<?>>> run(List<? extends List<?>> inputs) {
    inputs.forEach(column -> registers.add(Pending.ready(column)));
    List<Program.Instruction> instructions = program.instructions();
    for (int index = 0; index < instructions.size(); index++) {
      workspace.throwIfCancelled();
      registers.add(apply(instructions.get(index)));
      for (int register : List.copyOf(framesByRegister.keySet())) {
        if (!program.isNeededAfter(register, index)) {
          Objects.requireNonNull(framesByRegister.remove(register)).close();
        }
      }
    }
    List<Pending<? extends List<?>>> outputs = new ArrayList<>();
    for (int register : program.outputs()) {
      Pending<? extends List<?>> column = registers.get(register);
      outputs.add(framesByRegister.containsKey(register) ? shared(column.get()) : column);
    }
    return outputs;
  }

  boolean usedDevice() {
    return batches.containsKey(true);
  }

  long largestFrameBytes() {
    return largestFrameBytes;
  }

  @Override
  public void close() {
    scope.close();
  }

  private Pending<? extends List<?>> apply(Program.Instruction call) {
    Map<Boolean, Map<Integer, Arguments>> rowsBySide = new TreeMap<>(Comparator.reverseOrder());
    for (int row = 0; row < rowCount; row++) {
      Arguments arguments = argumentsOf(call, row);
      if (arguments != null) {
        boolean onDevice = placement.onDevice(call, framesOf(arguments), this::isOnDevice);
        rowsBySide.computeIfAbsent(onDevice, side -> new TreeMap<>()).put(row, arguments);
      }
    }
    Map<Set<Integer>, Pending<? extends List<?>>> parts = new IdentityHashMap<>();
    Scope made = scope.own(new Scope());
    rowsBySide.forEach(
        (onDevice, rows) -> {
          Batch batch =
              batches.computeIfAbsent(onDevice, side -> scope.own(new Batch(workspace, side)));
          Pending<? extends List<?>> results =
              call.function().apply(batch, movedTo(onDevice, rows.values()));
          if (call.makesFrames()) {
            own(results.get(), made);
          }
          parts.put(rows.keySet(), results);
        });
    if (call.makesFrames()) {
      framesByRegister.put(registers.size(), made);
    }
    return Pending.ready(parts).map(this::merged);
  }

  /** Null where a null argument makes the result null. */
  private @Nullable Arguments argumentsOf(Program.Instruction call, int row) {
    Signature signature = call.function().signature();
    List<@Nullable Object> values = new ArrayList<>();
    for (Node argument : call.arguments()) {
      Object value =
          argument instanceof Node.Input input
              ? registers.get(input.ordinal()).get().get(row)
              : ((Node.Constant) argument).value();
      if (value == null && !signature.parameters().get(values.size()).acceptsNull()) {
        return null;
      }
      values.add(value);
    }
    return new Arguments(signature, values);
  }

  private boolean isOnDevice(Frame frame) {
    return frame.isOnDevice() || copies.containsKey(frame.key());
  }

  private List<Arguments> movedTo(boolean device, Collection<Arguments> rows) {
    Map<Frame.Key, Frame> missing = new LinkedHashMap<>();
    rows.stream()
        .flatMap(row -> framesOf(row).stream())
        .filter(frame -> frame.isOnDevice() != device && !copies.containsKey(frame.key()))
        .forEach(frame -> missing.putIfAbsent(frame.key(), frame));
    if (device) {
      missing.values().forEach(this::upload);
    } else {
      download(List.copyOf(missing.values()));
    }
    List<Arguments> moved = new ArrayList<>();
    for (Arguments row : rows) {
      List<@Nullable Object> values = new ArrayList<>(row.values());
      values.replaceAll(
          value ->
              value instanceof Frame frame && frame.isOnDevice() != device
                  ? copies.get(frame.key())
                  : value);
      moved.add(new Arguments(row.signature(), values));
    }
    return moved;
  }

  private void upload(Frame frame) {
    Buffer pixels = workspace.stream().orElseThrow().upload(frame.pixels());
    copies.put(frame.key(), scope.own(new Frame(frame.format(), pixels)));
  }

  private void download(List<Frame> frames) {
    FrameDownload download = FrameDownload.start(workspace, frames);
    for (int index = 0; index < frames.size(); index++) {
      Frame copy = Objects.requireNonNull(download.frames().get(index));
      copies.put(frames.get(index).key(), scope.own(copy));
    }
    download.arrival().get();
  }

  private void own(List<?> results, Scope made) {
    for (Object result : results) {
      if (result instanceof Frame frame) {
        made.own(frame);
        largestFrameBytes = Math.max(largestFrameBytes, frame.format().sizeBytes());
      }
    }
  }

  private List<?> merged(Map<Set<Integer>, Pending<? extends List<?>>> parts) {
    Object[] column = new Object[rowCount];
    parts.forEach(
        (rows, results) -> {
          Iterator<?> values = results.get().iterator();
          rows.forEach(row -> column[row] = values.next());
        });
    return Arrays.asList(column);
  }

  private static Pending<List<?>> shared(List<?> frames) {
    return Pending.ready(
        frames.stream().map(value -> value instanceof Frame frame ? frame.share() : null).toList());
  }

  private static List<Frame> framesOf(Arguments row) {
    return row.values().stream().filter(Frame.class::isInstance).map(Frame.class::cast).toList();
  }
}
