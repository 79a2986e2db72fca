package sparkframes.internal.decode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Structure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sparkframes.internal.clip.SyntheticClip;
import sparkframes.internal.decode.Rig.Video;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.io.VideoSource;
import sparkframes.testing.TestDevice;

/**
 * Full reads, abandoned reads and failures must leave nothing behind. Native memory is only judged
 * in the long form, {@code -Dframes.rounds=5000}, where a leak outgrows the JVM's own use of it.
 */
class ManyFilesTest {
  private static final int ROUNDS = Integer.getInteger("frames.rounds", 40);
  private static final int LEAST_ROUNDS_FOR_MEMORY = 2000;
  private static final long MOST_GROWTH_BYTES = 4 << 20;

  public interface Glibc extends Library {
    @Structure.FieldOrder({"before", "inUse", "after"})
    class Usage extends Structure implements Structure.ByValue {
      public long[] before = new long[7];
      public long inUse;
      public long[] after = new long[2];
    }

    Usage mallinfo2();
  }

  @Test
  void filesThreadsAndNativeMemoryStayLevel(@TempDir Path folder) throws IOException {
    assumeTrue(Files.isDirectory(Path.of("/proc/self/fd")), "Only Linux lists a process's files.");
    byte[] stream = Files.readAllBytes(SyntheticClip.of(64, 48).writeTo(folder.resolve("a.ts")));
    byte[] movie = Files.readAllBytes(SyntheticClip.of(64, 48).writeTo(folder.resolve("a.mp4")));
    Path large = Files.write(folder.resolve("large.mp4"), Arrays.copyOf(movie, 3 << 20));
    Path broken = Files.write(folder.resolve("broken.mp4"), new byte[3 << 20]);
    Runnable round =
        () -> {
          try (Rig rig = new Rig(TestDevice.CPU)) {
            for (VideoSource source : List.of(VideoSource.bytes(stream, "ts"), Rig.source(large))) {
              Video video = rig.open(source);
              assertThat(rig.read(video).frames()).hasSize(25);
              rig.see((DecodedFrame) rig.reader(video, video.all(), Rig.AS_STORED).next());
            }
            for (VideoSource source :
                List.of(VideoSource.bytes(Arrays.copyOf(movie, 900), "cut"), Rig.source(broken))) {
              assertThatThrownBy(() -> rig.open(source)).isInstanceOf(FramesException.class);
            }
          }
        };
    Stream.generate(() -> round).limit(ROUNDS / 2).forEach(Runnable::run);
    long before = ROUNDS < LEAST_ROUNDS_FOR_MEMORY ? 0 : nativeBytes();
    Stream.generate(() -> round).limit(ROUNDS / 2).forEach(Runnable::run);

    assertThat(openFiles()).noneMatch(file -> file.startsWith(folder));
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().equals("spark-frames-decode"));
    if (ROUNDS >= LEAST_ROUNDS_FOR_MEMORY) {
      long growth = nativeBytes() - before;
      System.out.printf("Native memory grew by %d bytes in %d rounds.%n", growth, ROUNDS / 2);
      assertThat(growth).isLessThan(MOST_GROWTH_BYTES);
    }
  }

  private static long nativeBytes() {
    return Native.load("c", Glibc.class).mallinfo2().inUse;
  }

  private static List<Path> openFiles() throws IOException {
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      return descriptors.map(ManyFilesTest::target).toList();
    }
  }

  private static Path target(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor);
    } catch (IOException closedMeanwhile) {
      return descriptor;
    }
  }
}
