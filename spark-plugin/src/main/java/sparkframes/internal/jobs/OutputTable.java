package sparkframes.internal.jobs;

/** The Parquet tables of an output folder. */
public enum OutputTable {
  FRAMES("frames"),
  SUMMARY("summary"),
  ERRORS("errors"),
  /** Which version of each input the other tables hold. */
  INPUTS("_job/inputs");

  final String folder;

  OutputTable(String folder) {
    this.folder = folder;
  }
}
