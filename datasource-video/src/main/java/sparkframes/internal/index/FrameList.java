package sparkframes.internal.index;

import java.util.BitSet;
import java.util.List;
import sparkframes.internal.frame.FrameFormat;

/**
 * The frames of a stream in display order, as predicted or as seen in a decode.
 *
 * @param packets the packet that each comes from; with {@code traced} false, only a guess
 * @param timestamps FFmpeg's best effort
 * @param format of the first frame
 * @param losses the damage that a decode met
 */
record FrameList(
    int[] packets,
    long[] timestamps,
    long[] pts,
    BitSet keys,
    boolean traced,
    FrameFormat format,
    List<Loss> losses) {}
