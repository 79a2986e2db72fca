package sparkframes.internal.index;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sparkframes.internal.bitstream.PacketInfo;
import sparkframes.internal.demux.Bytes;

/** The headers that a decoder has picked up from the packets so far, and a seek would miss. */
final class HeaderHistory {
  private static final int MOST_GROUPS = 32;

  private final Set<Bytes> oldestFirst = new LinkedHashSet<>();
  private Bytes sequence = Bytes.EMPTY;
  private boolean mayLackSome;

  /** Says whether the packet begins another sequence. */
  boolean add(PacketInfo packet) {
    Bytes group = packet.headers();
    if (group.isEmpty()) {
      return false;
    }
    boolean isNew = packet.restatesHeaders() && !group.equals(sequence);
    if (isNew) {
      mayLackSome |= !sequence.isEmpty();
      sequence = group;
      oldestFirst.clear();
    }
    oldestFirst.remove(group);
    oldestFirst.add(group);
    if (oldestFirst.size() > MOST_GROUPS) {
      oldestFirst.remove(oldestFirst.iterator().next());
      mayLackSome = true;
    }
    return isNew;
  }

  /** What to put before the packet last added to start there; empty if that cannot be known. */
  Optional<Bytes> neededBefore(PacketInfo start) {
    if (start.restatesHeaders() && oldestFirst.size() == 1) {
      return Optional.of(Bytes.EMPTY);
    }
    if (mayLackSome && !start.restatesHeaders()) {
      return Optional.empty();
    }
    List<Bytes> groups = new ArrayList<>(oldestFirst);
    if (groups.indexOf(sequence) != 0) {
      // Amendments can only be parsed after the sequence that they belong to.
      groups.add(0, sequence);
    }
    return Optional.of(Bytes.join(groups));
  }
}
