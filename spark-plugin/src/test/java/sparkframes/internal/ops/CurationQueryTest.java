package sparkframes.internal.ops;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.io.TempDir;
import sparkframes.internal.error.ErrorCode;
import sparkframes.testing.EachDevice;
import sparkframes.testing.QueryRun;
import sparkframes.testing.TestDevice;
import sparkframes.testing.TestSpark;

/** The filters, statistics and image functions together in SQL, as a data set is prepared. */
class CurationQueryTest {
  @TempDir Path folder;

  @EachDevice
  void cropsScoresAndEncodesImageFiles(TestDevice device) throws IOException {
    BufferedImage image = new BufferedImage(40, 30, BufferedImage.TYPE_INT_RGB);
    ImageIO.write(image, "png", folder.resolve("1-black.png").toFile());
    image.setRGB(0, 5, 40, 20, IntStream.generate(() -> 0x666666).limit(800).toArray(), 0, 40);
    ImageIO.write(image, "png", folder.resolve("2-letterbox.png").toFile());
    Files.writeString(folder.resolve("3-text.png"), "no image");

    try (TestSpark spark = TestSpark.on(device)) {
      spark
          .session()
          .read()
          .format("binaryFile")
          .load(folder.toString())
          .createOrReplaceTempView("files");
      QueryRun run =
          spark.run(
              """
              WITH decoded AS (SELECT path, frame_decode(content, on_error => 'null') f FROM files),
              boxed AS (SELECT path, f, frame_content_box(f) box FROM decoded),
              cropped AS (
                SELECT path, frame_crop(f, box.x, box.y, box.width, box.height) f FROM boxed)
              SELECT
                round(frame_brightness(f), 6) brightness,
                frame_sharpness(f) sharpness,
                frame_mean(frame_add(frame_sub(f, frame_mean(f)), 7)) centred,
                frame_histogram(frame_absdiff(f, frame_blur(f, 2)), bins => 2)[0] unchanged,
                frame_decode(frame_encode(f, 'webp')).height height
              FROM cropped ORDER BY path""");
      assertThat(run.<Double>column("brightness")).containsExactly(null, 0.4, null);
      assertThat(run.<Double>column("sharpness")).containsExactly(null, 0.0, null);
      assertThat(run.<Double>column("centred")).containsExactly(null, 7.0, null);
      assertThat(run.<Long>column("unchanged")).containsExactly(null, 800L, null);
      assertThat(run.<Integer>column("height")).containsExactly(null, 20, null);
      assertThat(spark.failureOf("SELECT frame_decode(content).width FROM files").code())
          .isEqualTo(ErrorCode.UNSUPPORTED_FORMAT);
    }
  }
}
