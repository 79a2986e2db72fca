package sparkframes.internal.scan.read;

import sparkframes.internal.index.FrameSelection;
import sparkframes.internal.index.VideoIndex;
import sparkframes.internal.scan.options.OnError;

/**
 * The frames that a request takes from one part of a video.
 *
 * @param sampled in the whole video, before any filter: these define {@code previous_frame}
 * @param rows those that become rows
 * @param decoded the rows, and the frames that they need
 */
public record PartFrames(FrameSelection sampled, FrameSelection rows, FrameSelection decoded) {

  /**
   * Applies the options, the filter and the limit, in that order.
   *
   * @param rowsLeft how many more rows the partition need give
   */
  public static PartFrames select(
      VideoPart part,
      VideoIndex index,
      ReadRequest request,
      RowFilter.Matcher filter,
      long rowsLeft) {
    FrameSelection sampled = part.options().sample(index);
    FrameSelection candidates = sampled.within(part.span().start(), part.span().end());
    FrameSelection rows = filter.select(part, index, candidates);
    OnError onError = part.options().onError();
    if (onError == OnError.FAIL && rowsLeft != ReadRequest.NO_LIMIT) {
      rows = rows.limit(rowsLeft);
    }
    // A query that keeps error rows gets them all, whichever frames it keeps.
    boolean seeksDamage = onError == OnError.ROW && filter.acceptsFile(part.path(), part.carried());
    FrameSelection decoded = seeksDamage ? candidates : rows;
    if (request.reads(VideoColumn.PREVIOUS_FRAME)) {
      long[] before = rows.stream().mapToLong(frame -> sampled.previous(frame - 1)).toArray();
      decoded = decoded.union(FrameSelection.of(index, before));
    }
    return new PartFrames(sampled, rows, decoded);
  }
}
