package sparkframes.internal.scan.plan;

import java.util.List;

/**
 * The partitions of a scan, and what was learned in making them.
 *
 * @param rows an estimate, unless every file was indexed
 * @param frameBytes of one decoded frame in each row, likewise
 */
public record ScanPlan(
    List<VideoPartition> partitions,
    long rows,
    double frameBytes,
    int fileCount,
    int indexedFileCount,
    long indexBytesRead) {}
