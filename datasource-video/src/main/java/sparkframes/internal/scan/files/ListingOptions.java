package sparkframes.internal.scan.files;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.internal.SQLConf;
import sparkframes.internal.scan.options.OptionValues;

/**
 * The options of Spark's file sources that decide which files are read.
 *
 * @param sparkOptions under Spark's spellings
 * @param hadoopSettings often credentials, so they are never shown
 */
public record ListingOptions(
    Map<String, String> sparkOptions,
    Map<String, String> hadoopSettings,
    boolean ignoreMissingFiles)
    implements Serializable {

  public static final List<String> NAMES =
      List.of(
          "pathGlobFilter",
          "recursiveFileLookup",
          "modifiedBefore",
          "modifiedAfter",
          "timeZone",
          "basePath",
          "ignoreMissingFiles",
          "ignoreCorruptFiles");

  public static final ListingOptions DEFAULTS = new ListingOptions(Map.of(), Map.of(), false);

  public static ListingOptions from(OptionValues options) {
    Map<String, String> sparkOptions = new HashMap<>();
    for (String name : NAMES) {
      options.text(name).ifPresent(value -> sparkOptions.put(name, value));
    }
    options
        .flag("recursiveFileLookup")
        .ifPresent(flag -> sparkOptions.put("recursiveFileLookup", flag.toString()));
    return new ListingOptions(
        Map.copyOf(sparkOptions),
        options.hadoopSettings(),
        options.flag("ignoreMissingFiles").orElseGet(() -> SQLConf.get().ignoreMissingFiles()));
  }

  @Override
  public String toString() {
    return sparkOptions.toString();
  }
}
