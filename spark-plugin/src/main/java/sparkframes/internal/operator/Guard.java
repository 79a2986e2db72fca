package sparkframes.internal.operator;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows on which a branch of a conditional is evaluated: those that pass {@code outer}, and
 * whose value in a slot passes a test.
 */
record Guard(@Nullable Guard outer, int slot, Test test) implements Serializable {
  /** What a guard asks of its slot. */
  enum Test {
    ALWAYS,
    TRUE,
    NOT_TRUE,
    NOT_FALSE,
    NULL,
    NAN
  }

  static final Guard ALL_ROWS = new Guard(null, -1, Test.ALWAYS);

  Guard and(int otherSlot, Test otherTest) {
    return new Guard(this, otherSlot, otherTest);
  }

  List<Integer> slots() {
    List<Integer> slots = new ArrayList<>();
    for (Guard guard = this; guard.outer != null; guard = guard.outer) {
      slots.add(guard.slot);
    }
    return slots;
  }

  int[] rowsOf(Slots slots) {
    return IntStream.range(0, slots.rowCount()).filter(row -> passes(slots, row)).toArray();
  }

  private boolean passes(Slots slots, int row) {
    if (outer != null && !outer.passes(slots, row)) {
      return false;
    }
    return switch (test) {
      case ALWAYS -> true;
      case TRUE -> Boolean.TRUE.equals(slots.get(slot, row));
      case NOT_TRUE -> !Boolean.TRUE.equals(slots.get(slot, row));
      case NOT_FALSE -> !Boolean.FALSE.equals(slots.get(slot, row));
      case NULL -> slots.get(slot, row) == null;
      case NAN ->
          slots.get(slot, row) instanceof Number number && Double.isNaN(number.doubleValue());
    };
  }
}
