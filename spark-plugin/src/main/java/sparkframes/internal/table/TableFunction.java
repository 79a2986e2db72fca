package sparkframes.internal.table;

import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import sparkframes.internal.sql.FunctionHelp;

/** A function in a {@code FROM} clause. Add each to {@link TableFunctions}. */
public interface TableFunction {
  FunctionHelp help();

  /** The names of the arguments that may go by position, in order. */
  List<String> positionalNames();

  /** The plan for one call. It may be unresolved: analysis goes on over it. */
  LogicalPlan plan(SparkSession spark, TableArguments arguments);
}
