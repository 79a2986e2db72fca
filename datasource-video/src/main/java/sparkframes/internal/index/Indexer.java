package sparkframes.internal.index;

import java.util.Optional;
import java.util.OptionalInt;
import sparkframes.internal.demux.Demuxer;
import sparkframes.internal.io.RangedInput;
import sparkframes.internal.io.VideoSource;
import sparkframes.internal.runtime.Counters;

/** Builds an index in the cheapest way that is exact: from tables, from packets, or by decoding. */
final class Indexer {
  private final RangedInput input;
  private final Counters counters;

  private Indexer(RangedInput input, Counters counters) {
    this.input = input;
    this.counters = counters;
  }

  static VideoIndex build(VideoSource source, OptionalInt stream, Counters counters) {
    try (RangedInput input = source.open(counters)) {
      return new Indexer(input, counters).build(stream, source.isHeldInMemory());
    }
  }

  private VideoIndex build(OptionalInt requested, boolean isInMemory) {
    OptionalInt stream;
    try (Demuxer demuxer = new Demuxer(input, requested, false)) {
      stream = OptionalInt.of(demuxer.header().streamIndex());
      if (isInMemory || !demuxer.header().isMp4()) {
        return fromPackets(demuxer);
      }
      if (!demuxer.header().analyzed()) {
        return fromTables(demuxer);
      }
    }
    // Choosing among several streams has read some packets already, so the tables start afresh.
    try (Demuxer demuxer = new Demuxer(input, stream, false)) {
      return fromTables(demuxer);
    }
  }

  private VideoIndex fromTables(Demuxer demuxer) {
    Survey survey = Survey.ofTables(input, demuxer);
    Optional<VideoIndex> index =
        TableCheck.confirms(input, survey) ? predicted(survey) : Optional.empty();
    return index.orElseGet(
        () -> {
          try (Demuxer again = reopen(survey, false)) {
            return fromPackets(again);
          }
        });
  }

  private VideoIndex fromPackets(Demuxer demuxer) {
    Survey survey = Survey.ofPackets(input, demuxer);
    return predicted(survey).orElseGet(() -> decoded(survey));
  }

  private Optional<VideoIndex> predicted(Survey survey) {
    return PredictedFrames.of(input, survey, counters)
        .map(frames -> new VideoIndex(survey, frames, input.sizeBytes()));
  }

  private VideoIndex decoded(Survey survey) {
    // The timestamps that FFmpeg fills in depend on what its analysis learns of the stream.
    try (Demuxer demuxer = reopen(survey, true)) {
      FrameList frames = DecodedFrames.of(input.name(), demuxer, survey, counters);
      return new VideoIndex(survey, frames, input.sizeBytes());
    }
  }

  private Demuxer reopen(Survey survey, boolean analyze) {
    return new Demuxer(input, OptionalInt.of(survey.header.streamIndex()), analyze);
  }
}
