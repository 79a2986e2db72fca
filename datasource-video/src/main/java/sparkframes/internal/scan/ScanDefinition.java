package sparkframes.internal.scan;

import java.util.List;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.types.StructType;
import sparkframes.internal.columnar.ScanMetrics;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.decode.VideoReader;
import sparkframes.internal.index.FrameSelection;
import sparkframes.internal.index.VideoIndex;
import sparkframes.internal.io.VideoSource;
import sparkframes.internal.scan.files.HadoopConf;
import sparkframes.internal.scan.files.VideoFile;
import sparkframes.internal.scan.frames.FrameReader;
import sparkframes.internal.scan.options.ErrorPolicy;
import sparkframes.internal.scan.plan.PartitionPlanner;
import sparkframes.internal.scan.plan.ScanPlan;
import sparkframes.internal.scan.plan.SplitSizing;
import sparkframes.internal.scan.read.Origin;
import sparkframes.internal.scan.read.PushedFilter;
import sparkframes.internal.scan.read.ReadRequest;
import sparkframes.internal.startup.Preloading;
import sparkframes.internal.workspace.Workspace;

/** All that decides a scan's rows, in a batch or a stream. Equal scans are run once. */
record ScanDefinition(
    VideoTable table,
    StructType schema,
    PushedFilter fileFilter,
    ReadRequest request,
    FramesConf conf) {

  FrameReader reader() {
    return new FrameReader(table.options().scan(), request);
  }

  ErrorPolicy errors() {
    return table.options().errors();
  }

  HadoopConf broadcastHadoopConf() {
    return HadoopConf.broadcast(table.spark(), table.options().listing().hadoopSettings());
  }

  /** Plans the reading of those files that pass the filter. */
  ScanPlan plan(List<VideoFile> files, HadoopConf hadoop) {
    PushedFilter.Matcher matcher = fileFilter.newMatcher();
    ScanPlan plan =
        new PartitionPlanner(table.spark(), conf, reader(), errors(), request.limit(), hadoop)
            .plan(
                files.stream()
                    .filter(file -> matcher.acceptsFile(file.path(), file.partitionValues()))
                    .map(file -> file.readAs(table.options().scan().reading().input().format()))
                    .toList());
    if (reader().needsDecoding(errors().onError()) && request.limit() == ReadRequest.NO_LIMIT) {
      int slots =
          Math.min(SplitSizing.slotsOf(table.spark()), Runtime.getRuntime().availableProcessors());
      int readers = Math.min(slots, plan.partitions().size());
      Preloading.noteReaders(conf, readers, workspace -> openFirstFrame(plan, hadoop, workspace));
    }
    return plan;
  }

  private VideoReader openFirstFrame(ScanPlan plan, HadoopConf hadoop, Workspace workspace) {
    VideoFile file = plan.partitions().get(0).entries().get(0).source();
    VideoSource source = Origin.of(file, hadoop.get()).source().apply(workspace.counters());
    VideoIndex index =
        VideoIndex.of(source, table.options().scan().reading(), workspace.counters());
    return VideoReader.open(workspace, source, index, FrameSelection.range(index, 0, 1), true);
  }

  PartitionReaderFactory readerFactory(HadoopConf hadoop) {
    return new VideoReaderFactory(reader(), errors(), conf, hadoop, new ScanMetrics());
  }
}
