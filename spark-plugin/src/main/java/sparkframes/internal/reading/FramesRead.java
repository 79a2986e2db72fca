package sparkframes.internal.reading;

import java.io.Serializable;
import java.util.List;
import sparkframes.internal.scan.read.ReadRequest;

/**
 * What {@code video_frames} reads, once the optimizer has settled it.
 *
 * @param request its carried row holds the node's carried columns
 * @param pushedFilters for EXPLAIN
 */
record FramesRead(VideoCall call, ReadRequest request, List<String> pushedFilters)
    implements Serializable {

  @Override
  public String toString() {
    return "Options: %s, PushedFilters: %s".formatted(call.optionNames(), pushedFilters);
  }
}
