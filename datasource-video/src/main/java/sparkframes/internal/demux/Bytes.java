package sparkframes.internal.demux;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;

/** Immutable bytes that are compared by content, such as a stream's headers. */
public final class Bytes implements Serializable {
  public static final Bytes EMPTY = new Bytes(new byte[0]);
  private static final long serialVersionUID = 1L;

  private final byte[] contents;

  private Bytes(byte[] contents) {
    this.contents = contents;
  }

  public static Bytes copyOf(ByteBuffer remaining) {
    byte[] contents = new byte[remaining.remaining()];
    remaining.get(remaining.position(), contents);
    return new Bytes(contents);
  }

  public static Bytes of(byte value) {
    return new Bytes(new byte[] {value});
  }

  public static Bytes join(Collection<Bytes> parts) {
    ByteBuffer all = ByteBuffer.allocate(parts.stream().mapToInt(Bytes::length).sum());
    parts.forEach(part -> all.put(part.contents));
    return new Bytes(all.array());
  }

  public int length() {
    return contents.length;
  }

  public boolean isEmpty() {
    return contents.length == 0;
  }

  public ByteBuffer view() {
    return ByteBuffer.wrap(contents).asReadOnlyBuffer();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Bytes bytes && Arrays.equals(contents, bytes.contents);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(contents);
  }
}
