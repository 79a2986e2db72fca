package sparkframes.internal.sql;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.columnar.FrameRows;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.conf.SessionConf;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.function.Arguments;
import sparkframes.internal.function.Batch;
import sparkframes.internal.function.Parameter;
import sparkframes.internal.function.Signature;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.runtime.Counter;
import sparkframes.internal.runtime.TaskWorkspaces;
import sparkframes.internal.runtime.Workspace;
import sparkframes.internal.runtime.Workspaces;

/** Evaluates a call for one row, on the CPU. */
final class RowByRow {
  private final FrameCall call;
  private final FramesConf conf = SessionConf.current();

  RowByRow(FrameCall call) {
    this.call = call;
  }

  @Nullable Object evaluate(InternalRow input) {
    try (Scope scope = new Scope()) {
      Workspace workspace =
          TaskContext.get() == null
              ? scope.own(Workspaces.open(conf))
              : TaskWorkspaces.current(conf);
      Signature signature = call.function().signature();
      List<@Nullable Object> values = new ArrayList<>();
      for (Parameter parameter : signature.parameters()) {
        Object value = call.children().apply(values.size()).eval(input);
        if (value == null && !parameter.acceptsNull()) {
          return null;
        }
        values.add(
            value instanceof InternalRow row
                ? scope.own(FrameRows.fromRow(row, workspace::allocateHost))
                : SqlValues.toArgument(value, signature, values.size()));
      }
      workspace.counters().increment(Counter.ROW_BY_ROW_CALLS);
      Batch batch = scope.own(new Batch(workspace, false));
      Object result =
          call.function().apply(batch, List.of(new Arguments(signature, values))).get().get(0);
      return result instanceof Frame frame
          ? FrameRows.toRow(scope.own(frame))
          : SqlValues.toCatalyst(result);
    }
  }
}
