package sparkframes.internal.decode;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.codec.SoftwareDecoder;
import sparkframes.internal.codec.SoftwarePicture;
import sparkframes.internal.demux.Demuxer;
import sparkframes.internal.demux.Packet;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.frame.FrameFormat;
import sparkframes.internal.index.FrameSelection;
import sparkframes.internal.index.VideoIndex;
import sparkframes.internal.io.RangedInput;
import sparkframes.internal.io.VideoSource;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.runtime.Counter;
import sparkframes.internal.runtime.Workspace;

/** Gives the selected frames of a video in order, as one front-to-back decode would. */
public final class VideoReader implements Resource {
  private final Workspace workspace;
  private final VideoIndex index;
  private final FrameSelection selection;
  private final ReadOptions options;
  private final Scope owned = new Scope();
  private final Demuxer demuxer;
  private final SoftwareDecoder decoder;
  private final Packet packet;
  private final Deque<DecodedFrame> ready = new ArrayDeque<>();
  private int decoded;
  private boolean ended;

  private VideoReader(
      Workspace workspace,
      VideoSource source,
      VideoIndex index,
      FrameSelection selection,
      ReadOptions options) {
    this.workspace = workspace;
    this.index = index;
    this.selection = selection;
    this.options = options;
    RangedInput input = owned.own(source.open(workspace.counters()));
    demuxer = owned.own(new Demuxer(input, OptionalInt.of(index.header().streamIndex()), false));
    decoder = owned.own(new SoftwareDecoder(source.name(), index.header().parameters(), -1, 1));
    packet = owned.own(new Packet());
  }

  /** Opens a reader, which the caller closes. */
  public static VideoReader open(
      Workspace workspace,
      VideoSource source,
      VideoIndex index,
      FrameSelection selection,
      ReadOptions options) {
    return new VideoReader(workspace, source, index, selection, options);
  }

  /** The next frame or damage, or null at the end. */
  public @Nullable ReadEvent next() {
    while (ready.isEmpty() && !ended && selection.next(decoded) >= 0) {
      ended = !demuxer.read(packet);
      if (ended) {
        decoder.drain(this::accept);
      } else {
        decoder.send(packet, this::accept);
      }
    }
    return ready.poll();
  }

  private void accept(SoftwarePicture picture) {
    int number = decoded++;
    if (!selection.contains(number)) {
      return;
    }
    Frame frame = null;
    if (options.pixels()) {
      FrameFormat format = picture.format();
      frame = new Frame(format, workspace.allocatePinned(format.sizeBytes()));
      picture.copyTo(frame.pixels());
      workspace.counters().increment(Counter.FRAMES_SOFTWARE);
      workspace.counters().add(Counter.DECODED_BYTES, format.sizeBytes());
    }
    ready.add(
        new DecodedFrame(
            number, index.timeSeconds(number), index.pts(number), index.isKey(number), frame));
  }

  @Override
  public void close() {
    ready.forEach(DecodedFrame::close);
    ready.clear();
    owned.close();
  }
}
