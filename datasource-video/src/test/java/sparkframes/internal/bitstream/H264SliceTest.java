package sparkframes.internal.bitstream;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sparkframes.internal.bitstream.H264Slice.Layout;

/** No encoder at hand restarts its count of frames, so these headers are written bit by bit. */
class H264SliceTest {
  /** Main profile, with 4 bits for the frame number and 4 for the order count. */
  private static final H264Sequence SEQUENCE =
      new H264Sequence(unit("01100111 01001101 00000000 00011110 1 1 1 1 011 0 1 1 1 1 0 0"));

  /** One reference each way, and weights in P-slices. */
  private static final Layout LAYOUT = Layout.of(unit("01101000 1 1 0 0 1 1 1 1 00 1 1 1 1 0 0"));

  @ParameterizedTest
  @CsvSource({
    "I, 011 1 0111 1110",
    "P, 1 1 0111 1110 0 0 1 1 0 0",
    "P with two weighted and reordered references, 1 1 0111 1110 1 010 1 1 010 00100 011 011 1 010 011 0 0 1 1 010 1 011",
    "B, 010 1 0111 1110 1 0 0 0"
  })
  void findsTheOperationThatRestartsTheCount(String kind, String fields) {
    assertThat(restarts(fields + "0")).as("%s without operations", kind).isFalse();
    assertThat(restarts(fields + "1 010 00110 1")).as("%s forgetting one", kind).isFalse();
    assertThat(restarts(fields + "1 00110 1")).as("%s forgetting all", kind).isTrue();
    assertThat(restarts(fields + "1 00100 1 1 00110 1")).as("%s with two", kind).isTrue();
  }

  private static boolean restarts(String header) {
    return H264Slice.mayRestartCount(unit("01000001 1" + header), SEQUENCE, LAYOUT);
  }

  private static ByteBuffer unit(String fields) {
    String bits = fields.replace(" ", "") + "10000000";
    ByteBuffer unit = ByteBuffer.allocate(bits.length() / 8);
    for (int at = 0; unit.hasRemaining(); at += 8) {
      unit.put((byte) Integer.parseInt(bits.substring(at, at + 8), 2));
    }
    return unit.flip();
  }
}
