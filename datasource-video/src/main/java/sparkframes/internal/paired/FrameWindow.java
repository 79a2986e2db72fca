package sparkframes.internal.paired;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.decode.Damage;
import sparkframes.internal.decode.DecodedFrame;
import sparkframes.internal.decode.ReadEvent;
import sparkframes.internal.decode.VideoReader;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.scan.options.OnError;

/** The few frames of a reader that are still needed, by number. It owns them and the reader. */
final class FrameWindow implements Resource {
  private final VideoReader reader;
  private final Consumer<FramesException> onFault;
  private final NavigableMap<Integer, DecodedFrame> held = new TreeMap<>();
  private int latest = -1;
  private boolean ended;

  /** {@code onFault} hears of damage and of a file that can no longer be read; it may throw. */
  FrameWindow(VideoReader reader, Consumer<FramesException> onFault) {
    this.reader = reader;
    this.onFault = onFault;
  }

  /** Lets go of the frames before {@code first}, and reads up to {@code last}. */
  void moveTo(int first, int last) {
    while (!held.isEmpty() && held.firstKey() < first) {
      Map.Entry<Integer, DecodedFrame> oldest = held.pollFirstEntry();
      oldest.getValue().close();
    }
    while (!ended && latest < last) {
      ReadEvent event = nextEvent();
      ended = event == null;
      if (event instanceof DecodedFrame frame) {
        latest = frame.index();
        if (latest < first) {
          frame.close();
        } else {
          held.put(latest, frame);
        }
      } else if (event instanceof Damage damage) {
        onFault.accept(damage.toException());
      }
    }
  }

  /** Reads to the end, where a file that is cut short says so. */
  void finish() {
    moveTo(Integer.MAX_VALUE, Integer.MAX_VALUE);
  }

  /** Null for a frame that was lost to damage. */
  @Nullable DecodedFrame at(int frame) {
    return held.get(frame);
  }

  @Override
  public void close() {
    try (reader) {
      held.values().forEach(DecodedFrame::close);
      held.clear();
    }
  }

  private @Nullable ReadEvent nextEvent() {
    try {
      return reader.next();
    } catch (FramesException e) {
      if (!OnError.isFaultOfFile(e)) {
        throw e;
      }
      onFault.accept(e);
      return null;
    }
  }
}
