package sparkframes.internal.ops.jpeg;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Codes one picture on the CPU: first to tokens, whose counts decide the tables, then to bits. */
public final class HostJpeg {
  /** Enough for long loops, while all the arrays still fit the second cache. */
  private static final int MAX_UNITS_AT_ONCE = 256;

  private static final int MAX_TOKENS_PER_UNIT = 64 * JpegLayout.BLOCKS_PER_UNIT;
  private static final int TOKENS_PER_RUN = 1 << 13;

  private static final int END_OF_BLOCK = 0x00;
  private static final int SIXTEEN_ZEROS = 0xf0;
  private static final int SYMBOLS = JpegHuffman.SYMBOLS;

  private final JpegLayout layout;
  private final int[] counts = new int[JpegHuffman.TABLES * SYMBOLS];

  /** A token is an index in the counts, above 16 bits that hold what follows the symbol's code. */
  private final List<int[]> tokenRuns = new ArrayList<>();

  private final int[] tokens = new int[TOKENS_PER_RUN];
  private int tokenCount;

  private final int[] previousDc = new int[3];

  private HostJpeg(JpegLayout layout) {
    this.layout = layout;
  }

  /** The file for the three planes of a picture, which follow each other without padding. */
  public static byte[] encode(JpegLayout layout, ByteBuffer pixels) {
    HostJpeg coder = new HostJpeg(layout);
    coder.tokenize(pixels.slice());
    return coder.file();
  }

  private void tokenize(ByteBuffer pixels) {
    int across = layout.unitsAcross();
    int down = layout.units() / across;
    int maxRowsAtOnce = Math.max(MAX_UNITS_AT_ONCE / across, 1);
    int rounds = (down + maxRowsAtOnce - 1) / maxRowsAtOnce;
    int rowsAtOnce = (down + rounds - 1) / rounds;
    JpegScratch scratch = JpegScratch.forUnits(across * rowsAtOnce);
    JpegBlocks luma = scratch.luma();
    JpegBlocks chroma = scratch.chroma();
    JpegPlane y = new JpegPlane(pixels, 0, layout.width, layout.height, 2 * across);
    int chromaWidth = (layout.width + 1) / 2;
    int chromaHeight = (layout.height + 1) / 2;
    JpegPlane u = new JpegPlane(pixels, y.end(), chromaWidth, chromaHeight, across);
    JpegPlane v = new JpegPlane(pixels, u.end(), chromaWidth, chromaHeight, across);
    for (int first = 0; first < down; first += rowsAtOnce) {
      int rows = Math.min(rowsAtOnce, down - first);
      for (int row = 0; row < rows; row++) {
        luma.readRow(y, 2 * (first + row), 4 * across * row);
        luma.readRow(y, 2 * (first + row) + 1, 4 * across * row + 2 * across);
        chroma.readRow(u, first + row, 2 * across * row);
        chroma.readRow(v, first + row, 2 * across * row + across);
      }
      luma.code(layout.luma);
      chroma.code(layout.chroma);
      for (int row = 0; row < rows; row++) {
        tokenizeRow(luma, chroma, row);
      }
    }
    endRun();
  }

  /** A row of units is two rows of luma blocks, and a row each of U and V blocks. */
  private void tokenizeRow(JpegBlocks luma, JpegBlocks chroma, int row) {
    int across = layout.unitsAcross();
    for (int unit = 0; unit < across; unit++) {
      if (tokenCount + MAX_TOKENS_PER_UNIT > tokens.length) {
        endRun();
      }
      int topLeft = 4 * across * row + 2 * unit;
      for (int block = 0; block < 4; block++) {
        tokenizeBlock(luma, topLeft + 2 * across * (block >> 1) + (block & 1), 0);
      }
      tokenizeBlock(chroma, 2 * across * row + unit, 1);
      tokenizeBlock(chroma, 2 * across * row + across + unit, 2);
    }
  }

  private void endRun() {
    tokenRuns.add(Arrays.copyOf(tokens, tokenCount));
    tokenCount = 0;
  }

  /** Adds at most 64 tokens. */
  private void tokenizeBlock(JpegBlocks blocks, int block, int plane) {
    int[][] levels = blocks.levels;
    int dcTable = plane == 0 ? 0 : 2 * SYMBOLS;
    int acTable = dcTable + SYMBOLS;
    int end = tokenCount;
    tokens[end++] = token(dcTable, levels[0][block] - previousDc[plane]);
    previousDc[plane] = levels[0][block];
    int previous = 0;
    for (long left = blocks.nonZero(block) & ~1L; left != 0; left &= left - 1) {
      int position = Long.numberOfTrailingZeros(left);
      int zeros = position - previous - 1;
      while (zeros >= 16) {
        tokens[end++] = token(acTable + SIXTEEN_ZEROS, 0);
        zeros -= 16;
      }
      tokens[end++] = token(acTable + 16 * zeros, levels[position][block]);
      previous = position;
    }
    if (previous != 63) {
      tokens[end++] = token(acTable + END_OF_BLOCK, 0);
    }
    tokenCount = end;
  }

  /** A symbol's low four bits say how many bits its value takes. */
  private int token(int symbolWithoutSize, int value) {
    int size = 32 - Integer.numberOfLeadingZeros(Math.abs(value));
    counts[symbolWithoutSize + size]++;
    return ((symbolWithoutSize + size) << 16) | ((value + (value >> 31)) & ((1 << size) - 1));
  }

  private byte[] file() {
    List<JpegHuffman> tables =
        IntStream.range(0, JpegHuffman.TABLES)
            .mapToObj(table -> JpegHuffman.forCounts(counts, table * SYMBOLS))
            .toList();
    int[] codes = new int[counts.length];
    for (int table = 0; table < JpegHuffman.TABLES; table++) {
      tables.get(table).putCodes(codes, table * SYMBOLS);
    }
    JpegBits bits = new JpegBits(codes, counts);
    tokenRuns.forEach(bits::append);
    ByteBuffer file = layout.fileAround(tables, bits.finish());
    bits.copyTo(file.array(), file.position());
    return file.array();
  }
}
