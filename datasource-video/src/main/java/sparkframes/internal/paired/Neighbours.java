package sparkframes.internal.paired;

import java.io.Serializable;

/** How many reference frames before and after a scored one its motion needs. */
record Neighbours(int before, int after) implements Serializable {}
