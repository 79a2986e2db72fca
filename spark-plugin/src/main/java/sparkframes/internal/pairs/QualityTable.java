package sparkframes.internal.pairs;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.columnar.FrameSchema;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.paired.Pair;
import sparkframes.internal.paired.PairedColumn;
import sparkframes.internal.paired.PairingOptions;
import sparkframes.internal.quality.model.VmafModels;

/**
 * {@code video_quality} as analysis sees it: a leaf, so that it can have columns that exist only by
 * name. {@link ExpandQuality} turns it into frame functions over the paired scan.
 *
 * @param extras the columns that pass through
 * @param models null where VMAF is not among the metrics
 */
record QualityTable(
    String name,
    Supplier<List<Pair>> pairs,
    StructType extras,
    PairingOptions options,
    @Nullable VmafModels models)
    implements SupportsRead, SupportsMetadataColumns {

  static final String REFERENCE_FRAME = "reference_frame";
  static final String DISTORTED_FRAME = "distorted_frame";

  private record Hidden(String name, DataType dataType) implements MetadataColumn {}

  @Override
  public StructType schema() {
    List<StructField> fields = new ArrayList<>();
    fields.add(PairedColumn.REFERENCE.field());
    fields.add(PairedColumn.DISTORTED.field());
    fields.addAll(List.of(extras.fields()));
    fields.add(PairedColumn.FRAME_INDEX.field());
    fields.add(PairedColumn.TIME.field());
    ScoreColumn.of(options.metrics()).forEach(column -> fields.add(column.field()));
    fields.add(PairedColumn.ERROR.field());
    return new StructType(fields.toArray(StructField[]::new));
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    StructField index = PairedColumn.DISTORTED_FRAME_INDEX.field();
    return new MetadataColumn[] {
      new Hidden(index.name(), index.dataType()),
      new Hidden(REFERENCE_FRAME, FrameSchema.TYPE),
      new Hidden(DISTORTED_FRAME, FrameSchema.TYPE)
    };
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap unused) {
    throw new FramesException(
        ErrorCode.INTERNAL, "video_quality was planned without the plugin's optimizer rules.");
  }
}
