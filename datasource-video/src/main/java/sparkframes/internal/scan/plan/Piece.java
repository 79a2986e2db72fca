package sparkframes.internal.scan.plan;

import java.io.Serializable;
import sparkframes.internal.scan.files.VideoFile;
import sparkframes.internal.scan.read.VideoPart;

/**
 * A stretch of one file that is not cut further.
 *
 * @param cost in pixels decoded
 * @param frameBytes the size of one decoded frame
 */
record Piece(VideoFile file, VideoPart.Span span, double cost, long rows, long frameBytes)
    implements Serializable {}
