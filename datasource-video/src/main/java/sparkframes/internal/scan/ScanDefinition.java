package sparkframes.internal.scan;

import java.util.List;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.types.StructType;
import sparkframes.internal.columnar.ScanMetrics;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.scan.files.HadoopConf;
import sparkframes.internal.scan.files.VideoFile;
import sparkframes.internal.scan.plan.PartitionPlanner;
import sparkframes.internal.scan.plan.ScanPlan;
import sparkframes.internal.scan.read.ReadRequest;
import sparkframes.internal.scan.read.RowFilter;

/** All that decides a scan's rows, in a batch or a stream. Equal scans are run once. */
public record ScanDefinition(
    VideoTable table,
    StructType schema,
    RowFilter fileFilter,
    ReadRequest request,
    FramesConf conf) {

  public HadoopConf broadcastHadoopConf() {
    return HadoopConf.broadcast(table.spark(), table.options().listing().hadoopSettings());
  }

  /** Plans the reading of those files that pass the filter. */
  public ScanPlan plan(List<VideoFile> files, HadoopConf hadoop) {
    RowFilter.Matcher matcher = fileFilter.newMatcher();
    return new PartitionPlanner(table.spark(), conf, table.options().scan(), request, hadoop)
        .plan(
            files.stream()
                .filter(file -> matcher.acceptsFile(file.path(), file.partitionValues()))
                .toList());
  }

  public PartitionReaderFactory readerFactory(HadoopConf hadoop) {
    return new VideoReaderFactory(table.options().scan(), request, conf, hadoop, new ScanMetrics());
  }
}
