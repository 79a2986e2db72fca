package sparkframes.internal.paired;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.connector.read.InputPartition;

/** The work of one task. */
record PairedPartition(List<Part> parts) implements InputPartition {

  /** A ladder's reference frames from {@code start} up to but not including {@code end}. */
  record Part(Pair.Side reference, List<LadderPlan.Rung> rungs, int start, int end)
      implements Serializable {}
}
