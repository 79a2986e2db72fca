package sparkframes.internal.index;

import java.io.Serializable;

/**
 * Damage that the index knows of: the frames from {@code start} up to but not including {@code end}
 * cannot be trusted. The range is empty where whole GOPs are missing just before {@code start}.
 */
public record Loss(int start, int end, String cause) implements Serializable {}
