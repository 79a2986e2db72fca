package sparkframes.internal.decode;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalLong;
import org.apache.hadoop.conf.Configuration;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.index.FrameSelection;
import sparkframes.internal.index.VideoIndex;
import sparkframes.internal.io.FormatOptions;
import sparkframes.internal.io.ReadingOptions;
import sparkframes.internal.io.VideoSource;
import sparkframes.internal.nvdec.EmulatedNvdec;
import sparkframes.internal.runtime.FramesRuntime;
import sparkframes.internal.source.Sources;
import sparkframes.internal.value.FrameFormat;
import sparkframes.internal.workspace.Counter;
import sparkframes.internal.workspace.Counters;
import sparkframes.internal.workspace.Workspace;
import sparkframes.testing.TestDevice;
import sparkframes.testing.TestFrames;

/** A workspace to read videos in. The emulated device gets a fake NVDEC. */
final class Rig implements AutoCloseable {
  static final ReadOptions AS_STORED = new ReadOptions(true, false);
  static final ReadOptions AS_SHOWN = new ReadOptions(true, true);

  /** A frame, reduced to what can be compared. */
  record Seen(
      int index, double seconds, OptionalLong pts, boolean key, FrameFormat format, String md5) {}

  record Result(List<Seen> frames, List<Damage> damage) {
    List<Integer> numbers() {
      return frames.stream().map(Seen::index).toList();
    }
  }

  record Video(VideoSource source, VideoIndex index) {
    FrameSelection all() {
      return FrameSelection.range(index, 0, Long.MAX_VALUE);
    }
  }

  final Workspace workspace;
  final EmulatedNvdec nvdec;

  Rig(TestDevice device) {
    this(device, FramesConf.DEFAULTS);
  }

  Rig(TestDevice device, FramesConf conf) {
    nvdec = device == TestDevice.EMULATED ? new EmulatedNvdec() : null;
    workspace = nvdec == null ? device.open(conf) : nvdec.open(conf);
  }

  /** On the real GPU of a runtime that the caller has made and will close. */
  Rig(FramesRuntime runtime, FramesConf conf) {
    nvdec = null;
    workspace = TestDevice.CUDA.open(conf, runtime);
  }

  static VideoSource source(Path file) {
    return Sources.open(
        new org.apache.hadoop.fs.Path(file.toUri()),
        new Configuration(false),
        FormatOptions.DEFAULTS,
        new Counters());
  }

  /** A copy of an MP4 with an empty box at its end, too large to be held in memory. */
  static Path padded(Path movie) throws IOException {
    int boxBytes = 2 << 20;
    ByteBuffer box = ByteBuffer.allocate(boxBytes).putInt(boxBytes).put("free".getBytes(US_ASCII));
    Path copy = Files.copy(movie, movie.resolveSibling("padded-" + movie.getFileName()));
    return Files.write(copy, box.array(), StandardOpenOption.APPEND);
  }

  Video open(Path file) {
    return open(source(file));
  }

  Video open(VideoSource source) {
    return new Video(source, VideoIndex.of(source, ReadingOptions.DEFAULTS, workspace.counters()));
  }

  VideoReader reader(Video video, FrameSelection selection, ReadOptions options) {
    return VideoReader.open(
        workspace,
        video.source(),
        video.index().under(options.pictures()),
        selection,
        options.pixels());
  }

  /** What the decode threads of a reader of the whole video would share. */
  ReadContext contextOf(Video video) {
    VideoIndex index = video.index();
    DecoderPolicy policy = new DecoderPolicy(workspace, index);
    return new ReadContext(
        workspace, video.source(), index, video.all(), index.presentation(), policy);
  }

  Result read(Video video) {
    return read(video, video.all(), AS_STORED);
  }

  Result read(Video video, FrameSelection selection, ReadOptions options) {
    Result result = new Result(new ArrayList<>(), new ArrayList<>());
    try (VideoReader reader = reader(video, selection, options)) {
      for (ReadEvent event = reader.next(); event != null; event = reader.next()) {
        if (event instanceof DecodedFrame frame) {
          result.frames().add(see(frame));
        } else {
          result.damage().add((Damage) event);
        }
      }
    }
    return result;
  }

  /** Reads with a reader of its own from each place where a split can start. */
  Result readInSplits(Video video) {
    return readInSplits(video, AS_STORED);
  }

  Result readInSplits(Video video, ReadOptions options) {
    Result joined = new Result(new ArrayList<>(), new ArrayList<>());
    int[] starts = video.index().splitPoints();
    for (int split = 0; split < starts.length; split++) {
      int end = split + 1 < starts.length ? starts[split + 1] : video.index().frameCount();
      Result part = read(video, video.all().within(starts[split], end), options);
      joined.frames().addAll(part.frames());
      joined.damage().addAll(part.damage());
    }
    return joined;
  }

  /** Closes the frame. */
  Seen see(DecodedFrame frame) {
    try (frame) {
      boolean hasPixels = frame.picture() != null;
      return new Seen(
          frame.index(),
          frame.timeSeconds(),
          frame.pts(),
          frame.isKey(),
          hasPixels ? frame.frame().format() : null,
          hasPixels ? md5(TestFrames.bytes(workspace, frame.frame())) : null);
    }
  }

  long count(Counter counter) {
    return workspace.counters().get(counter);
  }

  long framesDecoded() {
    return count(Counter.FRAMES_SOFTWARE)
        + count(Counter.FRAMES_NVDEC)
        + count(Counter.FRAMES_KERNELS);
  }

  static String md5(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  @Override
  public void close() {
    try (nvdec) {
      workspace.close();
    }
  }
}
