package sparkframes.internal.paired;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import sparkframes.internal.decode.DecodedFrame;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.index.FrameSelection;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.runtime.Workspace;

/** Walks through a reference and some of its renditions in step, decoding the reference once. */
final class LadderCursor implements Resource {

  /** A rendition that is ready to be read. */
  record Track(Pair pair, Video video, Alignment alignment) {}

  /** What to read: the reference frames from {@code start} up to {@code end}, and these columns. */
  record Request(int start, int end, Pairing pairing, Set<PairedColumn> frameColumns) {}

  private record OpenTrack(Track track, FrameWindow window) {}

  private final Video reference;
  private final Request request;
  private final BitSet wanted = new BitSet();
  private final List<OpenTrack> tracks = new ArrayList<>();
  private final Scope owned = new Scope();
  private final FrameWindow referenceWindow;
  private int position;

  /** {@code onFault} hears of each pair that a damaged or unreadable file touches. */
  LadderCursor(
      Workspace workspace,
      Video reference,
      List<Track> renditions,
      Request request,
      BiConsumer<Pair, FramesException> onFault) {
    this.reference = reference;
    this.request = request;
    List<FrameSelection> selections = renditions.stream().map(this::select).toList();
    Neighbours neighbours = request.pairing.neighbours();
    FrameSelection references =
        FrameSelection.range(reference.index(), request.start, request.end)
            .filter(wanted::get)
            .withNeighbours(neighbours.before(), neighbours.after());
    Set<PairedColumn> columns = request.frameColumns;
    boolean distortedPixels = columns.contains(PairedColumn.DISTORTED_FRAME);
    try (Scope onFailure = new Scope()) {
      onFailure.own(owned);
      referenceWindow =
          owned.own(
              new FrameWindow(
                  reference.read(workspace, references, columns.size() > (distortedPixels ? 1 : 0)),
                  fault -> renditions.forEach(track -> onFault.accept(track.pair, fault))));
      for (int i = 0; i < renditions.size(); i++) {
        Track track = renditions.get(i);
        FrameWindow window =
            new FrameWindow(
                track.video.read(workspace, selections.get(i), distortedPixels),
                fault -> onFault.accept(track.pair, fault));
        tracks.add(new OpenTrack(track, owned.own(window)));
      }
      onFailure.keepAll();
    }
  }

  /** Gives the rows of the next reference frame, or false at the end. */
  boolean advance(Consumer<PairedRow> rows) {
    int frame = wanted.nextSetBit(position);
    if (frame < 0) {
      referenceWindow.finish();
      tracks.forEach(open -> open.window.finish());
      return false;
    }
    position = frame + 1;
    int first = Math.max(0, frame - request.pairing.neighbours().before());
    int last = Math.min(reference.frameCount() - 1, frame + request.pairing.neighbours().after());
    referenceWindow.moveTo(first, last);
    for (int needed = first; needed <= last; needed++) {
      if (referenceWindow.at(needed) == null) {
        // Without its true neighbours, a frame's motion would be wrong.
        return true;
      }
    }
    for (OpenTrack open : tracks) {
      Alignment alignment = open.track.alignment;
      int end = alignment.firstAtOrAfter(frame + 1);
      for (int own = alignment.firstAtOrAfter(frame); own < end; own++) {
        open.window.moveTo(own, own);
        DecodedFrame distorted = open.window.at(own);
        if (distorted != null) {
          rows.accept(row(open.track.pair, frame, distorted));
        }
      }
    }
    return true;
  }

  @Override
  public void close() {
    owned.close();
  }

  private FrameSelection select(Track track) {
    Alignment alignment = track.alignment;
    int end = Math.min(request.end, reference.frameCount());
    long every = request.pairing.options().every();
    FrameSelection selection =
        FrameSelection.range(
                track.video.index(),
                alignment.firstAtOrAfter(request.start),
                alignment.firstAtOrAfter(end))
            .filter(frame -> alignment.referenceFrame(frame) % every == 0);
    selection.stream().map(alignment::referenceFrame).forEach(wanted::set);
    return selection;
  }

  private PairedRow row(Pair pair, int frame, DecodedFrame distorted) {
    Map<PairedColumn, Frame> frames = new EnumMap<>(PairedColumn.class);
    for (PairedColumn column : request.frameColumns) {
      DecodedFrame decoded =
          column == PairedColumn.DISTORTED_FRAME
              ? distorted
              : referenceWindow.at(frame + column.distance());
      if (decoded != null) {
        frames.put(column, decoded.frame().share());
      }
    }
    double seconds = reference.index().timeSeconds(frame);
    return new PairedRow(
        pair, new PairedRow.Position(frame, seconds, distorted.index()), frames, null);
  }
}
