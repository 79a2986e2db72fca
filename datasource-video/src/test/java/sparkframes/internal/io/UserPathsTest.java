package sparkframes.internal.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UserPathsTest {
  @ParameterizedTest
  @ValueSource(strings = {"2026-01-01T10:30:00.mp4", "take:1/a.mp4", "day/10:30.mp4", "a.mp4"})
  void aRelativeNameMayHaveColons(String name) throws IOException {
    FileSystem local = FileSystem.getLocal(new Configuration(false));
    assertThat(local.makeQualified(UserPaths.parse(name)))
        .hasToString(local.getWorkingDirectory() + "/" + name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3a://bucket/10:30.mp4", "file:/clips/a.mp4"})
  void aSchemeStaysOne(String address) {
    assertThat(UserPaths.parse(address).toUri().getScheme()).isEqualTo(address.split(":")[0]);
  }
}
