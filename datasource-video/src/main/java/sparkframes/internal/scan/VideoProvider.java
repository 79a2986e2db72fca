package sparkframes.internal.scan;

import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** The {@code video} data source. */
public final class VideoProvider implements TableProvider, DataSourceRegister {
  public static final String NAME = "video";

  /** Spark asks for the schema and then for the table, and the files are listed once for both. */
  private @Nullable VideoTable inferred;

  @Override
  public String shortName() {
    return NAME;
  }

  @Override
  public boolean supportsExternalMetadata() {
    return true;
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    inferred =
        VideoTable.list(
            SparkSession.active(),
            SourceOptions.parse(options.asCaseSensitiveMap()),
            Optional.empty());
    return inferred.schema();
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> given) {
    SourceOptions options = SourceOptions.parse(given);
    VideoTable known = inferred;
    inferred = null;
    if (known != null && known.options().equals(options) && known.schema().equals(schema)) {
      return known;
    }
    return VideoTable.list(SparkSession.active(), options, Optional.of(schema));
  }
}
